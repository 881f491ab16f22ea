/* How a bandwidth kernel is launched. */
#ifndef SUITE_BANDWIDTH_LAUNCH_PLAN_H
#define SUITE_BANDWIDTH_LAUNCH_PLAN_H

#include "base/catalogue/catalogue.h"
#include "harness/machine/machine.h"
#include "kernels/gpu_bandwidth.h"

/* In one pass. */
double bytes_moved(const struct kernel_job *job);

/*
 * Sets the shape, the passes and the block limit of a launch that has its access. They come from the machine's
 * description and not from a first attempt, so that every run of a cell does the same work.
 */
void plan_launch(const struct gpu *gpu, const struct kernel_job *job, const struct memory_kind *memory, bool cold,
                 struct kernel_launch *launch);

#endif

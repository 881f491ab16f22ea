/* Times atomics that change nothing. */
#ifndef LIB_ATOMICS_H
#define LIB_ATOMICS_H

#include "kernels/probe.h"
#include "libmemlens/src/gpu_tools.h"

/*
 * Times each word so often, in the tools' stream. Words whose indices differ by the number of multiprocessors are timed
 * from the same one.
 */
bool time_atomics(struct gpu_tools *tools, const uint64_t *words, size_t count, unsigned timings,
                  struct timed_atomic *times);

#endif

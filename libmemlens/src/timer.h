/* Times work in a stream, on the GPU's clock. */
#ifndef LIB_TIMER_H
#define LIB_TIMER_H

#include "libmemlens/src/gpu_tools.h"

enum { TIMER_HOLD_NS = 60000 };

/* The stream is held for a moment first, so that the time the host takes to queue the work is not counted. */
bool timer_start(struct gpu_tools *tools, CUstream stream);

/* Waits for the work. It may be called again, and counts from the same start. */
bool timer_stop(struct gpu_tools *tools, CUstream stream, double *seconds);

/* What the timer shows for a kernel that does nothing. */
bool timer_launch_overhead(struct gpu_tools *tools, CUstream stream, double *seconds);

#endif

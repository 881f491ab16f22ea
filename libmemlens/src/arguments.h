/* Checks the arguments of the public functions, and hands the cause of a failure to their caller. */
#ifndef LIB_ARGUMENTS_H
#define LIB_ARGUMENTS_H

#include "libmemlens/src/gpu_tools.h"
#include "memlens.h"

/*
 * Both return a memlens_status. A buffer is checked because a load from unmapped memory would ruin the caller's
 * context.
 */
int check_buffer(struct gpu_tools *tools, const void *buffer, size_t bytes, CUdeviceptr *on_device);
int check_stream(struct gpu_tools *tools, CUstream stream);

/*
 * Both return `status`, after copying the cause, or the failure that the tools have noted, to `error` unless that is
 * NULL.
 */
int pass_on_cause(int status, const char *cause, struct memlens_error *error);
int pass_on_failure(int status, const struct gpu_tools *tools, struct memlens_error *error);

#endif

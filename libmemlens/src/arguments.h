/* What the public functions that work on a GPU do first and last. */
#ifndef LIB_ARGUMENTS_H
#define LIB_ARGUMENTS_H

#include "libmemlens/src/gpu_tools.h"
#include "memlens.h"

/* Both return a memlens_status. A load from memory that is not there would cost the caller the context. */
int check_buffer(struct gpu_tools *tools, const void *buffer, size_t bytes, CUdeviceptr *on_device);
int check_stream(struct gpu_tools *tools, CUstream stream);

/* Return `status`, after passing its cause on to the caller. */
int refuse(int status, const char *cause, struct memlens_error *error);
int conclude(int status, const struct gpu_tools *tools, struct memlens_error *error);

#endif

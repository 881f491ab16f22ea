#ifndef SUITE_STREAM_PER_THREAD_H
#define SUITE_STREAM_PER_THREAD_H

#include <cuda_runtime_api.h>

/* The id of stream 0, asked from a file that is compiled for per-thread default streams. */
cudaError_t per_thread_default_id(unsigned long long *id);

#endif

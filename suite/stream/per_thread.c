/* The macro changes what stream 0 means in a whole file, so it has this one to itself. */
#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1

#include "suite/stream/per_thread.h"

cudaError_t per_thread_default_id(unsigned long long *id)
{
    return cudaStreamGetId(NULL, id);
}

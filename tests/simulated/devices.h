/* The GPUs and their contexts, and what the stand-ins for the runtime's calls share. */
#ifndef TESTS_SIMULATED_DEVICES_H
#define TESTS_SIMULATED_DEVICES_H

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>

#include "description.h"

/* In place of a GPU's number. */
enum { HOST = GPUS_MOST, PLACES };

/* Each GPU has only its primary context. */
extern struct CUctx_st {
    int retained;
    bool set_aside_was_set;
    size_t set_aside;
    bool reaches_peer[GPUS_MOST];
} contexts[GPUS_MOST];

bool driver_is_started(void);
/* NULL if this thread has none. */
CUcontext current_context(void);
/* 0 if this thread has no context. */
int current_gpu(void);
bool can_be_peers(int gpu, int other);
bool reaches_pageable(int gpu);

/* Gives the thread a context, as any call of the runtime does. */
CUresult runtime_enter(void);
/* The runtime and the driver number the errors in use here alike. One that is not 0 becomes the thread's last. */
cudaError_t runtime_answer(CUresult result);
/* The body of a runtime's call. */
#define RUNTIME(result) runtime_answer(runtime_enter() ? runtime_enter() : (result))

static inline CUresult invalid_unless(bool valid)
{
    return valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

#endif

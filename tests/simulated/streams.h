/* What the stand-ins for streams, events and graphs share. */
#ifndef TESTS_SIMULATED_STREAMS_H
#define TESTS_SIMULATED_STREAMS_H

#include "work.h"

#define WITH_STREAM(stream)                                                                                            \
    if (!((stream) = stream_of(stream)))                                                                               \
    return CUDA_ERROR_INVALID_CONTEXT

/* The stream that a runtime's call is given. */
CUstream entered(CUstream stream);

/* Spends so many times the time of a launch. */
void take_calls(int gpu, double calls);

/* A wait and a query for the work that ends at that time. */
void wait_until(double time);
CUresult query_time(double time, int gpu);
/* The synchronous form of a call, whose work went to the legacy stream. */
CUresult then_wait(CUresult result);

CUresult set_window(CUaccessPolicyWindow *window, CUaccessPolicyWindow asked, int gpu);

/* From now until that capture ends, the stream's work goes there too. */
void capture_join(CUstream stream, CUgraph capture);
bool capture_forbids_allocating(void);

/* Work runs in the order of submission. So this tells whether work that the stream gets now would miss that word. */
bool is_held_back(const void *word, CUstream stream);
/* The same for a graph's node that looks for the producer's mark. */
bool comes_too_early(const struct work *work);

static inline CUresult made(const void *object)
{
    return object ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

#endif

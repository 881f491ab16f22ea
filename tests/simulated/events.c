/* Events. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "clock.h"
#include "driver.h"
#include "shared.h"
#include "streams.h"

struct CUevent_st {
    double *time, own_time;
    unsigned flags;
    CUgraph capture; /* that it was recorded in */
};

/* The program makes events that block only on the threads that keep a copy going beside the timed one. */
CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    if (flags & CU_EVENT_BLOCKING_SYNC)
        clock_leave_thread_out();
    *event = malloc(sizeof **event);
    if (*event)
        **event = (struct CUevent_st){flags & CU_EVENT_INTERPROCESS ? &shared->event_time : &(*event)->own_time,
                                      .flags = flags};
    return made(*event);
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle)
{
    return cuEventCreate(event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
}

CUresult cuEventDestroy(CUevent event)
{
    if (event->flags & CU_EVENT_BLOCKING_SYNC)
        work_end_copies_beside();
    free(event);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    WITH_STREAM(stream);
    event->capture = stream->capture;
    *event->time = stream->busy_until = fmax(stream->busy_until, clock_now());
    clock_may_stall();
    return CUDA_SUCCESS;
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags)
{
    return cuEventRecord(event, stream);
}

CUresult cuEventSynchronize(CUevent event)
{
    wait_until(*event->time);
    if (event->flags & CU_EVENT_BLOCKING_SYNC)
        usleep(200);
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event)
{
    return query_time(*event->time, current_gpu());
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    WITH_STREAM(stream);
    if (event->capture)
        capture_join(stream, event->capture);
    stream->busy_until = fmax(stream->busy_until, *event->time);
    return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    *milliseconds = (float)((*end->time - *start->time) * 1e3);
    return (start->flags | end->flags) & CU_EVENT_DISABLE_TIMING ? CUDA_ERROR_INVALID_HANDLE : CUDA_SUCCESS;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    return RUNTIME(entry.cuStreamWaitEvent(stream, event, flags));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return RUNTIME(entry.cuEventCreate(event, flags));
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return RUNTIME(entry.cuEventDestroy(event));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return RUNTIME(entry.cuEventRecord(event, stream));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return RUNTIME(entry.cuEventSynchronize(event));
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    return RUNTIME(entry.cuEventRecordWithFlags(event, stream, flags));
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return (cudaError_t)entry.cuEventQuery(event);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    return RUNTIME(entry.cuEventElapsedTime(milliseconds, start, end));
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event)
{
    return RUNTIME(invalid_unless(event->flags & CU_EVENT_INTERPROCESS));
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle)
{
    return RUNTIME(entry.cuIpcOpenEventHandle(event, (CUipcEventHandle){0}));
}

/* Streams, events and graphs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "clock.h"
#include "driver.h"
#include "work.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

struct CUevent_st {
    double time;
    unsigned flags;
};

/* Streams that are being captured, and that the legacy stream would wait for. */
static int blocking_captures;

#define WITH_STREAM(stream)                                                                                            \
    if (!((stream) = stream_of(stream)))                                                                               \
    return CUDA_ERROR_INVALID_CONTEXT

static void take_calls(int gpu, double calls)
{
    spend(PACE_DRIVER, gpu, calls * described[gpu].call_us * 1e-6);
}

static CUresult made(const void *object)
{
    return object ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    if (!current_context())
        return CUDA_ERROR_INVALID_CONTEXT;
    take_calls(current_gpu(), 4);
    *stream = malloc(sizeof **stream);
    if (*stream)
        **stream = (struct CUstream_st){new_stream_id(), current_gpu(), .flags = flags};
    return made(*stream);
}

CUresult cuStreamDestroy(CUstream stream)
{
    if (stream_of(stream) != stream)
        return CUDA_ERROR_INVALID_HANDLE;
    free(stream);
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream)
{
    WITH_STREAM(stream);
    work_wait_until(stream->busy_until);
    take_calls(stream->gpu, 0.6);
    return CUDA_SUCCESS;
}

CUresult cuStreamGetId(CUstream stream, unsigned long long *id)
{
    WITH_STREAM(stream);
    *id = stream->id;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    WITH_STREAM(stream);
    *context = &contexts[stream->gpu];
    return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    WITH_STREAM(stream);
    *status = stream->capture ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
    return stream == stream_of(CU_STREAM_LEGACY) && blocking_captures ? CUDA_ERROR_STREAM_CAPTURE_IMPLICIT
                                                                      : CUDA_SUCCESS;
}

static CUresult set_window(CUaccessPolicyWindow *window, CUaccessPolicyWindow asked, int gpu)
{
    int most = 0;

    cuDeviceGetAttribute(&most, CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE, gpu);
    bool valid = asked.num_bytes <= (size_t)most && asked.hitRatio >= 0 && asked.hitRatio <= 1 &&
                 asked.missProp != CU_ACCESS_PROPERTY_PERSISTING;
    if (valid)
        *window = asked;
    return invalid_unless(valid);
}

CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID attribute, const CUstreamAttrValue *value)
{
    WITH_STREAM(stream);
    if (attribute != CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW)
        return CUDA_ERROR_INVALID_VALUE;
    return set_window(&stream->window, value->accessPolicyWindow, stream->gpu);
}

CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue *value)
{
    WITH_STREAM(stream);
    value->accessPolicyWindow = stream->window;
    return invalid_unless(attribute == CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW);
}

/* The program makes events that block only on the threads that keep a copy going beside the timed one. */
CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    if (flags & CU_EVENT_BLOCKING_SYNC)
        clock_leave_thread_out();
    *event = malloc(sizeof **event);
    if (*event)
        **event = (struct CUevent_st){.flags = flags};
    return made(*event);
}

CUresult cuEventDestroy(CUevent event)
{
    free(event);
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    WITH_STREAM(stream);
    event->time = stream->busy_until = fmax(stream->busy_until, clock_now());
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event)
{
    work_wait_until(event->time);
    if (event->flags & CU_EVENT_BLOCKING_SYNC)
        usleep(200);
    return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    *milliseconds = (float)((end->time - start->time) * 1e3);
    return (start->flags | end->flags) & CU_EVENT_DISABLE_TIMING ? CUDA_ERROR_INVALID_HANDLE : CUDA_SUCCESS;
}

/* The runtime's side. After runtime_enter, every handle names a stream. */

static CUstream entered(CUstream stream)
{
    runtime_enter();
    return stream_of(stream);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    cudaError_t result = RUNTIME(entry.cuStreamCreate(stream, flags));

    if (result == cudaSuccess)
        (*stream)->priority = MIN(LEAST_PRIORITY, MAX(GREATEST_PRIORITY, priority));
    return result;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithPriority(stream, 0, 0);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return RUNTIME(entry.cuStreamDestroy(stream));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return RUNTIME(entry.cuStreamSynchronize(stream));
}

CUresult cuCtxSynchronize(void)
{
    work_wait_for_all();
    return CUDA_SUCCESS;
}

cudaError_t cudaDeviceSynchronize(void)
{
    return RUNTIME(entry.cuCtxSynchronize());
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    *least = LEAST_PRIORITY;
    *greatest = GREATEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    *priority = entered(stream)->priority;
    return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    *flags = entered(stream)->flags;
    return cudaSuccess;
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *gpu)
{
    *gpu = entered(stream)->gpu;
    return cudaSuccess;
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
    return RUNTIME(entry.cuStreamGetId(stream, id));
}

/* As a file calls it that is compiled for per-thread default streams. */
cudaError_t cudaStreamGetId_ptsz(cudaStream_t stream, unsigned long long *id)
{
    return cudaStreamGetId(stream ? stream : cudaStreamPerThread, id);
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue *value)
{
    return RUNTIME(entry.cuStreamSetAttribute(stream, (CUstreamAttrID)attribute, (const CUstreamAttrValue *)value));
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, cudaStreamAttrValue *value)
{
    return RUNTIME(entry.cuStreamGetAttribute(stream, (CUstreamAttrID)attribute, (CUstreamAttrValue *)value));
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from)
{
    entered(to)->window = entered(from)->window;
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    stream = entered(stream);
    stream->busy_until = fmax(stream->busy_until, event->time);
    return cudaSuccess;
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

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    *graph = calloc(1, sizeof **graph);
    return runtime_answer(made(*graph));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    free(graph);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    stream = entered(stream);
    blocking_captures += !(stream->flags & CU_STREAM_NON_BLOCKING);
    return cudaGraphCreate(&stream->capture, 0);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    stream = entered(stream);
    blocking_captures -= stream->capture && !(stream->flags & CU_STREAM_NON_BLOCKING);
    *graph = stream->capture;
    stream->capture = NULL;
    return runtime_answer(invalid_unless(*graph != NULL));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    return RUNTIME(entry.cuStreamIsCapturing(stream, (CUstreamCaptureStatus *)status));
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id,
                                     cudaGraph_t *graph, const cudaGraphNode_t **latest,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData **edges,
#endif
                                     size_t *count)
{
    CUgraph capture = entered(stream)->capture;

    *latest = capture ? &capture->latest : NULL;
    *count = capture && capture->count;
    return cudaStreamIsCapturing(stream, status);
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue *value)
{
    return RUNTIME(
        set_window(&node->work.window, ((const CUstreamAttrValue *)value)->accessPolicyWindow, current_gpu()));
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue *value)
{
    memcpy(&value->accessPolicyWindow, &node->work.window, sizeof node->work.window);
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from)
{
    to->work.window = from->work.window;
    return cudaSuccess;
}

/* An executable is a copy of the graph. */
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags)
{
    CUgraph copy = malloc(sizeof *copy);

    if (copy)
        *copy = *graph;
    *executable = (cudaGraphExec_t)copy;
    return runtime_answer(made(copy));
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags)
{
    return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    return cudaGraphDestroy((CUgraph)executable);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    CUgraph graph = (CUgraph)executable;
    cudaError_t result = cudaSuccess;

    for (size_t i = 0; i < graph->count && !result; i++) {
        struct work *work = &graph->nodes[i].work;

        work->stream = entered(stream);
        result = LAUNCH(work, work->run, work->arguments);
    }
    return result;
}

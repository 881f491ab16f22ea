/* Streams. */
#include "streams.h"

#include <stdlib.h>
#include <sys/param.h>

#include "allocators.h"
#include "clock.h"
#include "driver.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

void take_calls(int gpu, double calls)
{
    spend(PACE_DRIVER, gpu, calls * described[gpu].call_us * 1e-6);
}

void wait_until(double time)
{
    work_wait_until(time);
    pools_notice_wait();
}

/* A query that finds work takes long enough that a loop of them soon ends. */
CUresult query_time(double time, int gpu)
{
    take_calls(gpu, time > clock_now() ? 10 : 0.2);
    if (time > clock_now())
        return CUDA_ERROR_NOT_READY;
    work_wait_until(time);
    return CUDA_SUCCESS;
}

CUresult then_wait(CUresult result)
{
    work_wait_for_all();
    pools_notice_wait();
    return result;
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
    wait_until(stream->busy_until);
    take_calls(stream->gpu, 0.6);
    return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream)
{
    WITH_STREAM(stream);
    return query_time(stream->busy_until, stream->gpu);
}

struct host_call {
    CUhostFn function;
    void *argument;
};

static void run_host_call(const void *arguments)
{
    const struct host_call *call = arguments;

    call->function(call->argument);
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *argument)
{
    struct work work = work_in(stream);
    struct host_call call = {function, argument};

    return SUBMIT(&work, run_host_call, call);
}

struct callback {
    CUstreamCallback function;
    CUstream stream;
    void *argument;
};

static void run_callback(const void *arguments)
{
    const struct callback *call = arguments;

    call->function(call->stream, CUDA_SUCCESS, call->argument);
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback function, void *argument, unsigned flags)
{
    struct work work = work_in(stream);
    struct callback call = {function, stream, argument};

    return SUBMIT(&work, run_callback, call);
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

CUresult set_window(CUaccessPolicyWindow *window, CUaccessPolicyWindow asked, int gpu)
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

/* The runtime's side. After runtime_enter, every handle names a stream. */

CUstream entered(CUstream stream)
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

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return (cudaError_t)entry.cuStreamQuery(entered(stream));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *argument)
{
    return RUNTIME(entry.cuLaunchHostFunc(stream, function, argument));
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void *argument, unsigned flags)
{
    return RUNTIME(entry.cuStreamAddCallback(stream, (CUstreamCallback)(void (*)(void))function, argument, flags));
}

CUresult cuCtxSynchronize(void)
{
    return then_wait(CUDA_SUCCESS);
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

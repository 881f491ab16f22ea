/* Faults in waits, events and the order of a stream. */
#include "wrapper.h"

CUstream side_stream(void)
{
    static CUstream stream;

    if (!stream)
        DRIVER(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING);
    return stream;
}

HOOK(cuEventSynchronize, 0, CUevent event)
{
    return fault("event-wait-returns-early") ? CUDA_SUCCESS : real_cuEventSynchronize(event);
}

HOOK(cuEventQuery, 0, CUevent event)
{
    return fault("event-always-done") ? CUDA_SUCCESS : real_cuEventQuery(event);
}

HOOK(cuStreamQuery, 0, CUstream stream)
{
    return fault("stream-always-idle") ? CUDA_SUCCESS : real_cuStreamQuery(stream);
}

HOOK(cuStreamWaitEvent, 0, CUstream stream, CUevent event, unsigned flags)
{
    return fault("stream-wait-ignored") ? CUDA_SUCCESS : real_cuStreamWaitEvent(stream, event, flags);
}

HOOK(cuEventRecordWithFlags, 0, CUevent event, CUstream stream, unsigned flags)
{
    return real_cuEventRecordWithFlags(event, fault("event-in-wrong-stream") ? side_stream() : stream, flags);
}

HOOK(cuIpcOpenEventHandle, 0, CUevent *event, CUipcEventHandle handle)
{
    return fault("imported-event-is-private") ? DRIVER(cuEventCreate)(event, CU_EVENT_DISABLE_TIMING)
                                              : real_cuIpcOpenEventHandle(event, handle);
}

HOOK(cuEventElapsedTime, 0, float *milliseconds, CUevent start, CUevent end)
{
    CUresult result = real_cuEventElapsedTime(milliseconds, start, end);

    if (result == CUDA_SUCCESS)
        *milliseconds *= fault("timer-fast") ? 1.02F : fault("timer-slow") ? 0.98F : 1;
    return result;
}

static struct {
    CUhostFn function;
    void *argument;
} put_off;

HOOK(cuLaunchHostFunc, 0, CUstream stream, CUhostFn function, void *argument)
{
    if (fault("host-function-early")) {
        function(argument);
    } else if (fault("host-function-late")) {
        put_off.function = function;
        put_off.argument = argument;
    } else {
        return real_cuLaunchHostFunc(stream, function, argument);
    }
    return CUDA_SUCCESS;
}

HOOK(cuStreamAddCallback, 0, CUstream stream, CUstreamCallback function, void *argument, unsigned flags)
{
    if (!fault("callback-early"))
        return real_cuStreamAddCallback(stream, function, argument, flags);
    function(stream, CUDA_SUCCESS, argument);
    return CUDA_SUCCESS;
}

HOOK(cuStreamSynchronize, 0, CUstream stream)
{
    CUresult result =
        fault("wait-returns-early") ? CUDA_SUCCESS : SLOWED("slow-wait", 4, real_cuStreamSynchronize(stream));

    if (put_off.function) {
        put_off.function(put_off.argument);
        put_off.function = NULL;
    }
    return result;
}

#include "lib/l2.h"

#include "kernels/probe.h"

bool l2_has_set_aside(const struct workbench *bench)
{
    return bench->set_aside_max > 0 && !bench->under_mps;
}

bool l2_get_set_aside(struct workbench *bench, size_t *bytes)
{
    *bytes = 0;
    return !l2_has_set_aside(bench) || WORKBENCH_CALL(bench, cuCtxGetLimit, bytes, CU_LIMIT_PERSISTING_L2_CACHE_SIZE);
}

bool l2_set_set_aside(struct workbench *bench, size_t bytes, size_t *in_force)
{
    size_t current;

    if (!l2_get_set_aside(bench, &current))
        return false;
    if (l2_has_set_aside(bench) && current != bytes &&
        !WORKBENCH_CALL(bench, cuCtxSetLimit, CU_LIMIT_PERSISTING_L2_CACHE_SIZE, bytes))
        return false;
    return !in_force || l2_get_set_aside(bench, in_force);
}

bool l2_set_aside_step(struct workbench *bench, size_t *bytes)
{
    size_t before;

    return l2_get_set_aside(bench, &before) && l2_set_set_aside(bench, 1, bytes) &&
           l2_set_set_aside(bench, before, NULL);
}

bool l2_release(struct workbench *bench)
{
    if (!bench->set_aside_max)
        return true;

    CUresult result = bench->driver->cuCtxResetPersistingL2Cache();

    return result == CUDA_ERROR_NOT_SUPPORTED || workbench_check(bench, "cuCtxResetPersistingL2Cache", result);
}

/* Persisting lines outlast any amount of other traffic, so they are demoted first. A read leaves no dirty lines. */
bool l2_empty(struct workbench *bench, CUstream stream)
{
    void *arguments[] = {&bench->scratch};
    unsigned blocks = (unsigned)(bench->scratch_bytes / SWEEP_BLOCK_BYTES);

    return WORKBENCH_CALL(bench, cuStreamSynchronize, stream) && l2_release(bench) &&
           workbench_launch(bench, bench->sweep, blocks, SWEEP_THREADS, bench->stream, arguments) &&
           WORKBENCH_CALL(bench, cuStreamSynchronize, bench->stream);
}

bool l2_get_window(struct workbench *bench, CUstream stream, CUaccessPolicyWindow *window)
{
    CUstreamAttrValue value = {0};
    bool done = !bench->window_max ||
                WORKBENCH_CALL(bench, cuStreamGetAttribute, stream, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value);

    *window = value.accessPolicyWindow;
    return done;
}

bool l2_set_window(struct workbench *bench, CUstream stream, const CUaccessPolicyWindow *window)
{
    CUstreamAttrValue value = {0};

    if (window)
        value.accessPolicyWindow = *window;
    return !bench->window_max ||
           WORKBENCH_CALL(bench, cuStreamSetAttribute, stream, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value);
}

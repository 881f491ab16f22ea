#include "libmemlens/src/l2.h"

bool l2_has_set_aside(const struct gpu_tools *tools)
{
    return tools->set_aside_max > 0 && !tools->under_mps;
}

bool l2_get_set_aside(struct gpu_tools *tools, size_t *bytes)
{
    *bytes = 0;
    return !l2_has_set_aside(tools) || TOOLS_CALL(tools, cuCtxGetLimit, bytes, CU_LIMIT_PERSISTING_L2_CACHE_SIZE);
}

bool l2_set_set_aside(struct gpu_tools *tools, size_t bytes, size_t *in_force)
{
    size_t current;

    if (!l2_get_set_aside(tools, &current))
        return false;
    if (l2_has_set_aside(tools) && current != bytes &&
        !TOOLS_CALL(tools, cuCtxSetLimit, CU_LIMIT_PERSISTING_L2_CACHE_SIZE, bytes))
        return false;
    return !in_force || l2_get_set_aside(tools, in_force);
}

bool l2_set_aside_step(struct gpu_tools *tools, size_t *bytes)
{
    size_t before;

    return l2_get_set_aside(tools, &before) && l2_set_set_aside(tools, 1, bytes) &&
           l2_set_set_aside(tools, before, NULL);
}

bool l2_release(struct gpu_tools *tools)
{
    if (!tools->set_aside_max)
        return true;

    CUresult result = tools->driver->cuCtxResetPersistingL2Cache();

    return result == CUDA_ERROR_NOT_SUPPORTED || gpu_tools_check(tools, "cuCtxResetPersistingL2Cache", result);
}

/* Displaces by reading, so that no dirty lines are left for the next measurement to write back. */
bool l2_displace(struct gpu_tools *tools)
{
    void *arguments[] = {&tools->scratch};
    unsigned blocks = (unsigned)(tools->scratch_bytes / SWEEP_BLOCK_BYTES);

    return gpu_tools_launch(tools, tools->sweep, blocks, SWEEP_THREADS, tools->stream, arguments) &&
           TOOLS_CALL(tools, cuStreamSynchronize, tools->stream);
}

bool l2_mark(struct gpu_tools *tools, struct shape buffer, CUstream stream)
{
    uint32_t pieces = (uint32_t)((buffer.bytes + MARK_BLOCK_BYTES - 1) / MARK_BLOCK_BYTES), never = UINT32_MAX;
    void *arguments[] = {&buffer, &pieces, &never};

    return !pieces || gpu_tools_launch(tools, tools->mark, MARK_PASSES * pieces, MARK_THREADS, stream, arguments);
}

/* Persisting lines outlast the sweep, so they are demoted first. */
bool l2_empty(struct gpu_tools *tools, CUstream stream)
{
    return TOOLS_CALL(tools, cuStreamSynchronize, stream) && l2_release(tools) && l2_displace(tools);
}

bool l2_get_window(struct gpu_tools *tools, CUstream stream, CUaccessPolicyWindow *window)
{
    CUstreamAttrValue value = {0};
    bool done = !tools->window_max ||
                TOOLS_CALL(tools, cuStreamGetAttribute, stream, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value);

    *window = value.accessPolicyWindow;
    return done;
}

bool l2_set_window(struct gpu_tools *tools, CUstream stream, const CUaccessPolicyWindow *window)
{
    CUstreamAttrValue value = {0};

    if (window)
        value.accessPolicyWindow = *window;
    return !tools->window_max ||
           TOOLS_CALL(tools, cuStreamSetAttribute, stream, CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &value);
}

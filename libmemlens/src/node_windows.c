#include "libmemlens/src/node_windows.h"

#include <stdlib.h>
#include <string.h>

#define WINDOW CU_KERNEL_NODE_ATTRIBUTE_ACCESS_POLICY_WINDOW

/* Pointers may be members of a struct, so every aligned word counts. A wrong guess can cost only speed. */
static void widen_for(const void *arguments, size_t bytes, const struct hot_set *hot, CUaccessPolicyWindow *window)
{
    for (uint64_t offset = 0, word; offset + sizeof word <= bytes; offset += sizeof word) {
        memcpy(&word, (const char *)arguments + offset, sizeof word);
        for (size_t i = 0; word && i < hot->count; i++) {
            const struct shape *buffer = &hot->buffers[i];
            size_t kept = (size_t)(hot->kept[i] * (double)shape_span(buffer));

            if (word - buffer->base < shape_span(buffer) && kept > window->num_bytes) {
                window->base_ptr = (void *)buffer->base;
                window->num_bytes = kept;
            }
        }
    }
}

/* False past the last argument. */
static bool argument_size(const struct driver *driver, const CUDA_KERNEL_NODE_PARAMS *launch, size_t index,
                          size_t *bytes)
{
    size_t offset;

    return (launch->func ? driver->cuFuncGetParamInfo(launch->func, index, &offset, bytes)
                         : driver->cuKernelGetParamInfo(launch->kern, index, &offset, bytes)) == CUDA_SUCCESS;
}

/* A launch has its arguments one by one, or packed into one block. */
static CUaccessPolicyWindow window_for(const struct driver *driver, const CUDA_KERNEL_NODE_PARAMS *launch,
                                       const struct hot_set *hot)
{
    CUaccessPolicyWindow window = {.hitRatio = 1, .hitProp = CU_ACCESS_PROPERTY_PERSISTING};
    const void *block = NULL;
    size_t bytes = 0;

    for (void **option = launch->extra; option && option[0] != CU_LAUNCH_PARAM_END; option += 2) {
        if (option[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            block = option[1];
        if (option[0] == CU_LAUNCH_PARAM_BUFFER_SIZE)
            bytes = *(const size_t *)option[1];
    }
    if (block)
        widen_for(block, bytes, hot, &window);
    for (size_t i = 0; launch->kernelParams && argument_size(driver, launch, i, &bytes); i++)
        widen_for(launch->kernelParams[i], bytes, hot, &window);
    return window;
}

static bool set_window(struct gpu_tools *tools, CUgraphNode node, const struct hot_set *hot,
                       struct node_windows *windows)
{
    struct node_window *next = &windows->changed[windows->count];
    CUgraphNodeType type;
    CUDA_KERNEL_NODE_PARAMS launch = {0};

    if (!TOOLS_CALL(tools, cuGraphNodeGetType, node, &type))
        return false;
    if (type != CU_GRAPH_NODE_TYPE_KERNEL)
        return true;
    if (!TOOLS_CALL(tools, cuGraphKernelNodeGetParams, node, &launch))
        return false;

    CUkernelNodeAttrValue value = {.accessPolicyWindow = window_for(tools->driver, &launch, hot)};

    if (!value.accessPolicyWindow.num_bytes)
        return true;
    if (value.accessPolicyWindow.num_bytes > widest_window(tools->window_max))
        value.accessPolicyWindow.num_bytes = widest_window(tools->window_max);
    if (!TOOLS_CALL(tools, cuGraphKernelNodeGetAttribute, node, WINDOW, &next->before))
        return false;
    next->node = node;
    windows->count++;
    return TOOLS_CALL(tools, cuGraphKernelNodeSetAttribute, node, WINDOW, &value);
}

bool node_windows_set(struct gpu_tools *tools, CUgraph graph, const struct hot_set *hot, struct node_windows *windows)
{
    size_t count = 0;

    if (!TOOLS_CALL(tools, cuGraphGetNodes, graph, NULL, &count))
        return false;
    if (!count)
        return true;

    CUgraphNode *nodes = calloc(count, sizeof(CUgraphNode));

    *windows = (struct node_windows){.changed = calloc(count, sizeof *windows->changed)};
    if (!nodes || !windows->changed) {
        free(nodes);
        return gpu_tools_fail(tools, "out of host memory");
    }

    bool done = TOOLS_CALL(tools, cuGraphGetNodes, graph, nodes, &count);

    for (size_t i = 0; done && i < count; i++)
        done = set_window(tools, nodes[i], hot, windows);
    free(nodes);
    return done;
}

/* A node that could not be changed back stays on the list, for the next try. */
bool node_windows_remove(struct gpu_tools *tools, struct node_windows *windows)
{
    size_t left = 0;

    for (size_t i = 0; i < windows->count; i++)
        if (!TOOLS_CALL(tools, cuGraphKernelNodeSetAttribute, windows->changed[i].node, WINDOW,
                        &windows->changed[i].before))
            windows->changed[left++] = windows->changed[i];
    windows->count = left;
    if (!left) {
        free(windows->changed);
        windows->changed = NULL;
    }
    return !left;
}

/* Windows for the kernel nodes of a graph. They count from its next instantiation: cuGraphExecUpdate ignores them. */
#ifndef LIB_NODE_WINDOWS_H
#define LIB_NODE_WINDOWS_H

#include "libmemlens/src/gpu_tools.h"
#include "libmemlens/src/hot_set.h"

/* The nodes that were given a window, and what they had before. Starts as {0}. */
struct node_windows {
    struct node_window {
        CUgraphNode node;
        CUkernelNodeAttrValue before;
    } * changed;
    size_t count;
};

/*
 * A node whose arguments point into kept buffers gets a window over the largest kept part among them. Remove them
 * whether or not this succeeds.
 */
bool node_windows_set(struct gpu_tools *tools, CUgraph graph, const struct hot_set *hot, struct node_windows *windows);

/* A node that fails does not stop the others. Frees `changed` if all succeed. */
bool node_windows_remove(struct gpu_tools *tools, struct node_windows *windows);

#endif

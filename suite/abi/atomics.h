#ifndef SUITE_ABI_ATOMICS_H
#define SUITE_ABI_ATOMICS_H

#include "harness/trial/trial.h"
#include "kernels/checks/work.h"

enum { LIST_GPU_NODES = 1024, LIST_NODES_MOST = 2 * LIST_GPU_NODES };

/* The GPU pushes the first nodes, and at system scope the CPU pushes the rest. */
struct list {
    struct list_node *head;
    struct list_node nodes[LIST_NODES_MOST];
};

/* States that the copy's links, which point into `original`, visit its first `count` nodes once each. */
void expect_whole_list(struct trial *t, const char *what, const struct list *copy, const struct list *original,
                       size_t count);

/* Why the CPU and this GPU cannot both update a word in such memory atomically, or NULL if they can. */
const char *system_atomics_lack(const struct gpu *gpu, enum memory_type type);

#endif

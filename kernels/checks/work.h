/* Small kernels for checks that need some work done. `scratch` is a little device memory. */
#ifndef KERNELS_CHECKS_WORK_H
#define KERNELS_CHECKS_WORK_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Queues words[i] = pattern(seed, i). `window`, unless NULL, becomes an attribute of the launch. */
cudaError_t work_fill(uint32_t *words, uint32_t count, uint32_t seed, cudaStream_t stream,
                      const struct cudaAccessPolicyWindow *window);

/* Queues a kernel that copies the word. */
cudaError_t work_copy_word(uint32_t *to, const uint32_t *from, cudaStream_t stream);

/* A kernel turns the integer into a pointer, reads a byte there, and turns the pointer back. */
struct peek {
    uint64_t address, byte;
};
cudaError_t work_peek(void *scratch, uintptr_t address, struct peek *peek);

/* One kernel writes each page's first and last word with its own address, and another counts those that differ. */
cudaError_t work_mark_pages(void *scratch, void *memory, size_t bytes, size_t page_bytes, uint64_t *wrong);

/* Queues `count` stores of words whose halves are equal. */
cudaError_t work_store_twins(uint64_t *word, uint32_t count, cudaStream_t stream);

struct list_node {
    struct list_node *next;
};

enum list_scope { LIST_SCOPE_BLOCK, LIST_SCOPE_DEVICE, LIST_SCOPE_SYSTEM };

/* Queues a kernel whose threads each push one node, with atomicExch or atomicCAS. A multiple of 128, at most 1024. */
cudaError_t work_push_nodes(struct list_node **head, struct list_node *nodes, unsigned count, enum list_scope scope,
                            bool exchange, cudaStream_t stream);

enum variable_space { VARIABLE_DEVICE, VARIABLE_CONSTANT, VARIABLE_MANAGED };
enum { VARIABLE_BYTES = 1000 };

/* The address of a module's variable of VARIABLE_BYTES. */
cudaError_t work_variable(enum variable_space space, void **address);
/* The managed one, which has a module to itself. */
void *work_managed_variable(void);

#ifdef __cplusplus
}
#endif

#endif

#include "kernels/checks/work.h"

#include "kernels/checks/launch.cuh"
#include "kernels/pattern.h"

using word64 = unsigned long long; /* the type that the atomic functions take */

constexpr unsigned THREADS = 128;

__device__ char device_variable[VARIABLE_BYTES];
__constant__ char constant_variable[VARIABLE_BYTES];

static __device__ size_t thread_index()
{
    return size_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

static unsigned blocks_for(size_t threads)
{
    return unsigned((threads + THREADS - 1) / THREADS);
}

static __global__ void fill(uint32_t *words, uint32_t count, uint32_t seed)
{
    if (thread_index() < count)
        words[thread_index()] = pattern(seed, thread_index());
}

cudaError_t work_fill(uint32_t *words, uint32_t count, uint32_t seed, cudaStream_t stream,
                      const cudaAccessPolicyWindow *window)
{
    cudaLaunchAttribute attribute = {};

    attribute.id = cudaLaunchAttributeAccessPolicyWindow;
    if (window)
        attribute.val.accessPolicyWindow = *window;
    return launch_kernel(fill, blocks_for(count), THREADS, stream, window ? &attribute : nullptr, words, count, seed);
}

static __global__ void copy_word(uint32_t *to, const uint32_t *from)
{
    *to = *from;
}

cudaError_t work_copy_word(uint32_t *to, const uint32_t *from, cudaStream_t stream)
{
    return launch_kernel(copy_word, 1, 1, stream, nullptr, to, from);
}

static __global__ void read_byte(peek *out, uintptr_t address)
{
    const unsigned char *volatile pointer = reinterpret_cast<const unsigned char *>(address);

    *out = {reinterpret_cast<uintptr_t>(pointer), *pointer};
}

cudaError_t work_peek(void *scratch, uintptr_t address, peek *result)
{
    return fetch_result(scratch, result,
                        [=](peek *out) { return launch_kernel(read_byte, 1, 1, 0, nullptr, out, address); });
}

/* Writes without `wrong`, and checks with it. */
static __global__ void visit_pages(char *memory, size_t pages, size_t page_bytes, word64 *wrong)
{
    size_t page = thread_index() / 2, offset = thread_index() % 2 ? page_bytes - sizeof(word64) : 0;

    if (page >= pages)
        return;

    word64 *word = reinterpret_cast<word64 *>(memory + page * page_bytes + offset);

    if (!wrong)
        *word = word64(word);
    else if (*word != word64(word))
        atomicAdd(wrong, 1ull);
}

cudaError_t work_mark_pages(void *scratch, void *memory, size_t bytes, size_t page_bytes, uint64_t *wrong)
{
    size_t pages = bytes / page_bytes;
    auto visit = [=](void *counter) {
        return launch_kernel(visit_pages, blocks_for(2 * pages), THREADS, 0, nullptr, static_cast<char *>(memory),
                             pages, page_bytes, static_cast<word64 *>(counter));
    };

    return fetch_result(scratch, wrong, [=](uint64_t *counter) {
        cudaError_t status = cudaMemset(counter, 0, sizeof *counter);

        if (status == cudaSuccess)
            status = visit(nullptr);
        return status == cudaSuccess ? visit(counter) : status;
    });
}

static __global__ void store_twins(volatile uint64_t *word, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        *word = pattern(count, i) * 0x100000001ull;
}

cudaError_t work_store_twins(uint64_t *word, uint32_t count, cudaStream_t stream)
{
    return launch_kernel(store_twins, 1, 1, stream, nullptr, word, count);
}

static __device__ word64 exchange_in(list_scope scope, word64 *head, word64 node)
{
    if (scope == LIST_SCOPE_BLOCK)
        return atomicExch_block(head, node);
    return scope == LIST_SCOPE_DEVICE ? atomicExch(head, node) : atomicExch_system(head, node);
}

static __device__ word64 compare_and_swap_in(list_scope scope, word64 *head, word64 expected, word64 node)
{
    if (scope == LIST_SCOPE_BLOCK)
        return atomicCAS_block(head, expected, node);
    return scope == LIST_SCOPE_DEVICE ? atomicCAS(head, expected, node) : atomicCAS_system(head, expected, node);
}

/* Nobody follows a link before the kernel has ended, so a node may be linked after it is published. */
static __global__ void push(word64 *head, list_node *nodes, list_scope scope, bool exchange)
{
    list_node *node = &nodes[thread_index()];
    word64 next = 0, seen;

    if (exchange)
        next = exchange_in(scope, head, word64(node));
    else
        while ((seen = compare_and_swap_in(scope, head, next, word64(node))) != next)
            next = seen;
    node->next = reinterpret_cast<list_node *>(next);
}

cudaError_t work_push_nodes(list_node **head, list_node *nodes, unsigned count, list_scope scope, bool exchange,
                            cudaStream_t stream)
{
    unsigned threads = scope == LIST_SCOPE_BLOCK ? count : THREADS;

    return launch_kernel(push, count / threads, threads, stream, nullptr, reinterpret_cast<word64 *>(head), nodes,
                         scope, exchange);
}

cudaError_t work_variable(variable_space space, void **address)
{
    if (space == VARIABLE_MANAGED) {
        *address = work_managed_variable();
        return cudaSuccess;
    }
    return space == VARIABLE_DEVICE ? cudaGetSymbolAddress(address, device_variable)
                                    : cudaGetSymbolAddress(address, constant_variable);
}

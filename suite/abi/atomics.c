/* Pointers as 64-bit atomic words. */
#include "suite/abi/atomics.h"

#include "libmemlens/src/clock.h"
#include "suite/common/check_support.h"

#define SECONDS_TO_START 1.0

void expect_whole_list(struct trial *t, const char *what, const struct list *copy, const struct list *original,
                       size_t count)
{
    const struct list_node *link = copy->head;
    size_t length = 0;

    for (; link && length < count; length++) {
        uintptr_t offset = (uintptr_t)link - (uintptr_t)original->nodes;

        if (offset % sizeof *link || offset / sizeof *link >= count)
            break;
        link = copy->nodes[offset / sizeof *link].next;
    }
    /* A walk that ends cannot have met a node twice. */
    expect_that(t, what, !link && length == count, "expected a list of %zu nodes, got %zu and then %s", count, length,
                link ? "a stray or circular link" : "its end");
}

const char *system_atomics_lack(const struct gpu *gpu, enum memory_type type)
{
    switch (type) {
    case TYPE_MANAGED:
        return gpu->concurrent_managed ? NULL : "this GPU has no concurrent managed access";
    case TYPE_PAGEABLE:
        return gpu->pageable_access ? NULL : "this GPU cannot reach pageable memory (no ATS or HMM)";
    case TYPE_PINNED:
        return gpu->host_native_atomics ? NULL : "the link to this GPU has no native atomics";
    default:
        return "the CPU cannot reach this memory";
    }
}

/* Gives the two sides a chance to overlap. The result is valid even if they do not. */
static void wait_for_first_write(const void *word)
{
    double deadline = clock_seconds() + SECONDS_TO_START;

    while (!__atomic_load_n((const uint64_t *)word, __ATOMIC_RELAXED) && clock_seconds() < deadline)
        continue;
}

static void push_from_cpu(struct list *host, struct list *device, bool exchange)
{
    wait_for_first_write(&host->head);
    for (size_t i = LIST_GPU_NODES; i < LIST_NODES_MOST; i++) {
        struct list_node *node = &device->nodes[i], *next = NULL;

        if (exchange)
            next = __atomic_exchange_n(&host->head, node, __ATOMIC_RELAXED);
        else
            while (!__atomic_compare_exchange_n(&host->head, &next, node, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
                continue;
        host->nodes[i].next = next;
    }
}

static const struct list_input {
    struct input input;
    const char *memory;
    enum list_scope scope;
} lists[] = {
    {{"block", 0}, "device", LIST_SCOPE_BLOCK},
    {{"device", 0}, "device", LIST_SCOPE_DEVICE},
    {{"system-managed", 0}, "managed", LIST_SCOPE_SYSTEM},
    {{"system-pageable", 0}, "pageable", LIST_SCOPE_SYSTEM},
    {{"system-pinned", 0}, "pinned", LIST_SCOPE_SYSTEM},
};

static void build_list(struct trial *t, const struct buffer *buffer, enum list_scope scope, bool exchange)
{
    struct list *device = buffer->device, *copy = trial_allocate(t, sizeof *copy);
    bool with_cpu = scope == LIST_SCOPE_SYSTEM;

    if (!copy || !RUNTIME_OK(t, cudaMemcpy, device, copy, sizeof *copy, cudaMemcpyDefault) ||
        !RUNTIME_OK(t, cudaDeviceSynchronize, ) ||
        !RUNTIME_OK(t, work_push_nodes, &device->head, device->nodes, LIST_GPU_NODES, scope, exchange, NULL))
        return;
    if (with_cpu)
        push_from_cpu(buffer->host, device, exchange);
    if (RUNTIME_OK(t, cudaDeviceSynchronize, ) &&
        RUNTIME_OK(t, cudaMemcpy, copy, device, sizeof *copy, cudaMemcpyDefault))
        expect_whole_list(t, exchange ? "atomicExch" : "atomicCAS", copy, device,
                          with_cpu ? LIST_NODES_MOST : LIST_GPU_NODES);
}

static void lock_free_list(struct trial *t)
{
    const struct list_input *input = trial_input(t);
    const char *lack = system_atomics_lack(&t->machine->gpu, memory_kind_named(input->memory)->type);

    if (input->scope == LIST_SCOPE_SYSTEM && lack) {
        trial_skip(t, "%s", lack);
        return;
    }

    const struct buffer *buffer = trial_buffer(t, input->memory, sizeof(struct list));

    if (buffer) {
        build_list(t, buffer, input->scope, false);
        build_list(t, buffer, input->scope, true);
    }
}

const struct check abi_atomic_list = {
    .id = "abi/atomic-list",
    .claim = "A list that many threads build with 64-bit atomics on pointers is whole afterwards.",
    .source = "libcu++, memory model: atomicity",
    .needs = NEEDS_GPU,
    .run = lock_free_list,
    INPUTS(lists),
};

static void untorn(struct trial *t)
{
    enum { STORES = 1 << 14, LOADS = 1 << 20 };
    const struct buffer *buffer = trial_buffer(t, "pinned", sizeof(uint64_t));
    intmax_t torn = 0;

    if (!buffer)
        return;

    uint64_t *word = buffer->host;

    *word = 0;
    if (!RUNTIME_OK(t, work_store_twins, buffer->device, STORES, NULL))
        return;
    wait_for_first_write(word);
    for (int i = 0; i < LOADS; i++) {
        uint64_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);

        torn += seen >> 32 != (uint32_t)seen;
    }
    if (RUNTIME_OK(t, cudaDeviceSynchronize, )) {
        expect_equal(t, "torn loads", torn, 0);
        expect_text(t, "stores arrive", yes_or_no(*word != 0), "yes");
    }
}

const struct check abi_untorn = {
    .id = "abi/untorn-words",
    .claim = "The CPU never sees half of a kernel's aligned 8-byte store to pinned memory.",
    .source = "libcu++, memory model: atomicity",
    .needs = NEEDS_GPU,
    .run = untorn,
};

#include "harness/memory/stock.h"

#include "harness/machine/host.h"
#include "lib/clock.h"

static void release(struct buffer *buffer)
{
    if (buffer->kind)
        buffer->kind->operations->release(buffer);
    *buffer = (struct buffer){0};
}

static void release_idle(struct stock *stock)
{
    for (size_t i = 0; i < STOCK_BUFFERS; i++)
        if (!stock->in_use[i])
            release(&stock->buffers[i]);
}

void stock_end_case(struct stock *stock)
{
    for (size_t i = 0; i < STOCK_BUFFERS; i++)
        stock->in_use[i] = false;
}

void stock_release(struct stock *stock)
{
    stock_end_case(stock);
    release_idle(stock);
}

/* What does not fit on the node would go to another, perhaps a GPU's, and be reported under the wrong name. */
static bool overfills_node(const struct stock *stock, struct buffer_request request)
{
    size_t capacity = stock->topology ? topology_node_bytes(stock->topology, request.node) : 0, bytes = request.bytes;

    for (const struct buffer *held = stock->buffers; held < stock->buffers + STOCK_BUFFERS; held++)
        if (held->kind && held->kind->place == PLACE_HOST && held->node == request.node)
            bytes += held->bytes;
    return request.kind->place == PLACE_HOST && capacity && bytes > capacity;
}

/* Linux and managed memory both promise more than there is, and then kill the process or stall the GPU. */
const char *stock_refusal(const struct stock *stock, struct buffer_request request, size_t host_available)
{
    const struct gpu *gpu = &stock->machine->gpu;
    size_t managed = request.bytes;

    for (size_t i = 0; i < STOCK_BUFFERS; i++)
        if (stock->buffers[i].kind && stock->buffers[i].kind->family == FAMILY_MANAGED)
            managed += stock->buffers[i].bytes;
    if (request.kind->family == FAMILY_MANAGED && managed > gpu->free_bytes / 4)
        return "managed buffers are kept within a quarter of free device memory";
    if ((memory_kind_has_cpu_access(request.kind) || gpu->integrated) && request.bytes > host_available / 2)
        return "a buffer is kept within half of the available host memory";
    if (overfills_node(stock, request))
        return "the buffers do not fit on their NUMA node";
    return NULL;
}

static int allocate(struct stock *stock, struct buffer_request request, struct buffer *buffer, struct error *error)
{
    const char *refusal = stock_refusal(stock, request, host_available_bytes());
    bool on_host = request.kind->place == PLACE_HOST;
    struct error ignored;

    if (refusal) {
        error_set(error, "%s", refusal);
        return MEMORY_NO_ROOM;
    }
    if (on_host && topology_bind_memory(stock->topology, request.node, error) != 0)
        return MEMORY_NO_ROOM;
    *buffer = (struct buffer){request.kind, request.bytes, request.node, .ordinal = stock->machine->gpu.ordinal};

    int status = request.kind->operations->allocate(buffer, &stock->machine->gpu, error);

    if (on_host)
        topology_bind_memory(stock->topology, -1, &ignored);
    stock->last_allocation = clock_seconds();
    if (status != 0)
        release(buffer);
    return status;
}

/* Managed buffers migrate as a whole, so only one of the same size will do. */
static bool serves(const struct buffer *buffer, struct buffer_request request)
{
    return !request.exact && buffer->kind == request.kind && buffer->node == request.node &&
           (request.kind->family == FAMILY_MANAGED ? buffer->bytes == request.bytes : buffer->bytes >= request.bytes);
}

int stock_take(struct stock *stock, struct buffer_request request, const struct buffer **buffer, struct error *error)
{
    size_t slot = 0;

    while (slot < STOCK_BUFFERS && (stock->in_use[slot] || !serves(&stock->buffers[slot], request)))
        slot++;
    if (slot == STOCK_BUFFERS) {
        release_idle(stock); /* so that no more is held than one case needs */
        for (slot = 0; slot < STOCK_BUFFERS && stock->in_use[slot];)
            slot++;
        if (slot == STOCK_BUFFERS)
            return error_set(error, "a case may have %d buffers", STOCK_BUFFERS);

        int status = allocate(stock, request, &stock->buffers[slot], error);

        if (status != 0)
            return status;
    }
    stock->in_use[slot] = true;
    *buffer = &stock->buffers[slot];
    return 0;
}

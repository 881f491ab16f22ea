#include "harness/memory/buffer_cache.h"

#include <math.h>
#include <unistd.h>

#include "harness/machine/host.h"
#include "harness/memory/pages.h"
#include "libmemlens/src/clock.h"

/* The driver clears freed device memory in the background, on an H200 four times as fast as this. */
#define BYTES_CLEARED_A_SECOND 1e11

void buffer_release(struct buffer *buffer)
{
    if (buffer->kind)
        operations_of(buffer->kind)->release(buffer);
    *buffer = (struct buffer){0};
}

static void release_if_idle(struct buffer_cache *cache, size_t slot)
{
    const struct memory_kind *kind = cache->buffers[slot].kind;
    size_t bytes = cache->buffers[slot].bytes;

    if (!kind || cache->in_use[slot])
        return;
    buffer_release(&cache->buffers[slot]);
    if (kind->place != PLACE_HOST)
        cache->cleared_at = fmax(cache->cleared_at, clock_seconds()) + (double)bytes / BYTES_CLEARED_A_SECOND;
}

void buffer_cache_release_idle(struct buffer_cache *cache)
{
    for (size_t i = 0; i < CACHED_BUFFERS_MOST; i++)
        release_if_idle(cache, i);
}

void buffer_cache_end_case(struct buffer_cache *cache)
{
    for (size_t i = 0; i < CACHED_BUFFERS_MOST; i++)
        cache->in_use[i] = false;
}

void buffer_cache_release(struct buffer_cache *cache)
{
    buffer_cache_end_case(cache);
    buffer_cache_release_idle(cache);
}

/* What does not fit on the node would go to another, perhaps a GPU's, and be reported under the wrong name. */
static bool overfills_node(const struct buffer_cache *cache, struct buffer_request request)
{
    size_t capacity = cache->topology ? topology_node_bytes(cache->topology, request.node) : 0, bytes = request.bytes;

    for (const struct buffer *held = cache->buffers; held < cache->buffers + CACHED_BUFFERS_MOST; held++)
        if (held->kind && held->kind->place == PLACE_HOST && held->node == request.node)
            bytes += held->bytes;
    return request.kind->place == PLACE_HOST && capacity && bytes > capacity;
}

/* Linux and managed memory both promise more than there is, and then kill the process or stall the GPU. */
static const char *refusal_with(const struct buffer_cache *cache, struct buffer_request request, size_t host_available,
                                size_t device_free)
{
    const struct gpu *gpu = &cache->machine->gpu;
    size_t managed = request.bytes;

    for (size_t i = 0; i < CACHED_BUFFERS_MOST; i++)
        if (cache->buffers[i].kind && cache->buffers[i].kind->type == TYPE_MANAGED)
            managed += cache->buffers[i].bytes;
    if (request.kind->type == TYPE_MANAGED && managed > device_free / 4)
        return "managed buffers are kept within a quarter of free device memory";
    if ((memory_kind_has_cpu_access(request.kind) || gpu->integrated) && request.bytes > host_available / 2)
        return "a buffer is kept within half of the available host memory";
    if (overfills_node(cache, request))
        return "the buffers do not fit on their NUMA node";
    return NULL;
}

const char *buffer_cache_refusal(const struct buffer_cache *cache, struct buffer_request request, size_t host_available)
{
    return refusal_with(cache, request, host_available, cache->machine->gpu.free_bytes);
}

/* Even on an idle machine the system and the driver keep some memory, so a tenth is left to them. */
static size_t room_when_idle(size_t total, size_t held)
{
    return total / 10 * 9 > held ? total / 10 * 9 - held : 0;
}

bool buffer_cache_outgrows_machine(const struct buffer_cache *cache, struct buffer_request request)
{
    size_t host_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE), alongside = 0;
    size_t device_bytes = cache->machine->gpu.memory_bytes;
    bool on_host = request.kind->place == PLACE_HOST;

    for (const struct buffer *held = cache->buffers; held < cache->buffers + CACHED_BUFFERS_MOST; held++)
        if (held->kind && held->kind->place == request.kind->place && held->device_step == request.device_step)
            alongside += held->bytes;
    return (!on_host && request.bytes > room_when_idle(device_bytes, alongside)) ||
           refusal_with(cache, request, room_when_idle(host_bytes, on_host ? alongside : 0),
                        room_when_idle(device_bytes, 0));
}

static int allocate(struct buffer_cache *cache, struct buffer_request request, struct buffer *buffer,
                    struct error *error)
{
    const char *refusal = buffer_cache_refusal(cache, request, host_available_bytes(""));
    bool on_host = request.kind->place == PLACE_HOST;
    const struct gpu *own = &cache->machine->gpu;
    struct gpu holder = *own;
    struct error ignored;
    int status = 0;

    if (refusal) {
        error_set(error, "%s", refusal);
        return MEMORY_NO_ROOM;
    }
    if (on_host && topology_bind_memory(cache->topology, request.node, error) != 0)
        return MEMORY_FORBIDDEN;
    if (request.device_step) {
        holder.ordinal = (own->ordinal + request.device_step) % own->count;
        status = memory_use_device(holder.ordinal, error);
    }
    *buffer =
        (struct buffer){request.kind, request.bytes, request.node, holder.ordinal, .device_step = request.device_step};
    if (status == 0)
        status = operations_of(request.kind)->allocate(buffer, &holder, error);
    if (status == 0 && operations_of(request.kind)->confirm)
        status = operations_of(request.kind)->confirm(buffer, error);
    if (request.device_step && memory_use_device(own->ordinal, error) != 0)
        status = -1;
    if (on_host)
        topology_bind_memory(cache->topology, -1, &ignored);
    if (status != 0)
        buffer_release(buffer);
    return status;
}

/* Managed buffers migrate as a whole, so only one of the same size will do. */
static bool serves(const struct buffer *buffer, struct buffer_request request)
{
    return !request.exact && !buffer->misplaced && buffer->kind == request.kind && buffer->node == request.node &&
           buffer->device_step == request.device_step &&
           (request.kind->type == TYPE_MANAGED ? buffer->bytes == request.bytes : buffer->bytes >= request.bytes);
}

/* So that no more is held than one case needs, on the host or else on the GPUs. The other side's may serve again. */
static void release_idle_beside(struct buffer_cache *cache, const struct memory_kind *kind)
{
    for (size_t i = 0; i < CACHED_BUFFERS_MOST; i++) {
        const struct memory_kind *held = cache->buffers[i].kind;

        if (held && (held->place == PLACE_HOST) == (kind->place == PLACE_HOST))
            release_if_idle(cache, i);
    }
}

static int allocate_in_free_slot(struct buffer_cache *cache, struct buffer_request request, size_t *slot,
                                 struct error *error)
{
    for (*slot = 0; *slot < CACHED_BUFFERS_MOST; ++*slot)
        if (!cache->buffers[*slot].kind)
            return allocate(cache, request, &cache->buffers[*slot], error);
    return error_set(error, "a case may have %d buffers", CACHED_BUFFERS_MOST);
}

static bool holds_idle(const struct buffer_cache *cache)
{
    for (size_t i = 0; i < CACHED_BUFFERS_MOST; i++)
        if (cache->buffers[i].kind && !cache->in_use[i])
            return true;
    return false;
}

int buffer_cache_take(struct buffer_cache *cache, struct buffer_request request, const struct buffer **buffer,
                      struct error *error)
{
    size_t slot = 0;

    while (slot < CACHED_BUFFERS_MOST && (cache->in_use[slot] || !serves(&cache->buffers[slot], request)))
        slot++;
    if (slot == CACHED_BUFFERS_MOST) {
        release_idle_beside(cache, request.kind);

        int status = allocate_in_free_slot(cache, request, &slot, error);

        if ((status == MEMORY_NO_ROOM || slot == CACHED_BUFFERS_MOST) && holds_idle(cache)) {
            buffer_cache_release_idle(cache);
            status = allocate_in_free_slot(cache, request, &slot, error);
        }
        if (status == MEMORY_NO_ROOM && buffer_cache_outgrows_machine(cache, request))
            return MEMORY_TOO_LARGE;
        if (status != 0)
            return status;
    }
    cache->in_use[slot] = true;
    *buffer = &cache->buffers[slot];
    return 0;
}

int buffer_cache_check_placement(struct buffer_cache *cache, struct error *error)
{
    int status = 0;

    for (size_t i = 0; i < CACHED_BUFFERS_MOST; i++) {
        struct buffer *buffer = &cache->buffers[i];

        if (cache->in_use[i] && buffer_may_leave_host(buffer, &cache->machine->gpu) &&
            pages_check_on_host(cache->topology, buffer->host, buffer->bytes, error) != 0) {
            buffer->misplaced = true;
            status = -1;
        }
    }
    return status;
}

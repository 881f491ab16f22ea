/* What a trial may ask for. */
#include <stdlib.h>

#include "harness/matrix/quantity.h"
#include "harness/trial/trial.h"

void trial_defer(struct trial *t, void (*release)(void *resource), void *resource)
{
    if (t->cleanup_count == TRIAL_CLEANUPS) {
        trial_error(t, "a case may defer %d clean-ups", TRIAL_CLEANUPS); /* the worker's exit releases it */
        return;
    }
    t->cleanups[t->cleanup_count].release = release;
    t->cleanups[t->cleanup_count++].resource = resource;
}

void *trial_allocate(struct trial *t, size_t bytes)
{
    void *memory = calloc(1, bytes);

    if (memory)
        trial_defer(t, free, memory);
    else
        trial_error(t, "out of memory");
    return memory;
}

int trial_node(struct trial *t)
{
    const char *asked = t->cell->axes[AXIS_NODE];
    int node = t->machine->host.near_node;

    if (same_string(asked, "far"))
        node = t->machine->host.far_node;
    else if (*asked && !same_string(asked, "near"))
        node = (int)strtol(asked, NULL, 10);
    if (topology_has_host_node(t->executor->topology, node))
        return node;
    trial_skip(t, "this machine has no NUMA node '%s' with host memory for this process", *asked ? asked : "near");
    return -1;
}

static const struct buffer *take(struct trial *t, const char *kind, size_t bytes, bool exact)
{
    struct buffer_request request = {memory_kind_named(kind), bytes, trial_node(t), exact};
    const struct buffer *buffer = NULL;
    struct error error;

    if (!request.kind || request.kind->place == PLACE_CHIP) {
        trial_error(t, "'%s' is no kind of memory that can be allocated", kind);
        return NULL;
    }

    const char *lack = machine_lacks(t->machine, request.kind->needs);

    if (lack)
        trial_skip(t, "%s", lack);
    if (t->ended)
        return NULL;

    int status = buffer_cache_take(&t->executor->cache, request, &buffer, &error);

    if (status == MEMORY_NO_ROOM)
        trial_skip(t, "no room for %zu bytes of %s memory: %s", bytes, kind, error.message);
    else if (status != 0)
        trial_error(t, "%s", error.message);
    return buffer;
}

const struct buffer *trial_buffer(struct trial *t, const char *kind, size_t bytes)
{
    return take(t, kind, bytes, true);
}

const struct buffer *trial_array(struct trial *t, const char *kind, size_t bytes)
{
    const struct buffer *buffer = take(t, kind, bytes, false);
    bool for_cpu = cell_is(t->cell, AXIS_AGENT, "cpu");
    struct error error;

    if (buffer && buffer->kind->operations->settle &&
        buffer->kind->operations->settle(buffer, &t->machine->gpu, for_cpu, &error) != 0) {
        trial_error(t, "%s", error.message);
        return NULL;
    }
    return buffer;
}

size_t trial_size(struct trial *t)
{
    struct quantity size;
    size_t bytes = quantity_parse(t->cell->axes[AXIS_SIZE], &size) ? quantity_bytes(size, &t->machine->gpu) : 0;

    if (bytes)
        t->outcome->conditions.bytes = (double)bytes;
    else
        trial_skip(t, "size=%s comes to no bytes on this machine", t->cell->axes[AXIS_SIZE]);
    return bytes;
}

/* What a trial may ask for. */
#include <stdlib.h>

#include "harness/machine/host.h"
#include "harness/matrix/quantity.h"
#include "harness/trial/gpu_session.h"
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

int trial_node_of(struct trial *t, const struct axis *axis)
{
    const char *asked = cell_value(t->cell, axis);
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

int trial_node(struct trial *t)
{
    return trial_node_of(t, &axis_node);
}

/* If `status` means a want of room or permission, says so in `reason`. Only a machine that is too small is excused. */
static bool is_refusal(struct trial *t, int status, const struct memory_kind *kind, size_t bytes,
                       const struct error *error, struct error *reason)
{
    const char *lack = status == MEMORY_TOO_LARGE   ? "this machine is too small"
                       : status == MEMORY_NO_ROOM   ? "no room"
                       : status == MEMORY_FORBIDDEN ? "no permission"
                                                    : NULL;

    if (!lack)
        return false;
    error_set(reason, "%s for %zu bytes of %s memory: %s", lack, bytes, kind->term.name, error->message);
    t->outcome->conditions.denied |= status != MEMORY_TOO_LARGE;
    return true;
}

bool trial_memory_ok(struct trial *t, int status, const struct memory_kind *kind, size_t bytes,
                     const struct error *error)
{
    struct error reason;

    if (is_refusal(t, status, kind, bytes, error, &reason))
        return trial_skip(t, "%s", reason.message);
    return status == 0 || (status == MEMORY_REFUSED ? trial_refused : trial_error)(t, "%s", error->message);
}

/* With `denial`, a want of room or permission goes there and does not end the case. */
static const struct buffer *take(struct trial *t, struct end end, size_t bytes, bool exact, struct error *denial)
{
    const struct gpu *gpu = &t->machine->gpu;
    struct buffer_request request = {end.kind, bytes, trial_node_of(t, end.node), exact, end.device_step};
    const struct buffer *buffer = NULL;
    struct error error;

    if (!end.kind || end.kind->place == PLACE_CHIP) {
        trial_error(t, "the case asks for no kind of memory that can be allocated");
        return NULL;
    }

    const char *lack = machine_lacks(t->machine, end.kind->needs);

    if (lack)
        trial_skip(t, "%s", lack);
    if (end.device_step && end.device_step >= gpu->count)
        trial_skip(t, "only %d GPUs are visible", gpu->count);
    if (t->ended)
        return NULL;

    int status = buffer_cache_take(&t->executor->cache, request, &buffer, &error);

    if (!denial || !is_refusal(t, status, end.kind, bytes, &error, denial))
        trial_memory_ok(t, status, end.kind, bytes, &error);
    return buffer;
}

bool trial_describe_buffer(struct trial *t, const struct memory_kind *kind, size_t bytes, struct buffer *buffer)
{
    struct buffer_request request = {kind, bytes, trial_node(t), .exact = true};
    struct error error;

    *buffer = (struct buffer){kind, bytes, request.node, .ordinal = t->machine->gpu.ordinal};
    if (t->ended)
        return false;
    buffer_cache_release_idle(&t->executor->cache);

    const char *refusal = buffer_cache_refusal(&t->executor->cache, request, host_available_bytes(""));
    bool too_large = buffer_cache_outgrows_machine(&t->executor->cache, request);

    error_set(&error, "%s", refusal ? refusal : "it would take nearly all of the memory");
    return trial_memory_ok(t, too_large ? MEMORY_TOO_LARGE : refusal ? MEMORY_NO_ROOM : 0, kind, bytes, &error);
}

static const struct buffer *take_array(struct trial *t, struct end end, size_t bytes, struct error *denial)
{
    const struct buffer *buffer = take(t, end, bytes, false, denial);
    bool for_cpu = cell_is(t->cell, &axis_agent, "cpu");
    struct error error;

    if (buffer && operations_of(end.kind)->settle &&
        operations_of(end.kind)->settle(buffer, &t->machine->gpu, for_cpu, &error) != 0) {
        trial_error(t, "%s", error.message);
        return NULL;
    }
    if (buffer && !for_cpu && buffer_may_leave_host(buffer, &t->machine->gpu))
        t->outcome->conditions.held = true;
    return buffer;
}

const struct buffer *trial_array_at(struct trial *t, struct end end, size_t bytes)
{
    return take_array(t, end, bytes, NULL);
}

const struct buffer *trial_array_if_granted(struct trial *t, const struct memory_kind *kind, size_t bytes,
                                            struct error *denial)
{
    return take_array(t, (struct end){kind, 0, &axis_node}, bytes, denial);
}

bool trial_arrays_stayed(struct trial *t)
{
    struct error error;

    if (t->outcome->conditions.held && buffer_cache_check_placement(&t->executor->cache, &error) != 0)
        return trial_deny(t, "a buffer is not known to have stayed on the host: %s", error.message);
    for (size_t i = 0; i < CACHED_BUFFERS_MOST; i++) {
        struct buffer *buffer = &t->executor->cache.buffers[i];

        if (t->executor->cache.in_use[i] && buffer->kind->type == TYPE_MANAGED && !t->pages_may_move &&
            !cell_is(t->cell, &axis_agent, "cpu") && !gpu_session_finds_in_place(t, buffer)) {
            buffer->misplaced = true;
            return false;
        }
    }
    return true;
}

const struct buffer *trial_buffer(struct trial *t, const char *kind, size_t bytes)
{
    return take(t, (struct end){memory_kind_named(kind), 0, &axis_node}, bytes, true, NULL);
}

const struct buffer *trial_array(struct trial *t, const char *kind, size_t bytes)
{
    return trial_array_at(t, (struct end){memory_kind_named(kind), 0, &axis_node}, bytes);
}

size_t trial_size(struct trial *t)
{
    struct quantity size;
    size_t bytes = quantity_parse(cell_value(t->cell, &axis_size), &size) ? quantity_bytes(size, &t->machine->gpu) : 0;

    if (bytes)
        t->outcome->conditions.bytes = (double)bytes;
    else
        trial_skip(t, "size=%s comes to no bytes on this machine", cell_value(t->cell, &axis_size));
    return bytes;
}

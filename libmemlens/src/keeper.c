#include "libmemlens/src/keeper.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libmemlens/src/arguments.h"
#include "libmemlens/src/l2.h"

static int blame_buffer(struct keeper *keeper, size_t index)
{
    char *failure = keeper->tools.failure;
    size_t length = strlen(failure);

    if (keeper->hot.count > 1)
        snprintf(failure + length, sizeof keeper->tools.failure - length, " (buffer %zu)", index);
    return MEMLENS_INVALID_ARGUMENT;
}

int keeper_check_buffers(struct keeper *keeper)
{
    for (size_t i = 0; i < keeper->hot.count; i++) {
        struct shape *buffer = &keeper->hot.buffers[i];
        CUdeviceptr on_device;

        if (check_buffer(&keeper->tools, (const void *)buffer->base, shape_span(buffer), &on_device) != MEMLENS_OK)
            return blame_buffer(keeper, i);
        buffer->base = on_device;
    }
    return MEMLENS_OK;
}

static int take_buffers(struct keeper *keeper, const struct memlens_program *program)
{
    if (!hot_set_allocate(&keeper->hot, program->buffer_count)) {
        gpu_tools_fail(&keeper->tools, "out of host memory");
        return MEMLENS_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < program->buffer_count; i++) {
        if (!shape_of(&program->buffers[i], &keeper->hot.buffers[i])) {
            gpu_tools_fail(&keeper->tools, "the buffer at %p is empty, or reaches beyond the address space",
                           program->buffers[i].base);
            return blame_buffer(keeper, i);
        }
    }
    return keeper_check_buffers(keeper);
}

static const char *fault_in(const struct memlens_program *program)
{
    if (!program || !program->step)
        return "`program` or its `step` is NULL";
    if (!program->buffers || !program->buffer_count)
        return "there are no buffers";
    if (program->variants < 0 || program->variants > MEMLENS_VARIANTS_MOST)
        return "`variants` must be from 0 to MEMLENS_VARIANTS_MOST";
    if (!program->graph != !program->instantiate)
        return "`graph` and `instantiate` go together";
    return NULL;
}

int keeper_open(struct keeper *keeper, const struct memlens_program *program)
{
    struct gpu_tools *tools = &keeper->tools;
    const char *fault = fault_in(program);

    *keeper = (struct keeper){0};
    if (fault) {
        gpu_tools_fail(tools, "%s", fault);
        return MEMLENS_INVALID_ARGUMENT;
    }
    keeper->program = *program;
    keeper->program.buffers = NULL;

    int status = gpu_tools_attach(tools) ? check_stream(tools, program->stream) : MEMLENS_CUDA_FAILED;

    if (status == MEMLENS_OK)
        status = take_buffers(keeper, program);
    return status != MEMLENS_OK || gpu_tools_open(tools) ? status : MEMLENS_CUDA_FAILED;
}

void keeper_close(struct keeper *keeper)
{
    gpu_tools_close(&keeper->tools);
    hot_set_free(&keeper->hot);
    free(keeper->node_windows.changed);
}

bool keeper_call(struct keeper *keeper, memlens_callback *callback, const char *name,
                 const struct memlens_setting *setting)
{
    int answer = callback ? callback(keeper->program.user, setting, keeper->program.stream) : 0;

    if (answer == 0)
        return true;
    keeper->callback_failed = true;
    return gpu_tools_fail(&keeper->tools, "the %s callback returned %d", name, answer);
}

int keeper_failure(const struct keeper *keeper)
{
    return keeper->callback_failed ? MEMLENS_CALLBACK_FAILED : MEMLENS_CUDA_FAILED;
}

/* Gives the graph and its executable the choice's windows, or the ones that they came with. */
static bool update_graph(struct keeper *keeper, const struct choice *choice)
{
    CUgraph graph = keeper->program.graph ? *keeper->program.graph : NULL;
    bool wanted = graph && choice->method == MEMLENS_METHOD_NODE_WINDOWS;

    if (!node_windows_remove(&keeper->tools, &keeper->node_windows) ||
        (wanted && !node_windows_set(&keeper->tools, graph, &keeper->hot, &keeper->node_windows)))
        return false;
    keeper->executable_is_changed |= wanted;
    if (keeper->executable_is_changed && !KEEPER_CALL(keeper, instantiate, &choice->setting))
        return false;
    keeper->executable_is_changed = wanted;
    return true;
}

bool keeper_enforce(struct keeper *keeper, const struct choice *choice)
{
    CUstream stream = keeper->found.stream;
    struct l2_policy policy = choice->method ? policy_of_setting(&choice->setting, stream) : keeper->found;

    hot_set_share_out(&keeper->hot, choice);
    return policy_restore(&keeper->tools, &policy) && update_graph(keeper, choice) &&
           keeper_mark(keeper, choice, stream);
}

bool keeper_mark(struct keeper *keeper, const struct choice *choice, CUstream stream)
{
    const struct hot_set *hot = &keeper->hot;
    bool done = true;

    for (size_t i = 0; done && choice->method == MEMLENS_METHOD_MARKS && i < hot->count; i++)
        done = l2_mark(&keeper->tools, shape_leading(&hot->buffers[i], hot->kept[i]), stream);
    return done;
}

bool keeper_restore(struct keeper *keeper)
{
    bool has_policy = policy_restore(&keeper->tools, &keeper->found);

    return update_graph(keeper, &(struct choice){.setting.set_aside = keeper->found.set_aside}) && has_policy;
}

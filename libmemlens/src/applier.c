#include "libmemlens/src/applier.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libmemlens/src/arguments.h"
#include "libmemlens/src/l2.h"

static int blame_buffer(struct applier *applier, size_t index)
{
    char *failure = applier->tools.failure;
    size_t length = strlen(failure);

    if (applier->hot.count > 1 && index != NO_BUFFER)
        snprintf(failure + length, sizeof applier->tools.failure - length, " (buffer %zu)", index);
    return MEMLENS_INVALID_ARGUMENT;
}

bool applier_refuse(struct applier *applier, const char *cause, size_t buffer)
{
    gpu_tools_fail(&applier->tools, "%s", cause);
    applier->callers_fault = blame_buffer(applier, buffer);
    return false;
}

int applier_check_buffers(struct applier *applier)
{
    for (size_t i = 0; i < applier->hot.count; i++) {
        struct shape *buffer = &applier->hot.buffers[i];
        CUdeviceptr on_device;

        if (check_buffer(&applier->tools, (const void *)buffer->base, shape_span(buffer), &on_device) != MEMLENS_OK)
            return blame_buffer(applier, i);
        buffer->base = on_device;
    }
    return MEMLENS_OK;
}

static int take_buffers(struct applier *applier, const struct memlens_program *program)
{
    if (!hot_set_allocate(&applier->hot, program->buffer_count)) {
        gpu_tools_fail(&applier->tools, "out of host memory");
        return MEMLENS_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < program->buffer_count; i++) {
        if (!shape_of(&program->buffers[i], &applier->hot.buffers[i])) {
            gpu_tools_fail(&applier->tools, "the buffer at %p is empty, or reaches beyond the address space",
                           program->buffers[i].base);
            return blame_buffer(applier, i);
        }
    }
    return applier_check_buffers(applier);
}

static const char *fault_in(const struct memlens_program *program)
{
    if (!program)
        return "`program` is NULL";
    if (!program->buffers || !program->buffer_count)
        return "there are no buffers";
    if (program->variants < 0 || program->variants > MEMLENS_VARIANTS_MOST)
        return "`variants` must be from 0 to MEMLENS_VARIANTS_MOST";
    if (!program->graph != !program->instantiate)
        return "`graph` and `instantiate` go together";
    if (!(program->seconds >= 0))
        return "`seconds` must be above 0";
    return NULL;
}

int applier_attach(struct applier *applier, const struct memlens_program *program)
{
    struct gpu_tools *tools = &applier->tools;
    const char *fault = fault_in(program);

    *applier = (struct applier){0};
    if (fault) {
        gpu_tools_fail(tools, "%s", fault);
        return MEMLENS_INVALID_ARGUMENT;
    }
    applier->program = *program;
    applier->program.buffers = NULL;
    applier->program.steps = NULL;

    int status = gpu_tools_attach(tools) ? check_stream(tools, program->stream) : MEMLENS_CUDA_FAILED;

    return status == MEMLENS_OK ? take_buffers(applier, program) : status;
}

static bool take_steps(struct applier *applier, const struct memlens_program *program)
{
    const struct memlens_step only = {program->step, 1}, *steps = program->steps ? program->steps : &only;
    int count = program->steps ? program->step_count : 1;
    double total = 0;

    if (program->step && program->steps)
        return applier_refuse(applier, "give either `step` or `steps`", NO_BUFFER);
    if (count < 1 || count > MEMLENS_STEPS_MOST)
        return applier_refuse(applier, "there must be from 1 to 16 steps", NO_BUFFER);
    for (int i = 0; i < count; i++) {
        if (!steps[i].run)
            return applier_refuse(applier, "a `step` is NULL", NO_BUFFER);
        total += steps[i].weight >= 0 ? steps[i].weight : NAN;
    }
    if (!isnormal(total))
        return applier_refuse(applier, "the steps' weights must be finite, not negative and not all 0", NO_BUFFER);
    for (int i = 0; i < count; i++)
        applier->steps[applier->step_count++] = (struct memlens_step){steps[i].run, steps[i].weight / total};
    return true;
}

int applier_open(struct applier *applier, const struct memlens_program *program)
{
    int status = applier_attach(applier, program);

    if (status != MEMLENS_OK || (take_steps(applier, program) && gpu_tools_open(&applier->tools)))
        return status;
    return applier_failure(applier);
}

void applier_close(struct applier *applier)
{
    gpu_tools_close(&applier->tools);
    hot_set_free(&applier->hot);
    free(applier->node_windows.changed);
}

bool applier_call(struct applier *applier, memlens_callback *callback, const char *name,
                  const struct memlens_setting *setting)
{
    int answer = callback ? callback(applier->program.user, setting, applier->program.stream) : 0;

    if (answer == 0)
        return true;
    applier->callers_fault = MEMLENS_CALLBACK_FAILED;
    return gpu_tools_fail(&applier->tools, "the %s callback returned %d", name, answer);
}

int applier_failure(const struct applier *applier)
{
    return applier->callers_fault ? applier->callers_fault : MEMLENS_CUDA_FAILED;
}

/* Gives the graph and its executable the choice's windows, or the ones that they came with. */
static bool update_graph(struct applier *applier, const struct choice *choice)
{
    CUgraph graph = applier->program.graph ? *applier->program.graph : NULL;
    bool wanted = graph && choice->method == MEMLENS_METHOD_NODE_WINDOWS;

    if (!node_windows_remove(&applier->tools, &applier->node_windows) ||
        (wanted && !node_windows_set(&applier->tools, graph, &applier->hot, &applier->node_windows)))
        return false;
    applier->executable_is_changed |= wanted;
    if (applier->executable_is_changed && !APPLIER_CALL(applier, instantiate, &choice->setting))
        return false;
    applier->executable_is_changed = wanted;
    return true;
}

bool applier_enforce(struct applier *applier, const struct choice *choice)
{
    CUstream stream = applier->found.stream;
    struct l2_policy policy = choice->method ? policy_of_setting(&choice->setting, stream) : applier->found;

    hot_set_share_out(&applier->hot, choice);
    return policy_restore(&applier->tools, &policy) && update_graph(applier, choice) &&
           applier_mark(applier, choice, stream);
}

bool applier_mark(struct applier *applier, const struct choice *choice, CUstream stream)
{
    const struct hot_set *hot = &applier->hot;
    bool done = true;

    for (size_t i = 0; done && choice->method == MEMLENS_METHOD_MARKS && i < hot->count; i++)
        done = l2_mark(&applier->tools, shape_leading(&hot->buffers[i], hot->kept[i]), stream);
    return done;
}

bool applier_restore(struct applier *applier)
{
    bool has_policy = policy_restore(&applier->tools, &applier->found);

    return update_graph(applier, &(struct choice){.setting.set_aside = applier->found.set_aside}) && has_policy;
}

#include "checks/stage_node.h"

#include "harness/machine/gpu.h"
#include "harness/machine/host.h"
#include "harness/trial/executor.h"
#include "simulated/description.h"

static struct executor executor;

struct gpu *stage_node(const char *description, int ordinal)
{
    struct executor_setup setup = {0};
    struct error error;

    if (executor.topology)
        executor_close(&executor);
    assert_int_equal(describe_node(description, NULL, &error), 0);
    gpu_identify((struct gpu_choice){.ordinal = ordinal}, &setup.machine.gpu);
    gpu_describe(&setup.machine.gpu);
    assert_string_equal(setup.machine.gpu.reason, "");
    assert_int_equal(host_describe(&setup.machine, &error), 0);
    assert_int_equal(executor_open(&executor, &setup, &error), 0);
    return &executor.setup.machine.gpu;
}

void stage_run(const char *id)
{
    const struct trial *t = stage_begin(id, executor.setup.machine.gpu);

    executor_execute(&executor, t->cell, t->outcome);
}

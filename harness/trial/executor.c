#include "harness/trial/executor.h"

#include <string.h>

#include "harness/trial/gpu_session.h"
#include "harness/trial/trial.h"
#include "harness/worker/partner.h"

int executor_open(struct executor *executor, const struct executor_setup *setup, struct error *error)
{
    *executor = (struct executor){.setup = *setup, .topology = topology_open(false, error)};
    executor->cache = (struct buffer_cache){.machine = &executor->setup.machine, .topology = executor->topology};
    return executor->topology ? 0 : -1;
}

void executor_close(struct executor *executor)
{
    buffer_cache_release(&executor->cache);
    partner_stop();
    gpu_session_close(executor->session);
    topology_close(executor->topology);
}

/* Notes in `params` the node that "near" or "far" came to. */
static void record_node(struct trial *t, const struct axis *axis, const char *key)
{
    int node = *cell_value(t->cell, axis) ? trial_node_of(t, axis) : -1;

    if (node >= 0)
        conditions_add_count(&t->outcome->conditions, key, (size_t)node);
}

void executor_execute(struct executor *executor, const struct cell *cell, struct outcome *outcome)
{
    struct trial trial = {cell, &executor->setup.machine, executor, outcome, .ended = false};
    bool fresh = cell->needs & NEEDS_FRESH_PROCESS;
    bool in_session = needs_gpu(cell->needs) && !fresh;

    outcome_start(outcome, cell);
    if (fresh && executor->used)
        trial_skip(&trial, "needs a process of its own; with --in-process, select it alone");
    executor->used = true;
    record_node(&trial, &axis_node, "numa");
    record_node(&trial, &axis_from_node, "from-numa");
    record_node(&trial, &axis_to_node, "to-numa");
    if (strstr(outcome->conditions.params, "numa=") && topology_places_by_first_touch(executor->topology))
        conditions_add_param(&outcome->conditions, "placed", "first-touch");
    if (!trial.ended && (!in_session || gpu_session_begin_case(&trial)))
        cell->run(&trial);
    trial_publish_failures(&trial);

    if (in_session && executor->session)
        gpu_session_end_case(&trial);
    while (trial.cleanup_count--)
        trial.cleanups[trial.cleanup_count].release(trial.cleanups[trial.cleanup_count].resource);
    if (outcome->conditions.denied)
        conditions_add_flag(&outcome->conditions, "denied");
    buffer_cache_end_case(&executor->cache);
    if (!outcome->count)
        trial_error(&trial, "the case reported nothing");
}

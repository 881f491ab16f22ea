#include "harness/trial/workshop.h"

#include "harness/trial/station.h"
#include "harness/trial/trial.h"

int workshop_open(struct workshop *workshop, const struct workshop_setup *setup, struct error *error)
{
    *workshop = (struct workshop){.setup = *setup, .topology = topology_open(false, error)};
    workshop->stock = (struct stock){.machine = &workshop->setup.machine, .topology = workshop->topology};
    return workshop->topology ? 0 : -1;
}

void workshop_close(struct workshop *workshop)
{
    stock_release(&workshop->stock);
    station_close(workshop->station);
    topology_close(workshop->topology);
}

static void record_node(struct trial *t)
{
    int node = trial_node(t);
    char number[16];

    FORMAT_STRING(number, "%d", node);
    if (node >= 0)
        conditions_add_param(&t->outcome->conditions, "numa", number);
}

void workshop_run(struct workshop *workshop, const struct cell *cell, struct outcome *outcome)
{
    struct trial trial = {cell, &workshop->setup.machine, workshop, outcome, .ended = false};
    bool fresh = cell->needs & NEEDS_FRESH_PROCESS;
    bool at_station = needs_gpu(cell->needs) && !fresh;

    outcome_start(outcome, cell);
    if (fresh && workshop->used)
        trial_skip(&trial, "needs a process of its own; with --in-process, select it alone");
    workshop->used = true;
    if (cell->axes[AXIS_NODE][0])
        record_node(&trial);
    if (!trial.ended && (!at_station || station_begin_case(&trial)))
        cell->run(&trial);

    if (at_station && workshop->station)
        station_end_case(&trial);
    while (trial.cleanup_count--)
        trial.cleanups[trial.cleanup_count].release(trial.cleanups[trial.cleanup_count].resource);
    stock_end_case(&workshop->stock);
    if (!outcome->count)
        trial_error(&trial, "the case reported nothing");
}

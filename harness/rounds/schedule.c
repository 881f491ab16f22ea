#include "harness/rounds/schedule.h"

#include <stdlib.h>

static bool has_rounds(const struct cell *cell, const struct machine *machine, size_t rounds)
{
    return rounds && is_measured_in_rounds(cell->traits.bound) && !cell_is_hinted_on_host(cell) &&
           !machine_lacks(machine, cell->needs);
}

/* A case that wants a process of its own goes last, so that it does not make the others start CUDA again. */
static bool goes_last(const struct cell *cell)
{
    return cell->needs & NEEDS_FRESH_PROCESS;
}

enum stage { STAGE_BETWEEN_ROUNDS, STAGE_OTHER_GPU, STAGE_LAST, STAGE_IN_ROUNDS };

/* A worker that has been on another GPU is replaced, so the checks that go there follow one another. */
static enum stage stage_of(const struct cell *cell, const struct machine *machine, size_t rounds)
{
    if (has_rounds(cell, machine, rounds))
        return STAGE_IN_ROUNDS;
    if (goes_last(cell))
        return STAGE_LAST;
    return cell->row_class != CLASS_MEASUREMENT && (cell->exclusive & EXCLUSIVE_PEER_LINK) && machine->gpu.count > 1
               ? STAGE_OTHER_GPU
               : STAGE_BETWEEN_ROUNDS;
}

enum part { PART_SHARING, PART_IN_ORDER, PART_LAST, PART_COUNT };

static enum part part_of_round(const struct cell *cell)
{
    return goes_last(cell) ? PART_LAST : cell->in_slice_order ? PART_IN_ORDER : PART_SHARING;
}

/* Pinning takes longer than measuring, so in a round even the cells of different benchmarks share their buffers. */
static bool order_round(struct schedule *schedule, const struct cell_list *cells, const struct machine *machine,
                        size_t rounds)
{
    for (enum part part = 0; part < PART_COUNT; part++) {
        FOR_EACH (const struct cell, cell, cells->cells, cells->count)
            if (has_rounds(cell, machine, rounds) && part_of_round(cell) == part)
                schedule->repeated[schedule->tally_count++] = *cell;
        if (part == PART_SHARING && schedule->tally_count &&
            !cells_group_by_memory(schedule->repeated, schedule->tally_count))
            return false;
    }
    for (size_t i = 0; i < schedule->tally_count; i++) {
        schedule->repeated[i].in_round = true;
        schedule->tallies[i].cell = &schedule->repeated[i];
    }
    return true;
}

/*
 * Returns whether the cases after it need another worker. They do after the driver's calls, which free device memory
 * over and over: the driver clears that in the background, and has done so by the time that a new worker has a context.
 */
static bool add_round(struct schedule *schedule)
{
    bool calls_driver = false;

    for (size_t i = 0; i < schedule->tally_count; i++) {
        schedule->steps[schedule->step_count++] = (struct step){&schedule->repeated[i], &schedule->tallies[i], i == 0};
        calls_driver |= schedule->repeated[i].traits.bound == BOUND_DRIVER;
    }
    return calls_driver;
}

bool schedule_make(struct schedule *schedule, const struct cell_list *cells, const struct machine *machine,
                   size_t rounds)
{
    size_t between = 0, placed = 0, begun = 0;
    bool new_worker = false;

    *schedule = (struct schedule){
        .steps = calloc(cells->count * (rounds + 1) + 1, sizeof *schedule->steps),
        .repeated = calloc(cells->count + 1, sizeof *schedule->repeated),
        .tallies = calloc(cells->count + 1, sizeof *schedule->tallies),
    };
    if (!schedule->steps || !schedule->repeated || !schedule->tallies || !order_round(schedule, cells, machine, rounds))
        return false;
    FOR_EACH (const struct cell, cell, cells->cells, cells->count)
        between += stage_of(cell, machine, rounds) == STAGE_BETWEEN_ROUNDS;

    /* The first round opens the run and the last one closes it. Each gap between two gets as many cases. */
    FOR_EACH (const struct cell, cell, cells->cells, cells->count) {
        if (stage_of(cell, machine, rounds) != STAGE_BETWEEN_ROUNDS)
            continue;
        for (; begun < rounds && begun * between <= placed * (rounds - 1); begun++)
            new_worker = add_round(schedule);
        schedule->steps[schedule->step_count++] = (struct step){cell, NULL, new_worker};
        new_worker = false;
        placed++;
    }
    for (; begun < rounds; begun++)
        add_round(schedule);
    for (enum stage stage = STAGE_OTHER_GPU; stage <= STAGE_LAST; stage++)
        FOR_EACH (const struct cell, cell, cells->cells, cells->count)
            if (stage_of(cell, machine, rounds) == stage)
                schedule->steps[schedule->step_count++] = (struct step){.cell = cell};
    return true;
}

void schedule_free(struct schedule *schedule)
{
    FOR_EACH (struct tally, tally, schedule->tallies, schedule->tally_count)
        tally_free(tally);
    free(schedule->steps);
    free(schedule->repeated);
    free(schedule->tallies);
    *schedule = (struct schedule){0};
}

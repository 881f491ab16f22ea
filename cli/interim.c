#include "cli/interim.h"

#include "base/table/csv.h"

bool interim_add_row(struct run_set *set, struct row row, const char *path, int side)
{
    double samples[SAMPLES_MOST];

    for (enum column column = 0; column < COLUMN_COUNT; column++)
        if (row_number(&row, column))
            *row_number(&row, column) = csv_rounded(*row_number(&row, column));
    for (size_t i = 0; i < row.sample_count; i++)
        samples[i] = csv_rounded(row.samples[i]);
    row.samples = samples;
    return run_set_add_row(set, &row, path, side);
}

struct interim {
    struct run_set *set;
    const struct origin *origin;
    int side;
    bool failed;
};

static void add_row(void *context, const struct row *row)
{
    struct interim *interim = context;
    struct row stamped = *row;

    stamped.origin = *interim->origin;
    interim->failed |= !interim_add_row(interim->set, stamped, "", interim->side);
}

bool interim_add_run(struct run_set *set, const struct recording *recording, int side)
{
    struct interim interim = {set, &recording->recorder.heading.origin, side, false};
    struct outcome outcome;

    facts_each(&recording->identity, &recording->runner.setup.machine, add_row, &interim);
    FOR_EACH (const struct tally, tally, recording->schedule.tallies, recording->schedule.tally_count) {
        if (tally->closed || !tally->count)
            continue;
        recording_sum_up(recording, tally, &outcome);
        for (size_t i = 0; i < outcome.count; i++) {
            const struct row row = outcome_row(&outcome, tally->cell, i);

            add_row(&interim, &row);
        }
        outcome_free(&outcome);
    }
    return !interim.failed;
}

#include "harness/rounds/tally.h"

#include <stdlib.h>

#include "base/support/store.h"
#include "harness/rounds/timings.h"

bool tally_add(struct tally *tally, struct outcome *round)
{
    if (!MAKE_ROOM(tally->rounds, tally->count))
        return false;
    tally->rounds[tally->count++] = *round;
    *round = (struct outcome){.count = 0};
    return true;
}

bool tally_is_decided(const struct tally *tally)
{
    return tally->count && outcome_status(&tally->rounds[tally->count - 1]) >= STATUS_FAIL;
}

bool tally_wants_round(const struct tally *tally)
{
    return tally->unsettled && tally->count < ROUNDS_MOST;
}

/* The rounds that gave a figure, and the first that was skipped. */
struct sorted_rounds {
    const struct outcome *measured[ROUNDS_MOST], *skipped;
    size_t count;
};

static struct sorted_rounds sort_rounds(const struct tally *tally)
{
    struct sorted_rounds sorted = {.count = 0};

    FOR_EACH (const struct outcome, round, tally->rounds, tally->count) {
        if (outcome_status(round) == STATUS_PASS)
            sorted.measured[sorted.count++] = round;
        else if (!sorted.skipped)
            sorted.skipped = round;
    }
    return sorted;
}

/* Every round of a cell reports the same metrics, but one of them may be skipped by itself. */
static void merge_metric(const struct sorted_rounds *rounds, struct finding *merged)
{
    const struct finding *passed = NULL, *skipped = merged;
    double figures[ROUNDS_MOST];
    size_t count = 0;

    for (size_t i = 0; i < rounds->count; i++) {
        FOR_EACH (const struct finding, finding, rounds->measured[i]->findings, rounds->measured[i]->count) {
            if (!same_string(finding->metric.name, merged->metric.name))
                continue;
            *(finding->status == STATUS_PASS ? &passed : &skipped) = finding;
            if (finding->status == STATUS_PASS)
                figures[count++] = finding->value;
        }
    }
    if (!passed || 2 * count <= rounds->count) {
        *merged = *skipped;
        return;
    }

    struct summary summary = summarise(figures, count);

    *merged = *passed;
    merged->value = summary.median;
    merged->low = summary.low;
    merged->high = summary.high;
    for (merged->sample_count = 0; merged->sample_count < count; merged->sample_count++)
        merged->samples[merged->sample_count] = figures[merged->sample_count];
}

static void merge_rounds(const struct sorted_rounds *rounds, size_t made, struct outcome *outcome)
{
    const char *timings[ROUNDS_MOST];

    FOR_EACH (struct finding, finding, outcome->findings, outcome->count) {
        merge_metric(rounds, finding);
        if (rounds->skipped && rounds->skipped->count && finding->status == STATUS_PASS)
            FORMAT_STRING(finding->detail, "%zu of %zu rounds gave no figure: %.900s", made - rounds->count, made,
                          rounds->skipped->findings->detail);
    }
    if (rounds->count > 1)
        conditions_add_count(&outcome->conditions, "rounds", rounds->count);
    for (size_t i = 0; i < rounds->count; i++)
        timings[i] = text_string(&rounds->measured[i]->benchmark_json);
    if (*timings[0])
        timings_of_rounds(timings, rounds->count, &outcome->benchmark_json);
}

void tally_sum_up(const struct tally *tally, struct outcome *outcome)
{
    if (!tally->rounds)
        bug("%s has no round to sum up", tally->cell->id);

    const struct sorted_rounds rounds = sort_rounds(tally);
    bool decided = tally_is_decided(tally), measured = !decided && 2 * rounds.count > tally->count;
    const struct outcome *model = measured                     ? rounds.measured[0]
                                  : !decided && rounds.skipped ? rounds.skipped
                                                               : &tally->rounds[tally->count - 1];
    char flag[32];

    *outcome = (struct outcome){.conditions = model->conditions};
    FOR_EACH (const struct finding, finding, model->findings, model->count) {
        struct finding *copy = outcome_finding(outcome, finding->metric.name, finding->row_class);

        if (copy)
            *copy = *finding;
    }
    FOR_EACH (const struct outcome, round, tally->rounds, tally->count) {
        const char *flags = round->conditions.flags;

        outcome->conditions.denied |= round->conditions.denied;
        while (*round->conditions.flags && list_next(&flags, ' ', flag, sizeof flag))
            conditions_add_flag(&outcome->conditions, flag);
    }
    if (measured)
        merge_rounds(&rounds, tally->count, outcome);
    if (outcome->count < model->count || outcome->benchmark_json.failed)
        outcome_replace(outcome, tally->cell, STATUS_ERROR, "out of memory");
}

void tally_free(struct tally *tally)
{
    FOR_EACH (struct outcome, round, tally->rounds, tally->count)
        outcome_free(round);
    free(tally->rounds);
}

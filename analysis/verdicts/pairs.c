#include "analysis/verdicts/pairs.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/figures.h"
#include "analysis/verdicts/signed_ranks.h"

/* Pairs cancel the host's drift, but not what stays with a side for the whole trial, such as its library's pages. */
#define PAIRED_FLOOR 0.015

/* The chances that a loss is smaller than its bound. A trial asks of hundreds of cells, and again after each round. */
#define RISK_IF_SURE (1.0 / 4096)
#define RISK_IF_LIKELY (1.0 / 8)

/* By key, for one risk. */
struct bounds {
    struct summary *gains;
    float *excess;
    const char **topics;
};

static bool open_bounds(struct bounds *bounds, size_t count)
{
    *bounds = (struct bounds){calloc(count, sizeof *bounds->gains), calloc(count, sizeof *bounds->excess),
                              calloc(count, sizeof *bounds->topics)};
    for (size_t key = 0; bounds->excess && key < count; key++)
        bounds->excess[key] = NAN;
    return bounds->gains && bounds->excess && bounds->topics;
}

static void free_bounds(struct bounds *bounds)
{
    free(bounds->gains);
    free(bounds->excess);
    free((void *)bounds->topics);
}

/* Returns their count. Another user of the GPU need not slow both rounds of a pair, so disturbed cells have none. */
static size_t gains_of_pairs(const struct run_set *set, const struct standing *got, const struct standing *norm,
                             double gains[SAMPLES_MOST])
{
    const float *own = entry_paired_levels(set, got->entry), *other = entry_paired_levels(set, norm->entry);
    size_t count = 0;

    if (!own || !other || ((got->marks | norm->marks) & MARKS_OF_DISTURBANCE))
        return 0;
    for (; count < got->entry->figure.rounds && count < norm->entry->figure.rounds && count < SAMPLES_MOST; count++)
        gains[count] = own[count] - other[count];
    return count;
}

static void bound_gain(struct bounds *bounds, const struct decision *decision, size_t key, struct summary gain)
{
    bool counts = exceeds_threshold(&decision->set->keys[key], gain.median, decision->options.threshold);

    bounds->gains[key] = gain;
    bounds->excess[key] = counts ? (float)fmax(0, -gain.high / PAIRED_FLOOR) : 0;
}

static void weigh_pairs(struct decision *decision, struct difference *row, const struct bounds *sure,
                        const struct bounds *likely)
{
    size_t key = (size_t)(row->key - decision->set->keys);
    struct summary gain = sure->gains[key];
    bool cleared = row->topic && gain.low > -row->limit; /* of the loss that the rounds showed unpaired */

    row->unsettled = !sure->topics[key] && (row->unsettled || likely->topics[key] || (row->topic && !cleared));
    if (!sure->topics[key] && !cleared)
        return;

    float usual = row->expected_level;

    *row = (struct difference){row->key,
                               row->expected,
                               row->got,
                               "",
                               .expected_level = usual,
                               .level = usual + (float)gain.median,
                               .least_gain = (float)gain.low,
                               .most_gain = (float)gain.high,
                               .limit = (float)PAIRED_FLOOR,
                               .excess = sure->excess[key],
                               .change = CHANGE_INCONCLUSIVE,
                               .trusted = true,
                               .unsettled = row->unsettled};
    if (sure->topics[key])
        fail_figure(decision, row, sure->topics[key]);
}

static void judge_losses(struct card_verdict *verdict, const struct standing *standings,
                         const struct yardstick *yardstick)
{
    struct decision *decision = verdict->decision;
    const struct run_set *set = decision->set;
    size_t first = verdict->difference_count;
    struct bounds sure = {0}, likely = {0};
    double gains[SAMPLES_MOST];

    judge_figures(verdict, standings, yardstick);
    decision->failed |= !open_bounds(&sure, set->key_count) || !open_bounds(&likely, set->key_count);
    for (size_t i = first; !decision->failed && i < verdict->difference_count; i++) {
        size_t key = (size_t)(verdict->differences[i].key - set->keys);
        size_t count = gains_of_pairs(set, &standings[key], &yardstick->norms[key], gains);

        if (!count || isnan(verdict->differences[i].limit))
            continue;
        bound_gain(&sure, decision, key, summarise_by_ranks(gains, count, RISK_IF_SURE));
        bound_gain(&likely, decision, key, summarise_by_ranks(gains, count, RISK_IF_LIKELY));
    }
    if (!decision->failed) {
        families_find_losses(&set->families, set->key_count, sure.excess, sure.topics);
        families_find_losses(&set->families, set->key_count, likely.excess, likely.topics);
    }
    for (size_t i = first; !decision->failed && i < verdict->difference_count; i++)
        if (!isnan(sure.excess[verdict->differences[i].key - set->keys]))
            weigh_pairs(decision, &verdict->differences[i], &sure, &likely);
    free_bounds(&sure);
    free_bounds(&likely);
}

/* `loss` is the same cell with the sides swapped. */
static void take_gain(struct difference *row, const struct difference *loss)
{
    row->unsettled |= loss->unsettled;
    if (row->topic)
        return;
    if (loss->weight != CONCLUSION_FINDING) { /* so that no row contradicts the answer */
        row->change = row->change == CHANGE_NONE ? CHANGE_NONE : CHANGE_INCONCLUSIVE;
    } else {
        row->change = CHANGE_IMPROVEMENT;
        row->topic = loss->topic;
        row->level = row->expected_level + loss->expected_level - loss->level;
        row->least_gain = -loss->most_gain;
        row->most_gain = -loss->least_gain;
    }
}

static void remark_on_unsettled(struct card_verdict *verdict, size_t first)
{
    size_t count = 0;

    for (size_t i = first; i < verdict->difference_count; i++) {
        const struct difference *row = &verdict->differences[i];

        count += row->unsettled && !row->topic;
    }
    if (count)
        add_remark(
            verdict, "the rounds ran out before every small change was settled",
            decision_words(verdict->decision, "%zu cell%s may differ; --rounds gives more", count, plural(count)));
}

void judge_paired_figures(struct card_verdict *verdict, const struct standing *standings,
                          const struct yardstick *yardstick)
{
    struct decision *decision = verdict->decision;
    struct accept_list *accept = decision->options.accept;
    struct card_verdict swapped = {decision, verdict->baseline, .baseline = verdict->card};
    struct yardstick by_new = *yardstick;
    size_t first = verdict->difference_count;

    judge_losses(verdict, standings, yardstick);
    by_new.norms = standings;
    decision->options.accept = &decision->accepts_nothing;
    judge_losses(&swapped, yardstick->norms, &by_new);
    decision->options.accept = accept;
    for (size_t i = 0; !decision->failed && i < swapped.difference_count; i++)
        take_gain(&verdict->differences[first + i], &swapped.differences[i]);
    remark_on_unsettled(verdict, first);
    free(swapped.differences);
    free(swapped.causes);
}

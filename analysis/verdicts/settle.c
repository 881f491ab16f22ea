/* From a pair's findings to what fails its card, and what leaves it in doubt. */
#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/busy_host.h"
#include "analysis/verdicts/faults.h"
#include "analysis/verdicts/steps.h"

/* A disturbance only slows a run: it can fake a loss in NEW, and hide one in OLD. NULL if none did either. */
static const char *disturbance(const struct pair_finding *finding)
{
    if (finding->verdict == VERDICT_REGRESSION || finding->verdict == VERDICT_INCONCLUSIVE) {
        if (finding->new_marks & MARK_SHARED)
            return "NEW shared its GPU";
        if ((finding->new_marks & MARK_BUSY_HOST) &&
            busy_host_explains(finding->cell->noise, loss_of(finding->cell, difference_of(finding))))
            return "NEW's host was busy";
        return finding->new_marks & MARK_THROTTLED ? "NEW was throttled" : NULL;
    }
    if (finding->old_marks & MARK_SHARED)
        return "OLD shared its GPU";
    return finding->old_marks & MARK_THROTTLED ? "OLD was throttled" : NULL;
}

/* A loss that a disturbance or wild samples could explain does not fail the card, and does not pass it either. */
static void settle_measurement(struct pair *pair, struct pair_finding *finding)
{
    struct decision *decision = pair->verdict->decision;
    const struct digest_cell *cell = finding->cell;
    const char *disturbed = disturbance(finding), *topic = slow_topic(cell, finding->cohort);
    bool lost = finding->verdict == VERDICT_REGRESSION ||
                (finding->verdict == VERDICT_INCONCLUSIVE && loss_of(cell, finding->change) > decision->threshold &&
                 loss_of(cell, difference_of(finding)) > large_loss(cell->noise, pair->likeness));

    if (lost)
        finding->accepted = accept_loss(decision->accept, cell->case_id, cell->metric, cell->better,
                                        loss_of(cell, finding->change), finding->new_value);
    if (disturbed && (lost || !class_depends_on_host(cell->noise))) {
        finding->verdict = VERDICT_INCONCLUSIVE;
        finding->note = finding->gating ? disturbed : finding->note;
    }
    if (!lost || !finding->gating || finding->accepted)
        return;
    finding->fails = finding->verdict == VERDICT_REGRESSION;
    if (finding->fails && finding->shared)
        add_shared_figure(pair->verdict, topic, cell, difference_of(finding));
    else if (finding->fails)
        add_figure_cause(pair->verdict, CONCLUSION_FINDING, topic, cell, difference_of(finding));
    else
        add_figure_cause(
            pair->verdict, CONCLUSION_NO_VERDICT,
            decision_words(decision, "%s, %s", disturbed ? disturbed : "the samples scatter", slow_topic(cell, NULL)),
            cell, difference_of(finding));
}

struct coverage {
    size_t in_old, in_new, gone, judged;
};

static bool says_something(const struct entry *entry)
{
    return entry && entry->status != STATUS_SKIP && entry->status != STATUS_ERROR;
}

static void count_coverage(struct coverage *coverage, const struct pair_finding *finding)
{
    bool is_figure = finding->cell->row_class == CLASS_MEASUREMENT;
    bool compared = says_something(finding->old) && finding->new && finding->verdict != VERDICT_NOT_COMPARABLE;

    if (is_figure && !cell_is_judged(finding->cell) && finding->measured)
        return;
    coverage->in_old += says_something(finding->old);
    coverage->in_new += says_something(finding->new);
    coverage->gone += says_something(finding->old) && !finding->new && * finding->note;
    coverage->judged += finding->fails || finding->accepted || (compared && (!finding->measured || finding->gating));
}

/* Another selection may leave a part out on purpose. Anything else that leaves a part unjudged is a doubt. */
static void doubt_coverage(const struct pair *pair, const struct coverage *parts, bool same_selection)
{
    size_t judged = 0, causes = pair->verdict->cause_count;

    for (enum part part = 0; part < PART_COUNT; part++) {
        const struct coverage *has = &parts[part];
        bool expected = same_selection ? has->in_old || has->in_new : has->in_old && has->in_new;
        struct decision *decision = pair->verdict->decision;

        judged += has->judged;
        if (expected && !has->judged)
            add_cause(pair->verdict, CONCLUSION_NO_VERDICT,
                      decision_words(decision, "none of the %s can be compared", part_names[part]),
                      pair->absence_excuse ? pair->absence_excuse : "");
        else if (same_selection && part != PART_ANSWERS && 2 * has->gone > has->in_old)
            add_cause(pair->verdict, CONCLUSION_NO_VERDICT,
                      decision_words(decision, "most of the %s are gone", part_names[part]),
                      pair->absence_excuse ? pair->absence_excuse : "");
    }
    if (!judged && causes == pair->verdict->cause_count)
        add_cause(pair->verdict, CONCLUSION_NO_VERDICT, "nothing that the sides share can be judged", "");
}

/* A baseline that a busy host slowed would hide a loss. That it was slowed shows where NEW is well above it. */
static void weigh_busy_baseline(const struct comparison *comparison, const struct pair *pair, enum noise_class noise)
{
    size_t cells = 0, faster = 0;

    for (size_t i = 0; i < pair->finding_count; i++) {
        const struct pair_finding *finding = &comparison->findings[pair->first_finding + i];

        if (finding->gating && (finding->old_marks & MARK_BUSY_HOST) && finding->cell->noise == noise) {
            cells++;
            faster += -loss_of(finding->cell, difference_of(finding)) > limits_of(noise, SAME_CARD).cohort;
        }
    }
    if (cells)
        add_cause(pair->verdict, 2 * faster > cells ? CONCLUSION_NO_VERDICT : CONCLUSION_FINE,
                  decision_words(pair->verdict->decision, "OLD's host was busy, which can hide a loss in %s",
                                 noise_floors[noise].title),
                  "");
}

static void check_repeats(struct comparison *comparison, const struct pair *pair)
{
    double *usual = malloc(comparison->digest.cell_count * sizeof *usual);

    comparison->decision.failed |= !usual;
    if (!usual)
        return;
    for (size_t i = 0; i < comparison->digest.cell_count; i++)
        usual[i] = NAN;
    for (size_t i = 0; i < pair->finding_count; i++) {
        const struct pair_finding *finding = &comparison->findings[pair->first_finding + i];

        if (finding->measured && finding->gating && !finding->fails)
            usual[finding->cell - comparison->digest.cells] = level_of(finding->cell->noise, finding->old_value);
    }
    find_passing_losses(&comparison->cohorts, pair->verdict, usual, pair->likeness);
    free(usual);
}

void settle_pair(struct comparison *comparison, struct pair *pair)
{
    struct decision *decision = &comparison->decision;
    const struct digest *digest = &comparison->digest;
    struct coverage parts[PART_COUNT] = {0};
    size_t weighed = 0;

    for (size_t i = 0; i < pair->finding_count; i++) {
        struct pair_finding *finding = &comparison->findings[pair->first_finding + i];

        if (finding->measured)
            settle_measurement(pair, finding);
        else if (finding->fails)
            add_row_cause(pair->verdict, CONCLUSION_FINDING, finding_label(finding), finding->cell,
                          finding->new ? finding->new->detail : "");
        count_coverage(&parts[part_of(finding->cell)], finding);
        pair->failures += finding->fails;
        pair->gating += finding->gating;
        pair->inconclusive += finding_is_in_doubt(finding);
        weighed += finding->gating && (!class_depends_on_host(finding->cell->noise) || finding_is_in_doubt(finding));
        pair->compared += says_something(finding->old) && finding->new && finding->verdict != VERDICT_NOT_COMPARABLE;
    }
    if (pair->new->runs->damage || pair->old->runs->damage)
        return;
    if (!pair->compared)
        add_cause(pair->verdict, CONCLUSION_NO_VERDICT, "nothing in common",
                  decision_words(decision, "%s and %s", pair->old->runs->path, pair->new->runs->path));
    else
        doubt_coverage(pair, parts,
                       same_answer(digest_fact(digest, pair->old->runs, "selection"),
                                   digest_fact(digest, pair->new->runs, "selection")));
    if (4 * pair->inconclusive > weighed)
        add_cause(pair->verdict, CONCLUSION_NO_VERDICT, "too noisy to judge",
                  decision_words(decision, "%zu of %zu cells are inconclusive", pair->inconclusive, weighed));
    weigh_busy_baseline(comparison, pair, NOISE_LINK_BANDWIDTH);
    weigh_busy_baseline(comparison, pair, NOISE_CPU_LATENCY);
    weigh_busy_baseline(comparison, pair, NOISE_DRIVER_LATENCY);
    if (pair->new->run_count > 1)
        check_repeats(comparison, pair);
}

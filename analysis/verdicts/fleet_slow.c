/*
 * The cards that are slower than their like. A fault usually slows a whole class of cells a little, which their median
 * shows long before any one of them does; a single cell counts only if it is far out.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/busy_host.h"
#include "analysis/verdicts/fleet.h"
#include "libmemlens/src/statistics.h"

/* Among a million cells, real timings stray further than normal noise would. */
#define LONE_CELL_FACTOR 2.0

/* The cards that it takes for the spread between them to widen the limits of the cells that depend on the host. */
enum { OWN_NOISE_CARDS_LEAST = 8 };

struct usual {
    struct spread spread;
    int revision;
    size_t cards; /* 0 if the cell is not judged */
};

struct survey {
    struct fleet *fleet;
    struct fleet_group *group;
    struct usual *usual; /* by cell */
    double *medians;     /* by member: its median shortfall in the class at hand; NAN without one */
    double *scratch;     /* as long as the cells or the members */
    struct critical_values per_cell, per_class, per_cohort;
};

static bool has_figure(const struct pooled *pooled, int revision)
{
    return pooled->figures && pooled->worst->revision == revision &&
           !(pooled->marks & (MARK_EMULATED | MARK_OTHER_UNIT));
}

static struct usual usual_of(struct survey *survey, size_t index)
{
    const struct digest_cell *cell = &survey->fleet->digest.cells[index];
    struct usual usual = {0};

    if (!cell_is_judged(cell))
        return usual;
    usual.revision = fleet_usual_revision(survey->group, index);
    for (size_t i = 0; i < survey->group->count; i++) {
        struct pooled pooled = card_pool(survey->group->members[i].card, index);

        if (has_figure(&pooled, usual.revision))
            survey->scratch[usual.cards++] = pooled.level;
    }
    if (usual.cards < FLEET_GROUP_LEAST)
        return (struct usual){0};
    usual.spread = robust_spread(survey->scratch, usual.cards);
    return usual;
}

/* How many levels worse than usual a card is in a cell of the class; NAN where that does not apply. */
static double shortfall_of(const struct survey *survey, size_t member, size_t index, enum noise_class noise,
                           struct pooled *pooled)
{
    const struct digest_cell *cell = &survey->fleet->digest.cells[index];
    const struct usual *usual = &survey->usual[index];

    if (cell->noise != noise || !usual->cards)
        return NAN;
    *pooled = card_pool(survey->group->members[member].card, index);
    return has_figure(pooled, usual->revision) ? loss_of(cell, pooled->level - usual->spread.median) : NAN;
}

/* Fills in the medians, and returns the one beyond which a card is slow in the whole class. */
static double class_limit(struct survey *survey, enum noise_class noise)
{
    size_t cards = 0;

    for (size_t member = 0; member < survey->group->count; member++) {
        size_t cells = 0;
        struct pooled pooled = {0};

        for (size_t cell = 0; cell < survey->fleet->digest.cell_count; cell++) {
            survey->scratch[cells] = shortfall_of(survey, member, cell, noise, &pooled);
            cells += isnan(survey->scratch[cells]) ? 0 : 1;
        }
        survey->medians[member] = cells ? median_in_place(survey->scratch, cells) : NAN;
    }
    for (size_t member = 0; member < survey->group->count; member++)
        if (!isnan(survey->medians[member]))
            survey->scratch[cards++] = survey->medians[member];
    if (cards < FLEET_GROUP_LEAST)
        return INFINITY;

    struct spread spread = robust_spread(survey->scratch, cards);
    double margin = critical_value(&survey->per_class, INFINITY) *
                    fmax(spread.deviation, OTHER_CARD_FACTOR * noise_floors[noise].deviation);

    return spread.median + fmax(margin, survey->fleet->options.threshold);
}

static double lone_cell_limit(struct survey *survey, size_t cell, const struct pooled *pooled)
{
    struct variance variance = pooled->sampling;

    variance_add(
        &variance,
        pow(fmax(survey->usual[cell].spread.deviation, other_card_deviation(&survey->fleet->digest.cells[cell])), 2),
        INFINITY);
    return LONE_CELL_FACTOR * sqrt(variance.total) * critical_value(&survey->per_cell, variance_freedom(&variance));
}

static bool note_slow_cell(struct survey *survey, struct member *member, size_t index, const struct cohort *cohort,
                           enum conclusion weight)
{
    struct fleet *fleet = survey->fleet;
    const struct digest_cell *cell = &fleet->digest.cells[index];
    struct pooled pooled = card_pool(member->card, index);
    double usual = survey->usual[index].spread.median;
    struct symptom symptom = {.member = member,
                              .cell = cell,
                              .kind = SYMPTOM_SLOW,
                              .value = value_at(cell->noise, pooled.level),
                              .usual_value = value_at(cell->noise, usual),
                              .change = change_of(cell->noise, pooled.level - usual),
                              .note = pooled.marks & MARK_THROTTLED ? "throttled" : ""};
    double loss = loss_of(cell, symptom.change);
    const char *excuse = weight == CONCLUSION_FINDING ? NULL : "the figures scatter";

    if (loss <= fleet->options.threshold)
        return true;
    symptom.accepted =
        accept_loss(fleet->decision.accept, cell->case_id, cell->metric, cell->better, loss, symptom.value);
    if (pooled.marks & MARK_SHARED) /* throttling is the card's own trouble, and these are not */
        excuse = "another process used the GPU";
    else if ((pooled.marks & MARK_BUSY_HOST) && busy_host_explains(cell->noise, loss_of(cell, pooled.level - usual)))
        excuse = "the host was busy";
    if (!excuse) {
        if (!symptom.accepted)
            add_figure_cause(member->verdict, weight, slow_topic(cell, cohort), cell, pooled.level - usual);
        return fleet_add_symptom(fleet, &symptom);
    }
    if (!symptom.accepted)
        add_figure_cause(member->verdict, CONCLUSION_NO_VERDICT,
                         decision_words(&fleet->decision, "%s, %s", excuse, slow_topic(cell, NULL)), cell,
                         pooled.level - usual);
    return true;
}

/* For a class that depends on the GPU alone. */
static bool survey_class(struct survey *survey, enum noise_class noise)
{
    double limit = class_limit(survey, noise), large = large_loss(noise, OTHER_HOST);

    for (size_t member = 0; member < survey->group->count; member++) {
        for (size_t cell = 0; cell < survey->fleet->digest.cell_count; cell++) {
            struct pooled pooled = {0};
            double shortfall = shortfall_of(survey, member, cell, noise, &pooled);

            if (!(shortfall > 0))
                continue;

            bool slow = survey->medians[member] > limit || shortfall > lone_cell_limit(survey, cell, &pooled);

            if ((slow || shortfall > large) && !note_slow_cell(survey, &survey->group->members[member], cell, NULL,
                                                               slow ? CONCLUSION_FINDING : CONCLUSION_NO_VERDICT))
                return false;
        }
    }
    return true;
}

static void measure_cohorts(struct survey *survey, size_t member)
{
    const struct digest *digest = &survey->fleet->digest;
    struct pooled pooled;

    for (size_t cell = 0; cell < digest->cell_count; cell++) {
        enum noise_class noise = digest->cells[cell].noise;

        survey->fleet->cohorts.losses[cell] =
            class_depends_on_host(noise) ? shortfall_of(survey, member, cell, noise, &pooled) : NAN;
    }
    cohorts_measure(&survey->fleet->cohorts);
}

/* The more cards, the further the unluckiest of them strays. No spread excuses a cohort at the limit of a lone cell. */
static bool widen_limits(struct survey *survey)
{
    struct cohorts *cohorts = &survey->fleet->cohorts;
    size_t members = survey->group->count >= OWN_NOISE_CARDS_LEAST ? survey->group->count : 0;
    float *medians = calloc(members * cohorts->count + 1, sizeof *medians);

    for (size_t member = 0; medians && member < members; member++) {
        measure_cohorts(survey, member);
        for (size_t i = 0; i < cohorts->count; i++)
            medians[i * members + member] = cohorts->medians[i].median;
    }
    for (size_t i = 0; medians && i < cohorts->count; i++) {
        size_t cards = 0;

        for (size_t member = 0; member < members; member++)
            if (!isnan(medians[i * members + member]))
                survey->scratch[cards++] = medians[i * members + member];
        cohorts->least_limits[i] =
            cards < OWN_NOISE_CARDS_LEAST
                ? 0
                : fmin(limits_of(cohorts->items[i].noise, OTHER_HOST).cell,
                       critical_value(&survey->per_cohort, INFINITY) * robust_spread(survey->scratch, cards).deviation);
    }

    bool fine = medians != NULL;

    free(medians);
    return fine;
}

static double lone_host_cell_limit(struct survey *survey, size_t cell)
{
    const struct usual *usual = &survey->usual[cell];
    double limit = limits_of(survey->fleet->digest.cells[cell].noise, OTHER_HOST).cell;
    double spread = usual->cards < OWN_NOISE_CARDS_LEAST
                        ? 0
                        : critical_value(&survey->per_cell, INFINITY) * usual->spread.deviation;

    return fmin(fmax(limit, spread), LONE_CELL_FACTOR * limit);
}

static bool survey_host_cells(struct survey *survey, size_t member)
{
    struct cohorts *cohorts = &survey->fleet->cohorts;

    measure_cohorts(survey, member);
    cohorts_judge(cohorts, OTHER_HOST, survey->fleet->options.threshold);
    for (size_t cell = 0; cell < survey->fleet->digest.cell_count; cell++)
        if ((cohorts->blamed[cell] ||
             (cohorts->losses[cell] > 0 && cohorts->losses[cell] > lone_host_cell_limit(survey, cell))) &&
            !note_slow_cell(survey, &survey->group->members[member], cell, cohorts->blamed[cell], CONCLUSION_FINDING))
            return false;
    return true;
}

static void survey_repeats(struct survey *survey)
{
    for (size_t cell = 0; cell < survey->fleet->digest.cell_count; cell++)
        survey->scratch[cell] = survey->usual[cell].cards ? survey->usual[cell].spread.median : NAN;
    FOR_EACH (struct member, member, survey->group->members, survey->group->count)
        if (!member->slow)
            find_passing_losses(&survey->fleet->cohorts, member->verdict, survey->scratch, OTHER_HOST);
}

bool fleet_find_slow(struct fleet *fleet, struct fleet_group *group)
{
    size_t cells = fleet->digest.cell_count, judged = 0;
    struct survey survey = {
        .fleet = fleet,
        .group = group,
        .usual = calloc(cells + 1, sizeof *survey.usual),
        .medians = calloc(group->count, sizeof *survey.medians),
        .scratch = calloc(cells + group->count, sizeof *survey.scratch),
        .per_class = critical_values_for(fleet->member_count * NOISE_CLASS_COUNT),
        .per_cohort = critical_values_for(fleet->member_count * fleet->cohorts.count),
    };
    bool fine = survey.usual && survey.medians && survey.scratch;

    for (size_t cell = 0; fine && cell < cells; cell++) {
        survey.usual[cell] = usual_of(&survey, cell);
        judged += survey.usual[cell].cards > 0;
    }
    survey.per_cell = critical_values_for(fleet->member_count * judged);
    for (enum noise_class noise = 0; fine && noise < NOISE_CLASS_COUNT; noise++)
        fine = class_depends_on_host(noise) || survey_class(&survey, noise);
    fine = fine && widen_limits(&survey);
    for (size_t member = 0; fine && member < group->count; member++)
        fine = survey_host_cells(&survey, member);
    if (fine)
        survey_repeats(&survey);
    free(survey.usual);
    free(survey.medians);
    free(survey.scratch);
    return fine;
}

/*
 * The cards that are slower than their like. A fault usually slows a whole class of cells a little, which their median
 * shows long before any one of them does; a single cell counts only if it is far out.
 */
#include <math.h>
#include <stdlib.h>

#include "lib/statistics.h"
#include "verdicts/fleet.h"

/* Among a million cells, real timings stray further than normal noise would. */
#define LONE_CELL_FACTOR 2.0

/* The cards that it takes for the spread between them to replace the floor of a noisy class. */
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
    struct critical_values per_cell, per_class;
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

    if (cell->row_class != CLASS_MEASUREMENT || cell->better == BETTER_NEITHER ||
        noise_floors[cell->noise].gating == GATES_NEVER)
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

    const struct noise_floor *floor = &noise_floors[noise];
    struct spread spread = robust_spread(survey->scratch, cards);
    double critical = critical_value(&survey->per_class, INFINITY), margin;

    if (floor->gating == GATES_ALWAYS)
        margin = critical * fmax(spread.deviation, OTHER_CARD_FACTOR * floor->deviation);
    else if (cards >= OWN_NOISE_CARDS_LEAST)
        margin = OTHER_CARD_FACTOR * own_noise(noise, spread.deviation) *
                 own_noise_critical(&survey->per_class, robust_freedom(cards));
    else
        margin = critical * OTHER_CARD_FACTOR * fmax(spread.deviation, floor->deviation);
    return spread.median + fmax(margin, survey->fleet->options.threshold);
}

static double lone_cell_limit(struct survey *survey, size_t cell, enum noise_class noise, const struct pooled *pooled)
{
    struct variance variance = pooled->sampling;

    if (noise_floors[noise].gating != GATES_ALWAYS)
        return INFINITY;
    variance_add(&variance,
                 pow(fmax(survey->usual[cell].spread.deviation, OTHER_CARD_FACTOR * noise_floors[noise].deviation), 2),
                 INFINITY);
    return LONE_CELL_FACTOR * sqrt(variance.total) * critical_value(&survey->per_cell, variance_freedom(&variance));
}

static bool note_slow_cell(struct survey *survey, struct member *member, size_t index, const struct pooled *pooled)
{
    struct fleet *fleet = survey->fleet;
    const struct digest_cell *cell = &fleet->digest.cells[index];
    double usual = survey->usual[index].spread.median;
    struct symptom symptom = {.member = member,
                              .cell = cell,
                              .kind = SYMPTOM_SLOW,
                              .value = value_at(cell->noise, pooled->level),
                              .usual_value = value_at(cell->noise, usual),
                              .change = change_of(cell->noise, pooled->level - usual),
                              .note = pooled->marks & MARK_THROTTLED ? "throttled" : ""};
    double loss = loss_of(cell, symptom.change);

    if (loss <= fleet->options.threshold)
        return true;
    if (pooled->marks & MARK_SHARED) { /* throttling is the card's own trouble, and this is not */
        member->shared_slow++;
        return true;
    }
    if (fleet->options.accept)
        symptom.accepted =
            accept_loss(fleet->options.accept, cell->case_id, cell->metric, cell->better, loss, symptom.value);
    return fleet_add_symptom(fleet, &symptom);
}

static bool survey_class(struct survey *survey, enum noise_class noise)
{
    double limit = class_limit(survey, noise);

    for (size_t member = 0; member < survey->group->count; member++) {
        for (size_t cell = 0; cell < survey->fleet->digest.cell_count; cell++) {
            struct pooled pooled = {0};
            double shortfall = shortfall_of(survey, member, cell, noise, &pooled);

            if (!(shortfall > 0))
                continue;
            if ((survey->medians[member] > limit || shortfall > lone_cell_limit(survey, cell, noise, &pooled)) &&
                !note_slow_cell(survey, &survey->group->members[member], cell, &pooled))
                return false;
        }
    }
    return true;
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
    };
    bool fine = survey.usual && survey.medians && survey.scratch;

    for (size_t cell = 0; fine && cell < cells; cell++) {
        survey.usual[cell] = usual_of(&survey, cell);
        judged += survey.usual[cell].cards > 0;
    }
    survey.per_cell = critical_values_for(fleet->member_count * judged);
    for (enum noise_class noise = 0; fine && noise < NOISE_CLASS_COUNT; noise++)
        fine = survey_class(&survey, noise);
    free(survey.usual);
    free(survey.medians);
    free(survey.scratch);
    return fine;
}

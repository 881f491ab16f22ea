/* A loss that most cards have is the driver's, and draining them would not help. One well beyond that is the card's. */
#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/steps.h"
#include "libmemlens/src/statistics.h"

/* How much harder than usual the same change may hit a card. */
#define LEEWAY 1.5

/* A pair's findings are in the order of their cells. NULL if it has none for this one. */
static const struct pair_finding *next_finding(const struct comparison *comparison, const struct pair *pair,
                                               size_t *cursor, size_t cell)
{
    if (*cursor == pair->finding_count ||
        comparison->findings[pair->first_finding + *cursor].cell != &comparison->digest.cells[cell])
        return NULL;
    return &comparison->findings[pair->first_finding + (*cursor)++];
}

/* For each cell, the loss that over half of the cards reach; 0 where that is under half of the threshold. */
static void find_usual_losses(const struct comparison *comparison, double *usual, double *scratch, size_t *cursors)
{
    for (size_t cell = 0; cell < comparison->digest.cell_count; cell++) {
        size_t cards = 0, losers = 0;

        for (size_t i = 0; i < comparison->pair_count; i++) {
            const struct pair_finding *finding = next_finding(comparison, &comparison->pairs[i], &cursors[i], cell);

            if (finding && finding->measured && finding->gating) {
                scratch[cards] = loss_of(finding->cell, difference_of(finding));
                losers += scratch[cards++] > comparison->options.threshold / 2;
            }
        }
        if (losers > 1 && 2 * losers > cards) {
            sort_numbers(scratch, cards);
            usual[cell] = scratch[(cards - 1) / 2];
        }
    }
}

/* Each cell's usual loss is told under the widest cohort that has half of it, and so alike on every card. */
static void name_usual_losses(struct cohorts *cohorts, const double *usual, const struct cohort **names)
{
    for (size_t cell = 0; cell < cohorts->digest->cell_count; cell++)
        cohorts->losses[cell] = usual[cell];
    cohorts_measure(cohorts);
    for (size_t i = cohorts->count; i--;)
        for (size_t j = 0; j < cohorts->items[i].cell_count; j++)
            if (cohorts->medians[i].median >= usual[cohorts->items[i].cells[j]] / 2)
                names[cohorts->items[i].cells[j]] = &cohorts->items[i];
}

static void judge_excess(struct comparison *comparison, const struct pair *pair, const double *usual,
                         const struct cohort **names)
{
    struct cohorts *cohorts = &comparison->cohorts;
    double threshold = comparison->options.threshold;

    load_losses(comparison, pair);
    for (size_t cell = 0; cell < comparison->digest.cell_count; cell++)
        cohorts->losses[cell] -= LEEWAY * usual[cell];
    cohorts_measure(cohorts);
    cohorts_judge(cohorts, pair->likeness, threshold);
    for (size_t i = 0; i < pair->finding_count; i++) {
        struct pair_finding *finding = &comparison->findings[pair->first_finding + i];
        size_t cell = (size_t)(finding->cell - comparison->digest.cells);

        if (finding->verdict != VERDICT_REGRESSION)
            continue;

        bool is_own = cohorts->blamed[cell] ||
                      cohorts->losses[cell] > fmax(threshold, limits_of(finding->cell->noise, pair->likeness).cell) ||
                      !(4 * usual[cell] >= loss_of(finding->cell, difference_of(finding)));

        /* What only the cards together have shown is never one card's own. */
        finding->shared = finding->note == note_as_on_most || !is_own;
        if (finding->shared)
            finding->cohort = names[cell];
    }
}

static bool has_regression(const struct comparison *comparison, const struct pair *pair)
{
    for (size_t i = 0; i < pair->finding_count; i++)
        if (comparison->findings[pair->first_finding + i].verdict == VERDICT_REGRESSION)
            return true;
    return false;
}

int find_shared_regressions(struct comparison *comparison, struct error *error)
{
    size_t cells = comparison->digest.cell_count, regressed = 0;

    for (size_t i = 0; i < comparison->pair_count; i++)
        regressed += has_regression(comparison, &comparison->pairs[i]);
    if (regressed < 2)
        return 0;

    double *usual = calloc(cells + comparison->pair_count, sizeof *usual);
    size_t *cursors = calloc(comparison->pair_count, sizeof *cursors);
    const struct cohort **names = calloc(cells + 1, sizeof(const struct cohort *));
    bool fine = usual && cursors && names;

    if (fine) {
        find_usual_losses(comparison, usual, usual + cells, cursors);
        name_usual_losses(&comparison->cohorts, usual, names);
    }
    for (size_t i = 0; fine && i < comparison->pair_count; i++)
        if (has_regression(comparison, &comparison->pairs[i]))
            judge_excess(comparison, &comparison->pairs[i], usual, names);
    free(usual);
    free(cursors);
    free((void *)names);
    return fine ? 0 : error_no_memory(error);
}

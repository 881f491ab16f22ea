/* The measurements of a comparison as cohorts: on each card, and over many cards that show one change. */
#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/steps.h"
#include "libmemlens/src/statistics.h"

/* The cards of one host share its noise, so it is hosts that narrow a limit, and only so far: all run on one day. */
enum { HOSTS_LEAST = 3 };
#define SHRINK_MOST (1.0 / 3)

const char note_as_on_most[] = "as on most cards";

double difference_of(const struct pair_finding *finding)
{
    return level_of(finding->cell->noise, finding->new_value) - level_of(finding->cell->noise, finding->old_value);
}

void load_losses(struct comparison *comparison, const struct pair *pair)
{
    const struct digest *digest = &comparison->digest;

    for (size_t i = 0; i < digest->cell_count; i++) {
        comparison->cohorts.losses[i] = NAN;
        comparison->cohorts.blamed[i] = NULL;
    }
    for (size_t i = 0; i < pair->finding_count; i++) {
        const struct pair_finding *finding = &comparison->findings[pair->first_finding + i];

        if (finding->measured && finding->gating)
            comparison->cohorts.losses[finding->cell - digest->cells] = loss_of(finding->cell, difference_of(finding));
    }
}

static void apply_blame(struct comparison *comparison, const struct pair *pair, const char *note)
{
    for (size_t i = 0; i < pair->finding_count; i++) {
        struct pair_finding *finding = &comparison->findings[pair->first_finding + i];
        const struct cohort *cohort = comparison->cohorts.blamed[finding->cell - comparison->digest.cells];

        if (!cohort || finding->cohort || loss_of(finding->cell, finding->change) <= comparison->options.threshold)
            continue;
        finding->cohort = cohort;
        if (finding->verdict != VERDICT_REGRESSION)
            finding->note = note;
        finding->verdict = VERDICT_REGRESSION;
    }
}

/* Other cards are often held against one reference run, whose luck they would all share. */
static bool is_own_baseline(const struct pair *pair)
{
    return pair->finding_count && pair->likeness == SAME_CARD;
}

/* 0 when out of memory too. */
static size_t count_hosts(const struct comparison *comparison)
{
    struct names hosts = {0};

    for (size_t i = 0; i < comparison->pair_count; i++)
        if (is_own_baseline(&comparison->pairs[i]))
            names_add(&hosts, comparison->pairs[i].new->origin->host);

    size_t count = hosts.count;

    names_free(&hosts);
    return count;
}

/* The cohort's median loss over the cards, if that is too much and three cards in four show half of it; else NAN. */
static double shared_loss(const struct comparison *comparison, const struct cohort_loss *medians, size_t index,
                          size_t hosts, double *scratch)
{
    const struct cohorts *cohorts = &comparison->cohorts;
    size_t cards = 0, cells = SIZE_MAX;

    for (size_t pair = 0; pair < comparison->pair_count; pair++) {
        struct cohort_loss loss = medians[pair * cohorts->count + index];

        if (loss.cells > 1) {
            scratch[cards++] = loss.median;
            cells = loss.cells < cells ? loss.cells : cells;
        }
    }
    if (cards < HOSTS_LEAST)
        return NAN;

    double median = median_in_place(scratch, cards),
           shrink = fmax(SHRINK_MOST, sqrt(2 / fmin((double)hosts, (double)cards)));
    double limit = fmax(comparison->options.threshold, cohort_limit(&cohorts->items[index], cells, SAME_CARD, shrink));

    return median > limit && scratch[cards / 4] > median / 2 ? median : NAN;
}

static void judge_over_cards(struct comparison *comparison, const struct cohort_loss *medians, size_t hosts,
                             double *losses, double *scratch)
{
    struct cohorts *cohorts = &comparison->cohorts;
    bool any = false;

    for (size_t i = 0; i < cohorts->count; i++) {
        losses[i] = shared_loss(comparison, medians, i, hosts, scratch);
        any |= !isnan(losses[i]);
    }
    for (size_t pair = 0; any && pair < comparison->pair_count; pair++) {
        load_losses(comparison, &comparison->pairs[pair]);
        for (size_t i = 0; i < cohorts->count; i++)
            if (medians[pair * cohorts->count + i].median > losses[i] / 2)
                cohorts_blame(cohorts, &cohorts->items[i], losses[i]);
        apply_blame(comparison, &comparison->pairs[pair], note_as_on_most);
    }
}

int judge_together(struct comparison *comparison, struct error *error)
{
    struct cohorts *cohorts = &comparison->cohorts;
    size_t hosts = count_hosts(comparison);
    bool many = hosts >= HOSTS_LEAST;

    if (cohorts_open(cohorts, &comparison->digest, many, error) != 0)
        return -1;

    struct cohort_loss *medians = calloc(many ? comparison->pair_count * cohorts->count + 1 : 1, sizeof *medians);
    double *scratch = calloc(cohorts->count + comparison->pair_count + 1, sizeof *scratch);
    bool fine = medians && scratch;

    for (size_t i = 0; fine && i < comparison->pair_count; i++) {
        const struct pair *pair = &comparison->pairs[i];

        load_losses(comparison, pair);
        cohorts_measure(cohorts);
        cohorts_judge(cohorts, pair->likeness, comparison->options.threshold);
        apply_blame(comparison, pair, "with the cells like it");
        for (size_t j = 0; many && is_own_baseline(pair) && j < cohorts->count; j++)
            medians[i * cohorts->count + j] = cohorts->medians[j];
    }
    if (fine && many)
        judge_over_cards(comparison, medians, hosts, scratch, scratch + cohorts->count);
    free(medians);
    free(scratch);
    return fine ? 0 : error_no_memory(error);
}

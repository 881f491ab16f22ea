/*
 * Derives the noise floors of analysis/verdicts/noise.c from repeats, and shows how near any two runs come to the
 * limits of the classes that depend on the host.
 *
 * usage: floors FILE|DIR...     with at least three runs of one card; further cards are each held against themselves
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/verdicts/cohorts.h"

/* A floor must also make the widest gap between two runs, beyond their own sampling error, no more than this unusual.
 */
#define WIDEST_GAP_DEVIATIONS 3.5

struct class_noise {
    size_t cells;
    double needed; /* the floor that the worst gap calls for */
    double gap;
    const struct digest_cell *worst;
};

static void note_gaps(struct class_noise *noise, const struct digest *digest, const struct card *card, size_t cell)
{
    for (size_t i = 0; i < card->run_count; i++) {
        for (size_t j = 0; j < i; j++) {
            const struct entry *a = digest_entry(&card->runs[i], cell), *b = digest_entry(&card->runs[j], cell);

            if (!a || !b || a->marks || b->marks)
                continue;

            double gap = fabs(a->level - b->level), sampling = pow(a->error, 2) + pow(b->error, 2);
            double needed = sqrt(fmax(0, pow(gap / WIDEST_GAP_DEVIATIONS, 2) - sampling) / 2);

            if (needed > noise->needed)
                *noise = (struct class_noise){noise->cells, needed, gap, &digest->cells[cell]};
        }
    }
}

static void print_floors(const struct digest *digest, const struct card *const *cards, size_t count,
                         const double *deviations)
{
    struct class_noise classes[NOISE_CLASS_COUNT] = {0};

    for (size_t cell = 0; cell < digest->cell_count; cell++) {
        struct class_noise *noise = &classes[digest->cells[cell].noise];

        if (digest->cells[cell].row_class != CLASS_MEASUREMENT || !card_pool(cards[0], cell).figures)
            continue;
        noise->cells++;
        for (size_t i = 0; i < count; i++)
            note_gaps(noise, digest, cards[i], cell);
    }
    printf("%-16s %6s %8s %8s %8s %8s %8s  %s\n", "class", "cells", "9-in-10", "derived", "in use", "layout", "widest",
           "in");
    for (enum noise_class i = 0; i < NOISE_CLASS_COUNT; i++)
        if (classes[i].cells)
            printf("%-16s %6zu %8.4f %8.4f %8.4f %8.4f %8.4f  %s\n", noise_floors[i].name, classes[i].cells,
                   deviations[i], fmax(deviations[i], classes[i].needed), noise_floors[i].deviation,
                   noise_floors[i].layout, classes[i].gap, classes[i].worst ? classes[i].worst->case_id : "");
}

struct widest {
    double cell, cohort, share_of_limit; /* in levels; the cohort is the one nearest to its limit */
    const char *title;
};

static void note_widest(struct widest widest[NOISE_CLASS_COUNT], struct cohorts *cohorts, const struct digest_run *old,
                        const struct digest_run *new, enum likeness likeness)
{
    const struct digest *digest = cohorts->digest;

    for (size_t i = 0; i < digest->cell_count; i++) {
        const struct entry *a = digest_entry(old, i), *b = digest_entry(new, i);

        cohorts->losses[i] = a && b ? loss_of(&digest->cells[i], b->level - a->level) : NAN;
        widest[digest->cells[i].noise].cell = fmax(widest[digest->cells[i].noise].cell, cohorts->losses[i]);
    }
    cohorts_measure(cohorts);
    for (size_t i = 0; i < cohorts->count; i++) {
        const struct cohort *cohort = &cohorts->items[i];
        struct cohort_loss loss = cohorts->medians[i];
        double share = loss.cells > 1 ? loss.median / cohort_limit(cohort, loss.cells, likeness, 1) : 0;

        if (share > widest[cohort->noise].share_of_limit)
            widest[cohort->noise] = (struct widest){widest[cohort->noise].cell, loss.median, share, cohort->title};
    }
}

static int print_host_scatter(const struct digest *digest, struct error *error)
{
    struct widest widest[OTHER_HOST + 1][NOISE_CLASS_COUNT] = {0};
    struct cohorts cohorts;
    int failed = cohorts_open(&cohorts, digest, false, error);

    for (size_t pair = 0; !failed && pair < digest->run_count * digest->run_count; pair++) {
        const struct digest_run *old = &digest->runs[pair / digest->run_count],
                                *new = &digest->runs[pair % digest->run_count];
        enum likeness likeness = card_order(&old->origin, &new->origin) == 0 ? SAME_CARD : OTHER_HOST;

        if (same_string(old->origin.driver, new->origin.driver) && same_string(old->origin.gpu, new->origin.gpu))
            note_widest(widest[likeness], &cohorts, old, new, likeness);
    }
    printf("\n%-16s %-10s %6s %6s %6s %6s  %s\n", "class", "against", "cell", "limit", "cohort", "limit", "in");
    for (enum likeness likeness = SAME_CARD; likeness <= OTHER_HOST; likeness++) {
        for (enum noise_class i = 0; i < NOISE_CLASS_COUNT; i++) {
            const struct widest *found = &widest[likeness][i];

            if (found->title)
                printf("%-16s %-10s %6.2f %6.2f %6.2f %6.2f  %s\n", noise_floors[i].name,
                       likeness == SAME_CARD ? "itself" : "other card", exp(found->cell),
                       exp(limits_of(i, likeness).cell), exp(found->cohort), exp(found->cohort / found->share_of_limit),
                       found->title);
        }
    }
    cohorts_free(&cohorts);
    return failed;
}

static int derive(struct digest *digest, struct error *error)
{
    size_t count = 0, repeated = 0;
    struct card *cards = cards_of(digest, &count);
    const struct card **chosen = calloc(count + 1, sizeof(const struct card *));
    double deviations[NOISE_CLASS_COUNT];
    int failed = -1;

    for (size_t i = 0; cards && chosen && i < count; i++)
        if (cards[i].run_count >= 3)
            chosen[repeated++] = &cards[i];
    if (!repeated)
        error_set(error, "no card has three runs");
    else
        failed = cards_measure_noise(digest, chosen, repeated, deviations, error);
    if (!failed)
        print_floors(digest, chosen, repeated, deviations);
    free(chosen);
    free(cards);
    return failed;
}

int main(int argc, char **argv)
{
    struct digest digest = {0};
    struct error error;
    bool failed = digest_read(&digest, (const char *const *)argv + 1, (size_t)argc - 1, 0, &error) != 0 ||
                  digest_seal(&digest, &error) != 0 || derive(&digest, &error) != 0 ||
                  print_host_scatter(&digest, &error) != 0;

    if (failed)
        fprintf(stderr, "floors: %s\n", error.message);
    digest_free(&digest);
    return failed ? 2 : 0;
}

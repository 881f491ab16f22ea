/*
 * Derives the noise floors of verdicts/noise.c from repeats.
 *
 * usage: floors FILE|DIR...     with at least three runs of one card; further cards are each held against themselves
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "verdicts/cards.h"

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
                  digest_seal(&digest, &error) != 0 || derive(&digest, &error) != 0;

    if (failed)
        fprintf(stderr, "floors: %s\n", error.message);
    digest_free(&digest);
    return failed ? 2 : 0;
}

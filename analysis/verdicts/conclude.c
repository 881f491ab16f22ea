/* From the cards' causes to what they share, what to do with each, and their order. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/decision.h"
#include "libmemlens/src/statistics.h"

static double loss_in(const struct cause *cause)
{
    return cause->cell ? loss_of(cause->cell, cause->difference) : 0;
}

/* Words come before figures, because a narrower link or a failed check is the reason and a slow cell the symptom. */
static int worst_cause_first(const void *left, const void *right)
{
    const struct cause *a = left, *b = right;
    int order = ORDER(b->weight, a->weight);

    order = order ? order : ORDER(a->shared, b->shared);
    order = order ? order : ORDER(!b->cell, !a->cell);
    order = order ? order : ORDER(loss_in(b), loss_in(a));
    return order ? order : strcmp(a->topic, b->topic);
}

static int by_topic(const void *left, const void *right)
{
    const struct cause *a = *(const struct cause *const *)left, *b = *(const struct cause *const *)right;
    int order = ORDER(b->weight, a->weight);

    order = order ? order : ORDER(!b->cell, !a->cell);
    order = order ? order : strcmp(a->topic, b->topic);
    return order ? order : ORDER(a->signature, b->signature);
}

/* The causes are one topic, a card each. */
static void share(struct decision *decision, struct cause **causes, size_t count, double *scratch)
{
    const struct digest_cell *cell = causes[0]->cell;
    struct shared_change change = {.example = arena_copy(&decision->words.arena, *causes, sizeof **causes),
                                   .cards = count};

    for (size_t i = 0; i < count; i++)
        scratch[i] = causes[i]->difference;

    double median = median_in_place(scratch, count);

    for (size_t i = 0; i < count; i++)
        causes[i]->shared = true;
    if (cell) {
        change.median = change_of(cell->noise, median);
        change.least = change_of(cell->noise, scratch[0]);
        change.most = change_of(cell->noise, scratch[count - 1]);
    }
    if (change.example && MAKE_ROOM(decision->shared, decision->shared_count))
        decision->shared[decision->shared_count++] = change;
    else
        decision->failed = true;
}

static void find_shared(struct decision *decision)
{
    struct cause **causes = NULL;
    double *scratch = calloc(decision->card_count + 1, sizeof *scratch);
    size_t count = 0;

    decision->failed |= !scratch;
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        for (size_t i = 0; i < card->cause_count && !decision->failed; i++) {
            decision->failed = !MAKE_ROOM(causes, count);
            if (!decision->failed && card->causes[i].weight != CONCLUSION_NO_VERDICT &&
                (card->causes[i].shared || !card->causes[i].cell))
                causes[count++] = &card->causes[i];
        }
    }
    if (count)
        qsort(causes, count, sizeof(struct cause *), by_topic);
    for (size_t start = 0, end = 0; scratch && start < count; start = end) {
        while (end < count && by_topic(&causes[start], &causes[end]) == 0)
            end++;
        if (causes[start]->shared || (end - start > 1 && 2 * (end - start) > decision->card_count))
            share(decision, causes + start, end - start, scratch);
    }
    free(causes);
    free(scratch);
}

static void conclude_card(struct card_verdict *card)
{
    card->action = card->replaces ? ACTION_REPLACED : ACTION_NONE;
    if (card->cause_count)
        qsort(card->causes, card->cause_count, sizeof *card->causes, worst_cause_first);
    for (size_t i = 0; i < card->cause_count && card->causes[i].weight != CONCLUSION_FINE; i++) {
        const struct cause *cause = &card->causes[i];
        enum action action = cause->weight == CONCLUSION_NO_VERDICT ? ACTION_RERUN
                             : cause->shared                        ? ACTION_HOLD
                                                                    : ACTION_DRAIN;

        card->action = action < card->action ? action : card->action;
        card->conclusion = card->causes->weight;
    }
}

/* A fault that has no figure weighs as much as a halving. */
static double severity(const struct card_verdict *card)
{
    double worst = 0;

    for (size_t i = 0; i < card->cause_count; i++)
        if (card->causes[i].weight == CONCLUSION_FINDING && (card->action != ACTION_DRAIN || !card->causes[i].shared))
            worst = fmax(worst, card->causes[i].cell ? loss_in(&card->causes[i]) : M_LN2);
    return worst;
}

static int worst_card_first(const void *left, const void *right)
{
    const struct card_verdict *a = left, *b = right;
    int order = ORDER(a->action, b->action);

    order = order ? order : ORDER(severity(b), severity(a));
    order = order ? order : strverscmp(a->card->origin->host, b->card->origin->host);
    order = order ? order : strverscmp(a->device, b->device);
    return order ? order : ORDER(a->card, b->card);
}

int decision_close(struct decision *decision, bool sharing, struct error *error)
{
    if (sharing)
        find_shared(decision);
    decision->conclusion = decision->doubts.count ? CONCLUSION_NO_VERDICT : CONCLUSION_FINE;
    FOR_EACH (struct card_verdict, card, decision->cards, decision->card_count) {
        conclude_card(card);
        decision->actions[card->action]++;
        if (card->conclusion > decision->conclusion)
            decision->conclusion = card->conclusion;
    }
    qsort(decision->cards, decision->card_count, sizeof *decision->cards, worst_card_first);
    return decision->failed ? error_no_memory(error) : 0;
}

#include "analysis/verdicts/best_of.h"

#include <math.h>
#include <stdlib.h>

static bool same_revision(const struct standing *a, const struct standing *b)
{
    return a->entry->revision == b->entry->revision;
}

static bool same_words(const struct standing *a, const struct standing *b)
{
    return same_answer(a->entry->words, b->entry->words);
}

/* By Boyer and Moore's vote: the one that more than half agree with, if there is such a one. */
static const struct standing *leader_of(const struct standing *standings, size_t count,
                                        bool (*agree)(const struct standing *a, const struct standing *b),
                                        size_t *support)
{
    const struct standing *leader = standings;
    size_t lead = 0;

    FOR_EACH (const struct standing, standing, standings, count) {
        leader = lead ? leader : standing;
        lead = agree(leader, standing) ? lead + 1 : lead - 1;
    }
    *support = 0;
    FOR_EACH (const struct standing, standing, standings, count)
        *support += agree(leader, standing);
    return leader;
}

/* A skip is no verdict, so it ranks last. A disturbed figure ranks after the others. */
static int best_first(const void *left, const void *right)
{
    const struct standing *a = left, *b = right;
    int order = ORDER(a->entry->status == STATUS_SKIP, b->entry->status == STATUS_SKIP);

    order = order ? order : ORDER(a->entry->status, b->entry->status);
    order = order ? order : ORDER(!a->figure.rounds, !b->figure.rounds);
    order = order ? order
                  : ORDER(!!(a->marks & (MARK_SHARED | MARK_THROTTLED)), !!(b->marks & (MARK_SHARED | MARK_THROTTLED)));
    return order ? order : ORDER(b->figure.least, a->figure.least);
}

/* The standings are those of the cards that have the key, out of `cards`. False for a split. */
static bool choose_norm(const struct row_key *key, struct standing *standings, size_t count, size_t cards,
                        struct standing *norm)
{
    size_t support, passing = 0, skipping = 0, figures = 0;
    struct standing leader = *leader_of(standings, count, same_revision, &support);

    for (size_t i = 0, kept = 0; i < count; i++)
        if (same_revision(&leader, &standings[i]))
            standings[kept++] = standings[i];
    count = support;
    /* A case that half of the cards skip as a whole has rows on the other half, and those are the norm. */
    if (count < 2 || 2 * count < cards + key_is_whole_case(key))
        return true;
    qsort(standings, count, sizeof *standings, best_first);
    FOR_EACH (const struct standing, standing, standings, count) {
        passing += standing->entry->status == STATUS_PASS;
        skipping += standing->entry->status == STATUS_SKIP;
        figures += standing->figure.rounds && standing->entry->status == STATUS_PASS;
    }
    *norm = standings[2 * skipping > count ? count - 1 : best_sure_one(figures)];
    if (norm->entry->status != STATUS_PASS || (key->row_class != CLASS_OBSERVATION && key->row_class != CLASS_FACT))
        return true;
    *norm = *leader_of(standings, passing, same_words, &support);
    if (2 * support > passing)
        return true;
    *norm = (struct standing){.figure = no_figure};
    return key->row_class == CLASS_FACT;
}

void find_best_of(struct card_verdict *const *cards, size_t count, struct standing *norms)
{
    struct decision *decision = cards[0]->decision;
    const struct run_set *set = decision->set;
    struct standing *standings = calloc(count, sizeof *standings);
    const struct row_key *first_split = NULL;
    size_t splits = 0;

    decision->failed |= !standings;
    for (size_t key = 0; standings && key < set->key_count; key++) {
        size_t holders = 0;

        for (size_t i = 0; i < count; i++) {
            decision->failed |= !card_standing(set, cards[i]->card, key, &standings[holders]);
            holders += standings[holders].entry != NULL;
        }
        norms[key] = (struct standing){.figure = no_figure};
        if (holders && !choose_norm(&set->keys[key], standings, holders, count, &norms[key]) && !splits++)
            first_split = &set->keys[key];
    }
    if (first_split)
        decision_doubt(decision, "the cards like %s have no majority on %zu row%s, the first being %s (%s)",
                       cards[0]->card->origin->host, splits, plural(splits), first_split->case_id, first_split->metric);
    free(standings);
}

const char *best_fact_of(struct card_verdict *const *cards, size_t count, const struct fact_rule *rule)
{
    struct decision *decision = cards[0]->decision;
    double *grades = decision_allocate(decision, count, sizeof *grades);
    size_t known = 0;

    for (size_t i = 0; grades && i < count; i++) {
        grades[known] = rule->grade(worst_fact(decision->set, cards[i]->card, rule));
        known += isnan(grades[known]) ? 0 : 1;
    }

    double best = known ? nth_best(grades, known, rule->of_site ? (known - 1) / 2 : best_sure_one(known)) : NAN;

    for (size_t i = 0; i < count; i++)
        if (rule->grade(worst_fact(decision->set, cards[i]->card, rule)) == best)
            return worst_fact(decision->set, cards[i]->card, rule);
    return "";
}

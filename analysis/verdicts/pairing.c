/* Which card of OLD each card of NEW is held against. */
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/steps.h"
#include "base/support/text.h"
#include "base/support/utf8.h"

struct pairing {
    const struct digest *digest;
    const struct card *old;
    size_t old_count;
    bool *spoken_for; /* by old card */
    struct pair *pairs;
    size_t new_count;
};

/* The first card of the side that is the one before it, under another driver or toolkit; NULL if there is none. */
static const struct card *repeated_card(const struct comparison *comparison, int side)
{
    for (const struct card *card = comparison->cards + 1; card < comparison->cards + comparison->card_count; card++)
        if (card->side == side && card[-1].side == side && card_order(card[-1].origin, card->origin) == 0)
            return card;
    return NULL;
}

/* Pooling such runs would take the very change that is sought for noise. */
static int refuse_mixed_card(const struct card *b, struct error *error)
{
    const struct card *a = b - 1;

    error_set(error, "NEW holds %s with driver %s and %s (%s), and with driver %s and %s (%s); keep one of them",
              card_name(a), a->origin->driver, a->origin->toolkit, a->runs->path, b->origin->driver, b->origin->toolkit,
              b->runs->path);
    utf8_make_printable(error->message);
    return -1;
}

static bool share_cuda_level(const struct digest *digest, const struct card *a, const struct card *b)
{
    return same_string(digest_fact(digest, a->runs, "driver_cuda"), digest_fact(digest, b->runs, "driver_cuda"));
}

/* Of several baselines, the one that differs least. The toolkit comes first, since it changes what the checks find. */
static bool is_closer(const struct digest *digest, const struct card *candidate, const struct pair *pair)
{
    const struct origin *new = pair->new->origin, *a = candidate->origin, *b = pair->old ? pair->old->origin : NULL;

    if (!b)
        return true;

    int order = ORDER(same_string(a->toolkit, new->toolkit), same_string(b->toolkit, new->toolkit));

    order = order ? order : ORDER(same_string(a->driver, new->driver), same_string(b->driver, new->driver));
    if (!order && !same_string(a->driver, b->driver))
        order = ORDER(share_cuda_level(digest, candidate, pair->new), share_cuda_level(digest, pair->old, pair->new));
    return order > 0;
}

static size_t pair_by_identity(struct pairing *pairing)
{
    size_t paired = 0;

    for (size_t old = 0, next = 0; old < pairing->old_count && next < pairing->new_count;) {
        struct pair *pair = &pairing->pairs[next];
        int order = card_order(pairing->old[old].origin, pair->new->origin);

        if (order == 0 && !card_is_nameless(pair->new)) {
            pair->old = is_closer(pairing->digest, &pairing->old[old], pair) ? &pairing->old[old] : pair->old;
            pairing->spoken_for[old] = true;
            paired++;
        }
        old += order <= 0;
        next += order > 0;
    }
    return paired;
}

/* With `replacing`, only a card that is gone from the same host will do, and it is then no longer missing. */
static void pair_by_model(struct pairing *pairing, bool replacing)
{
    FOR_EACH (struct pair, pair, pairing->pairs, pairing->new_count) {
        if (pair->old || card_is_nameless(pair->new))
            continue;
        for (size_t i = 0; i < pairing->old_count; i++) {
            const struct card *old = &pairing->old[i];

            if (!old->runs->damage && same_string(old->origin->gpu, pair->new->origin->gpu) &&
                is_closer(pairing->digest, old, pair) &&
                (!replacing || (!pairing->spoken_for[i] && same_string(old->origin->host, pair->new->origin->host))))
                pair->old = old;
        }
        pair->replaces = replacing && pair->old;
        if (pair->replaces)
            pairing->spoken_for[pair->old - pairing->old] = true;
    }
}

static bool new_has_model(const struct pairing *pairing, const char *model)
{
    for (size_t i = 0; i < pairing->new_count; i++)
        if (same_string(pairing->pairs[i].new->origin->gpu, model))
            return true;
    return false;
}

/*
 * OLD is the same fleet on an earlier day if the sides share a card, and then its other cards are missed. A folder
 * with one card under several drivers is a collection of references, whose other models no one misses.
 */
static void add_missing_cards(struct comparison *comparison, const struct pairing *pairing)
{
    bool is_collection = repeated_card(comparison, SIDE_OLD) != NULL;

    for (size_t i = 0; i < pairing->old_count; i++) {
        const struct card *old = &pairing->old[i];

        if (!pairing->spoken_for[i] && !card_is_nameless(old) &&
            (i == 0 || card_order(old[-1].origin, old->origin) != 0) &&
            (!is_collection || new_has_model(pairing, old->origin->gpu)))
            comparison->pairs[comparison->pair_count++] = (struct pair){.old = old, .card = old};
    }
}

int pair_cards(struct comparison *comparison, struct error *error)
{
    struct pairing pairing = {&comparison->digest, .old = comparison->cards};
    const struct card *mixed = repeated_card(comparison, SIDE_NEW);

    if (mixed)
        return refuse_mixed_card(mixed, error);
    while (pairing.old_count < comparison->card_count && pairing.old[pairing.old_count].side == SIDE_OLD)
        pairing.old_count++;
    pairing.new_count = comparison->card_count - pairing.old_count;
    pairing.pairs = comparison->pairs = calloc(comparison->card_count + 1, sizeof *pairing.pairs);
    pairing.spoken_for = calloc(pairing.old_count + 1, sizeof *pairing.spoken_for);
    if (!pairing.pairs || !pairing.spoken_for) {
        free(pairing.spoken_for);
        return error_no_memory(error);
    }
    for (size_t i = 0; i < pairing.new_count; i++)
        pairing.pairs[i].card = pairing.pairs[i].new = &comparison->cards[pairing.old_count + i];
    comparison->pair_count = pairing.new_count;

    bool one_each = pairing.old_count == 1 && pairing.new_count == 1, same_fleet = pair_by_identity(&pairing) > 0;

    if (same_fleet || one_each)
        pair_by_model(&pairing, true);
    pair_by_model(&pairing, false);
    if (one_each)
        pairing.pairs->old = pairing.old;
    if (same_fleet)
        add_missing_cards(comparison, &pairing);
    free(pairing.spoken_for);
    return 0;
}

/* Which card of OLD each card of NEW is held against. */
#include <stdlib.h>
#include <string.h>

#include "support/text.h"
#include "support/utf8.h"
#include "verdicts/steps.h"

struct pairing {
    const struct card *old;
    size_t old_count;
    bool *spoken_for; /* by old card */
    struct pair *pairs;
    size_t new_count;
};

/* Pooling such runs would take the very change that is sought for noise. */
static int refuse_mixed_cards(const struct comparison *comparison, struct error *error)
{
    for (size_t i = 1; i < comparison->card_count; i++) {
        const struct card *a = &comparison->cards[i - 1], *b = a + 1;

        if (a->side != b->side || card_order(a->origin, b->origin) != 0)
            continue;
        error_set(error, "%s holds %s with driver %s and %s (%s), and with driver %s and %s (%s); keep one of them",
                  a->side == SIDE_OLD ? "OLD" : "NEW", card_name(a), a->origin->driver, a->origin->toolkit,
                  a->runs->path, b->origin->driver, b->origin->toolkit, b->runs->path);
        utf8_make_printable(error->message);
        return -1;
    }
    return 0;
}

static size_t pair_by_identity(struct pairing *pairing)
{
    size_t paired = 0;

    for (size_t old = 0, new = 0; old < pairing->old_count &&new < pairing->new_count;) {
        int order = card_order(pairing->old[old].origin, pairing->pairs[new].new->origin);

        if (order == 0) {
            pairing->pairs[new].old = &pairing->old[old];
            pairing->spoken_for[old] = true;
            paired++;
        }
        old += order <= 0;
        new += order >= 0;
    }
    return paired;
}

enum likeness { FREE_ON_SAME_HOST, FREE, ANY };

static void pair_by_model(struct pairing *pairing, enum likeness likeness, bool stands_in)
{
    for (struct pair *pair = pairing->pairs; pair < pairing->pairs + pairing->new_count; pair++) {
        for (size_t i = 0; i < pairing->old_count && !pair->old; i++) {
            const struct origin *old = pairing->old[i].origin, *new = pair->new->origin;

            if ((likeness != ANY && pairing->spoken_for[i]) || !same_string(old->gpu, new->gpu) ||
                (likeness == FREE_ON_SAME_HOST && !same_string(old->host, new->host)))
                continue;
            pair->old = &pairing->old[i];
            pairing->spoken_for[i] |= stands_in;
        }
    }
}

int pair_cards(struct comparison *comparison, struct error *error)
{
    struct pairing pairing = {.old = comparison->cards};

    if (refuse_mixed_cards(comparison, error) != 0)
        return -1;
    while (pairing.old_count < comparison->card_count && pairing.old[pairing.old_count].side == SIDE_OLD)
        pairing.old_count++;
    pairing.new_count = comparison->card_count - pairing.old_count;
    pairing.pairs = comparison->pairs = calloc(comparison->card_count + 1, sizeof *pairing.pairs);
    pairing.spoken_for = calloc(pairing.old_count + 1, sizeof *pairing.spoken_for);
    if (!pairing.pairs || !pairing.spoken_for) {
        free(pairing.spoken_for);
        return error_set(error, "out of memory");
    }
    for (size_t i = 0; i < pairing.new_count; i++)
        pairing.pairs[i].card = pairing.pairs[i].new = &comparison->cards[pairing.old_count + i];
    comparison->pair_count = pairing.new_count;

    if (pairing.old_count == 1 && pairing.new_count == 1) {
        pairing.pairs->old = pairing.old;
        pairing.spoken_for[0] = true;
    } else {
        /* Within one fleet, a new card on another host does not make up for one that is gone. */
        bool same_fleet = pair_by_identity(&pairing) > 0;

        pair_by_model(&pairing, FREE_ON_SAME_HOST, true);
        pair_by_model(&pairing, FREE, !same_fleet);
        pair_by_model(&pairing, ANY, false);
    }
    for (size_t i = 0; i < pairing.old_count; i++)
        if (!pairing.spoken_for[i])
            pairing.pairs[comparison->pair_count++] = (struct pair){.old = &pairing.old[i], .card = &pairing.old[i]};
    free(pairing.spoken_for);
    return 0;
}

#include "analysis/verdicts/pairing.h"

#include <stdlib.h>

#include "analysis/verdicts/compare.h"
#include "base/support/utf8.h"

struct pairing {
    const struct run_set *set;
    const struct card *old;
    size_t old_count;
    bool *spoken_for; /* by old card */
    struct card_verdict *pairs;
    size_t new_count;
};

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

static bool share_cuda_level(const struct run_set *set, const struct card *a, const struct card *b)
{
    return same_string(run_fact_words(set, a->runs, "driver_cuda"), run_fact_words(set, b->runs, "driver_cuda"));
}

/* Of several baselines, the one that differs least. The toolkit comes first, since it changes what the checks find. */
static bool is_closer(const struct run_set *set, const struct card *candidate, const struct card_verdict *pair)
{
    const struct origin *new = pair->card->origin, *a = candidate->origin,
                        *b = pair->baseline ? pair->baseline->origin : NULL;

    if (!b)
        return true;

    int order = ORDER(same_string(a->toolkit, new->toolkit), same_string(b->toolkit, new->toolkit));

    order = order ? order : ORDER(same_string(a->driver, new->driver), same_string(b->driver, new->driver));
    if (!order && !same_string(a->driver, b->driver))
        order = ORDER(share_cuda_level(set, candidate, pair->card), share_cuda_level(set, pair->baseline, pair->card));
    return order > 0;
}

static size_t pair_by_identity(struct pairing *pairing)
{
    size_t paired = 0;

    for (size_t old = 0, next = 0; old < pairing->old_count && next < pairing->new_count;) {
        struct card_verdict *pair = &pairing->pairs[next];
        int order = card_order(pairing->old[old].origin, pair->card->origin);

        if (order == 0 && !card_is_nameless(pair->card)) {
            pair->baseline = is_closer(pairing->set, &pairing->old[old], pair) ? &pairing->old[old] : pair->baseline;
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
    FOR_EACH (struct card_verdict, pair, pairing->pairs, pairing->new_count) {
        if (pair->baseline || card_is_nameless(pair->card))
            continue;
        for (size_t i = 0; i < pairing->old_count; i++) {
            const struct card *old = &pairing->old[i];

            if (!old->runs->damage && same_string(old->origin->gpu, pair->card->origin->gpu) &&
                is_closer(pairing->set, old, pair) &&
                (!replacing || (!pairing->spoken_for[i] && same_string(old->origin->host, pair->card->origin->host))))
                pair->baseline = old;
        }
        pair->replaces = replacing && pair->baseline;
        if (pair->replaces)
            pairing->spoken_for[pair->baseline - pairing->old] = true;
    }
}

static bool stands_in_its_place(const struct pairing *pairing, const struct card_verdict *new, const struct card *old)
{
    return same_string(new->card->origin->host, old->origin->host) &&
           same_string(new->pci_address, run_fact_words(pairing->set, old->runs, "pci_address"));
}

/* A card is not missed if one of another model has its slot, as in a collection of references from one machine. */
static bool is_missed(const struct pairing *pairing, const struct card *old)
{
    bool has_model = false, slot_is_taken = false;

    FOR_EACH (const struct card_verdict, new, pairing->pairs, pairing->new_count) {
        has_model |= same_string(new->card->origin->gpu, old->origin->gpu);
        slot_is_taken |= *new->pci_address &&stands_in_its_place(pairing, new, old);
    }
    return has_model || !slot_is_taken;
}

static bool shares_a_host(const struct pairing *pairing, bool *failed)
{
    struct names hosts = {0};
    bool shares = false;

    FOR_EACH (const struct card, old, pairing->old, pairing->old_count)
        *failed |= names_add_pair(&hosts, old->origin->host, "") == NO_NAME;
    FOR_EACH (const struct card_verdict, new, pairing->pairs, pairing->new_count)
        shares |= names_find_pair(&hosts, new->card->origin->host, "") != NO_NAME;
    names_free(&hosts);
    return shares;
}

/* A container has a new name each time, so a node whose name OLD lacks is known by its cards. */
static bool is_covered(const struct pairing *pairing, enum coverage coverage, bool host_is_known,
                       const struct card *old)
{
    if (coverage != COVERS_NODE)
        return coverage == COVERS_FLEET;
    FOR_EACH (const struct card_verdict, new, pairing->pairs, pairing->new_count) {
        bool was_renamed = !host_is_known && new->baseline &&card_order(new->baseline->origin, new->card->origin) == 0;

        if (same_string((was_renamed ? new->baseline : new->card)->origin->host, old->origin->host))
            return true;
    }
    return false;
}

static void add_missing_cards(struct decision *decision, const struct pairing *pairing, bool host_is_known)
{
    for (size_t start = 0, end = 0; start < pairing->old_count; start = end) {
        const struct card *old = &pairing->old[start];
        bool spoken_for = false;

        for (; end < pairing->old_count && card_order(old->origin, pairing->old[end].origin) == 0; end++)
            spoken_for |= pairing->spoken_for[end];
        if (!spoken_for && !card_is_nameless(old) &&
            is_covered(pairing, decision->options.new_covers, host_is_known, old) && is_missed(pairing, old))
            decision_add_card(decision, old)->baseline = old;
    }
}

int pair_cards(struct decision *decision, struct error *error)
{
    struct pairing pairing = {decision->set, decision->all_cards, .pairs = decision->cards};

    FOR_EACH (const struct card, card, decision->all_cards, decision->all_card_count) {
        if (card->side == SIDE_OLD)
            pairing.old_count++;
        else if (pairing.new_count++ && card[-1].side == card->side && card_order(card[-1].origin, card->origin) == 0)
            return refuse_mixed_card(card, error);
        else
            decision_add_card(decision, card);
    }
    pairing.spoken_for = calloc(pairing.old_count + 1, sizeof *pairing.spoken_for);
    if (!pairing.spoken_for)
        return error_no_memory(error);

    /* OLD is the same fleet on an earlier day if the sides share a card or a host. Otherwise it is a reference. */
    bool host_is_known = shares_a_host(&pairing, &decision->failed);
    bool same_fleet = pair_by_identity(&pairing) > 0 || host_is_known;

    pair_by_model(&pairing, true);
    pair_by_model(&pairing, false);
    if (pairing.old_count == 1 && (pairing.new_count == 1 || decision->of_trial)) {
        FOR_EACH (struct card_verdict, pair, pairing.pairs, pairing.new_count)
            pair->baseline = pairing.old;
    } else if (same_fleet) {
        add_missing_cards(decision, &pairing, host_is_known);
    }
    free(pairing.spoken_for);
    return 0;
}

#include "analysis/verdicts/speeds.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/figures.h"

/* Of the pin rate, for a model that has no published share. */
#define USUAL_PIN_SHARE 0.85

enum ruler { REFERENCE, LATENCY, PUBLISHED, PINS, REFERENCE_LINK, LINK, NVLINKS, PEER_LINK, RULER_COUNT };

/* The least share of each that is normal. docs/health.md gives the reasons. */
static const struct {
    const char *name;
    double share;
} rulers[RULER_COUNT] = {
    [REFERENCE] = {"the reference", 0.9},
    [LATENCY] = {"the reference", 2.0 / 3},
    [PUBLISHED] = {"the usual share of the pin rate", 0.85},
    [PINS] = {"the pin rate", 0.5},
    [REFERENCE_LINK] = {"the reference", 0.65},
    [LINK] = {"the link's rate", 0.35},
    [NVLINKS] = {"the rate of its NVLinks", 0.6},
    [PEER_LINK] = {"the link's rate", 0.15},
};

/* What a figure is held against. A NAN value stands for nothing. */
struct norm {
    enum ruler ruler;
    double value;
};

struct rates {
    double pins, link;
    double published; /* NAN unless even the best kernel is far below it */
    double set_aside; /* as the card starts with */
};

/* NAN unless it has a figure with no hint, and no more of L2 set aside than usual. */
static double plain_value(const struct run_set *set, const struct row_key *key, const struct standing *standing,
                          double usual_set_aside)
{
    return standing->figure.rounds && key->plain && !(set->setups[standing->entry->setup].set_aside > usual_set_aside)
               ? value_at(key->scale, standing->figure.level)
               : NAN;
}

/* The kernels that can fill a path, on memory that stays where it is. */
static bool fills_its_path(const struct row_key *key)
{
    if (!key->load.kernel || key->load.limit.factor != 1 ||
        !list_contains("bandwidth/read bandwidth/write bandwidth/copy", ' ', key->family))
        return false;

    const struct memory_kind *kind = memory_kind_named(key->memory);

    return key->bound == BOUND_DRAM ||
           (key->bound == BOUND_LINK && key->load.bytes >= (double)(64 * MIB) && kind && kind->type == TYPE_PINNED);
}

/* The best figure of each sort of kernel, or NAN. */
struct bests {
    double read, write, copy;
};

static struct bests best_on(const struct card_verdict *verdict, const struct standing *standings, enum bound bound)
{
    const struct run_set *set = verdict->decision->set;
    double set_aside = run_fact_number(set, verdict->card->runs, "set_aside_default");
    struct bests bests = {NAN, NAN, NAN};

    FOR_EACH (const struct row_key, key, set->keys, set->key_count) {
        double value = key->bound == bound ? plain_value(set, key, &standings[key - set->keys], set_aside) : NAN;

        if (isnan(value) || !fills_its_path(key))
            continue;

        double *best = !key->load.kernel->writes ? &bests.read : key->load.kernel->reads ? &bests.copy : &bests.write;

        *best = fmax(*best, value);
    }
    return bests;
}

/* The bridges of a virtual machine state any speed, so one is believed only if no figure exceeds it. */
double slower_path_rate(const struct card_verdict *verdict, const struct standing *standings)
{
    const struct run_set *set = verdict->decision->set;
    double rate = run_fact_number(set, verdict->card->runs, "pci_path_rate");
    struct bests link = best_on(verdict, standings, BOUND_LINK);

    return fmax(link.read, link.write) <= rate && rate < run_physics(set, verdict->card->runs).link_rate ? rate : NAN;
}

static double reference_value(const struct run_set *references, const struct packed_run *reference,
                              const struct row_key *key, const struct standing *standing)
{
    const struct entry *usual = run_entry(reference, run_set_find(references, key->case_id, key->metric));

    return entry_has_figure(usual) && usual->revision == standing->entry->revision
               ? value_at(key->scale, usual->figure.level)
               : NAN;
}

/* A busy host only ever slows a link, whatever the card, so the best share in any reference is the usual one. */
static double usual_link_share(const struct run_set *references, const struct row_key *key,
                               const struct standing *standing)
{
    double share = NAN;

    FOR_EACH (const struct packed_run, reference, references->runs, references->run_count)
        share = fmax(share, reference_value(references, reference, key, standing) /
                                run_physics(references, reference).link_rate);
    return share;
}

static struct norm norm_for(const struct card_verdict *verdict, const struct standing *standings, size_t number,
                            const struct model *model, const struct rates *rates)
{
    const struct run_set *set = verdict->decision->set;
    const struct row_key *key = &set->keys[number];

    if (isnan(plain_value(set, key, &standings[number], rates->set_aside)))
        return (struct norm){.value = NAN};

    if (key->bound == BOUND_PEER && same_string(key->case_id, PEER_CASE)) {
        double nvlinks = run_fact_number(set, verdict->card->runs, "nvlink_peer_rate");

        return nvlinks > 0 ? (struct norm){NVLINKS, nvlinks}
                           : (struct norm){PEER_LINK, model->is_coherent ? NAN : rates->link};
    }
    if (key->bound == BOUND_LINK && fills_its_path(key)) {
        double share = model->reference ? usual_link_share(model->set, key, &standings[number]) : NAN;

        return share > 0 ? (struct norm){REFERENCE_LINK, share * rates->link} : (struct norm){LINK, rates->link};
    }

    double usual = model->reference ? reference_value(model->set, model->reference, key, &standings[number]) : NAN;

    if (key->bound != BOUND_DRAM)
        return (struct norm){LATENCY, key->scale.lower_is_better ? usual : NAN};
    if (usual > 0 || !fills_its_path(key))
        return (struct norm){REFERENCE, usual};
    return rates->published > 0 ? (struct norm){PUBLISHED, rates->published} : (struct norm){PINS, rates->pins};
}

/* Also sets the verdict's shares. */
static struct rates find_rates(struct card_verdict *verdict, const struct standing *standings,
                               const struct model *model, double path_rate)
{
    const struct run_set *set = verdict->decision->set;
    struct physics physics = run_physics(set, verdict->card->runs);
    struct rates rates = {model->is_slice ? NAN : physics.pin_rate, fmin(physics.link_rate, path_rate), NAN,
                          run_fact_number(set, verdict->card->runs, "set_aside_default")};
    struct bests pins = best_on(verdict, standings, BOUND_DRAM), link = best_on(verdict, standings, BOUND_LINK);
    double one_way = fmax(pins.read, pins.write);
    double published = model->sheet.pin_share > 0 ? model->sheet.pin_share : USUAL_PIN_SHARE;

    if (model->is_coherent)
        rates.link = run_fact_number(set, verdict->card->runs, "coherent_link_rate");
    if (model->is_coherent && isnan(rates.link) && model->sheet.coherent_rate > 0)
        rates.link = model->sheet.coherent_rate;
    verdict->pin_share = fmax(one_way, pins.copy) / rates.pins;
    verdict->link_share = fmin(link.read, link.write) / rates.link;
    if (one_way > 0 && verdict->pin_share < rulers[PUBLISHED].share * published)
        rates.published = published * rates.pins;
    return rates;
}

static void hold_against(struct card_verdict *verdict, const struct standing *standings, const struct norm *chosen,
                         enum ruler ruler, struct standing *norms)
{
    const struct run_set *set = verdict->decision->set;
    struct yardstick yardstick = {rulers[ruler].name, .norms = norms};
    size_t count = 0;

    for (size_t i = 0; i < set->key_count; i++) {
        norms[i] = (struct standing){.figure = no_figure};
        if (chosen[i].ruler != ruler || !(chosen[i].value > 0))
            continue;

        float level = (float)level_of(set->keys[i].scale, chosen[i].value);

        norms[i].figure = (struct figure){level, level, level, 0, UINT16_MAX};
        count++;
    }
    /* A figure that is the only one of its sort has no family to bear it out, and must still reach the share. */
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++)
        yardstick.spread[bound] = -log(rulers[ruler].share) / (count == 1 && ruler != REFERENCE ? LONE_CELL_FACTOR : 1);
    if (count)
        judge_figures(verdict, standings, &yardstick);
}

void judge_speeds(struct card_verdict *verdict, const struct standing *standings, const struct model *model,
                  double path_rate)
{
    size_t count = verdict->decision->set->key_count;

    verdict->basis = model->reference ? "reference" : model->sheet.pin_share > 0 ? "published" : "physics";
    if (model->is_integrated)
        return;

    const struct rates rates = find_rates(verdict, standings, model, path_rate);
    struct norm *chosen = calloc(count, sizeof *chosen);
    struct standing *norms = calloc(count, sizeof *norms);

    verdict->decision->failed |= !chosen || !norms;
    for (size_t i = 0; chosen && i < count; i++)
        chosen[i] = norm_for(verdict, standings, i, model, &rates);
    for (enum ruler ruler = 0; chosen && norms && ruler < RULER_COUNT; ruler++)
        hold_against(verdict, standings, chosen, ruler, norms);
    free(chosen);
    free(norms);
}

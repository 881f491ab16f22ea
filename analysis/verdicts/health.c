#include "analysis/verdicts/health.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/answers.h"
#include "analysis/verdicts/causes.h"
#include "analysis/verdicts/counters.h"
#include "analysis/verdicts/facts.h"
#include "analysis/verdicts/figures.h"
#include "analysis/verdicts/trust.h"
#include "base/table/read_table.h"

/* The least that is normal. docs/health.md gives the reasons. */
#define PIN_SHARE 0.5
#define LINK_SHARE 0.35
#define REFERENCE_SHARE_DEVICE 0.9
#define REFERENCE_SHARE_LINK 0.65

/* The rows of results/ that are needed here. */
extern const unsigned char embedded_references[];
extern const size_t embedded_references_size;

void health_describe_filter(struct text *out)
{
    text_append(out, "^(");
    for (size_t i = 0; i < all_groups.count; i++)
        if (!term_has_tag(&all_groups, i, "benchmark") && !same_string(term_at(&all_groups, i)->name, "copy"))
            text_printf(out, "%s/|", term_at(&all_groups, i)->name);
    text_append(out, "copy/staged/|"); /* the other copies would double the time */
    text_append(out, "latency/chase/agent=gpu/memory=(device|shared)/size=16KiB$|"
                     "transfer/memcpy/from=device/to=device/to-device=1/size=256MiB$|");
    text_append(out, "bandwidth/(read|write|copy)/agent=gpu/memory=device/hint=none/size=(512MiB|2GiB)$|"
                     "bandwidth/(read|write)/agent=gpu/memory=[a-z-]+/hint=none/size=64MiB/node=near$)");
}

static int add_reference_row(void *set, const struct row *stored, size_t line, struct error *error)
{
    struct row row = *stored;
    struct text params = {0};
    bool added = row_migrate(&row, &params) && run_set_add_row(set, &row, "results/", 0);

    (void)line;
    text_free(&params);
    return added ? 0 : error_no_memory(error);
}

int references_load(struct references *references, struct error *error)
{
    FILE *file = fmemopen((void *)embedded_references, embedded_references_size, "r");

    *references = (struct references){0};
    if (!file)
        return error_no_memory(error);

    int failed = table_read(file, "the built-in references", add_reference_row, &references->set, error);

    fclose(file);
    return failed ? failed : run_set_seal(&references->set, error);
}

void references_free(struct references *references)
{
    run_set_free(&references->set);
}

static const struct packed_run *reference_for(const struct references *references, const struct card *card)
{
    FOR_EACH (const struct packed_run, run, references->set.runs, references->set.run_count)
        if (same_string(run->origin.gpu, card->origin->gpu))
            return run;
    return NULL;
}

static struct standing norm_at(const struct row_key *key, double value)
{
    float level = (float)level_of(key->scale, value);

    return (struct standing){.figure = isnan(value) ? no_figure : (struct figure){level, level, level, UINT16_MAX}};
}

void hold_to_model(struct card_verdict *verdict, const struct standing *standings, const struct references *references)
{
    const struct run_set *set = verdict->decision->set;
    const struct packed_run *reference = reference_for(references, verdict->card);
    struct physics physics = run_physics(set, verdict->card->runs);
    double usual_set_aside = run_fact_number(set, verdict->card->runs, "set_aside_default");
    struct standing *norms = calloc(set->key_count, sizeof *norms);
    struct yardstick yardstick = {reference ? "the reference" : "physics", .norms = norms};

    verdict->decision->failed |= !norms;
    verdict->basis = reference ? "reference" : "physics";
    yardstick.spread[BOUND_DRAM] = -log(reference ? REFERENCE_SHARE_DEVICE : PIN_SHARE);
    yardstick.spread[BOUND_LINK] = -log(reference ? REFERENCE_SHARE_LINK : LINK_SHARE);
    for (const struct fact_rule *rule = fact_rules; reference && rule->name; rule++)
        if (rule->of_model)
            judge_fact(verdict, rule, run_fact_words(&references->set, reference, rule->name));
    for (size_t i = 0; norms && i < set->key_count; i++) {
        const struct row_key *key = &set->keys[i];
        bool on_card = key->bound == BOUND_DRAM;

        if (!key->plain || !key->load.kernel || key->load.limit.factor != 1 || !standings[i].figure.rounds ||
            !(on_card || key->bound == BOUND_LINK) || standings[i].entry->set_aside > usual_set_aside)
            continue;

        const struct entry *usual =
            reference ? run_entry(reference, run_set_find(&references->set, key->case_id, key->metric)) : NULL;
        double rate = on_card ? physics.pin_rate : physics.link_rate;
        double share = value_at(key->scale, standings[i].figure.level) / rate;

        norms[i] = norm_at(key, !reference ? rate : usual ? value_at(key->scale, usual->figure.level) : NAN);
        verdict->pin_share = on_card ? fmax(verdict->pin_share, share) : verdict->pin_share;
        verdict->link_share = on_card ? verdict->link_share : fmin(verdict->link_share, share);
    }
    if (norms)
        judge_figures(verdict, standings, &yardstick);
    free(norms);
}

static void examine(struct card_verdict *verdict, struct standing *standings, const struct references *references)
{
    const struct run_set *set = verdict->decision->set;

    doubt_partial_runs(verdict, verdict->card, "");
    if (verdict->card->runs->damage || (verdict->decision->failed |= !card_standings(set, verdict->card, standings)))
        return;
    judge_counters(verdict);
    judge_fact(verdict, fact_rule_named("throttle_reasons"), NOT_THROTTLED);
    judge_answers(verdict, standings, NULL);
    hold_to_model(verdict, standings, references);
    if (isnan(verdict->pin_share))
        add_doubt(verdict, "the run has no bandwidth of device memory to judge", "", "Measure with memlens health");
}

int health_judge(struct decision *decision, const struct run_set *set, const struct packed_run *runs, size_t count,
                 const struct verdict_options *options, bool has_every_card, struct error *error)
{
    struct references references = {0};
    int status = decision_open(decision, set, runs, count, options, error);

    if (status == 0 && (status = references_load(&references, error)) == 0) {
        struct standing *standings = decision_allocate(decision, set->key_count, sizeof *standings);

        if (!has_every_card)
            decision_doubt(decision, "not every GPU could be measured and recorded");
        for (size_t i = 0; standings && i < decision->all_card_count; i++)
            examine(decision_add_card(decision, &decision->all_cards[i]), standings, &references);
        status = decision_close(decision, false, error);
    }
    references_free(&references);
    return status;
}

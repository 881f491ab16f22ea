#include "analysis/verdicts/equipment.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/counters.h"
#include "analysis/verdicts/facts.h"

/* The least that is normal. docs/health.md gives the reasons. */
#define MEMORY_SHARE 0.9
#define POWER_SHARE 0.5
#define CLOCK_SHARE (2.0 / 3)
#define SLOT_SHARE 0.45

/* With so many GPUs of a board in sight, all of a card's NVLinks have another end. */
enum { WHOLE_BOARD = 4 };

static const char *fact_of(const struct card_verdict *verdict, const char *name)
{
    return run_fact_words(verdict->decision->set, verdict->card->runs, name);
}

static double number_of(const struct card_verdict *verdict, const char *name)
{
    return run_fact_number(verdict->decision->set, verdict->card->runs, name);
}

static void expect_share(struct card_verdict *verdict, const char *name, double share, const char *usual)
{
    struct fact_rule rule = *fact_rule_named(name);

    rule.tolerance = 1 - share;
    if (fact_is_worse(&rule, worst_fact(verdict->decision->set, verdict->card, &rule), usual))
        judge_fact(verdict, &rule, usual);
}

static void judge_card(struct card_verdict *verdict, const struct model *model)
{
    struct decision *decision = verdict->decision;
    const char *power = fact_of(verdict, "power_limit_default");

    for (const struct fact_rule *rule = fact_rules; rule->name; rule++)
        if (rule->of_model)
            expect_share(verdict, rule->name, 1 - rule->tolerance, model_fact(model, rule->name));
    if (!model->reference)
        expect_share(verdict, "gpu_memory_bytes", MEMORY_SHARE,
                     decision_words(decision, "%.0f", model->sheet.gigabytes * 1e9));
    power = *power ? power : model_fact(model, "power_limit");
    expect_share(verdict, "power_limit", POWER_SHARE, power);
    if (number_of(verdict, "power_limit") < strtod(power, NULL) && !verdict->worse_hardware)
        add_remark(verdict, "its power limit is lowered",
                   decision_words(decision, "%s W of %s", fact_of(verdict, "power_limit"), power));
    expect_share(verdict, "sm_clock", CLOCK_SHARE, model_fact(model, "sm_clock"));
    /* Another's work can take the card to its power cap. */
    if (!model->is_slice && !run_was_shared(decision->set, verdict->card->runs))
        expect_share(verdict, "sm_clock_loaded", CLOCK_SHARE, fact_of(verdict, "sm_clock"));
}

static void judge_pcie(struct card_verdict *verdict, const struct model *model, double path_rate)
{
    const char *answer = worst_fact(verdict->decision->set, verdict->card, fact_rule_named("pci_link"));
    const char *slot_answer = fact_of(verdict, "pci_link_max");
    const char *usual_answer = model->sheet.link ? model->sheet.link : model_fact(model, "pci_link");
    struct link link = link_of(answer), slot = link_of(slot_answer), usual = link_of(usual_answer);

    if (!link.lanes)
        return;

    /* NVML gives the card's own width as the most, however its slot is wired. */
    bool wired_so = usual.lanes && link.lanes >= usual.lanes && link.rate * slot.lanes >= slot.rate * link.lanes;

    if (link.rate < slot.rate && !wired_so)
        fail_fact(verdict, "pci_link", answer, slot_answer);
    else if (link.rate < SLOT_SHARE * usual.rate || (!slot.lanes && link.lanes < usual.lanes))
        fail_fact(verdict, "pci_link", answer, usual_answer);
    else if (path_rate < SLOT_SHARE * usual.rate)
        fail_fact(verdict, "pci_path_rate", fact_of(verdict, "pci_path_rate"),
                  decision_words(verdict->decision, "%.0f", usual.rate));
    else if (link.rate < slot.rate)
        add_remark(verdict, "its link is as narrow as clouds wire this model", answer);
}

static void judge_nvlinks(struct card_verdict *verdict, const struct model *model)
{
    double up = number_of(verdict, "nvlinks"), down = number_of(verdict, "nvlinks_down");
    double gpus = fmax(number_of(verdict, "gpu_count"), number_of(verdict, "gpus_in_nvml"));
    bool all_are_due =
        same_string(fact_of(verdict, "nvswitch"), "yes") || (model->sheet.on_board && gpus >= WHOLE_BOARD);

    if (!(down > 0))
        return;
    if (all_are_due || (model->sheet.on_board && gpus > 1 && up == 0))
        fail_fact(verdict, "nvlinks", fact_of(verdict, "nvlinks"),
                  decision_words(verdict->decision, "%.0f", up + down));
    else if (up > 0)
        add_remark(verdict, "NVLinks that are down, and may lead nowhere", fact_of(verdict, "nvlinks_down"));
}

void judge_equipment(struct card_verdict *verdict, const struct model *model, double path_rate)
{
    if (model->is_integrated)
        return;
    judge_card(verdict, model);
    if (!model->is_coherent)
        judge_pcie(verdict, model, path_rate);
    judge_nvlinks(verdict, model);
}

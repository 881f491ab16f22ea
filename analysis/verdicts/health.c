#include "analysis/verdicts/health.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/answers.h"
#include "analysis/verdicts/causes.h"
#include "analysis/verdicts/counters.h"
#include "analysis/verdicts/equipment.h"
#include "analysis/verdicts/facts.h"
#include "analysis/verdicts/speeds.h"
#include "analysis/verdicts/trust.h"

#define PATTERN_CASE "integrity/pattern"
#define USE_HEALTH "Measure with memlens health"

/* Multicast has not been checked on real GPUs, and a mistake in that check would drain every node that offers it. */
void health_describe_filter(struct text *out)
{
    text_append(out, "^(");
    for (size_t i = 0; i < all_groups.count; i++)
        if (!term_has_tag(&all_groups, i, "benchmark") &&
            !list_contains("copy multicast", ' ', term_at(&all_groups, i)->name))
            text_printf(out, "%s/|", term_at(&all_groups, i)->name);
    text_append(out, "copy/staged/|"); /* the other copies would double the time */
    text_append(out, "latency/chase/agent=gpu/memory=(device|shared)/size=16KiB$|" PEER_CASE "$|");
    text_append(out, "bandwidth/(read|write|copy)/agent=gpu/memory=device/hint=none/size=(512MiB|2GiB)$|"
                     "bandwidth/(read|write)/agent=gpu/memory=[a-z-]+/hint=none/size=64MiB/node=near$)");
}

void hold_to_model(struct card_verdict *verdict, const struct standing *standings, const struct references *references)
{
    const struct model model = model_of(references, verdict->decision->set, verdict->card->runs);
    double path_rate = slower_path_rate(verdict, standings);

    judge_equipment(verdict, &model, path_rate);
    judge_speeds(verdict, standings, &model, path_rate);
}

static const struct entry *entry_of(const struct card_verdict *verdict, const char *case_id, const char *metric)
{
    return run_entry(verdict->card->runs, run_set_find(verdict->decision->set, case_id, metric));
}

static bool is_accepted(const struct card_verdict *verdict, const char *case_id, const char *metric, enum status status)
{
    return accept_status(verdict->decision->options.accept,
                         &(struct row){.case_id = case_id, .metric = metric, .status = status});
}

static void account_for_checks(struct card_verdict *verdict)
{
    struct decision *decision = verdict->decision;
    const struct packed_run *run = verdict->card->runs;
    size_t checks = 0, skipped = 0, unmet = 0;
    const char *why_skipped = "", *first_unmet = "";

    FOR_EACH (const struct entry, entry, run->entries, run->entry_count) {
        const struct row_key *key = &decision->set->keys[entry->key];

        if (entry->status == STATUS_WARN && !is_accepted(verdict, key->case_id, key->metric, STATUS_WARN) && !unmet++)
            first_unmet = key->case_id;
        if (key->row_class != CLASS_CHECK || same_string(key->case_id, PATTERN_CASE))
            continue;
        checks++;
        if (entry->status == STATUS_SKIP && !skipped++)
            why_skipped = entry->words;
    }
    if (unmet)
        add_remark(verdict, "unmet expectations", decision_words(decision, "%zu, first %s", unmet, first_unmet));
    if (!checks)
        add_remark(verdict, "no conformance checks", "");
    if (2 * skipped > checks)
        add_doubt(verdict, "most checks were skipped", why_skipped, "Remove that cause, and measure again");
}

static void account_for_pattern_test(struct card_verdict *verdict, const struct model *model)
{
    struct decision *decision = verdict->decision;
    const struct run_set *set = decision->set;
    const struct packed_run *run = verdict->card->runs;
    const struct entry *test = entry_of(verdict, PATTERN_CASE, "result");
    const char *others = run_fact_words(set, run, "other_processes");
    double held = run_fact_number(set, run, "gpu_memory_bytes") - run_fact_number(set, run, "free_memory_bytes");

    if (test && test->status != STATUS_SKIP)
        return;
    if (!test || model->is_integrated || is_accepted(verdict, PATTERN_CASE, "result", STATUS_SKIP))
        add_remark(verdict, "no pattern test", test ? test->words : "");
    else if (held > 0 && !same_string(run_fact_words(set, run, "mps"), "yes"))
        add_doubt(verdict, "memory is held on the card",
                  decision_words(decision, "%.1f GiB with memlens's own, by %s", held / (double)GIB,
                                 starts_with(others, "process") ? others : "no process in sight"),
                  "End what holds it or reset the GPU, and measure again");
    else if (!(test->marks & MARK_DENIED)) /* which is a doubt already */
        add_doubt(verdict, "the pattern test was skipped", test->words, "Measure again on an idle card");
}

static void account_for_peer(struct card_verdict *verdict, const struct model *model)
{
    const struct run_set *set = verdict->decision->set;
    const struct packed_run *run = verdict->card->runs;
    const struct entry *copy = entry_of(verdict, PEER_CASE, "bandwidth"),
                       *none = entry_of(verdict, PEER_CASE, "result");
    bool joined = run_fact_number(set, run, "nvlink_peer_rate") > 0;
    const char *remedy = fact_rule_named("nvlinks")->remedy;

    if (joined && none && none->status == STATUS_SKIP && !is_accepted(verdict, PEER_CASE, "result", STATUS_SKIP))
        add_doubt(verdict, "it could not copy to a GPU that NVLink joins it to", none->words, remedy);
    else if (!entry_has_figure(copy) && run_fact_number(set, run, "gpu_count") > 1)
        add_remark(verdict, "no copy to another GPU", none ? none->words : "");
    else if (entry_has_figure(copy) && model->sheet.on_board && !*run_fact_words(set, run, "nvlinks") &&
             value_at(set->keys[copy->key].scale, copy->figure.level) < run_physics(set, run).link_rate &&
             !is_accepted(verdict, FACT_PREFIX "nvlinks", "value", STATUS_SKIP))
        add_doubt(verdict, "it copies to the next GPU no faster than PCIe, and its NVLinks are not known", "", remedy);
}

static void account_for_speeds(struct card_verdict *verdict, const struct model *model)
{
    const struct run_set *set = verdict->decision->set;
    const struct packed_run *run = verdict->card->runs;
    bool link_is_known = *run_fact_words(set, run, model->is_coherent ? "coherent_link_rate" : "pci_link");

    if (model->is_integrated) {
        add_remark(verdict, "an integrated GPU, so its speeds and clocks were not judged", "");
        return;
    }
    if (model->is_slice)
        add_remark(verdict, "a MIG slice, so its size, its clocks and the speed of its memory were not judged", "");
    else if (isnan(run_physics(set, run).pin_rate))
        add_doubt(verdict, "the pin rate of its memory is not known", "", "Use memlens compare or memlens fleet");
    else if (isnan(verdict->pin_share))
        add_doubt(verdict, "the run has no bandwidth of device memory to judge", "", USE_HEALTH);
    if (isnan(verdict->link_share) && link_is_known)
        add_doubt(verdict, "the run has no bandwidth of pinned memory to judge", "", USE_HEALTH);
    else if (isnan(verdict->link_share) && model->is_slice)
        add_remark(verdict, "its link to the host is not known", "");
    else if (isnan(verdict->link_share))
        add_doubt(verdict, "its link to the host is not known", "", "Check that NVML works, as by nvidia-smi");
    account_for_peer(verdict, model);
}

/* What was not looked at is said, so that a pass claims no more than it knows. */
static void account_for_gaps(struct card_verdict *verdict, const struct references *references)
{
    const struct run_set *set = verdict->decision->set;
    const struct model model = model_of(references, set, verdict->card->runs);

    account_for_checks(verdict);
    account_for_pattern_test(verdict, &model);
    account_for_speeds(verdict, &model);
    if (!*run_fact_words(set, verdict->card->runs, counters[COUNTER_ECC_UNCORRECTED].name))
        add_remark(verdict, "no ECC counts", "");
}

/* In a container NVML may show no other process, and then held memory is the only sign that the card is in use. */
static void mark_if_held(const struct card_verdict *verdict, struct standing *standings)
{
    const struct entry *test = entry_of(verdict, PATTERN_CASE, "result");

    for (size_t i = 0; test && (test->marks & MARK_DENIED) && i < verdict->decision->set->key_count; i++)
        standings[i].marks |= standings[i].marks & MARK_PART ? 0 : MARK_SHARED;
}

static void examine(struct card_verdict *verdict, struct standing *standings, const struct references *references)
{
    const struct run_set *set = verdict->decision->set;
    const struct entry *gpu = entry_of(verdict, FACT_PREFIX "gpu", "value");

    doubt_partial_runs(verdict, verdict->card, "");
    if (verdict->card->runs->damage || (verdict->decision->failed |= !card_standings(set, verdict->card, standings)))
        return;
    judge_counters(verdict);
    if (gpu && gpu->status != STATUS_PASS) {
        add_doubt(verdict, gpu->words, "", "");
        return;
    }
    judge_fact(verdict, fact_rule_named("throttle_reasons"), NOT_THROTTLED);
    judge_answers(verdict, standings, NULL);
    mark_if_held(verdict, standings);
    hold_to_model(verdict, standings, references);
    if (!run_lost_its_gpu(set, verdict->card->runs)) /* which explains every gap */
        account_for_gaps(verdict, references);
}

/* Runs that have no UUID may be of different cards. */
static bool is_same_gpu(const struct card *one, const struct card *other)
{
    return *one->origin->gpu_uuid && card_order(one->origin, other->origin) == 0;
}

/*
 * Of the cards from `first` on that are one GPU under several drivers, makes the first stand for the newest run alone.
 * Returns how many they are.
 */
static size_t keep_newest(struct card *first, const struct card *end, size_t *run_count)
{
    const struct packed_run *newest = first->runs;
    size_t count = 0;

    for (*run_count = 0; first + count < end && is_same_gpu(first, first + count); count++) {
        FOR_EACH (const struct packed_run, run, first[count].runs, first[count].run_count)
            newest = strcmp(run->origin.run, newest->origin.run) > 0 ? run : newest;
        *run_count += first[count].run_count;
    }
    if (count)
        *first = (struct card){&newest->origin, newest, 1, first->side};
    return count ? count : 1;
}

int health_judge(struct decision *decision, const struct run_set *set, const struct packed_run *runs, size_t count,
                 const struct verdict_options *options, bool has_every_card, struct error *error)
{
    struct references references = {0};
    int status = decision_open(decision, set, runs, count, options, error);

    if (status == 0 && (status = references_load(&references, error)) == 0) {
        struct standing *standings = decision_allocate(decision, set->key_count, sizeof *standings);
        const struct card *end = decision->all_cards + decision->all_card_count;

        if (!has_every_card)
            decision_doubt(decision, "not every GPU could be measured and recorded");
        for (struct card *card = decision->all_cards; standings && card < end;) {
            size_t run_count, taken = keep_newest(card, end, &run_count);
            struct card_verdict *verdict = decision_add_card(decision, card);

            if (run_count > 1)
                add_remark(verdict, "its newest run counts",
                           decision_words(decision, "%s in %s", card->origin->run, card->runs->path));
            examine(verdict, standings, &references);
            card += taken;
        }
        status = decision_close(decision, false, error);
    }
    references_free(&references);
    return status;
}

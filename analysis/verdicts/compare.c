#include "analysis/verdicts/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/answers.h"
#include "analysis/verdicts/blame.h"
#include "analysis/verdicts/causes.h"
#include "analysis/verdicts/counters.h"
#include "analysis/verdicts/facts.h"
#include "analysis/verdicts/figures.h"
#include "analysis/verdicts/pairing.h"
#include "analysis/verdicts/pairs.h"
#include "analysis/verdicts/trust.h"

/* So many hosts can show a loss that is too small for one, and from the second number on they add nothing. */
enum { HOSTS_LEAST = 3, HOSTS_MOST = 18 };

static const char *fact_of(const struct card_verdict *verdict, const struct card *card, const char *name)
{
    return run_fact_words(verdict->decision->set, card->runs, name);
}

static bool facts_differ(const struct card_verdict *verdict, const char *name)
{
    return !same_answer(fact_of(verdict, verdict->baseline, name), fact_of(verdict, verdict->card, name));
}

static bool is_same_card(const struct card_verdict *verdict)
{
    return card_order(verdict->baseline->origin, verdict->card->origin) == 0;
}

/* Two releases both called themselves 0.1.0, and they differ in the facts that they record. */
static bool is_other_release(const struct card_verdict *verdict)
{
    const struct run_set *set = verdict->decision->set;

    for (size_t key = 0; key < set->key_count; key++)
        if (set->keys[key].fact && !run_entry(verdict->baseline->runs, key) != !run_entry(verdict->card->runs, key))
            return true;
    return facts_differ(verdict, "version");
}

static const char *why_rows_may_be_missing(const struct card_verdict *verdict)
{
    struct error unused;

    FOR_EACH (const struct packed_run, run, verdict->card->runs, verdict->card->run_count)
        if (run_is_partial(run, &unused))
            return "NEW is not a whole run";
    if (verdict->other_model)
        return "another GPU model";
    if (facts_differ(verdict, "selection"))
        return "another selection";
    if (is_other_release(verdict))
        return "another memlens version";
    return same_string(verdict->baseline->origin->arch, verdict->card->origin->arch) ? NULL : "another architecture";
}

static const char *was_shared(const struct card *card)
{
    FOR_EACH (const struct packed_run, run, card->runs, card->run_count)
        if (run->marks & MARK_SHARED)
            return "yes";
    return "no";
}

static void compare_facts(struct card_verdict *verdict)
{
    const struct run_set *set = verdict->decision->set;
    const struct card *old = verdict->baseline, *new = verdict->card;
    bool alone = verdict->decision->card_count == 1; /* among many, a line for each name would bury the rest */

    if (!verdict->decision->of_trial)
        note_fact(verdict, "driver", new->origin->driver, old->origin->driver);
    note_fact(verdict, "toolkit", new->origin->toolkit, old->origin->toolkit);
    note_fact(verdict, "gpu", new->origin->gpu, old->origin->gpu);
    note_fact(verdict, "arch", new->origin->arch, old->origin->arch);
    note_fact(verdict, "shared-gpu", was_shared(new), was_shared(old));
    if (alone) {
        note_fact(verdict, "host", new->origin->host, old->origin->host);
        note_fact(verdict, "gpu_uuid", new->origin->gpu_uuid, old->origin->gpu_uuid);
    } else if (!is_same_card(verdict)) {
        note_fact(verdict, "card", "another of its model", "as recorded");
    }
    FOR_EACH (const struct row_key, key, set->keys, set->key_count) {
        /* A fact that one side's memlens did not record is no difference between the machines. */
        if (fact_describes_machine(key) && !fact_rule_named(key->fact) && run_fact_entry(set, old->runs, key->fact) &&
            run_fact_entry(set, new->runs, key->fact))
            note_fact(verdict, key->fact, fact_of(verdict, new, key->fact), fact_of(verdict, old, key->fact));
    }
    for (const struct fact_rule *rule = fact_rules; rule->name; rule++) {
        if (!verdict->other_model && (!rule->of_node || is_same_card(verdict) || verdict->replaces))
            judge_fact(verdict, rule, worst_fact(set, old, rule));
        else
            note_fact(verdict, rule->name, worst_fact(set, new, rule), worst_fact(set, old, rule));
    }
    for (enum counter counter = 0; !verdict->other_model && counter < COUNTER_COUNT; counter++)
        doubt_lost_fact(verdict, counters[counter].name, fact_of(verdict, old, counters[counter].name));
}

static bool are_copies(const struct packed_run *a, const struct packed_run *b)
{
    if (!same_string(a->origin.run, b->origin.run) || a->entry_count != b->entry_count)
        return false;
    for (size_t i = 0; i < a->entry_count; i++) {
        const struct entry *one = &a->entries[i], *other = &b->entries[i];

        if (one->status != other->status || !same_answer(one->words, other->words) ||
            fabsf(one->figure.level - other->figure.level) > 1e-4)
            return false;
    }
    return true;
}

/* Both cards' runs are in order of their ids. */
static void doubt_same_run(struct card_verdict *verdict)
{
    const struct packed_run *old = verdict->baseline->runs, *last = old + verdict->baseline->run_count - 1;

    FOR_EACH (const struct packed_run, new, verdict->card->runs, verdict->card->run_count) {
        while (old < last && strcmp(old->origin.run, new->origin.run) < 0)
            old++;
        if (!new->damage && are_copies(old, new))
            add_doubt(verdict, "both sides hold the same run",
                      decision_words(verdict->decision, "%s and %s", old->path, new->path),
                      "Give the run from before the change as OLD, and only that");
    }
}

static void doubt_impossible_baseline(struct card_verdict *verdict, const struct standing *norms)
{
    struct decision *decision = verdict->decision;

    for (size_t i = 0; i < decision->set->key_count; i++) {
        const struct row_key *key = &decision->set->keys[i];

        if ((norms[i].marks & MARK_IMPOSSIBLE) &&
            !accept_status(decision->options.accept,
                           &(struct row){.case_id = key->case_id, .metric = key->metric, .status = STATUS_ERROR}))
            add_doubt(verdict, "OLD: impossible figure",
                      decision_words(decision, "%s: %s", key->case_id, norms[i].entry->words), "Take a new baseline");
    }
}

static void judge_pair(struct card_verdict *verdict, const struct standing *standings, const struct standing *norms)
{
    const struct origin *old = verdict->baseline->origin, *new = verdict->card->origin;

    verdict->other_model = !is_same_card(verdict) && !same_string(old->gpu, new->gpu);
    verdict->new_software =
        !same_string(old->driver, new->driver) || !same_string(old->toolkit, new->toolkit) ||
        (*fact_of(verdict, verdict->baseline, "kernel_driver") && *fact_of(verdict, verdict->card, "kernel_driver") &&
         facts_differ(verdict, "kernel_driver"));

    struct yardstick yardstick = {"OLD",
                                  norms,
                                  .absence_excuse = why_rows_may_be_missing(verdict),
                                  .strict = verdict->decision->options.strict,
                                  .other_model = verdict->other_model,
                                  .keeps_all = true};

    if (!is_same_card(verdict) || facts_differ(verdict, "cpu"))
        yardstick_allow_other_card(&yardstick, facts_differ(verdict, "cpu"));
    compare_facts(verdict);
    judge_answers(verdict, standings, &yardstick);
    (verdict->decision->of_trial ? judge_paired_figures : judge_figures)(verdict, standings, &yardstick);
    doubt_coverage(verdict, standings, &yardstick);
    doubt_impossible_baseline(verdict, norms);
    doubt_same_run(verdict);
    if (verdict->decision->of_trial)
        blame_tried_driver(verdict);
    else if (!same_string(old->driver, new->driver))
        add_remark(verdict, decision_words(verdict->decision, "driver %s in place of %s", new->driver, old->driver),
                   "");
    if (verdict->replaces)
        add_remark(verdict, decision_words(verdict->decision, "it replaces %s", card_name(verdict->baseline)), "");
    if (verdict->other_model)
        add_cause(verdict,
                  (struct cause){CONCLUSION_NO_VERDICT, .topic = "OLD is another GPU model, so timings do not gate",
                                 .remedy = "Hold a card against its own model, or use memlens health", .final = true});
}

/* `scratch` has room for the standings of two cards. */
static void judge_card(struct card_verdict *verdict, struct standing *scratch)
{
    struct decision *decision = verdict->decision;
    const struct card *old = verdict->baseline, *new = verdict->card;
    struct standing *norms = scratch + decision->set->key_count;

    doubt_partial_runs(verdict, new, "");
    if (old)
        doubt_partial_runs(verdict, old, "OLD: ");
    if (new->runs->damage)
        return;
    decision->failed |=
        !card_standings(decision->set, new, scratch) || (old && !card_standings(decision->set, old, norms));
    if (decision->failed)
        return;
    judge_counters(verdict);
    if (old && !old->runs->damage) {
        judge_pair(verdict, scratch, norms);
        return;
    }
    judge_answers(verdict, scratch, NULL);
    if (!old)
        add_doubt(verdict, "not compared",
                  decision_words(decision, "OLD has no %s", *new->origin->gpu ? new->origin->gpu : "run without a GPU"),
                  "Take a baseline for it, or use memlens health");
}

/* A file that does not even say whose it is may well be a missing card's. */
static void judge_missing_card(struct card_verdict *verdict, bool may_be_unreadable)
{
    struct decision *decision = verdict->decision;
    const char *case_id = decision_words(decision, "card/%s", card_name(verdict->card));
    struct difference difference = difference_of(decision_key(decision, case_id, "result"), CHANGE_MISSING, "", "");

    difference.accepted = accept_missing(decision->options.accept, case_id, "result");
    if (difference.accepted) {
        add_remark(verdict, "missing from NEW, accepted", difference.accepted);
    } else if (may_be_unreadable) {
        add_doubt(verdict, "missing from NEW", "its file may be one that cannot be read", "Measure it again");
    } else {
        difference.weight = CONCLUSION_FINDING;
        difference.topic = "missing from NEW";
    }
    add_difference(verdict, &difference);
}

static void judge_cards(struct decision *decision)
{
    struct standing *scratch = calloc(2 * decision->set->key_count, sizeof *scratch);
    size_t missing = 0, nameless = 0;

    decision->failed |= !scratch;
    FOR_EACH (const struct card, card, decision->all_cards, decision->all_card_count)
        if (card->side == SIDE_OLD && card_is_nameless(card))
            decision_doubt(decision, "OLD: %s", card->runs->damage);
    FOR_EACH (const struct card_verdict, verdict, decision->cards, decision->card_count) {
        missing += verdict->card->side == SIDE_OLD;
        nameless += card_is_nameless(verdict->card);
    }
    for (size_t i = 0; scratch && i < decision->card_count; i++) {
        if (decision->cards[i].card->side == SIDE_OLD)
            judge_missing_card(&decision->cards[i], missing <= nameless);
        else
            judge_card(&decision->cards[i], scratch);
    }
    free(scratch);
}

static float host_excess(const struct difference *difference)
{
    return difference->trusted && depends_on_host(difference->key->bound) ? -difference->most_gain / difference->limit
                                                                          : NAN;
}

/* Hosts drift each in its own way, so a loss that three cards in four show counts at a fraction of its limit. */
static void find_common_losses(struct card_verdict *const *cards, size_t count)
{
    struct decision *decision = cards[0]->decision;
    const struct run_set *set = decision->set;
    size_t hosts = count_hosts(cards, count);
    float sharper = sqrtf(fminf((float)hosts, HOSTS_MOST) / (HOSTS_LEAST - 1));

    if (hosts < HOSTS_LEAST)
        return;

    float *excess = typical_over_cards(cards, count, 0.25, host_excess);
    const char **topics = calloc(set->key_count, sizeof *topics);

    decision->failed |= !excess || !topics;
    for (size_t key = 0; excess && key < set->key_count; key++)
        excess[key] *= sharper;
    if (excess && topics)
        families_find_losses(&set->families, set->key_count, excess, topics);
    for (size_t i = 0; topics && i < count; i++)
        FOR_EACH (struct difference, row, cards[i]->differences, cards[i]->difference_count)
            if (host_excess(row) > 0 && topics[row->key - set->keys] && row->change != CHANGE_NONE)
                fail_figure(decision, row, topics[row->key - set->keys]);
    free(excess);
    free(topics);
}

static int by_software(const struct card_verdict *a, const struct card_verdict *b)
{
    const struct origin *left = a->card->origin, *right = b->card->origin;
    int order = ORDER(a->new_software, b->new_software);

    order = order ? order : strcmp(left->gpu, right->gpu);
    order = order ? order : strcmp(left->driver, right->driver);
    order = order ? order : strcmp(left->toolkit, right->toolkit);
    return order ? order : strcmp(fact_of(a, a->card, "kernel_driver"), fact_of(b, b->card, "kernel_driver"));
}

static int by_software_own_baseline_first(const void *left, const void *right)
{
    const struct card_verdict *a = *(struct card_verdict *const *)left, *b = *(struct card_verdict *const *)right;
    int order = by_software(a, b);

    return order ? order : ORDER(is_same_card(b), is_same_card(a));
}

/* What the cards that were compared show together, among those of one model under the same software. */
static void judge_together(struct decision *decision)
{
    struct card_verdict **cards = decision_allocate(decision, decision->card_count, sizeof(struct card_verdict *));
    size_t count = 0;

    for (size_t i = 0; cards && i < decision->card_count; i++)
        if (decision->cards[i].rows_judged)
            cards[count++] = &decision->cards[i];
    if (count)
        qsort(cards, count, sizeof(struct card_verdict *), by_software_own_baseline_first);
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t own = 0;

        for (; end < count && by_software(cards[start], cards[end]) == 0; end++)
            own += is_same_card(cards[end]);
        find_common_losses(cards + start, own);
        if (cards[start]->new_software)
            blame_new_software(cards + start, end - start);
    }
}

static double place_of(const struct run_set *set, const struct packed_run *run)
{
    return run_fact_number(set, run, "trial_place");
}

bool runs_are_of_one_trial(const struct run_set *set, const struct packed_run *runs, size_t count)
{
    const char *trial = count > 1 && count <= TRIAL_DRIVERS_MOST ? run_fact_words(set, runs, "trial") : "";

    for (size_t i = 0; *trial && i < count; i++) {
        if (!same_string(run_fact_words(set, &runs[i], "trial"), trial) || isnan(place_of(set, &runs[i])))
            return false;
        for (size_t j = 0; j < i; j++)
            if (place_of(set, &runs[j]) == place_of(set, &runs[i]))
                return false;
    }
    return *trial;
}

int compare_judge(struct decision *decision, const struct run_set *set, const struct packed_run *runs, size_t count,
                  const struct verdict_options *options, struct error *error)
{
    if (decision_open(decision, set, runs, count, options, error) != 0)
        return -1;
    decision->of_trial = runs_are_of_one_trial(set, runs, count) && decision->runs[1].side != SIDE_OLD;
    if (pair_cards(decision, error) != 0)
        return -1;
    judge_cards(decision);
    if (!decision->failed && !decision->of_trial)
        judge_together(decision);
    return decision_close(decision, !decision->of_trial, error);
}

int compare_judge_trial(struct decision *decision, const struct run_set *set, const struct verdict_options *options,
                        struct error *error)
{
    struct packed_run runs[TRIAL_DRIVERS_MOST];

    if (!runs_are_of_one_trial(set, set->runs, set->run_count))
        return error_set(error, "the files do not hold the runs of one trial");
    for (size_t i = 0; i < set->run_count; i++) {
        runs[i] = set->runs[i];
        runs[i].side = SIDE_OLD;
        FOR_EACH (const struct packed_run, other, set->runs, set->run_count)
            runs[i].side += place_of(set, other) < place_of(set, &runs[i]);
    }
    return compare_judge(decision, set, runs, set->run_count, options, error);
}

int compare_judge_pair(struct decision *decision, const struct run_set *set, const struct packed_run *old,
                       const struct packed_run *new, const struct verdict_options *options, struct error *error)
{
    struct packed_run runs[] = {*old, *new};

    runs[0].side = SIDE_OLD;
    runs[1].side = SIDE_NEW;
    return compare_judge(decision, set, runs, COUNT_OF(runs), options, error);
}

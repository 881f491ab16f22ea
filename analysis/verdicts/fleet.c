#include "analysis/verdicts/fleet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/answers.h"
#include "analysis/verdicts/best_of.h"
#include "analysis/verdicts/blame.h"
#include "analysis/verdicts/causes.h"
#include "analysis/verdicts/counters.h"
#include "analysis/verdicts/figures.h"
#include "analysis/verdicts/health.h"
#include "analysis/verdicts/trust.h"
#include "libmemlens/src/statistics.h"

/* What each card of one group is held against. */
struct like {
    struct card_verdict *const *cards;
    size_t count;
    const char **facts; /* by rule */
    struct standing *norms, *standings;
    const struct references *references;
};

static const char *fact_of(const struct card_verdict *verdict, const char *name)
{
    return run_fact_words(verdict->decision->set, verdict->card->runs, name);
}

static int by_likeness(const struct card_verdict *a, const struct card_verdict *b)
{
    const struct origin *left = a->card->origin, *right = b->card->origin;
    int order = strcmp(left->gpu, right->gpu);

    order = order ? order : strcmp(left->arch, right->arch);
    order = order ? order : strcmp(fact_of(a, "cpu"), fact_of(b, "cpu"));
    order = order ? order : strcmp(left->driver, right->driver);
    return order ? order : strcmp(left->toolkit, right->toolkit);
}

static int by_host(const void *left, const void *right)
{
    const struct card_verdict *a = *(struct card_verdict *const *)left, *b = *(struct card_verdict *const *)right;
    int order = strverscmp(a->card->origin->host, b->card->origin->host);

    return order ? order : card_order(a->card->origin, b->card->origin);
}

static int by_likeness_and_host(const void *left, const void *right)
{
    int order = by_likeness(*(struct card_verdict *const *)left, *(struct card_verdict *const *)right);

    return order ? order : by_host(left, right);
}

static void judge_facts(struct card_verdict *verdict, const struct like *like)
{
    const struct run_set *set = verdict->decision->set;

    /* No card should throttle, and one with a better setting than its like is not at fault. */
    for (const struct fact_rule *rule = fact_rules; rule->name; rule++) {
        struct fact_rule one_way = *rule;

        one_way.either_way = false;
        judge_fact(verdict, &one_way,
                   same_string(rule->name, "throttle_reasons") ? NOT_THROTTLED : like->facts[rule - fact_rules]);
    }
    for (size_t i = 0; i < set->key_count; i++) {
        const struct row_key *key = &set->keys[i];
        const struct entry *usual = like->norms[i].entry;

        if (usual && like->standings[i].entry && fact_describes_machine(key) && !fact_rule_named(key->fact))
            note_fact(verdict, key->fact, fact_of(verdict, key->fact),
                      usual->status == STATUS_PASS ? usual->words : "");
    }
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const struct entry *own = run_fact_entry(set, verdict->card->runs, counters[counter].name);
        const struct entry *usual = own ? like->norms[own->key].entry : NULL;

        if (usual && usual->status == STATUS_PASS)
            doubt_lost_fact(verdict, counters[counter].name, usual->words);
    }
}

static void sum_up_figures(struct card_verdict *verdict)
{
    double *gains = malloc((verdict->difference_count + 1) * sizeof *gains);

    verdict->decision->failed |= !gains;
    for (enum bound bound = 0; gains && bound < BOUND_COUNT; bound++) {
        size_t count = 0;

        FOR_EACH (const struct difference, row, verdict->differences, verdict->difference_count)
            if (!isnan(row->limit) && row->key->bound == bound && !row->key->scale.in_points)
                gains[count++] = row->level - row->expected_level;
        verdict->medians[bound] = count ? (float)median_in_place(gains, count) : NAN;
    }
    free(gains);
}

/* A thousand cards have millions of figures that are as expected. One that its like condemn needs no second finding. */
static void forget_expected_rows(struct card_verdict *verdict)
{
    const struct run_set *set = verdict->decision->set;
    struct difference *all = verdict->differences;
    size_t count = verdict->difference_count;
    uint8_t *weights = calloc(set->key_count, sizeof *weights);

    verdict->decision->failed |= !weights;
    verdict->differences = NULL;
    verdict->difference_count = 0;
    FOR_EACH (const struct difference, row, all, weights ? count : 0) {
        uint8_t *weight = difference_has_figures(row) ? &weights[row->key - set->keys] : NULL;

        if (weight && *weight && *weight >= row->weight)
            continue;
        if (row->topic || row->key->fact || (row->accepted && row->change != CHANGE_NONE))
            add_difference(verdict, row);
        if (weight)
            *weight = row->weight;
    }
    free(weights);
    free(all);
}

static void judge_card(struct card_verdict *verdict, const struct like *like)
{
    struct decision *decision = verdict->decision;
    struct yardstick yardstick = {"its like", like->norms, .absence_excuse = "its like have them", .strict = true};

    yardstick_allow_other_card(&yardstick, false);
    decision->failed |= !card_standings(decision->set, verdict->card, like->standings);
    if (decision->failed)
        return;
    judge_counters(verdict);
    judge_facts(verdict, like);
    judge_answers(verdict, like->standings, like->count > 1 ? &yardstick : NULL);
    judge_figures(verdict, like->standings, &yardstick);
    if (like->count < FLEET_GROUP_LEAST)
        add_doubt(verdict, "too few like cards to judge it",
                  decision_words(decision, "%s, driver %s",
                                 *verdict->card->origin->gpu ? verdict->card->origin->gpu : "no GPU",
                                 verdict->card->origin->driver),
                  "Use memlens compare or memlens health");
    else
        doubt_coverage(verdict, like->standings, &yardstick);
    sum_up_figures(verdict);
    hold_to_model(verdict, like->standings, like->references);
    forget_expected_rows(verdict);
}

static void judge_like(struct like *like, size_t number)
{
    find_best_of(like->cards, like->count, like->norms);
    for (const struct fact_rule *rule = fact_rules; rule->name; rule++)
        like->facts[rule - fact_rules] = best_fact_of(like->cards, like->count, rule);
    for (size_t i = 0; i < like->count; i++) {
        like->cards[i]->like = number;
        judge_card(like->cards[i], like);
    }
    blame_common_software(like->cards, like->count);
}

/*
 * The cards are by host. A node is short of files if it gave fewer than its runs saw GPUs, or fewer than most nodes
 * gave. A fleet with one card from each node was measured that way on purpose.
 */
static void doubt_short_nodes(struct decision *decision, struct card_verdict *const *cards, size_t count)
{
    double *given = decision_allocate(decision, count, sizeof *given);
    size_t hosts = 0;

    for (size_t i = 0; given && i < count; i++) {
        hosts += !i || !same_string(cards[i - 1]->card->origin->host, cards[i]->card->origin->host);
        given[hosts - 1]++;
    }
    if (!given || hosts == count)
        return;

    double usual = nth_best(given, hosts, hosts / 2);

    for (size_t start = 0, end = 0; start < count; start = end) {
        const char *host = cards[start]->card->origin->host;
        double seen = 0;

        for (; end < count && same_string(cards[end]->card->origin->host, host); end++)
            seen = fmax(seen, run_fact_number(decision->set, cards[end]->card->runs, "gpu_count"));
        if ((double)(end - start) < (seen > 1 ? seen : usual))
            decision_doubt(decision, "%s has runs of %zu GPU%s, where %s %.0f", host, end - start, plural(end - start),
                           seen > 1 ? "it has" : "most nodes have", seen > 1 ? seen : usual);
    }
}

/* A card whose only runs cannot be read has its verdict already, and joins no group. */
static void judge_cards(struct decision *decision, const struct references *references)
{
    size_t count = 0, rules = 0, keys = decision->set->key_count;

    while (fact_rules[rules].name)
        rules++;

    struct card_verdict **cards = decision_allocate(decision, decision->all_card_count, sizeof(struct card_verdict *));
    struct like like = {.facts = decision_allocate(decision, rules, sizeof *like.facts),
                        .norms = decision_allocate(decision, keys, sizeof *like.norms),
                        .standings = decision_allocate(decision, keys, sizeof *like.standings),
                        .references = references};

    for (size_t i = 0; !decision->failed && i < decision->all_card_count; i++) {
        cards[count] = decision_add_card(decision, &decision->all_cards[i]);
        doubt_partial_runs(cards[count], cards[count]->card, "");
        count += !decision->all_cards[i].runs->damage;
    }
    if (!count)
        return;
    qsort(cards, count, sizeof(struct card_verdict *), by_host);
    doubt_short_nodes(decision, cards, count);
    qsort(cards, count, sizeof(struct card_verdict *), by_likeness_and_host);
    for (size_t start = 0, number = 1; !decision->failed && start < count; start += like.count) {
        like.cards = cards + start;
        for (like.count = 1; start + like.count < count && by_likeness(*like.cards, like.cards[like.count]) == 0;)
            like.count++;
        judge_like(&like, number++);
    }
}

int fleet_judge(struct decision *decision, const struct run_set *set, const struct verdict_options *options,
                struct error *error)
{
    struct packed_run *runs = calloc(set->run_count + 1, sizeof *runs);
    struct references references = {0};
    int status = runs ? 0 : error_no_memory(error);

    *decision = (struct decision){0};
    for (size_t i = 0; runs && i < set->run_count; i++) {
        runs[i] = set->runs[i];
        runs[i].side = 0;
    }
    if (status == 0 && (status = decision_open(decision, set, runs, set->run_count, options, error)) == 0 &&
        (status = references_load(&references, error)) == 0) {
        judge_cards(decision, &references);
        status = decision_close(decision, true, error);
    }
    references_free(&references);
    free(runs);
    return status;
}

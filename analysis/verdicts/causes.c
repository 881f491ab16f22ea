#include "analysis/verdicts/causes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/facts.h"
#include "analysis/verdicts/remedy.h"
#include "libmemlens/src/statistics.h"

static double gain_in(const struct difference *difference)
{
    return difference->level - difference->expected_level;
}

static int by_cause(const struct difference *a, const struct difference *b)
{
    int order = ORDER(a->weight, b->weight);

    order = order ? order : ORDER(a->blame, b->blame);
    return order || a->topic == b->topic ? order : strcmp(a->topic, b->topic);
}

static int by_cause_worst_first(const void *left, const void *right)
{
    const struct difference *a = *(const struct difference *const *)left, *b = *(const struct difference *const *)right;
    int order = by_cause(a, b);

    order = order ? order : ORDER(gain_in(a), gain_in(b));
    return order ? order : ORDER(a, b);
}

static bool is_the_nodes(const struct difference *difference)
{
    const struct fact_rule *rule = difference->key->fact ? fact_rule_named(difference->key->fact) : NULL;

    return rule ? rule->of_node : difference_has_figures(difference) && is_the_hosts_speed(difference->key->bound);
}

static bool has_cause(const struct difference *difference)
{
    return difference->topic && !difference->accepted;
}

static void gather_causes(struct card_verdict *card)
{
    size_t count = 0;

    FOR_EACH (struct difference, difference, card->differences, card->difference_count) {
        count += has_cause(difference);
        if (difference->weight != CONCLUSION_FINDING)
            difference->blame = BLAME_CARD;
        else if (difference->blame == BLAME_CARD && is_the_nodes(difference))
            difference->blame = BLAME_NODE;
    }

    const struct difference **rows = decision_allocate(card->decision, count, sizeof(const struct difference *));

    if (!rows)
        return;
    for (size_t i = 0, placed = 0; placed < count; i++)
        if (has_cause(&card->differences[i]))
            rows[placed++] = &card->differences[i];
    qsort(rows, count, sizeof(const struct difference *), by_cause_worst_first);
    for (size_t start = 0, end = 0; start < count; start = end) {
        double sum = 0;

        for (; end < count && by_cause(rows[start], rows[end]) == 0; end++)
            sum += gain_in(rows[end]);
        add_cause(card,
                  (struct cause){rows[start]->weight, rows[start]->blame, .topic = rows[start]->topic,
                                 .rows = rows + start, .row_count = end - start, .gain = sum / (double)(end - start)});
    }
}

struct sighting {
    struct cause *cause;
    const struct card_verdict *card;
};

/* Figures share a cause if they share its topic. Statuses must be those of the same rows. */
static int by_sameness(const struct cause *a, const struct cause *b)
{
    int order = ORDER(b->weight, a->weight);

    order = order ? order : ORDER(a->blame, b->blame);
    order = order ? order : strcmp(a->topic, b->topic);
    order = order || !isnan(a->gain) ? order : ORDER(a->row_count, b->row_count);
    for (size_t i = 0; !order && isnan(a->gain) && i < a->row_count; i++)
        if (a->rows[i]->key->row_class != CLASS_FACT)
            order = ORDER(a->rows[i]->key, b->rows[i]->key);
    return order;
}

static int by_sameness_and_host(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    int order = by_sameness(a->cause, b->cause);

    order = order ? order : strverscmp(a->card->card->origin->host, b->card->card->origin->host);
    return order ? order : ORDER(a->card, b->card);
}

static const char *host_of(const struct sighting *sighting)
{
    return sighting->card->card->origin->host;
}

static void share(struct decision *decision, const struct sighting *sightings, size_t count, enum scope scope)
{
    struct shared_cause shared = {sightings->card->card, .cards = count, .median = NAN, .least = NAN, .most = NAN};
    double *changes = decision_allocate(decision, count, sizeof *changes);

    for (size_t i = 0; changes && i < count; i++) {
        struct cause *cause = sightings[i].cause;

        cause->scope = scope;
        if (scope == SCOPE_NODE && cause->blame == BLAME_CARD)
            cause->blame = BLAME_NODE;
        changes[i] = isnan(cause->gain) ? NAN : change_of(cause->rows[0]->key->scale, cause->gain);
    }
    if (changes && !isnan(*changes)) {
        shared.median = median_in_place(changes, count);
        shared.least = changes[0];
        shared.most = changes[count - 1];
    }
    shared.cause = *sightings->cause;
    shared.cause.remedy = remedy_for(&shared.cause);
    if (MAKE_ROOM(decision->shared, decision->shared_count))
        decision->shared[decision->shared_count++] = shared;
    else
        decision->failed = true;
}

/* The sightings are of one cause, by host. `sizes` has the number of cards of each of `hosts`. */
static void find_scope(struct decision *decision, const struct sighting *sightings, size_t count, struct names *hosts,
                       const size_t *sizes)
{
    bool on_several_hosts = !same_string(host_of(sightings), host_of(&sightings[count - 1]));

    if (count > 1 &&
        (sightings->cause->blame == BLAME_SOFTWARE || (on_several_hosts && 2 * count > decision->card_count))) {
        share(decision, sightings, count, SCOPE_EVERYWHERE);
        return;
    }
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && same_string(host_of(&sightings[start]), host_of(&sightings[end])))
            end++;
        if (end - start > 1 && end - start == sizes[names_add(hosts, host_of(&sightings[start]))])
            share(decision, sightings + start, end - start, SCOPE_NODE);
    }
}

static void find_shared(struct decision *decision)
{
    size_t *sizes = calloc(decision->card_count + 1, sizeof *sizes), count = 0;
    struct sighting *sightings = NULL;
    struct names hosts = {0};

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        size_t host = names_add(&hosts, card->card->origin->host);

        decision->failed |= !sizes || host == NO_NAME;
        if (!decision->failed)
            sizes[host]++;
        for (size_t i = 0; i < card->cause_count && !decision->failed; i++)
            if (!(decision->failed = !MAKE_ROOM(sightings, count)))
                sightings[count++] = (struct sighting){&card->causes[i], card};
    }
    if (count)
        qsort(sightings, count, sizeof *sightings, by_sameness_and_host);
    for (size_t start = 0, end = 0; !decision->failed && start < count; start = end) {
        while (end < count && by_sameness(sightings[start].cause, sightings[end].cause) == 0)
            end++;
        find_scope(decision, sightings + start, end - start, &hosts, sizes);
    }
    free(sightings);
    free(sizes);
    names_free(&hosts);
}

/* A fault that has no figure weighs as much as a halving. */
static double severity(const struct cause *cause)
{
    return isnan(cause->gain) ? M_LN2 : fabs(cause->gain);
}

/* Words come before figures, because a narrower link or a failed check is the reason and a slow cell the symptom. */
static int worst_cause_first(const void *left, const void *right)
{
    const struct cause *a = left, *b = right;
    int order = ORDER(b->weight, a->weight);

    order = order ? order : ORDER(a->blame == BLAME_SOFTWARE, b->blame == BLAME_SOFTWARE);
    order = order ? order : ORDER(!!isnan(b->gain), !!isnan(a->gain));
    order =
        order || isnan(a->gain) ? order : ORDER(severity(b) * (double)b->row_count, severity(a) * (double)a->row_count);
    return order ? order : strcmp(a->topic, b->topic);
}

enum action action_for(const struct cause *cause)
{
    if (cause->weight == CONCLUSION_FINDING)
        return cause->blame == BLAME_SOFTWARE ? ACTION_HOLD : ACTION_DRAIN;
    return cause->weight == CONCLUSION_FINE || cause->final ? ACTION_NONE : ACTION_RERUN;
}

static void conclude_card(struct card_verdict *card)
{
    card->action = card->replaces ? ACTION_REPLACED : ACTION_NONE;
    if (card->cause_count)
        qsort(card->causes, card->cause_count, sizeof *card->causes, worst_cause_first);
    FOR_EACH (struct cause, cause, card->causes, card->cause_count) {
        enum action action = action_for(cause);

        cause->remedy = remedy_for(cause);
        card->action = action < card->action ? action : card->action;
        card->conclusion = card->causes->weight;
    }
}

static double card_severity(const struct card_verdict *card)
{
    double worst = 0;

    FOR_EACH (const struct cause, cause, card->causes, card->cause_count)
        if (cause->weight == CONCLUSION_FINDING && (card->action != ACTION_DRAIN || cause->blame != BLAME_SOFTWARE))
            worst = fmax(worst, severity(cause));
    return worst;
}

static int worst_card_first(const void *left, const void *right)
{
    const struct card_verdict *a = left, *b = right;
    int order = ORDER(a->action, b->action);

    order = order ? order : ORDER(b->conclusion, a->conclusion);
    order = order ? order : ORDER(card_severity(b), card_severity(a));
    order = order ? order : strverscmp(a->card->origin->host, b->card->origin->host);
    order = order ? order : strverscmp(a->device, b->device);
    return order ? order : ORDER(a->card, b->card);
}

int decision_close(struct decision *decision, bool sharing, struct error *error)
{
    FOR_EACH (struct card_verdict, card, decision->cards, decision->card_count)
        gather_causes(card);
    if (sharing && !decision->failed)
        find_shared(decision);
    FOR_EACH (struct card_verdict, card, decision->cards, decision->card_count) {
        conclude_card(card);
        if (card->conclusion > decision->conclusion)
            decision->conclusion = card->conclusion;
    }
    qsort(decision->cards, decision->card_count, sizeof *decision->cards, worst_card_first);
    return decision->failed ? error_no_memory(error) : 0;
}

size_t decision_failures(const struct decision *decision)
{
    size_t rows = 0;

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count)
        FOR_EACH (const struct cause, cause, card->causes, card->cause_count)
            rows += cause->weight != CONCLUSION_FINDING ? 0 : cause->rows ? cause->row_count : 1;
    return rows;
}

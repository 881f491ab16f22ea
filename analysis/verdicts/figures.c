#include "analysis/verdicts/figures.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/scatter.h"
#include "libmemlens/src/statistics.h"

/* A loss that is not sure is a doubt if it looks so many times as large as the floor and the yardstick's scatter. */
#define DOUBT_FACTOR 2

/* The median of fewer cells says little of the host. */
enum { HOST_SPEED_CELLS_LEAST = 12 };

/* One card's figures, by key. Each excess is a loss over the most that may be lost, for families_find_losses. */
struct weighing {
    struct card_verdict *verdict;
    const struct standing *standings;
    const struct yardstick *yardstick;
    float *scatter;
    float *beyond_floor, *sure; /* the excess of the sure loss over the floor, and over the limit */
    float *seeming;             /* the excess that is a doubt */
    const char **sure_topics, **seeming_topics;
    bool has_rounds[BOUND_COUNT];
    double host_lag[BOUND_COUNT]; /* see discount_host_speed; NAN if no metric tells */
    bool host_is_restless;
};

bool figures_are_comparable(const struct standing *standing, const struct standing *norm)
{
    return standing->figure.rounds && norm->figure.rounds && standing->entry->status == STATUS_PASS &&
           (!norm->entry || (norm->entry->status == STATUS_PASS && norm->entry->revision == standing->entry->revision));
}

static bool is_comparable(const struct weighing *weighing, size_t key)
{
    return figures_are_comparable(&weighing->standings[key], &weighing->yardstick->norms[key]);
}

/*
 * A cell that was timed against a control needs no rounds, since what slows the host slows both. That leaves the link
 * itself to the cells without hints, so it holds only if the card has those.
 */
static bool goes_by_control(const struct weighing *weighing, const struct row_key *key)
{
    return key->speedup != NO_NAME && weighing->standings[key->speedup].figure.rounds &&
           weighing->has_rounds[key->bound];
}

static const char *why_not_gating(const struct weighing *weighing, const struct row_key *key)
{
    if (!key->gates)
        return key->speedup == NO_NAME && !same_string(key->metric, metrics[METRIC_SPEEDUP].term.name)
                   ? "this kernel or metric never gates"
                   : "a speed-up never gates";
    if (weighing->yardstick->other_model)
        return "another GPU model";
    return goes_by_control(weighing, key) && !is_comparable(weighing, key->speedup) ? "one side has no control" : NULL;
}

static bool is_on_a_link(enum bound bound)
{
    return depends_on_host(bound) && !is_the_hosts_speed(bound);
}

static unsigned fewer_rounds(const struct weighing *weighing, size_t key)
{
    unsigned own = weighing->standings[key].figure.rounds, other = weighing->yardstick->norms[key].figure.rounds;

    return own < other ? own : other;
}

/* What a family may lose and pass. Scatter does not raise it, so that a card cannot escape by scattering. */
static double floor_of(const struct weighing *weighing, size_t number)
{
    const struct row_key *key = &weighing->verdict->decision->set->keys[number];

    return goes_by_control(weighing, key)
               ? family_limit(key, one_card, 1)
               : family_limit(key, weighing->yardstick->spread, fewer_rounds(weighing, number));
}

/* What it must lose beyond its floor to fail. The two together are its limit. */
static double allowance_of(const struct weighing *weighing, size_t number)
{
    const struct row_key *key = &weighing->verdict->decision->set->keys[number];

    return goes_by_control(weighing, key)
               ? 0
               : scatter_allowance(key, fewer_rounds(weighing, number), weighing->scatter[number]);
}

static float excess_of(const struct row_key *key, double gain, double allowed, double threshold)
{
    return exceeds_threshold(key, gain, threshold) ? (float)(-gain / allowed) : 0;
}

static struct difference measure(const struct weighing *weighing, size_t number)
{
    const struct row_key *key = &weighing->verdict->decision->set->keys[number];
    struct figure got = weighing->standings[number].figure, norm = weighing->yardstick->norms[number].figure;
    struct difference difference = difference_of(key, CHANGE_NONE, "pass", "pass");
    const char *excuse = why_not_gating(weighing, key);
    double threshold = weighing->verdict->decision->options.threshold;
    double floor = floor_of(weighing, number), limit = floor + allowance_of(weighing, number);
    double lowest_gain = weighing->standings[number].lowest - norm.level;

    difference.expected_level = norm.level;
    difference.level = got.level;
    difference.least_gain = got.least - norm.best;
    difference.most_gain = got.best - norm.least;
    if (!excuse && goes_by_control(weighing, key)) { /* the lesser loss, since a faster control lowers the speed-up */
        struct figure speedup = weighing->standings[key->speedup].figure;
        struct figure usual = weighing->yardstick->norms[key->speedup].figure;

        difference.most_gain = fmaxf(difference.most_gain, speedup.best - usual.least);
        lowest_gain = difference.most_gain;
    }
    if (exceeds_threshold(key, got.level - norm.level, threshold))
        difference.change = difference.least_gain > LONE_CELL_FACTOR * limit   ? CHANGE_IMPROVEMENT
                            : -difference.most_gain > LONE_CELL_FACTOR * limit ? CHANGE_REGRESSION
                                                                               : CHANGE_INCONCLUSIVE;
    difference.note = excuse ? excuse : "";
    if (excuse)
        return difference;
    difference.limit = (float)limit;
    weighing->beyond_floor[number] = difference.change == CHANGE_NONE ? 0 : (float)(-difference.most_gain / floor);
    /* A cell that scattered before is no surprise when it does again. */
    weighing->seeming[number] = excess_of(key, lowest_gain, DOUBT_FACTOR * (floor + norm.scatter), threshold);
    /* A sound link comes near its speed in more than one round, so the best alone does not clear it. */
    if (is_on_a_link(key->bound) && !goes_by_control(weighing, key)) {
        double allowed = fmax(floor, weighing->scatter[number]);

        weighing->seeming[number] =
            fmaxf(weighing->seeming[number], excess_of(key, got.level - norm.level, allowed, threshold));
    }
    return difference;
}

/*
 * A side is restless in a bound if its typical cell scatters by more than one card's floor. A faulty link is slow and
 * steady, so a restless one shows a neighbour. That one may be taking the host's memory, which slows the CPU and the
 * driver too.
 */
static bool shows_neighbour(const struct weighing *weighing, const struct family *whole)
{
    struct decision *decision = weighing->verdict->decision;
    const struct row_key *key = &decision->set->keys[*whole->keys];

    return is_on_a_link(key->bound) && !goes_by_control(weighing, key) &&
           typical_scatter(decision, whole, weighing->standings, weighing->standings) > bound_rows[key->bound].drift;
}

/*
 * A neighbour may have slowed even the yardstick's best rounds, so a card could be as slow and yet faulty. Only a
 * trial's sides share their neighbour.
 */
static void notice_restless_yardstick(const struct weighing *weighing, const struct family *whole)
{
    struct decision *decision = weighing->verdict->decision;
    const struct yardstick *yardstick = weighing->yardstick;
    size_t judged = NO_NAME;

    FOR_EACH (const uint32_t, key, whole->keys, whole->key_count)
        judged = isnan(weighing->beyond_floor[*key]) ? judged : *key;
    if (judged == NO_NAME || goes_by_control(weighing, &decision->set->keys[judged]))
        return;

    const struct row_key typical = {.bound = decision->set->keys[judged].bound};
    double scatter = typical_scatter(decision, whole, yardstick->norms, yardstick->norms);

    if (scatter <= bound_rows[typical.bound].drift)
        return;

    const char *topic = decision_words(decision, "%s was restless in %s", yardstick->name, whole->title);
    double floor = family_limit(&typical, yardstick->spread, fewer_rounds(weighing, judged));
    double limit = floor + scatter_allowance(&typical, USUAL_ROUNDS, scatter);

    if (is_on_a_link(typical.bound) && scatter > floor && !decision->of_trial)
        add_doubt(weighing->verdict, topic, "a loss could hide behind it",
                  decision_words(decision, "Measure %s again on an idle node", yardstick->name));
    else
        add_remark(weighing->verdict, topic,
                   decision_words(decision, "a loss under %.0f%% cannot fail", -100 * expm1(-limit)));
}

/*
 * A host's CPUs change speed for minutes, which moves all that they bound alike. Unless that is a loss in itself, each
 * cell is judged without it. Less of a gain is taken out, since it may be a faster driver's that left a few cells
 * alone. Where the floor is wider, as between cards, a host may lag by more. That part keeps a cell from failing, but
 * not from being a doubt. It is the least that any of the bound's metrics shows, since a slow host slows them all.
 */
static void discount_host_speed(struct weighing *weighing, const struct family *whole)
{
    enum bound bound = weighing->verdict->decision->set->keys[*whole->keys].bound;
    double *gains = malloc(whole->key_count * sizeof *gains), drift = bound_rows[bound].drift;
    size_t count = 0;

    weighing->verdict->decision->failed |= !gains;
    FOR_EACH (const uint32_t, key, whole->keys, gains ? whole->key_count : 0)
        if (!isnan(weighing->beyond_floor[*key]))
            gains[count++] = weighing->standings[*key].figure.level - weighing->yardstick->norms[*key].figure.level;
    if (count >= HOST_SPEED_CELLS_LEAST && !family_has_lost(whole, weighing->beyond_floor)) {
        double median = fmax(median_in_place(gains, count), -floor_of(weighing, *whole->keys));
        double common = fmin(fmax(median, -drift), drift / 2);

        weighing->host_lag[bound] = fmin(weighing->host_lag[bound], common - median);
        FOR_EACH (const uint32_t, key, whole->keys, whole->key_count)
            weighing->beyond_floor[*key] += (float)(common / floor_of(weighing, *key));
    }
    free(gains);
}

static float excess_over_limit(const struct weighing *weighing, size_t key)
{
    float excess = weighing->beyond_floor[key];

    if (!(excess > 0))
        return excess;

    double floor = floor_of(weighing, key);
    double lag = fmax(0, weighing->host_lag[weighing->verdict->decision->set->keys[key].bound]);

    return (float)((excess * floor - lag) / (floor + allowance_of(weighing, key)));
}

/* Why a sure loss may still not be the machine's, or NULL. */
static const char *excuse_for(const struct weighing *weighing, size_t number)
{
    const struct row_key *key = &weighing->verdict->decision->set->keys[number];
    const struct standing *standing = &weighing->standings[number];

    if (standing->marks & MARK_SHARED)
        return "the GPU was shared";
    if (standing->marks & MARK_PART)
        return "MPS or MIG may grant only a part";
    if (weighing->verdict->worse_hardware)
        return NULL;
    if (standing->marks & MARK_THROTTLED)
        return "the card was throttled";
    if (!depends_on_host(key->bound) || goes_by_control(weighing, key))
        return NULL;
    if (standing->figure.rounds == 1)
        return "one round cannot tell it from a busy host";
    return weighing->host_is_restless ? "the host was too restless to tell" : NULL;
}

/* Why a loss that shows is not sure. */
static const char *why_not_sure(const struct weighing *weighing, size_t number)
{
    const struct row_key *key = &weighing->verdict->decision->set->keys[number];

    if (!(weighing->beyond_floor[number] > 1))
        return "the loss comes and goes";
    return weighing->host_lag[key->bound] > 0 || key->both_ways ? "a slower host could explain it"
                                                                : "the rounds scatter too much to tell";
}

void fail_figure(struct decision *decision, struct difference *difference, const char *topic)
{
    const struct row_key *key = difference->key;

    difference->change = CHANGE_REGRESSION;
    difference->topic = topic;
    difference->accepted = accept_loss(
        decision->options.accept, key->case_id, key->metric, key->scale.lower_is_better ? BETTER_LOWER : BETTER_HIGHER,
        loss_of(key->scale, difference->level - difference->expected_level), value_at(key->scale, difference->level));
    difference->weight = difference->accepted ? CONCLUSION_FINE : CONCLUSION_FINDING;
}

static void weigh(const struct weighing *weighing, struct difference *difference)
{
    struct decision *decision = weighing->verdict->decision;
    size_t number = (size_t)(difference->key - decision->set->keys);
    const char *sure = weighing->sure_topics[number], *topic = sure ? sure : weighing->seeming_topics[number];
    const char *excuse = excuse_for(weighing, number);

    difference->excess = weighing->sure[number];
    difference->trusted = !excuse;

    /* A disturbance only slows a run, so in the yardstick it can hide a loss. */
    if (!topic && !isnan(difference->limit) &&
        (weighing->yardstick->norms[number].marks & (MARK_SHARED | MARK_THROTTLED))) {
        difference->change = CHANGE_INCONCLUSIVE;
        difference->limit = NAN;
        difference->note = decision_words(decision, "%s was shared or throttled", weighing->yardstick->name);
    }
    if (!topic)
        return;
    if (!sure && !excuse)
        excuse = why_not_sure(weighing, number);
    if (!weighing->verdict->baseline)
        topic = decision_words(decision, "%s, against %s", topic, weighing->yardstick->name);
    fail_figure(decision, difference, topic);
    if (!excuse || difference->accepted)
        return;
    difference->change = CHANGE_INCONCLUSIVE;
    difference->weight = CONCLUSION_NO_VERDICT;
    difference->note = excuse;
    difference->topic = decision_words(decision, "%s: %s", excuse, topic);
    if (!sure) /* the worst repeat, since the others hide it */
        difference->level = weighing->standings[number].lowest;
}

static bool is_judged_by_itself(const struct weighing *weighing, const struct difference *difference)
{
    return !isnan(difference->limit) && !difference->accepted && !goes_by_control(weighing, difference->key);
}

static bool is_wild(const struct weighing *weighing, const struct difference *difference)
{
    const struct decision *decision = weighing->verdict->decision;
    double floor = floor_of(weighing, (size_t)(difference->key - decision->set->keys));
    double allowed = fmax(LONE_CELL_FACTOR * floor, decision->options.threshold);

    return is_judged_by_itself(weighing, difference) &&
           difference->most_gain - (difference->level - difference->expected_level) > DOUBT_FACTOR * allowed;
}

/* Where most figures of a bound are this unsure, a large loss could hide among them. */
static void doubt_wild_figures(const struct weighing *weighing, size_t first)
{
    struct card_verdict *verdict = weighing->verdict;
    size_t judged[BOUND_COUNT] = {0}, wild[BOUND_COUNT] = {0};

    for (size_t i = first; i < verdict->difference_count; i++) {
        const struct difference *difference = &verdict->differences[i];

        judged[difference->key->bound] += is_judged_by_itself(weighing, difference);
        wild[difference->key->bound] += is_wild(weighing, difference);
    }
    for (size_t i = first; i < verdict->difference_count; i++) {
        struct difference *difference = &verdict->differences[i];

        difference->unsettled =
            2 * wild[difference->key->bound] > judged[difference->key->bound] && is_wild(weighing, difference);
    }
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++)
        if (2 * wild[bound] > judged[bound])
            add_doubt(verdict, decision_words(verdict->decision, "too noisy to judge %s", bound_rows[bound].term.help),
                      decision_words(verdict->decision, "the samples scatter in %zu of %zu cells", wild[bound],
                                     judged[bound]),
                      "Measure again on an idle node");
}

static void weigh_all(struct weighing *weighing)
{
    struct card_verdict *verdict = weighing->verdict;
    struct decision *decision = verdict->decision;
    size_t count = decision->set->key_count, first = verdict->difference_count;

    for (size_t key = 0; key < count; key++) {
        const struct row_key *described = &decision->set->keys[key];

        weighing->beyond_floor[key] = weighing->seeming[key] = NAN;
        if (described->gates && described->speedup == NO_NAME && weighing->standings[key].figure.rounds > 1)
            weighing->has_rounds[described->bound] = true;
    }
    for (enum bound bound = 0; bound < BOUND_COUNT; bound++)
        weighing->host_lag[bound] = NAN;
    pool_scatter(decision, weighing->standings, weighing->yardstick->norms, weighing->scatter);
    for (size_t key = 0; key < count; key++) {
        if (is_comparable(weighing, key)) {
            struct difference difference = measure(weighing, key);

            add_difference(verdict, &difference);
        }
    }
    FOR_EACH (const struct family, family, decision->set->families.items, decision->set->families.count) {
        if (family->depth)
            continue;
        weighing->host_is_restless |= shows_neighbour(weighing, family);
        notice_restless_yardstick(weighing, family);
        if (is_the_hosts_speed(decision->set->keys[*family->keys].bound))
            discount_host_speed(weighing, family);
    }
    for (size_t key = 0; key < count; key++) {
        weighing->sure[key] = excess_over_limit(weighing, key);
        weighing->seeming[key] = fmaxf(weighing->seeming[key], weighing->beyond_floor[key]);
    }
    families_find_losses(&decision->set->families, count, weighing->sure, weighing->sure_topics);
    families_find_losses(&decision->set->families, count, weighing->seeming, weighing->seeming_topics);
    doubt_wild_figures(weighing, first);
    for (size_t i = first; i < verdict->difference_count; i++)
        weigh(weighing, &verdict->differences[i]);
}

void judge_figures(struct card_verdict *verdict, const struct standing *standings, const struct yardstick *yardstick)
{
    size_t count = verdict->decision->set->key_count;
    float *numbers = calloc(4 * count, sizeof *numbers);
    const char **topics = calloc(2 * count, sizeof *topics);

    if (numbers && topics)
        weigh_all(&(struct weighing){verdict, standings, yardstick, numbers, numbers + count, numbers + 2 * count,
                                     numbers + 3 * count, topics, topics + count, .has_rounds = {false}});
    else
        verdict->decision->failed = true;
    free(numbers);
    free(topics);
}

/* A strip of dots for each bound and metric: the cells of an upgrade, or the cards of a fleet. */
#include <math.h>
#include <stdlib.h>

#include "analysis/report/figures.h"
#include "analysis/verdicts/describe.h"

/* From the plainest, which is drawn first. */
enum outcome { OUTCOME_PLAIN, OUTCOME_BETTER, OUTCOME_DOUBTFUL, OUTCOME_FAILS, OUTCOME_COUNT };

static const size_t styles[OUTCOME_COUNT] = {0, 1, 5, 2};

/* More dots of one outcome would only lie on each other. */
enum { DOTS_MOST = 250, STRIPS_MOST = BOUND_COUNT * METRIC_COUNT };

struct dot {
    enum outcome outcome;
    float gain, band; /* in levels; the latter is how far it may lose, or 0 */
    const char *name;
};

struct strip {
    const char *title;
    struct scale scale;
    struct dot *dots;
    size_t count;
    enum outcome worst;
};

static struct dot dot_of(const struct difference *difference)
{
    struct dot dot = {OUTCOME_PLAIN, difference->level - difference->expected_level,
                      fmaxf((float)LONE_CELL_FACTOR * difference->limit, 0), difference->key->case_id};

    if (difference->weight == CONCLUSION_FINDING)
        dot.outcome = OUTCOME_FAILS;
    else if (difference->weight == CONCLUSION_NO_VERDICT || difference->change == CHANGE_REGRESSION)
        dot.outcome = OUTCOME_DOUBTFUL;
    else if (difference->change == CHANGE_IMPROVEMENT)
        dot.outcome = OUTCOME_BETTER;
    return dot;
}

static void add_dot(struct figure_data *data, struct strip *strip, struct dot dot)
{
    if (!MAKE_ROOM(strip->dots, strip->count)) {
        data->report->failed = true;
        return;
    }
    strip->dots[strip->count++] = dot;
    strip->worst = dot.outcome > strip->worst ? dot.outcome : strip->worst;
}

static int by_gain(const void *left, const void *right)
{
    return ORDER(((const struct dot *)left)->gain, ((const struct dot *)right)->gain);
}

static int by_band(const void *left, const void *right)
{
    return ORDER(((const struct dot *)left)->band, ((const struct dot *)right)->band);
}

static int by_outcome_and_gain(const void *left, const void *right)
{
    const struct dot *a = left, *b = right;

    return a->outcome != b->outcome ? ORDER(a->outcome, b->outcome) : by_gain(a, b);
}

static struct dot median_dot(struct strip *strip, int (*order)(const void *left, const void *right))
{
    qsort(strip->dots, strip->count, sizeof *strip->dots, order);
    return strip->dots[strip->count / 2];
}

/* Thinned evenly, the extremes included. A dot's place across the strip means nothing, and only keeps it in sight. */
static void draw_dots(struct figure_data *data, struct scale scale, double line, const struct dot *dots, size_t count)
{
    size_t shown = count < DOTS_MOST ? count : DOTS_MOST;

    for (size_t i = 0; i < shown; i++, data->figures++) {
        const struct dot *dot = &dots[shown > 1 ? i * (count - 1) / (shown - 1) : 0];

        data_add(data,
                 (struct record){"dot", .style = styles[dot->outcome], .x = 2 * fmod(0.5 + 0.618034 * (double)i, 1) - 1,
                                 .y = line, .value = value_at(scale, dot->gain), .text = dot->name});
    }
}

static void draw_strip(struct figure_data *data, struct strip *strip, double line, const char *noun)
{
    const struct decision *decision = &data->report->decision;
    struct scale scale = strip->scale, upright = {.in_points = scale.in_points};
    double band = median_dot(strip, by_band).band;

    band = band > 0 ? fmax(band, log1p(decision->options.threshold)) : 0;
    data_add(data, (struct record){"row", .style = scale.in_points, .y = line, .text = strip->title});
    data_add(data,
             (struct record){"band", .y = line, .low = value_at(upright, -band), .high = value_at(upright, band),
                             .text = report_format(data->report, "%zu %s%s, %s is better", strip->count, noun,
                                                   plural(strip->count), scale.lower_is_better ? "lower" : "higher")});
    qsort(strip->dots, strip->count, sizeof *strip->dots, by_outcome_and_gain);
    for (size_t start = 0, end = 0; start < strip->count; start = end) {
        while (end < strip->count && strip->dots[end].outcome == strip->dots[start].outcome)
            end++;
        draw_dots(data, scale, line, strip->dots + start, end - start);
    }
}

/* The worst first. Frees the dots. */
static void draw_strips(struct figure_data *data, struct strip *strips, const char *noun, const char *const *keys)
{
    size_t line = 0;

    for (enum outcome outcome = OUTCOME_COUNT; outcome-- > 0;) {
        bool seen = false;

        FOR_EACH (struct strip, strip, strips, STRIPS_MOST) {
            if (strip->count && strip->worst == outcome)
                draw_strip(data, strip, (double)++line, noun);
            for (size_t i = 0; i < strip->count; i++)
                seen |= strip->dots[i].outcome == outcome;
        }
        if (seen)
            data_add(data, (struct record){"key", .style = styles[outcome], .text = keys[outcome]});
    }
    for (size_t i = 0; i < STRIPS_MOST; i++)
        free(strips[i].dots);
}

void fill_changes(struct figure_data *data)
{
    static const char *const keys[OUTCOME_COUNT] = {"within noise", "better", "worse, but not failing", "fails"};
    const struct decision *decision = &data->report->decision;
    struct strip strips[STRIPS_MOST] = {0}, *cells;

    if (data->report->question != QUESTION_UPGRADE || (decision->of_trial && decision->card_count > 1) ||
        !(cells = report_allocate(data->report, decision->set->key_count, sizeof *cells)))
        return;
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count)
        FOR_EACH (const struct difference, row, card->differences, card->difference_count)
            if (difference_has_figures(row) && row->key->gates)
                add_dot(data, &cells[row->key - decision->set->keys], dot_of(row));
    for (size_t i = 0; i < decision->set->key_count; i++) {
        const struct row_key *key = &decision->set->keys[i];
        size_t metric = term_index(&all_metrics, key->metric);

        if (cells[i].count && metric < METRIC_COUNT) {
            struct strip *strip = &strips[key->bound * METRIC_COUNT + metric];

            if (!strip->count)
                strip->title = report_format(data->report, "%s of %s", key->metric, bound_rows[key->bound].term.help);
            strip->scale = key->scale;
            add_dot(data, strip, median_dot(&cells[i], by_gain));
        }
        free(cells[i].dots);
    }
    draw_strips(data, strips, "cell", keys);
    if (decision->card_count > 1)
        data_vital_note(data, "Each dot is the median over the cards.");
}

void fill_spread(struct figure_data *data)
{
    static const char *const keys[OUTCOME_COUNT] = {"not found slow", "better", "slow, but not failing", "slow"};
    const struct decision *decision = &data->report->decision;
    struct strip strips[STRIPS_MOST] = {0};

    if (data->report->question != QUESTION_FLEET)
        return;
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        struct strip slow[BOUND_COUNT] = {0};
        struct text place = {0};

        describe_place(card, &place);

        const char *name = report_keep(data->report, &place);

        FOR_EACH (const struct difference, row, card->differences, card->difference_count)
            if (difference_has_figures(row) && !row->key->scale.in_points)
                add_dot(data, &slow[row->key->bound], dot_of(row));
        for (enum bound bound = 0; bound < BOUND_COUNT; bound++) {
            float gain = slow[bound].count ? median_dot(&slow[bound], by_gain).gain : card->medians[bound];

            strips[bound].title = bound_rows[bound].term.help;
            if (card->like && !isnan(gain))
                add_dot(data, &strips[bound],
                        (struct dot){slow[bound].worst, gain, (float)bound_rows[bound].between, name});
            free(slow[bound].dots);
        }
    }
    draw_strips(data, strips, "card", keys);
}

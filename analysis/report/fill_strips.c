/* A strip of dots for each class of cells: the cells of an upgrade, or the cards of a fleet. */
#include <math.h>
#include <stdlib.h>

#include "analysis/report/figures.h"
#include "libmemlens/src/statistics.h"

/* From the plainest, which is drawn first. */
enum look { LOOK_PLAIN, LOOK_BETTER, LOOK_DOUBTFUL, LOOK_FAILS, LOOK_COUNT };

static const size_t styles[LOOK_COUNT] = {0, 1, 5, 2};

/* More dots of one look would only lie on each other. */
enum { DOTS_MOST = 250 };

struct dot {
    enum look look;
    double difference; /* in levels */
};

struct strip {
    enum noise_class noise;
    struct dot *dots;
    size_t count;
    double band; /* the half-width, in levels, or 0 */
    enum better better;
    enum look worst;
};

static void add_dot(struct figure_data *data, struct strip *strips, const struct digest_cell *cell, struct dot dot)
{
    struct strip *strip = &strips[cell->noise];

    if (!MAKE_ROOM(strip->dots, strip->count)) {
        data->report->failed = true;
        return;
    }
    strip->dots[strip->count++] = dot;
    strip->noise = cell->noise;
    strip->better = cell->better;
    strip->worst = dot.look > strip->worst ? dot.look : strip->worst;
}

static int by_look_and_size(const void *left, const void *right)
{
    const struct dot *a = left, *b = right;

    return a->look != b->look ? ORDER(a->look, b->look) : ORDER(a->difference, b->difference);
}

/* Thinned evenly, the extremes included. A dot's place across the strip means nothing, and only keeps it in sight. */
static void add_dots(struct figure_data *data, const struct strip *strip, double line, const struct dot *dots,
                     size_t count)
{
    size_t shown = count < DOTS_MOST ? count : DOTS_MOST;

    for (size_t i = 0; i < shown; i++, data->figures++) {
        const struct dot *dot = &dots[shown > 1 ? i * (count - 1) / (shown - 1) : 0];

        data_add(data,
                 (struct record){"dot", .style = styles[dot->look], .x = 2 * fmod(0.5 + 0.618034 * (double)i, 1) - 1,
                                 .y = line, .value = value_at(strip->noise, dot->difference)});
    }
}

static void add_strip(struct figure_data *data, struct strip *strip, double line, const char *noun)
{
    struct report *report = data->report;

    data_add(data, (struct record){"row", .style = is_share(strip->noise), .y = line,
                                   .text = noise_floors[strip->noise].title});
    data_add(data, (struct record){"band", .y = line, .low = value_at(strip->noise, -strip->band),
                                   .high = value_at(strip->noise, strip->band),
                                   .text = report_format(report, "%zu %s%s, %s is better", strip->count, noun,
                                                         plural(strip->count), better_names[strip->better])});
    qsort(strip->dots, strip->count, sizeof *strip->dots, by_look_and_size);
    for (size_t start = 0, end = 0; start < strip->count; start = end) {
        while (end < strip->count && strip->dots[end].look == strip->dots[start].look)
            end++;
        add_dots(data, strip, line, strip->dots + start, end - start);
    }
}

/* The worst first. Frees the dots. */
static void add_strips(struct figure_data *data, struct strip *strips, const char *noun, const char *const *keys)
{
    bool seen[LOOK_COUNT] = {false};
    size_t line = 0;

    for (enum look look = LOOK_COUNT; look-- > 0;) {
        for (struct strip *strip = strips; strip < strips + NOISE_CLASS_COUNT; strip++) {
            if (strip->count && strip->worst == look)
                add_strip(data, strip, (double)++line, noun);
            for (size_t i = 0; i < strip->count; i++)
                seen[look] |= strip->dots[i].look == look;
        }
        if (seen[look])
            data_add(data, (struct record){"key", .style = styles[look], .text = keys[look]});
    }
    for (size_t i = 0; i < NOISE_CLASS_COUNT; i++)
        free(strips[i].dots);
}

static enum look look_of(const struct pair_finding *finding)
{
    if (finding->fails)
        return LOOK_FAILS;
    if (finding->verdict == VERDICT_REGRESSION || (finding_is_in_doubt(finding) && *finding->note))
        return LOOK_DOUBTFUL;
    return finding->verdict == VERDICT_IMPROVEMENT ? LOOK_BETTER : LOOK_PLAIN;
}

static double difference_in(const struct pair_finding *finding)
{
    return level_of(finding->cell->noise, finding->new_value) - level_of(finding->cell->noise, finding->old_value);
}

static int by_cell_and_change(const void *left, const void *right)
{
    const struct pair_finding *a = *(const struct pair_finding *const *)left,
                              *b = *(const struct pair_finding *const *)right;

    return a->cell != b->cell ? ORDER(a->cell, b->cell) : ORDER(a->change, b->change);
}

/* The loss that would have counted in this cell, in levels. */
static double margin_of(const struct pair_finding *finding, double threshold)
{
    if (is_share(finding->cell->noise))
        return fmax(threshold, finding->high - finding->change);
    return fmax(log1p(threshold), log1p(finding->high) - log1p(finding->change));
}

void fill_changes(struct figure_data *data)
{
    static const char *const keys[LOOK_COUNT] = {"within noise", "better", "worse, but not failing", "fails"};
    const struct comparison *comparison = &data->report->comparison;

    if (data->report->question != QUESTION_UPGRADE)
        return;

    const struct pair_finding **findings =
        report_allocate(data->report, comparison->finding_count, sizeof(const struct pair_finding *));
    size_t cells = comparison->digest.cell_count, count = 0;
    double *margins = report_allocate(data->report, NOISE_CLASS_COUNT * cells, sizeof *margins);
    struct strip strips[NOISE_CLASS_COUNT] = {0};

    if (!findings || !margins)
        return;
    for (size_t i = 0; i < comparison->finding_count; i++)
        if (comparison->findings[i].measured && cell_is_judged(comparison->findings[i].cell))
            findings[count++] = &comparison->findings[i];
    qsort((void *)findings, count, sizeof(const struct pair_finding *), by_cell_and_change);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && findings[end]->cell == findings[start]->cell)
            end++;

        const struct pair_finding *median = findings[(start + end) / 2];
        enum noise_class noise = median->cell->noise;

        margins[noise * cells + strips[noise].count] = margin_of(median, comparison->options.threshold);
        add_dot(data, strips, median->cell, (struct dot){look_of(median), difference_in(median)});
    }
    for (enum noise_class noise = 0; noise < NOISE_CLASS_COUNT; noise++)
        strips[noise].band = strips[noise].count ? median_in_place(margins + noise * cells, strips[noise].count) : 0;
    add_strips(data, strips, "cell", keys);
    if (comparison->pair_count > 1)
        data_vital_note(data, "Each dot is the median over the cards.");
}

/* Fills in each member's difference from the group's median: by member, then cell, and NAN where it has none. */
static void measure_group(const struct fleet *fleet, const struct fleet_group *group, float *differences,
                          double *scratch)
{
    size_t cells = fleet->digest.cell_count;

    for (size_t cell = 0; cell < cells; cell++) {
        bool judged = cell_is_judged(&fleet->digest.cells[cell]);
        int revision = judged ? fleet_usual_revision(group, cell) : 0;
        size_t count = 0;

        for (size_t i = 0; i < group->count; i++) {
            struct pooled pooled = judged ? card_pool(group->members[i].card, cell) : (struct pooled){0};
            bool usable = pooled.figures && pooled.worst->revision == revision &&
                          !(pooled.marks & (MARK_EMULATED | MARK_OTHER_UNIT));

            differences[i * cells + cell] = usable ? (float)pooled.level : NAN;
            if (usable)
                scratch[count++] = pooled.level;
        }

        float usual = count >= FLEET_GROUP_LEAST ? (float)median_in_place(scratch, count) : NAN;

        for (size_t i = 0; i < group->count; i++)
            differences[i * cells + cell] -= usual;
    }
}

static enum look look_of_member(const struct member *member, enum noise_class noise)
{
    for (size_t i = 0; i < member->symptom_count; i++)
        if (member->symptoms[i].kind == SYMPTOM_SLOW && member->symptoms[i].cell->noise == noise)
            return member->symptoms[i].accepted ? LOOK_DOUBTFUL : LOOK_FAILS;
    return LOOK_PLAIN;
}

static void add_member(struct figure_data *data, struct strip *strips, const struct member *member,
                       const float *differences, double *scratch)
{
    const struct digest *digest = &data->report->fleet.digest;

    for (enum noise_class noise = 0; noise < NOISE_CLASS_COUNT; noise++) {
        const struct digest_cell *example = NULL;
        size_t count = 0;

        for (size_t cell = 0; cell < digest->cell_count; cell++) {
            if (digest->cells[cell].noise == noise && !isnan(differences[cell])) {
                example = &digest->cells[cell];
                scratch[count++] = differences[cell];
            }
        }
        if (example)
            add_dot(data, strips, example,
                    (struct dot){look_of_member(member, noise), median_in_place(scratch, count)});
    }
}

void fill_spread(struct figure_data *data)
{
    static const char *const keys[LOOK_COUNT] = {"not found slow", "", "slow, and accepted", "slow in this class"};
    const struct fleet *fleet = &data->report->fleet;
    size_t cells = fleet->digest.cell_count;

    if (data->report->question != QUESTION_FLEET)
        return;

    float *differences = calloc(fleet->member_count * cells + 1, sizeof *differences);
    double *scratch = report_allocate(data->report, fleet->member_count + cells, sizeof *scratch);
    struct strip strips[NOISE_CLASS_COUNT] = {0};

    data->report->failed |= !differences;
    for (const struct fleet_group *group = fleet->groups;
         differences && scratch && group != END_OF(fleet->groups, fleet->group_count); group++) {
        measure_group(fleet, group, differences, scratch);
        for (size_t i = 0; i < group->count; i++)
            add_member(data, strips, &group->members[i], differences + i * cells, scratch);
    }
    free(differences);
    add_strips(data, strips, "card", keys);
}

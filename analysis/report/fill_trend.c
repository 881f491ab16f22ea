/* The cells of a series that moved, night by night, with each night's verdict. */
#include <math.h>
#include <stdlib.h>

#include "analysis/report/figures.h"
#include "libmemlens/src/statistics.h"

enum { PANELS_MOST = 6, TICKS_MOST = 5, DAY = 86400 };

/* Dates need runs that are in order of time and on more than two days. */
static bool goes_by_dates(const struct history *history)
{
    for (size_t i = 0; i < history->count; i++)
        if (!*history->runs[i].date || (i && history->runs[i].started < history->runs[i - 1].started))
            return false;
    return history->runs[history->count - 1].started - history->runs->started >= 2L * DAY - DAY / 2;
}

struct trend {
    struct figure_data *data;
    const struct series *series;
    bool by_dates;
    struct names titles;
};

/* In days since the first run, or the run's number. */
static double x_of(const struct trend *trend, size_t night)
{
    const struct dated_run *runs = trend->data->history->runs;

    return trend->by_dates ? (double)(runs[night].started - runs->started) / DAY : (double)night + 1;
}

static const char *name_of(const struct trend *trend, size_t night)
{
    return trend->by_dates ? trend->data->history->runs[night].date
                           : report_format(trend->data->report, "run %zu", night + 1);
}

/* The median over the cells of each one's change since its first figure. */
static void add_points(struct trend *trend, size_t panel, const uint32_t *cells, size_t count)
{
    size_t nights = trend->series->night_count;
    double *levels = calloc(count * nights + nights + count, sizeof *levels),
           *scratch = levels ? levels + count * nights : NULL;
    struct scale scale = trend->series->set->keys[*cells].scale;

    trend->data->report->failed |= !levels;
    for (size_t i = 0; levels && i < count; i++) {
        double *own = levels + i * nights, start = NAN;

        series_levels(trend->series, cells[i], own, scratch);
        for (size_t night = 0; night < nights; night++) {
            start = isnan(start) ? own[night] : start;
            own[night] -= start;
        }
    }
    for (size_t night = 0; levels && night < nights; night++) {
        size_t known = 0;

        for (size_t i = 0; i < count; i++)
            if (!isnan(levels[i * nights + night]))
                scratch[known++] = levels[i * nights + night];
        if (!known)
            continue;
        trend->data->figures++;
        data_add(trend->data, (struct record){"point", panel, 1, .x = x_of(trend, night),
                                              .value = 100 * change_of(scale, median_in_place(scratch, known)),
                                              .text = name_of(trend, night)});
    }
    free(levels);
}

static void add_panel(struct trend *trend, const char *title, const uint32_t *cells, size_t count)
{
    const struct series *series = trend->series;
    struct figure_data *data = trend->data;
    size_t known = trend->titles.count;

    if (!count || known == PANELS_MOST || names_add(&trend->titles, title) != known)
        return;

    data_add_change_panel(data, known + 1, title, count, series->set->keys[*cells].scale);
    add_points(trend, known + 1, cells, count);
    FOR_EACH (const struct move, move, series->moves, series->move_count)
        if (move->span == SPAN_LASTING && same_string(move->title, title))
            data_add(data, (struct record){"step", known + 1, .x = x_of(trend, move->first),
                                           .text = name_of(trend, move->first)});
}

/* The widest family of each bound. */
static void add_bounds(struct trend *trend)
{
    static const enum bound shown[] = {BOUND_DRAM, BOUND_LINK,  BOUND_ENGINE, BOUND_DRIVER, BOUND_CPU,
                                       BOUND_L2,   BOUND_REUSE, BOUND_COPY,   BOUND_PEER};
    const struct run_set *set = trend->series->set;

    FOR_EACH (const enum bound, bound, shown, COUNT_OF(shown)) {
        FOR_EACH (const struct family, family, set->families.items, set->families.count) {
            if (set->keys[*family->keys].bound == *bound && set->keys[*family->keys].speedup == NO_NAME) {
                add_panel(trend, family->title, family->keys, family->key_count);
                break;
            }
        }
    }
}

static void add_nights(struct trend *trend)
{
    static const struct {
        size_t style;
        const char *words;
    } looks[] = {[CONCLUSION_FINE] = {PALE_STYLE, "pass"},
                 [CONCLUSION_NO_VERDICT] = {5, "no verdict"},
                 [CONCLUSION_FINDING] = {2, "fail"}};
    size_t nights = trend->series->night_count, ticks = nights < TICKS_MOST ? nights : TICKS_MOST,
           counts[COUNT_OF(looks)] = {0};

    for (size_t start = 1, end = 1; start < nights; start = end) {
        enum conclusion conclusion = trend->series->nights[start].conclusion;

        while (end < nights && trend->series->nights[end].conclusion == conclusion)
            end++;
        counts[conclusion] += end - start;
        data_add(trend->data, (struct record){"nights", .style = looks[conclusion].style, .value = conclusion,
                                              .low = x_of(trend, start), .high = x_of(trend, end - 1)});
    }
    for (size_t i = 0; i < COUNT_OF(looks); i++)
        if (counts[i])
            data_add(trend->data,
                     (struct record){"key", .style = looks[i].style,
                                     .text = report_format(trend->data->report, "%s: %zu", looks[i].words, counts[i])});
    for (size_t i = 0; i < ticks; i++) {
        size_t night = i * (nights - 1) / (ticks - 1);

        data_add(trend->data, (struct record){"column", .x = x_of(trend, night), .text = name_of(trend, night)});
    }
}

void fill_trend(struct figure_data *data)
{
    struct report *report = data->report;
    const struct series *series = &data->history->series;
    struct trend trend = {data, series, .by_dates = goes_by_dates(data->history)};

    if (series->night_count < 2)
        return;
    /* The losses that last come first, then the other losses, then the gains. */
    for (int rank = 0; rank < 3; rank++)
        FOR_EACH (const struct move, move, series->moves, series->move_count)
            if (move->sort == MOVE_FIGURES && rank == (!move->worse ? 2 : move->span == SPAN_BRIEF))
                add_panel(&trend, move->title, move->keys, move->key_count);
    if (!trend.titles.count && report->history_count == 1)
        add_bounds(&trend);
    add_nights(&trend);
    FOR_EACH (const struct subject, subject, report->subjects, report->count > 1 ? report->count : 0)
        data_note(data, "%s", subject->label);
    names_free(&trend.titles);
}

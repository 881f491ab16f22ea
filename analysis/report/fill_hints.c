/* The curves of the persistence group. */
#include <math.h>
#include <stdlib.h>

#include "analysis/report/curves.h"
#include "analysis/report/figures.h"
#include "analysis/report/words.h"

/* In bytes for one run. Between runs it is as it was asked for, which is what matches across GPUs. */
static const char *set_aside_words(struct report *report, const struct row *row)
{
    struct word asked = row_axis(row, "set-aside");

    if (row_matches(row, "set-aside=default,") || isnan(row->set_aside))
        return "";
    return report_format(report, "%s aside", report->count > 1 ? asked.text : size_words(row->set_aside).text);
}

static const char *hot_set_words(struct report *report, const struct row *row)
{
    const char *size = report_format(report, "hot set %s",
                                     report->count > 1 ? row_axis(row, "size").text : size_words(row->bytes).text);

    return report_join(report, size, set_aside_words(report, row));
}

/* The usual ways to hint a workload, each with the style that it has in every figure. */
static const struct {
    const char *query;
    size_t style;
} ways[] = {
    {"hint=none set-aside=default", 7},
    {"hint=streaming on=traffic set-aside=default", 3},
    {"hint=persisting on=hot share= set-aside=0.5max", 1},
    {"hint=persisting on=hot share= set-aside=max", 2},
    {"hint=persisting on=both set-aside=0.5max", 4},
    {"hint=persisting on=hot share=1 set-aside=0.5max", 5},
    {"hint=persisting on=hot share=fit set-aside=0.5max", 6},
};

static size_t add_sweeps(struct curves *curves, const struct subject *subject, struct rows rows, size_t style)
{
    struct report *report = curves->data->report;
    struct groups sweeps = rows_sweeps(report, rows, "size");

    for (size_t i = 0; i < sweeps.count; i++) {
        const struct row *row = sweeps.items[i].items[0];
        const char *name = report_join(report, hint_words(report, row), set_aside_words(report, row));

        if (!row_matches(row, "memory=device"))
            name = report_join(report, name, row->memory);
        curves_add(curves, subject, (struct curve){workload_words(row), name, style, sweeps.items[i]});
    }
    return sweeps.count;
}

/* A run that has none of the usual hinted sweeps shows those that it has. */
static void add_workload(struct curves *curves, const struct subject *subject, struct rows rows, bool is_speedup)
{
    struct report *report = curves->data->report;
    size_t hinted = 0;

    rows = rows_prefer(report, rows, "memory=device");
    for (size_t i = is_speedup ? 1 : 0; i < COUNT_OF(ways); i++) {
        struct rows way = rows_prefer(report, rows_where(report, rows, ways[i].query), "route=associate route=stream");
        size_t added = add_sweeps(curves, subject, way, ways[i].style);

        hinted += i ? added : 0;
    }
    if (!hinted)
        add_sweeps(curves, subject, rows_where(report, rows, "hint=global,normal,streaming,persisting"), 0);
}

void fill_speedup(struct figure_data *data)
{
    static const char *const workloads[] = {"topic=mixed", "topic=gather", "topic=alternate", "topic=compete",
                                            "topic=histogram"};
    struct report *report = data->report;
    struct curves curves = {data, .x_of = x_of_size};

    for (size_t i = 0; i < COUNT_OF(workloads); i++)
        for (const struct subject *subject = report->subjects; subject < report->end; subject++)
            add_workload(&curves, subject, rows_measured(report, subject->run, "speedup", workloads[i]), true);
    curves_finish(&curves);
    data_add_fact_rules(data, "x-rule", "l2_bytes", "L2 size");
}

void fill_residency(struct figure_data *data)
{
    struct report *report = data->report;
    struct curves curves = {data, .x_of = x_of_size};

    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct rows rows = rows_measured(report, subject->run, "resident", "group=persistence");

        add_workload(&curves, subject, rows_prefer(report, rows, "topic=alternate topic=mixed topic=gather"), false);
    }
    curves_finish(&curves);
    data_add_fact_rules(data, "x-rule", "l2_bytes", "L2 size");
}

static double x_of_set_aside(const struct row *row)
{
    return row->set_aside;
}

void fill_set_aside_cost(struct figure_data *data)
{
    struct report *report = data->report;
    struct curves curves = {data, .x_of = x_of_set_aside};

    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct rows rows = rows_measured(report, subject->run, "bandwidth", "group=persistence topic=cost");
        struct groups sweeps = rows_sweeps(report, groups_largest(rows_group(report, rows, "size")), "set-aside");

        groups_order_as_catalogue(report, sweeps, "kernel");
        for (size_t i = 0; i < sweeps.count; i++) {
            const struct row *row = sweeps.items[i].items[0];
            const char *name = report_join(report, row->kernel, size_words(row->bytes).text);

            curves_add(&curves, subject, (struct curve){"", name, 0, sweeps.items[i]});
        }
    }
    curves_finish(&curves);
    data_add_fact_rules(data, "x-rule", "set_aside_default", "default set-aside");
}

/* "fit" is the set-aside over the hot set. */
static double x_of_share(const struct row *row)
{
    struct word word = row_axis(row, "share");
    char *end;
    double share = strtod(word.text, &end);

    if (same_string(word.text, "fit"))
        return isnan(row->set_aside) ? NAN : fmin(1, row->set_aside / row->bytes);
    return end != word.text && !*end && share >= 0 && share <= 1 ? share : NAN;
}

static bool has_share(const struct row *row)
{
    return !isnan(x_of_share(row));
}

static void add_share_sweeps(struct curves *curves, const struct subject *subject, struct rows rows)
{
    struct report *report = curves->data->report;
    struct groups sweeps = rows_sweeps(report, rows, "share");

    groups_order(sweeps, "route", "stream,launch,graph,ptx");
    for (size_t i = 0; i < sweeps.count; i++) {
        const struct row *row = sweeps.items[i].items[0];
        struct word property = row_axis(row, "property");
        const char *name = *property.text ? report_format(report, "%s, %s", property.text, route_words(row))
                                          : report_format(report, "%s window", row->route);

        curves_add(curves, subject, (struct curve){hot_set_words(report, row), name, 0, sweeps.items[i]});
    }
}

static struct rows share_rows(struct report *report, const struct run *run, const char *metric, const char *query)
{
    struct rows rows = rows_where(report, rows_measured(report, run, metric, query), "hint=persisting on=hot");

    return rows_prefer(report, rows_if(report, rows, has_share), "memory=device");
}

void fill_hit_ratio(struct figure_data *data)
{
    struct report *report = data->report;
    struct curves curves = {data, .x_of = x_of_share};
    struct names fits = {0};

    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct rows rows = share_rows(report, subject->run, "speedup", "topic=mixed property=");
        struct rows sweep = groups_largest(rows_sweeps(report, rows, "share"));
        double fit = sweep.count ? sweep.items[0]->set_aside / sweep.items[0]->bytes : NAN;
        const char *name = report_format(report, "set-aside / hot set, %.2f", fit);
        size_t known = fits.count;

        add_share_sweeps(&curves, subject, sweep);
        if (fit <= 1 && names_add(&fits, name) == known)
            data_add(data, (struct record){"x-rule", .value = fit, .text = name});
    }
    curves_finish(&curves);
    names_free(&fits);
}

void fill_share(struct figure_data *data)
{
    struct report *report = data->report;
    struct curves curves = {data, .x_of = x_of_share};

    for (const struct subject *subject = report->subjects; subject < report->end; subject++)
        add_share_sweeps(&curves, subject, share_rows(report, subject->run, "resident", "topic=alternate"));
    curves_finish(&curves);
}

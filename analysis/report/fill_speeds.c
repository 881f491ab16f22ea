/* Bandwidth and latency: against size as curves, and by kernel or memory kind as bars. */
#include "analysis/report/curves.h"
#include "analysis/report/figures.h"
#include "analysis/report/words.h"

/* What sets a row apart from the usual cell, added to `name`. */
static const char *with_conditions(struct report *report, const char *name, const struct row *row)
{
    static const char *const remarks[][2] = {
        {"l1=bypass", "L1 bypassed"}, {"cache=cold", "cold cache"},   {"node=far", "far node"},
        {"threads=1", "1 thread"},    {"threads=all", "all threads"}, {"data=uniform", "uniform data"},
    };

    for (size_t i = 0; i < COUNT_OF(remarks); i++)
        if (row_matches(row, remarks[i][0]))
            name = report_join(report, name, remarks[i][1]);
    if (!row_matches(row, "threads=,1,all"))
        name = report_format(report, "%s, %s threads", name, row_axis(row, "threads").text);
    if (!row_matches(row, "node=,near,far"))
        name = report_format(report, "%s, node %s", name, row_axis(row, "node").text);
    if (!row_matches(row, "route=,associate"))
        name = report_format(report, "%s, with %s", name, route_words(row));
    if (!row_matches(row, "on="))
        name = report_format(report, "%s, on the %s", name, hinted_array_words(row));
    if (!row_matches(row, "set-aside=,default"))
        name = report_format(report, "%s, %s aside", name, row_axis(row, "set-aside").text);
    return name;
}

static const char *hint_name(const struct row *row)
{
    return row_matches(row, "hint=none,") ? "no hint" : row->hint;
}

/* Sweeps that are cold or bypass L1 are shorter than the rest, so each sort is judged by its own longest. */
static void add_size_sweeps(struct curves *curves, const struct subject *subject, struct rows rows)
{
    struct report *report = curves->data->report;
    struct groups sorts = rows_group(report, rows, "kernel cache l1");

    groups_order(sorts, "l1", "use");
    groups_order(sorts, "cache", "warm");
    groups_order_as_catalogue(report, sorts, "kernel");
    for (size_t i = 0; i < sorts.count; i++) {
        struct groups sweeps = rows_sweeps(report, sorts.items[i], "size");

        groups_order_as_catalogue(report, sweeps, "hint");
        for (size_t j = 0; j < sweeps.count; j++) {
            const struct row *row = sweeps.items[j].items[0];
            const char *memory = report_format(report, "%s memory", row->memory);
            bool is_latency = same_string(row->metric, "latency");
            struct curve curve = {is_latency ? "" : report_join(report, row->kernel, memory),
                                  with_conditions(report, is_latency ? memory : hint_name(row), row), 0,
                                  sweeps.items[j]};

            /* Two far-apart sizes say nothing of what lies between them. */
            if (curve.rows.count > 2)
                curves_add(curves, subject, curve);
        }
    }
}

static void fill_against_size(struct figure_data *data, const char *metric, const char *query, const char *usual)
{
    struct report *report = data->report;
    struct curves curves = {data, .x_of = x_of_size};

    for (const struct subject *subject = report->subjects; subject < report->end; subject++)
        add_size_sweeps(&curves, subject,
                        rows_prefer(report, rows_measured(report, subject->run, metric, query), usual));
    curves_finish(&curves);
}

void fill_bandwidth(struct figure_data *data)
{
    const char *hints = data->report->count > 1 ? "none" : "none,streaming,persisting";

    fill_against_size(
        data, "bandwidth", "group=bandwidth agent=gpu data=,random,uniform",
        report_format(data->report, "memory=device kernel=read,write,copy hint=%s route=,associate", hints));
    data_add_fact_rules(data, "x-rule", "l2_bytes", "L2 size");
    data_add_fact_rules(data, "y-rule", "peak_bandwidth", "peak of device memory");
}

void fill_latency(struct figure_data *data)
{
    fill_against_size(data, "latency", "topic=chase agent=gpu", "memory=device");
    data_add_fact_rules(data, "x-rule", "l2_bytes", "L2 size");
}

void fill_cpu_bandwidth(struct figure_data *data)
{
    fill_against_size(data, "bandwidth", "group=bandwidth agent=cpu", "memory=pageable");
    data_add_fact_rules(data, "x-rule", "cpu_cache_bytes", "last-level cache");
}

struct bars {
    const char *metric, *query, *usual;
    const char *axis; /* what the bars are */
};

static void fill_bars(struct figure_data *data, struct bars bars)
{
    struct report *report = data->report;
    struct names names = {0};

    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct rows rows =
            rows_prefer(report, rows_measured(report, subject->run, bars.metric, bars.query), bars.usual);
        struct groups groups = rows_group(report, rows, "kernel memory hint route on set-aside node threads cache l1");

        groups_order_as_catalogue(report, groups, "hint");
        groups_order_as_catalogue(report, groups, bars.axis);
        groups_order(groups, "threads", "1");
        for (size_t i = 0; i < groups.count; i++) {
            const struct row *row = rows_at_largest_size(groups.items[i]);
            const char *name = report_format(report, "%s", row_axis(row, bars.axis).text);

            if (!row_matches(row, "hint=none,"))
                name = report_join(report, name, row->hint);
            if (!same_string(bars.axis, "memory") && !row_matches(row, "memory=device,pageable"))
                name = report_join(report, name, row->memory);
            name = with_conditions(report, report_join(report, name, size_words(row->bytes).text), row);
            data_add_bar(data, &names, subject, name, row);
        }
    }
    names_free(&names);
    data_add_run_keys(data);
}

void fill_kernels(struct figure_data *data)
{
    fill_bars(data, (struct bars){"bandwidth", "group=bandwidth agent=gpu memory=device", "hint=none cache=warm l1=use",
                                  "kernel"});
    data_add_fact_rules(data, "x-rule", "peak_bandwidth", "peak");
}

void fill_memory_latency(struct figure_data *data)
{
    fill_bars(data, (struct bars){"latency", "topic=chase agent=gpu", "cache=warm l1=use", "memory"});
}

void fill_cpu_kernels(struct figure_data *data)
{
    fill_bars(data, (struct bars){"bandwidth", "group=bandwidth agent=cpu", "memory=pageable size=64MiB", "kernel"});
}

void fill_query_latency(struct figure_data *data)
{
    struct report *report = data->report;
    struct names names = {0};

    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct rows rows = rows_measured(report, subject->run, "latency", "group=latency topic=classify");
        struct groups groups =
            rows_group(report, rows_prefer(report, rows, "memory=device,pageable threads=1"), "subject memory threads");

        groups_order(groups, "subject", "runtime,singular,plural,memlens,inspect");
        groups_order_as_catalogue(report, groups, "memory");
        groups_order(groups, "threads", "1");
        for (size_t i = 0; i < groups.count; i++) {
            const struct row *row = groups.items[i].items[0];
            const char *name = report_join(report, row_axis(row, "subject").text, row->memory);

            data_add_bar(data, &names, subject, with_conditions(report, name, row), row);
        }
    }
    names_free(&names);
    data_add_run_keys(data);
}

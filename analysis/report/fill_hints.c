/* The curves of the persistence group. */
#include <math.h>
#include <stdlib.h>

#include "analysis/report/curves.h"
#include "analysis/report/figures.h"

/* In bytes for one run. Between runs it is as it was asked for, which is what matches across GPUs. */
static const char *set_aside_words(struct report *report, const struct result *result)
{
    if (IS(result, DEFAULT_ASIDE, NO(SET_ASIDE)) || isnan(result->row->set_aside))
        return "";
    return report_format(report, "%s aside",
                         report->count > 1 ? value_on(result, AXIS_SET_ASIDE)
                                           : size_words(result->row->set_aside).text);
}

/* The usual ways to hint a workload, each with the style that it has in every figure. */
static const struct {
    query wanted;
    size_t style;
} ways[] = {
    {{UNHINTED, DEFAULT_ASIDE}, 7},
    {{STREAMING_HINT, ON_TRAFFIC, DEFAULT_ASIDE}, 3},
    {{PERSISTING_HINT, ON_HOT, NO(SHARE), HALF_ASIDE}, 1},
    {{PERSISTING_HINT, ON_HOT, NO(SHARE), MOST_ASIDE}, 2},
    {{PERSISTING_HINT, ON_BOTH, HALF_ASIDE}, 4},
    {{PERSISTING_HINT, ON_HOT, WHOLE_SHARE, HALF_ASIDE}, 5},
    {{PERSISTING_HINT, ON_HOT, FITTED_SHARE, HALF_ASIDE}, 6},
    {{LEADING_PART}, 7},
};

static size_t add_sweeps(struct curves *curves, const struct subject *subject, struct results results, size_t style)
{
    struct report *report = subject->report;
    struct groups sweeps = results_sweeps(results, AXIS_SIZE);

    FOR_EACH (const struct results, sweep, sweeps.items, sweeps.count) {
        const struct result *head = sweep->items[0];
        const char *name = report_join(report, hint_words(report, head), set_aside_words(report, head));

        if (!IS(head, DEVICE_MEMORY))
            name = report_join(report, name, head->row->memory);
        curves_add(curves, subject, (struct curve){words_on(head, AXIS_TOPIC), name, style, *sweep});
    }
    return sweeps.count;
}

/* A run that has none of the usual hinted sweeps shows those that it has. */
static void add_workload(struct curves *curves, const struct subject *subject, struct results results, bool is_speedup)
{
    size_t hinted = 0;

    results = PREFER(results, DEVICE_MEMORY);
    for (size_t i = is_speedup ? 1 : 0; i < COUNT_OF(ways); i++) {
        struct results way = FIRST_OF(results_where(results, ways[i].wanted), ASSOCIATE_ROUTE, STREAM_ROUTE);
        size_t added = add_sweeps(curves, subject, way, ways[i].style);

        hinted += i ? added : 0;
    }
    if (!hinted)
        add_sweeps(curves, subject, WHERE(results, ANY_HINT), 0);
}

void fill_speedup(struct figure_data *data)
{
    static const query workloads = {MIXED_TOPIC, GATHER_TOPIC, ALTERNATE_TOPIC, COMPETE_TOPIC, HISTOGRAM_TOPIC};
    struct curves curves = {data, .x_of = x_of_size};

    for (const label *workload = workloads; *workload; workload++)
        FOR_EACH (const struct subject, subject, data->report->subjects, data->report->count)
            add_workload(&curves, subject, WHERE(subject->figures, PERSISTENCE_GROUP, SPEEDUP_METRIC, *workload), true);
    curves_finish(&curves);
    data_add_fact_rules(data, "x-rule", "l2_bytes", "L2 size");
}

void fill_residency(struct figure_data *data)
{
    struct curves curves = {data, .x_of = x_of_size};

    FOR_EACH (const struct subject, subject, data->report->subjects, data->report->count) {
        struct results shares = WHERE(subject->figures, PERSISTENCE_GROUP, RESIDENT_METRIC);

        add_workload(&curves, subject, FIRST_OF(shares, ALTERNATE_TOPIC, MIXED_TOPIC, GATHER_TOPIC), false);
    }
    curves_finish(&curves);
    data_add_fact_rules(data, "x-rule", "l2_bytes", "L2 size");
}

void fill_set_aside_cost(struct figure_data *data)
{
    struct curves curves = {data, .x_of = x_of_set_aside};

    FOR_EACH (const struct subject, subject, data->report->subjects, data->report->count) {
        struct results rates = MOST_OF(WHERE(subject->figures, COST_TOPIC, BANDWIDTH_METRIC), AXIS_SIZE);
        struct groups sweeps = results_sweeps(rates, AXIS_SET_ASIDE);

        FOR_EACH (const struct results, sweep, sweeps.items, sweeps.count) {
            const char *name = report_join(data->report, sweep->items[0]->row->kernel, size_of(sweep->items[0]).text);

            curves_add(&curves, subject, (struct curve){"", name, 0, *sweep});
        }
    }
    curves_finish(&curves);
    data_add_fact_rules(data, "x-rule", "set_aside_default", "default set-aside");
}

static double x_of_share(const struct result *result)
{
    char *end;
    double share = strtod(value_on(result, AXIS_SHARE), &end);

    if (IS(result, FITTED_SHARE))
        return isnan(result->row->set_aside) ? NAN : fmin(1, result->row->set_aside / result->row->bytes);
    return !IS(result, NO(SHARE)) && !*end && share >= 0 && share <= 1 ? share : NAN;
}

static bool has_share(const struct result *result)
{
    return IS(result, PERSISTING_HINT, ON_HOT) && !isnan(x_of_share(result));
}

static struct groups share_sweeps(struct results results)
{
    return results_sweeps(PREFER(results_if(results, has_share), DEVICE_MEMORY), AXIS_SHARE);
}

static void add_share_sweep(struct curves *curves, const struct subject *subject, struct results sweep)
{
    struct report *report = subject->report;
    const struct result *head = sweep.items[0];
    const char *size =
        report_format(report, "hot set %s", report->count > 1 ? value_on(head, AXIS_SIZE) : size_of(head).text);
    const char *name = IS(head, NO(PROPERTY)) ? report_format(report, "%s window", head->row->route)
                                              : report_join(report, value_on(head, AXIS_PROPERTY), route_words(head));

    curves_add(curves, subject,
               (struct curve){report_join(report, size, set_aside_words(report, head)), name, 0, sweep});
}

void fill_hit_ratio(struct figure_data *data)
{
    struct curves curves = {data, .x_of = x_of_share};
    struct names fits = {0};

    FOR_EACH (const struct subject, subject, data->report->subjects, data->report->count) {
        struct results sweep =
            groups_largest(share_sweeps(WHERE(subject->figures, SPEEDUP_METRIC, MIXED_TOPIC, NO(PROPERTY))));
        double fit = sweep.count ? sweep.items[0]->row->set_aside / sweep.items[0]->row->bytes : NAN;
        const char *name = report_format(data->report, "set-aside / hot set, %.2f", fit);
        size_t known = fits.count;

        if (sweep.count)
            add_share_sweep(&curves, subject, sweep);
        if (fit <= 1 && names_add(&fits, name) == known)
            data_add(data, (struct record){"x-rule", .value = fit, .text = name});
    }
    curves_finish(&curves);
    names_free(&fits);
}

void fill_share(struct figure_data *data)
{
    struct curves curves = {data, .x_of = x_of_share};

    FOR_EACH (const struct subject, subject, data->report->subjects, data->report->count) {
        struct groups sweeps = share_sweeps(WHERE(subject->figures, RESIDENT_METRIC, ALTERNATE_TOPIC));

        FOR_EACH (const struct results, sweep, sweeps.items, sweeps.count)
            add_share_sweep(&curves, subject, *sweep);
    }
    curves_finish(&curves);
}

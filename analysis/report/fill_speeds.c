/* Bandwidth and latency: against size as curves, and by kernel or memory kind as bars. */
#include "analysis/report/curves.h"
#include "analysis/report/figures.h"

/* What sets a result apart from the usual cell, added to `name`. */
static const char *with_conditions(struct report *report, const char *name, const struct result *result)
{
    static const struct {
        enum label_axis axis;
        const char *before, *after; /* a value that has no words of its own */
    } conditions[] = {
        {AXIS_L1, "L1 ", ""},           {AXIS_CACHE, "", " cache"}, {AXIS_NODE, "node ", ""},
        {AXIS_THREADS, "", " threads"}, {AXIS_DATA, "", " data"},   {AXIS_ON, "on the ", ""},
    };

    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        const char *words = label_words(result->labels[conditions[i].axis]);

        name = report_join(report, name,
                           words ? words
                                 : report_format(report, "%s%s%s", conditions[i].before,
                                                 value_on(result, conditions[i].axis), conditions[i].after));
    }
    if (!IS(result, NO(ROUTE), ASSOCIATE_ROUTE))
        name = report_format(report, "%s, with %s", name, route_words(result));
    if (!IS(result, NO(SET_ASIDE), DEFAULT_ASIDE))
        name = report_format(report, "%s, %s aside", name, value_on(result, AXIS_SET_ASIDE));
    return name;
}

/* Sweeps that are cold or bypass L1 are shorter than the rest, so each sort is judged by its own longest. */
static void add_size_sweeps(struct curves *curves, const struct subject *subject, struct results results)
{
    struct report *report = subject->report;
    struct groups sorts = GROUP_BY(results, AXIS_KERNEL, AXIS_CACHE, AXIS_L1);

    FOR_EACH (const struct results, sort, sorts.items, sorts.count) {
        struct groups sweeps = results_sweeps(*sort, AXIS_SIZE);

        FOR_EACH (const struct results, sweep, sweeps.items, sweeps.count) {
            const struct result *head = sweep->items[0];
            const char *memory = report_format(report, "%s memory", head->row->memory);
            bool is_latency = IS(head, LATENCY_METRIC);
            struct curve curve = {is_latency ? "" : report_join(report, head->row->kernel, memory),
                                  with_conditions(report, is_latency ? memory : words_on(head, AXIS_HINT), head), 0,
                                  *sweep};

            /* Two far-apart sizes say nothing of what lies between them. */
            if (sweep->count > 2)
                curves_add(curves, subject, curve);
        }
    }
}

static void fill_against_size(struct figure_data *data, const label *wanted, const label *usual)
{
    struct curves curves = {data, .x_of = x_of_size};

    FOR_EACH (const struct subject, subject, data->report->subjects, data->report->count)
        add_size_sweeps(&curves, subject, results_prefer(results_where(subject->with_uniform, wanted), usual));
    curves_finish(&curves);
}

/* Runs that lie over each other leave no room for hints. */
void fill_bandwidth(struct figure_data *data)
{
    bool alone = data->report->count == 1;

    fill_against_size(data, QUERY(BANDWIDTH_GROUP, BANDWIDTH_METRIC, GPU_AGENT),
                      QUERY(DEVICE_MEMORY, READ_KERNEL, WRITE_KERNEL, COPY_KERNEL, UNHINTED,
                            alone ? STREAMING_HINT : UNHINTED, alone ? PERSISTING_HINT : UNHINTED, NO(ROUTE),
                            ASSOCIATE_ROUTE));
    data_add_fact_rules(data, "x-rule", "l2_bytes", "L2 size");
    data_add_fact_rules(data, "y-rule", "peak_bandwidth", "peak of device memory");
}

void fill_latency(struct figure_data *data)
{
    fill_against_size(data, QUERY(CHASE_TOPIC, LATENCY_METRIC, GPU_AGENT), QUERY(DEVICE_MEMORY));
    data_add_fact_rules(data, "x-rule", "l2_bytes", "L2 size");
}

void fill_cpu_bandwidth(struct figure_data *data)
{
    fill_against_size(data, QUERY(BANDWIDTH_GROUP, BANDWIDTH_METRIC, CPU_AGENT), QUERY(PAGEABLE_MEMORY));
    data_add_fact_rules(data, "x-rule", "cpu_cache_bytes", "last-level cache");
}

static const char *bar_name(struct report *report, const struct result *result, enum label_axis axis)
{
    const char *name = value_on(result, axis);

    if (!IS(result, UNHINTED, NO(HINT)))
        name = report_join(report, name, result->row->hint);
    if (axis == AXIS_SUBJECT || (axis != AXIS_MEMORY && !IS(result, DEVICE_MEMORY, PAGEABLE_MEMORY)))
        name = report_join(report, name, result->row->memory);
    return with_conditions(report, report_join(report, name, axis == AXIS_SUBJECT ? "" : size_of(result).text), result);
}

/* A bar for each value of the axis, at its largest size. */
static void fill_bars(struct figure_data *data, enum label_axis axis, const label *wanted, const label *usual)
{
    struct names names = {0};

    FOR_EACH (const struct subject, subject, data->report->subjects, data->report->count) {
        struct groups bars =
            GROUP_BY(results_prefer(results_where(subject->figures, wanted), usual), AXIS_THREADS, AXIS_MEMORY, axis,
                     AXIS_HINT, AXIS_ROUTE, AXIS_ON, AXIS_SET_ASIDE, AXIS_NODE, AXIS_CACHE, AXIS_L1);

        FOR_EACH (const struct results, bar, bars.items, bars.count)
            data_add_bar(data, &names, subject, bar_name(data->report, results_last(*bar), axis), results_last(*bar));
    }
    names_free(&names);
    data_add_run_keys(data);
}

void fill_kernels(struct figure_data *data)
{
    fill_bars(data, AXIS_KERNEL, QUERY(BANDWIDTH_GROUP, BANDWIDTH_METRIC, GPU_AGENT, DEVICE_MEMORY),
              QUERY(UNHINTED, WARM_CACHE, L1_USED));
    data_add_fact_rules(data, "x-rule", "peak_bandwidth", "peak");
}

void fill_memory_latency(struct figure_data *data)
{
    fill_bars(data, AXIS_MEMORY, QUERY(CHASE_TOPIC, LATENCY_METRIC, GPU_AGENT), QUERY(WARM_CACHE, L1_USED));
}

void fill_cpu_kernels(struct figure_data *data)
{
    fill_bars(data, AXIS_KERNEL, QUERY(BANDWIDTH_GROUP, BANDWIDTH_METRIC, CPU_AGENT),
              QUERY(PAGEABLE_MEMORY, USUAL_HOST_SIZE));
}

void fill_query_latency(struct figure_data *data)
{
    fill_bars(data, AXIS_SUBJECT, QUERY(CLASSIFY_TOPIC, LATENCY_METRIC),
              QUERY(DEVICE_MEMORY, PAGEABLE_MEMORY, ONE_THREAD));
}

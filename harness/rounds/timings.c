#include "harness/rounds/timings.h"

#include "base/support/json.h"
#include "libmemlens/src/statistics.h"

enum { CLOCKS = 2, AGGREGATES = 4 };

static const char *const clock_keys[CLOCKS] = {"real_time", "cpu_time"};
static const char *const aggregate_names[AGGREGATES] = {"mean", "median", "stddev", "cv"};

/* The round's median, which is its only entry if it has one repetition. NULL when out of memory. */
static json_t *median_entry(const char *round)
{
    struct text array = {0};

    text_printf(&array, "[%s]", round);

    json_t *entries = json_loads(text_string(&array), 0, NULL), *median = json_array_get(entries, 0), *entry;
    size_t index;

    json_array_foreach(entries, index,
                       entry) if (same_string(json_string_value(json_object_get(entry, "aggregate_name")), "median"))
        median = entry;
    json_incref(median);
    json_decref(entries);
    text_free(&array);
    return median;
}

static void append_repetition(const char *name, size_t index, size_t count, const double times[CLOCKS],
                              struct text *out)
{
    text_append(out, index ? ",\n" : "");
    json_append(out, json_pack("{ss ss ss si si si si sf sf ss}", "name", name, "run_name", name, "run_type",
                               "iteration", "repetitions", (int)count, "repetition_index", (int)index, "threads", 1,
                               "iterations", 1, clock_keys[0], times[0], clock_keys[1], times[1], "time_unit", "ns"));
}

static void append_aggregates(const char *name, double times[CLOCKS][SAMPLES_MOST], size_t count, struct text *out)
{
    double of[AGGREGATES][CLOCKS];

    for (size_t clock = 0; clock < CLOCKS; clock++) {
        of[0][clock] = summarise_by_mean(times[clock], count).median;
        of[1][clock] = summarise(times[clock], count).median;
        of[2][clock] = deviation_of(times[clock], count);
        of[3][clock] = of[0][clock] > 0 ? of[2][clock] / of[0][clock] : 0;
    }
    for (size_t i = 0; i < AGGREGATES; i++) {
        const char *aggregate = aggregate_names[i];

        text_append(out, ",\n");
        json_append(out, json_pack("{ss++ ss ss si si ss ss si sf sf ss}", "name", name, "_", aggregate, "run_name",
                                   name, "run_type", "aggregate", "repetitions", (int)count, "threads", 1,
                                   "aggregate_name", aggregate, "aggregate_unit",
                                   same_string(aggregate, "cv") ? "percentage" : "time", "iterations", (int)count,
                                   clock_keys[0], of[i][0], clock_keys[1], of[i][1], "time_unit", "ns"));
    }
}

void timings_of_rounds(const char *const *rounds, size_t count, struct text *out)
{
    double times[CLOCKS][SAMPLES_MOST];

    for (size_t i = 0; i < count; i++) {
        json_t *entry = median_entry(rounds[i]);
        const char *name = json_string_value(json_object_get(entry, "run_name"));

        for (size_t clock = 0; clock < CLOCKS; clock++)
            times[clock][i] = json_number_value(json_object_get(entry, clock_keys[clock]));
        append_repetition(name, i, count, (double[]){times[0][i], times[1][i]}, out);
        if (i + 1 == count && count > 1)
            append_aggregates(name, times, count, out);
        json_decref(entry);
    }
}

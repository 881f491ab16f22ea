#include "verdicts/noise.h"

#include <math.h>

#include "support/text.h"

/* docs/comparing.md has the measurements behind these, and how to repeat them. */
const struct noise_floor noise_floors[NOISE_CLASS_COUNT] = {
    [NOISE_DRAM_BANDWIDTH] = {"dram-bandwidth", 0.003, .gating = GATES_ALWAYS},
    [NOISE_CACHE_BANDWIDTH] = {"cache-bandwidth", 0.01, .gating = GATES_ALWAYS, .layout = 0.014},
    [NOISE_HINTED_CACHE] = {"hinted-cache", 0.022, .gating = GATES_ALWAYS, .layout = 0.02},
    [NOISE_DRAM_LATENCY] = {"dram-latency", 0.003, .gating = GATES_ALWAYS},
    [NOISE_CACHE_LATENCY] = {"cache-latency", 0.005, .gating = GATES_ALWAYS, .layout = 0.01},
    [NOISE_PERSISTENCE] = {"persistence", 0.01, .gating = GATES_ALWAYS, .layout = 0.011},
    [NOISE_FULL_SET_ASIDE] = {"full-set-aside", 0.01, .gating = GATES_ALWAYS, .layout = 0.025},
    [NOISE_RESIDENT] = {"resident", 0.01, .gating = GATES_ALWAYS, .layout = 0.016},
    [NOISE_SPEEDUP] = {"speedup", 0.01, .gating = GATES_NEVER},
    [NOISE_LINK_BANDWIDTH] = {"link-bandwidth", 0.06, .gating = GATES_WITH_REPEATS},
    [NOISE_LINK_LATENCY] = {"link-latency", 0.035, .gating = GATES_WITH_REPEATS},
    [NOISE_CPU_BANDWIDTH] = {"cpu-bandwidth", 0.17, .gating = GATES_WITH_REPEATS},
    [NOISE_CPU_LATENCY] = {"cpu-latency", 0.05, .gating = GATES_WITH_REPEATS},
};

/* Pages spread unevenly over L2, so parts of it overflow before the set-aside as a whole is full. */
static bool fills_set_aside(const struct row *row)
{
    return same_string(row->hint, "persisting") && row->bytes >= 0.75 * row->set_aside;
}

/* For a row that does not declare it. A kind of memory that the catalogue lacks is taken for the noisier sort. */
static enum noise_source inferred_source(const struct row *row)
{
    const struct memory_kind *kind = memory_kind_named(row->memory);

    if (same_string(row->agent, "cpu"))
        return SOURCE_CPU;
    if (*row->memory && (!kind || kind->place > PLACE_DEVICE))
        return SOURCE_LINK;
    return starts_with(row->case_id, "persistence/") ? SOURCE_REUSE : SOURCE_KERNEL;
}

static enum noise_source source_of(const struct row *row)
{
    const char *declared = keyed_value(row->params, ' ', "noise");
    char name[16];

    if (list_next(&declared, ' ', name, sizeof name))
        for (enum noise_source source = 0; source < SOURCE_COUNT; source++)
            if (same_string(name, noise_source_names[source]))
                return source;
    return inferred_source(row);
}

enum noise_class noise_class_of(const struct row *row)
{
    const struct metric *metric = metric_named(row->metric);
    bool latency = metric == &metrics[METRIC_LATENCY];
    enum noise_source source = source_of(row);

    if (metric == &metrics[METRIC_SPEEDUP])
        return NOISE_SPEEDUP;
    if (metric == &metrics[METRIC_RESIDENT])
        return NOISE_RESIDENT;
    if (source == SOURCE_CPU)
        return latency ? NOISE_CPU_LATENCY : NOISE_CPU_BANDWIDTH;
    if (source == SOURCE_LINK)
        return latency ? NOISE_LINK_LATENCY : NOISE_LINK_BANDWIDTH;
    if (row->bytes >= (double)(256 * MIB)) /* beyond any L2 */
        return latency ? NOISE_DRAM_LATENCY : NOISE_DRAM_BANDWIDTH;
    if (source == SOURCE_REUSE)
        return fills_set_aside(row) ? NOISE_FULL_SET_ASIDE : NOISE_PERSISTENCE;
    if (latency)
        return NOISE_CACHE_LATENCY;
    return term_has_tag(&all_hints, term_index(&all_hints, row->hint), "l2") ? NOISE_HINTED_CACHE
                                                                             : NOISE_CACHE_BANDWIDTH;
}

double level_of(enum noise_class noise, double value)
{
    /* The bounds keep a zero or an absurd figure finite through every later step. */
    value = fmin(fmax(value, 0), 1e18);
    return noise == NOISE_RESIDENT ? value : log(fmax(value, 1e-12));
}

double value_at(enum noise_class noise, double level)
{
    return noise == NOISE_RESIDENT ? level : exp(level);
}

double change_of(enum noise_class noise, double difference)
{
    return noise == NOISE_RESIDENT ? difference : expm1(fmin(difference, 100));
}

/* Runs made back to back can agree more closely than a machine agrees with itself a day later. */
double own_noise(enum noise_class noise, double deviation)
{
    return fmax(deviation, fmin(noise_floors[noise].deviation, 0.01));
}

/*
 * If cells vary independently, their class's deviation is well known and there are thousands of tests. If they move
 * together from run to run, there is one test, but only `freedom` degrees to make it with. This covers both.
 */
double own_noise_critical(struct critical_values *corrected, double freedom)
{
    return fmax(critical_value(corrected, INFINITY), student_quantile(0.001, freedom));
}

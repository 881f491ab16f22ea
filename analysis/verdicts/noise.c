#include "analysis/verdicts/noise.h"

#include <math.h>
#include <string.h>

#include "base/support/text.h"

/* docs/noise.md has the measurements behind these, and how to repeat them. */
const struct noise_floor noise_floors[NOISE_CLASS_COUNT] = {
    [NOISE_DRAM_BANDWIDTH] = {"dram-bandwidth", "bandwidth of device memory", .deviation = 0.003},
    [NOISE_CACHE_BANDWIDTH] = {"cache-bandwidth", "bandwidth of the GPU's caches", 0.01, .layout = 0.014},
    [NOISE_HINTED_CACHE] = {"hinted-cache", "bandwidth of the GPU's caches, with hints", 0.022, .layout = 0.02},
    [NOISE_DRAM_LATENCY] = {"dram-latency", "latency of device memory", .deviation = 0.003},
    [NOISE_CACHE_LATENCY] = {"cache-latency", "latency of the GPU's caches", 0.005, .layout = 0.01},
    [NOISE_PERSISTENCE] = {"persistence", "bandwidth with a hot set", 0.01, .layout = 0.011},
    [NOISE_FULL_SET_ASIDE] = {"full-set-aside", "bandwidth with a full set-aside", 0.01, .layout = 0.025},
    [NOISE_RESIDENT] = {"resident", "share of a hot set in L2", 0.01, .layout = 0.016},
    [NOISE_PLACED] = {"placed", "bandwidth with a hot set", 0.008, .layout = 0.01},
    [NOISE_PLACED_RESIDENT] = {"placed-resident", "share of a hot set in L2", 0.005, .layout = 0.005},
    [NOISE_SPEEDUP] = {"speedup", "speed-up", .deviation = 0.01},
    [NOISE_LINK_BANDWIDTH] = {"link-bandwidth", "bandwidth over the link", 0.06, 0, {1.19, 1.55}, {1.38, 1.85}},
    [NOISE_LINK_BOTH_WAYS] = {"link-both-ways", "copies both ways at once", 0.06, 0, {1.3, 1.7}, {2.5, 3}},
    [NOISE_LINK_LATENCY] = {"link-latency", "latency over the link", 0.035, 0, {1.15, 1.3}, {1.35, 1.5}},
    [NOISE_CPU_BANDWIDTH] = {"cpu-bandwidth", "CPU bandwidth", 0.17, 0, {2.1, 3.9}, {3.5, 10}},
    [NOISE_CPU_WRITE_COMBINED] = {"cpu-wc-reads", "CPU reads of write-combined memory", 0.17, 0, {7, 10}, {10, 15}},
    [NOISE_CPU_LATENCY] = {"cpu-latency", "time of driver calls", 0.05, 0, {1.45, 1.9}, {1.7, 2.6}},
    [NOISE_DRIVER_BANDWIDTH] = {"driver-bandwidth", "staged copies and migration", 0.06, 0, {1.35, 1.75}, {2.5, 3.5}},
    [NOISE_DRIVER_LATENCY] = {"driver-latency", "time of allocations and waits", 0.1, 0, {1.45, 3}, {2.5, 4}},
    [NOISE_CONTEXT] = {"context", "time to create a context", 0.05, 0, {1.6, 1.6}, {3, 3}},
};

/* How much further CPU timings may differ between two models of CPU. */
#define OTHER_CPU_FACTOR 2.5
#define LARGE_FACTOR 1.25

bool class_depends_on_host(enum noise_class noise)
{
    return noise_floors[noise].same_card.cell > 0;
}

bool is_on_cpu(enum noise_class noise)
{
    return noise >= NOISE_CPU_BANDWIDTH;
}

bool is_share(enum noise_class noise)
{
    return noise == NOISE_RESIDENT || noise == NOISE_PLACED_RESIDENT;
}

bool is_placed(enum noise_class noise)
{
    return noise == NOISE_PLACED || noise == NOISE_PLACED_RESIDENT;
}

struct limits limits_of(enum noise_class noise, enum likeness likeness)
{
    const struct noise_floor *floor = &noise_floors[noise];
    struct limits factors = likeness == SAME_CARD ? floor->same_card : floor->other_host;
    double more = likeness == OTHER_CPU && is_on_cpu(noise) ? OTHER_CPU_FACTOR : 1;
    double margin = USUAL_CRITICAL * M_SQRT2 *
                    fmax(floor->deviation * (likeness == SAME_CARD ? 1 : OTHER_CARD_FACTOR), floor->layout);

    return class_depends_on_host(noise) ? (struct limits){log(factors.cohort * more), log(factors.cell * more)}
                                        : (struct limits){margin, margin};
}

double large_loss(enum noise_class noise, enum likeness likeness)
{
    return fmax(log(LARGE_FACTOR), limits_of(noise, likeness).cell);
}

/* Pages spread unevenly over L2, so parts of it overflow before the set-aside as a whole is full. */
static bool fills_set_aside(const struct row *row)
{
    return same_string(row->hint, "persisting") && row->bytes >= 0.75 * row->set_aside;
}

static bool reads_write_combined(const struct row *row)
{
    const struct memory_kind *kind = memory_kind_named(row->memory);

    return kind && kind->write_combined && kernel_named(row->kernel) && kernel_named(row->kernel)->reads;
}

/* L2 then sets the pace, at any size. */
static bool is_compressed(const struct row *row)
{
    const struct memory_kind *kind = memory_kind_named(row->memory);

    return kind && kind->compressible && (strstr(row->case_id, "/data=uniform") || same_string(row->kernel, "memset"));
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
    bool placed = keyed_value(row->params, ' ', "placements");

    if (metric == &metrics[METRIC_SPEEDUP])
        return NOISE_SPEEDUP;
    if (metric == &metrics[METRIC_RESIDENT])
        return placed ? NOISE_PLACED_RESIDENT : NOISE_RESIDENT;
    if (placed)
        return NOISE_PLACED;
    if (source == SOURCE_CPU)
        return latency ? NOISE_CPU_LATENCY : reads_write_combined(row) ? NOISE_CPU_WRITE_COMBINED : NOISE_CPU_BANDWIDTH;
    if (source == SOURCE_DRIVER && starts_with(row->case_id, "allocation/context"))
        return NOISE_CONTEXT;
    if (source == SOURCE_DRIVER)
        return latency ? NOISE_DRIVER_LATENCY : NOISE_DRIVER_BANDWIDTH;
    if (source == SOURCE_LINK)
        return latency                          ? NOISE_LINK_LATENCY
               : strstr(row->case_id, "/both/") ? NOISE_LINK_BOTH_WAYS
                                                : NOISE_LINK_BANDWIDTH;
    if (row->bytes >= (double)(256 * MIB) && !is_compressed(row)) /* beyond any L2 */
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
    return is_share(noise) ? value : log(fmax(value, 1e-12));
}

double value_at(enum noise_class noise, double level)
{
    return is_share(noise) ? level : exp(level);
}

double change_of(enum noise_class noise, double difference)
{
    return is_share(noise) ? difference : expm1(fmin(difference, 100));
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

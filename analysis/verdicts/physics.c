#include "analysis/verdicts/physics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Room for the error of a clock or a timer. */
#define TIMING_ERROR 1.05

struct link link_of(const char *answer)
{
    static const double lane_rates[] = {0, 0.25, 0.5, 0.985, 1.969, 3.938, 8, 16};
    char *end;

    if (!starts_with(answer, "gen"))
        return (struct link){0};

    unsigned long generation = strtoul(answer + strlen("gen"), &end, 10);
    unsigned long lanes = starts_with(end, " x") ? strtoul(end + strlen(" x"), NULL, 10) : 0;

    if (!generation || generation >= COUNT_OF(lane_rates) || lanes > 32)
        return (struct link){0};
    return (struct link){(unsigned)lanes, lane_rates[generation] * (double)lanes};
}

/* With ATS, as on Grace Hopper, the GPU reaches the host by NVLink, and its PCIe link says nothing. */
struct physics physics_of(double pin_rate, double l2_bytes, const char *link, const char *addressing_mode)
{
    double link_rate = same_string(addressing_mode, "ATS") ? 0 : link_of(link).rate;

    return (struct physics){pin_rate > 0 ? pin_rate : NAN, link_rate > 0 ? link_rate : NAN, l2_bytes};
}

/* NAN or infinite if nothing is known to limit it. */
static double most_for(struct load load, const struct physics *physics)
{
    double moved = load.bytes * (load.kernel ? load.kernel->reads + load.kernel->writes : 1 / load.limit.factor);

    if (load.limit.base == LIMIT_PINS) /* the caches can serve twice the size of L2 in each pass */
        return load.limit.factor * physics->pin_rate * moved / fmax(0, moved - 2 * physics->l2_bytes);
    if (load.limit.base == LIMIT_LINK && (!load.kernel || load.bytes > physics->l2_bytes))
        return load.limit.factor * physics->link_rate;
    return NAN;
}

bool is_beyond_physics(double value, struct load load, const struct physics *physics, struct error *why)
{
    double most = most_for(load, physics);

    if (!(value > TIMING_ERROR * most))
        return false;
    error_set(why, "%.0f GB/s, where the %s allows %.0f", value, load.limit.base == LIMIT_LINK ? "link" : "pin rate",
              most);
    return true;
}

bool row_is_impossible(const struct row *row, const struct physics *physics, struct error *why)
{
    const struct metric *metric = metric_named(row->metric);

    if (row->row_class != CLASS_MEASUREMENT || row->status != STATUS_PASS)
        return false;
    if (isnan(row->value))
        return error_set(why, "it passed and has no value");
    if (!metric || !same_string(row->unit, metric->unit))
        return false;
    if (row->value < metric->least || row->value > metric->most)
        return error_set(why, "%g %s is out of range", row->value, row->unit);
    return physics && metric == &metrics[METRIC_BANDWIDTH] &&
           is_beyond_physics(row->value, (struct load){row_traits(row).limit, kernel_named(row->kernel), row->bytes},
                             physics, why);
}

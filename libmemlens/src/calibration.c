#include "libmemlens/src/calibration.h"

#include <math.h>

#include "libmemlens/src/statistics.h"

/* DRAM adds hundreds of cycles; a smaller gap is noise. */
enum { LEAST_MARGIN_CYCLES = 20 };
#define ERROR_MOST 0.05

/*
 * How far under its miss time a line's threshold lies: half the extra time of a miss, on the lines where that is
 * shortest.
 */
static double margin(uint32_t samples, struct calibration_times *times)
{
    size_t count = 0;

    for (uint32_t i = 0; i < samples; i++)
        if (times->fastest_miss[i] && times->hit[i])
            times->work[count++] = (double)times->fastest_miss[i] - times->hit[i];
    sort_numbers(times->work, count);
    return count ? times->work[count / 10] / 2 : 0;
}

/* A hit in a far slice of L2 can be slower than a miss in a near one, so each line has its own threshold. */
bool calibration_fit(struct calibration *calibration, uint32_t samples, struct calibration_times *times)
{
    double gap = margin(samples, times);
    struct memlens_reading misses, hits;

    calibration->error = 1;
    if (gap < LEAST_MARGIN_CYCLES)
        return false;
    for (uint32_t i = 0; i < samples; i++)
        calibration->thresholds[i] = times->fastest_miss[i] > gap ? times->fastest_miss[i] - (uint32_t)gap : 0;
    if (!calibration_read(calibration, times->fresh_miss, 0, samples, &misses) ||
        !calibration_read(calibration, times->fresh_hit, 0, samples, &hits))
        return false;
    calibration->error = fmax(misses.resident, 1 - hits.resident);
    return calibration->error <= ERROR_MOST;
}

bool calibration_read(const struct calibration *calibration, const uint32_t *cycles, uint32_t skipped, uint32_t end,
                      struct memlens_reading *reading)
{
    unsigned hits[MEMLENS_MAP_PARTS] = {0}, measured[MEMLENS_MAP_PARTS] = {0}, all_hits = 0, all = 0;

    for (uint32_t i = skipped; i < end; i++) {
        size_t part = (size_t)(i - skipped) * MEMLENS_MAP_PARTS / (end - skipped);

        if (cycles[i] && calibration->thresholds[i]) {
            measured[part]++;
            hits[part] += cycles[i] < calibration->thresholds[i];
        }
    }
    for (size_t part = 0; part < MEMLENS_MAP_PARTS; part++) {
        reading->map[part] = measured[part] ? (double)hits[part] / measured[part] : NAN;
        all_hits += hits[part];
        all += measured[part];
    }
    if (!all || (all < MEMLENS_MAP_PARTS / 2 && all < end - skipped))
        return false;

    /* Agresti and Coull's interval, which stays honest at 0 and 1. */
    double centre = (all_hits + 2.0) / (all + 4);

    reading->resident = (double)all_hits / all;
    reading->error = calibration->error + 1.96 * sqrt(centre * (1 - centre) / (all + 4));
    return true;
}

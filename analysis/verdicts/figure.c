#include "analysis/verdicts/figure.h"

#include <math.h>

#include "base/table/read_table.h"
#include "base/table/traits.h"
#include "libmemlens/src/statistics.h"

const struct figure no_figure = {NAN, NAN, NAN, NAN, 0};

static double sign_of(struct scale scale)
{
    return scale.lower_is_better ? -1 : 1;
}

double level_of(struct scale scale, double value)
{
    /* The bounds keep a zero or an absurd figure finite through every later step. */
    value = fmin(fmax(value, 0), 1e18);
    return sign_of(scale) * (scale.in_points ? value : log(fmax(value, 1e-12)));
}

double value_at(struct scale scale, double level)
{
    return scale.in_points ? sign_of(scale) * level : exp(sign_of(scale) * level);
}

double change_of(struct scale scale, double gain)
{
    return scale.in_points ? sign_of(scale) * gain : expm1(sign_of(scale) * gain);
}

const char *change_unit(struct scale scale)
{
    return scale.in_points ? " points" : "%";
}

double loss_of(struct scale scale, double gain)
{
    return -sign_of(scale) * change_of(scale, gain);
}

size_t best_sure_one(size_t count)
{
    return count / 10;
}

double nth_best(double *levels, size_t count, size_t place)
{
    sort_numbers(levels, count);
    return levels[count - 1 - place];
}

/*
 * A round far below the median was hit by a burst, which cannot last a run, so it counts as one floor below. The CPU's
 * pace is drawn anew with each core and can be slow in all rounds, so there only one in five may be a burst's.
 */
static double scatter_of(const double *sorted, size_t count, enum bound bound)
{
    double lowest = sorted[(count - 1) / 2] - bound_rows[bound].drift, sum = 0;

    if (is_the_hosts_speed(bound))
        lowest = fmin(lowest, sorted[count / USUAL_ROUNDS]);
    FOR_EACH (const double, level, sorted, count)
        sum += sorted[count - 1] - fmax(*level, lowest);
    return sum / fmax(1, (double)count - 1);
}

static struct figure figure_of_rounds(const struct row *row, struct scale scale, enum bound bound)
{
    double levels[READ_SAMPLES_MOST];
    size_t count = row->sample_count < COUNT_OF(levels) ? row->sample_count : COUNT_OF(levels);

    for (size_t i = 0; i < count; i++)
        levels[i] = level_of(scale, row->samples[i]);

    size_t lucky = (count + 1) / 4; /* one of three to six rounds */
    float level = (float)nth_best(levels, count, lucky);

    return (struct figure){level, level, (float)levels[count - 1], (float)scatter_of(levels, count, bound),
                           (unsigned)count};
}

struct figure figure_of_row(const struct row *row, struct scale scale, enum bound bound)
{
    if (isnan(row->value))
        return no_figure;
    if (row_has_rounds(row))
        return figure_of_rounds(row, scale, bound);

    double level = level_of(scale, row->value);
    double low = isnan(row->low) ? level : level_of(scale, row->low);
    double high = isnan(row->high) ? level : level_of(scale, row->high);
    float least = (float)fmin(level, fmin(low, high)), best = (float)fmax(level, fmax(low, high));

    return (struct figure){least, (float)level, best, (best - least) / 2, 1};
}

#include "libmemlens/src/statistics.h"

#include <math.h>
#include <string.h>

/* Shell's sort. Most calls are for a few samples, and up to thousands it beats qsort's call for each comparison. */
void sort_numbers(double *numbers, size_t count)
{
    size_t gap = 1;

    while (gap < count / 9)
        gap = 3 * gap + 1;
    for (; gap; gap /= 3) {
        for (size_t i = gap, at; i < count; i++) {
            double number = numbers[i];

            for (at = i; at >= gap && numbers[at - gap] > number; at -= gap)
                numbers[at] = numbers[at - gap];
            numbers[at] = number;
        }
    }
}

double median_in_place(double *numbers, size_t count)
{
    sort_numbers(numbers, count);
    return (numbers[(count - 1) / 2] + numbers[count / 2]) / 2;
}

/* How many samples may be dropped from each end: the number below the median is binomial(count, 1/2). */
static size_t droppable(size_t count)
{
    double term = ldexp(1, -(int)count), tail = term;

    for (size_t dropped = 0;; dropped++) {
        term *= (double)(count - dropped) / (double)(dropped + 1);
        tail += term;
        if (tail > 0.025)
            return dropped;
    }
}

struct summary summarise(const double *samples, size_t count)
{
    double sorted[SAMPLES_MOST];

    memcpy(sorted, samples, count * sizeof *samples);

    double median = median_in_place(sorted, count);
    size_t dropped = droppable(count);

    return (struct summary){median, sorted[dropped], sorted[count - 1 - dropped]};
}

static double mean_of(const double *samples, size_t count)
{
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += samples[i];
    return sum / (double)count;
}

double deviation_of(const double *samples, size_t count)
{
    double mean = mean_of(samples, count), squares = 0;

    for (size_t i = 0; i < count; i++)
        squares += (samples[i] - mean) * (samples[i] - mean);
    return sqrt(squares / (double)(count - 1));
}

struct summary summarise_by_mean(const double *samples, size_t count)
{
    double mean = mean_of(samples, count), freedom = (double)(count - 1);
    double quantile = 1.96 + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom; /* Fisher's series */
    double margin = quantile * deviation_of(samples, count) / sqrt((double)count);

    return (struct summary){mean, mean - margin, mean + margin};
}

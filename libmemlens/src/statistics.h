/* Order statistics of repeated measurements. */
#ifndef LIB_STATISTICS_H
#define LIB_STATISTICS_H

#include <stddef.h>

/* The fewest samples whose range covers the median with 95% confidence, and the most that a summary takes. */
enum { SAMPLES_FOR_INTERVAL = 6, SAMPLES_MOST = 64 };

struct summary {
    double median, low, high;
};

void sort_numbers(double *numbers, size_t count);

/* Sorts `numbers`, of which there is at least one. */
double median_in_place(double *numbers, size_t count);

/*
 * The median of 1 to SAMPLES_MOST samples and its distribution-free 95% interval. With fewer than
 * SAMPLES_FOR_INTERVAL the interval is the range, which covers less.
 */
struct summary summarise(const double *samples, size_t count);

/* The mean of 2 samples or more, and Student's 95% interval; within 2% of its width from 5 samples on. */
struct summary summarise_by_mean(const double *samples, size_t count);

/* The standard deviation of 2 samples or more about their mean. */
double deviation_of(const double *samples, size_t count);

#endif

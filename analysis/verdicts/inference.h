/* The statistics of a difference: robust spreads, Welch's sum of variances, and Student's t. */
#ifndef VERDICTS_INFERENCE_H
#define VERDICTS_INFERENCE_H

#include <stddef.h>

/* The chance that a whole comparison holds a wrong interval, if the noise is normal. */
#define FAMILY_ERROR 0.05

/* More degrees of freedom than this count as infinitely many. */
enum { FREEDOM_MOST = 400 };

/* The t that is exceeded with probability `tail`, which is below one half. `freedom` is rounded down, to at least 1. */
double student_quantile(double tail, double freedom);

/* Those quantiles for one tail, each computed once. */
struct critical_values {
    double tail;
    double known[FREEDOM_MOST + 2];
};

/* For two-sided intervals that hold together over `tests` tests, by Bonferroni's correction. */
struct critical_values critical_values_for(size_t tests);
double critical_value(struct critical_values *values, double freedom);

struct spread {
    double median;
    double deviation; /* the median absolute deviation, scaled to estimate a normal standard deviation */
};

/* Overwrites `numbers`, of which there is at least one. */
struct spread robust_spread(double *numbers, size_t count);

/* The standard error of a median, and the degrees of freedom of a robust deviation, for `count` normal samples. */
double median_error(double deviation, size_t count);
double robust_freedom(size_t count);

/* A sum of independent variances. Starts as {0}. */
struct variance {
    double total;
    double doubt; /* the sum of each term's square over its degrees of freedom */
};

/* `freedom` is INFINITY for a variance that is known. */
void variance_add(struct variance *sum, double variance, double freedom);
/* By Welch and Satterthwaite. */
double variance_freedom(const struct variance *sum);

#endif

#include "analysis/verdicts/signed_ranks.h"

#include <math.h>

enum { MEANS_MOST = SAMPLES_MOST * (SAMPLES_MOST + 1) / 2 };

/* The means beyond the true centre are as many as the sum of the ranks 1 to `count`, each taken on a coin's toss. */
static size_t means_beyond(size_t count, double risk)
{
    double ways[MEANS_MOST + 1] = {1}, allowed = ldexp(risk, (int)count);
    size_t beyond = 0;

    for (size_t rank = 1; rank <= count; rank++)
        for (size_t sum = rank * (rank + 1) / 2; sum >= rank; sum--)
            ways[sum] += ways[sum - rank];
    while (beyond < MEANS_MOST && (allowed -= ways[beyond]) >= 0)
        beyond++;
    return beyond;
}

struct summary summarise_by_ranks(const double *differences, size_t count, double risk)
{
    double means[MEANS_MOST];
    size_t mean_count = 0, beyond = means_beyond(count, risk);

    for (size_t i = 0; i < count; i++)
        for (size_t j = i; j < count; j++)
            means[mean_count++] = (differences[i] + differences[j]) / 2;

    double centre = median_in_place(means, mean_count);

    if (!beyond)
        return (struct summary){centre, -INFINITY, INFINITY};
    return (struct summary){centre, means[beyond - 1], means[mean_count - beyond]};
}

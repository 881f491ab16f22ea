#include "analysis/verdicts/inference.h"

#include <math.h>
#include <stdbool.h>

#include "libmemlens/src/statistics.h"

/* P(T > t), by the finite series that whole degrees of freedom allow. */
static double student_tail(double t, int freedom)
{
    if (freedom > FREEDOM_MOST)
        return erfc(t / M_SQRT2) / 2;

    bool odd = freedom % 2;
    double angle = atan(t / sqrt(freedom)), cosine = cos(angle), term = odd ? cosine : 1, sum = 0;

    for (int power = odd; power <= freedom - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return (1 - (odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum)) / 2;
}

static int whole_freedom(double freedom)
{
    return freedom > FREEDOM_MOST ? FREEDOM_MOST + 1 : freedom >= 1 ? (int)(freedom + 1e-9) : 1;
}

double student_quantile(double tail, double freedom)
{
    double low = 1e-9, high = 1e15;

    for (int step = 0; step < 40; step++) {
        double middle = sqrt(low * high);

        if (student_tail(middle, whole_freedom(freedom)) > tail)
            low = middle;
        else
            high = middle;
    }
    return high;
}

struct critical_values critical_values_for(size_t tests)
{
    return (struct critical_values){.tail = FAMILY_ERROR / 2 / (double)(tests ? tests : 1)};
}

double critical_value(struct critical_values *values, double freedom)
{
    double *known = &values->known[whole_freedom(freedom)];

    if (*known == 0)
        *known = student_quantile(values->tail, freedom);
    return *known;
}

struct spread robust_spread(double *numbers, size_t count)
{
    static const double normal_quartile = 0.6744897501960817;
    double median = median_in_place(numbers, count);

    for (size_t i = 0; i < count; i++)
        numbers[i] = fabs(numbers[i] - median);
    return (struct spread){median, median_in_place(numbers, count) / normal_quartile};
}

double median_error(double deviation, size_t count)
{
    return deviation * sqrt(M_PI_2 / (double)count);
}

/* A median of deviations uses about half of what the samples say about their spread. */
double robust_freedom(size_t count)
{
    return fmax(1, (double)count / 2);
}

void variance_add(struct variance *sum, double variance, double freedom)
{
    sum->total += variance;
    sum->doubt += variance * variance / freedom;
}

double variance_freedom(const struct variance *sum)
{
    return sum->doubt > 0 ? sum->total * sum->total / sum->doubt : INFINITY;
}

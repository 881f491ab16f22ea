/* The expected values are those of SciPy 1.17.1, from the function named at each. */
#include <math.h>

#include "analysis/verdicts/inference.h"
#include "base/support/common.h"
#include "unit.h"

static void assert_close(double got, double expected)
{
    if (!(fabs(got / expected - 1) < 1e-6))
        fail_msg("got %.12g, expected %.12g", got, expected);
}

/* stats.t.isf and stats.norm.isf */
static void quantiles_match(void **state)
{
    static const struct {
        double tail, freedom, t;
    } table[] = {
        {0.025, 1, 12.7062047362},
        {0.025, 2, 4.30265272975},
        {0.025, 3, 3.18244630528},
        {0.025, 8, 2.3060041352},
        {0.025, 31, 2.0395134464},
        {0.025, 400, 1.96591234323},
        {0.025, INFINITY, 1.95996398454},
        {0.001, 1, 318.308838986},
        {0.001, 2, 22.3271247701},
        {0.001, 3, 10.2145318524},
        {0.001, 8, 4.50079093372},
        {0.001, 31, 3.37489928042},
        {0.001, 400, 3.11073127382},
        {0.001, INFINITY, 3.09023230617},
        {2.0833333333333336e-05, 1, 15278.874515},
        {2.0833333333333336e-05, 2, 154.914492577},
        {2.0833333333333336e-05, 3, 37.5137697312},
        {2.0833333333333336e-05, 8, 8.05228155887},
        {2.0833333333333336e-05, 31, 4.76844555095},
        {2.0833333333333336e-05, 400, 4.14406526701},
        {2.0833333333333336e-05, INFINITY, 4.09803812365},
        {2.0833333333333335e-08, 1, 15278874.5368},
        {2.0833333333333335e-08, 2, 4898.97933247},
        {2.0833333333333335e-08, 3, 375.454198861},
        {2.0833333333333335e-08, 8, 19.942790053},
        {2.0833333333333335e-08, 31, 7.20888686964},
        {2.0833333333333335e-08, 400, 5.59193376343},
        {2.0833333333333335e-08, INFINITY, 5.48363812556},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        assert_close(student_quantile(table[i].tail, table[i].freedom), table[i].t);

    struct critical_values values = critical_values_for(1200);

    assert_close(critical_value(&values, 8.9), table[17].t);
    assert_close(critical_value(&values, INFINITY), table[20].t);
    assert_close(critical_value(&values, 8), table[17].t);
}

/* stats.median_abs_deviation(scale="normal") */
static void spreads_match(void **state)
{
    double even[] = {3046.1, 3049.7, 3041.2, 3050.3, 2987.5, 3047.9, 3044.4, 3048.8};
    double odd[] = {2961.0, 2958.2, 2990.6, 2949.9, 2963.3, 2970.1, 2940.8};
    struct spread spread = robust_spread(even, COUNT_OF(even));

    (void)state;
    assert_close(spread.median, 3047);
    assert_close(spread.deviation, 3.92889587904);
    assert_close(robust_spread(odd, COUNT_OF(odd)).deviation, 13.4916801884);
}

/* stats.sem and stats.ttest_ind(equal_var=False).df, for the two lists above */
static void welch_freedom_matches(void **state)
{
    struct variance sum = {0};

    (void)state;
    variance_add(&sum, pow(7.50260520229, 2), 7);
    variance_add(&sum, pow(5.96926367683, 2), 6);
    assert_close(variance_freedom(&sum), 12.720462811491439);
}

static double normal(uint64_t *seed)
{
    double radius = sqrt(-2 * log(1 - random_share(seed)));

    return radius * cos(2 * M_PI * random_share(seed));
}

/* With no floor to help, the interval for a difference of two medians must still keep its promise, and not by far. */
static void interval_covers_a_difference_of_medians(void **state)
{
    enum { SAMPLES = 8, TRIALS = 40000, TESTS = 10 };
    struct critical_values values = critical_values_for(TESTS);
    uint64_t seed = 1;
    int missed = 0;

    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct variance sum = {0};
        double difference = 0, samples[SAMPLES];

        for (int side = -1; side <= 1; side += 2) {
            for (int i = 0; i < SAMPLES; i++)
                samples[i] = normal(&seed);

            struct spread spread = robust_spread(samples, SAMPLES);

            difference += side * spread.median;
            variance_add(&sum, pow(median_error(spread.deviation, SAMPLES), 2), robust_freedom(SAMPLES));
        }
        missed += fabs(difference) > sqrt(sum.total) * critical_value(&values, variance_freedom(&sum));
    }

    int promised = (int)(TRIALS * FAMILY_ERROR / TESTS);

    assert_in_range(missed, promised / 4, promised * 5 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_match),
        cmocka_unit_test(spreads_match),
        cmocka_unit_test(welch_freedom_matches),
        cmocka_unit_test(interval_covers_a_difference_of_medians),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

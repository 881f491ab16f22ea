#include <math.h>

#include "analysis/verdicts/yardstick.h"
#include "libmemlens/src/statistics.h"
#include "unit.h"

enum { TRIALS = 500, ROUNDS_MOST = 20 };

static float scatter_of(const double *rates, size_t count, bool as_times)
{
    double samples[ROUNDS_MOST];

    for (size_t i = 0; i < count; i++)
        samples[i] = as_times ? 1e6 / rates[i] : rates[i];

    struct row row = {.params = "rounds=5", .value = *samples, .samples = samples, .sample_count = count};

    return figure_of_row(&row, (struct scale){.lower_is_better = as_times}, BOUND_LINK).scatter;
}

static size_t draw_rounds(uint64_t *seed, double *rates)
{
    size_t count = 3 + random_next(seed) % (ROUNDS_MOST - 2);

    for (size_t i = 0; i < count; i++)
        rates[i] = 40 + 10 * random_share(seed);
    return count;
}

static void it_is_the_mean_way_from_the_best_round(void **state)
{
    const double rates[] = {exp(-0.02), 1, exp(-0.05), exp(-0.01), exp(-0.04)};

    (void)state;
    assert_float_equal(scatter_of(rates, 5, false), 0.03, 1e-6);
}

static void order_unit_and_a_steady_loss_leave_it(void **state)
{
    uint64_t seed = 1;
    double rates[ROUNDS_MOST];

    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t count = draw_rounds(&seed, rates);
        float before = scatter_of(rates, count, false);

        sort_numbers(rates, count);
        for (size_t i = 0; i < count; i++)
            rates[i] *= 0.7;
        assert_float_equal(scatter_of(rates, count, true), before, 1e-6);
    }
}

static void bursts_in_under_half_the_rounds_add_under_a_floor(void **state)
{
    uint64_t seed = 2;
    double rates[ROUNDS_MOST];

    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t count = draw_rounds(&seed, rates);
        float before = scatter_of(rates, count, false);

        sort_numbers(rates, count);
        for (size_t i = 0; i < (count - 1) / 2; i++)
            rates[i] *= 0.01 + random_share(&seed) / 2;

        float after = scatter_of(rates, count, false);

        assert_true(after > before - 1e-6 && after < before + bound_rows[BOUND_LINK].drift);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_the_mean_way_from_the_best_round),
        cmocka_unit_test(order_unit_and_a_steady_loss_leave_it),
        cmocka_unit_test(bursts_in_under_half_the_rounds_add_under_a_floor),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <math.h>

#include "analysis/verdicts/signed_ranks.h"
#include "unit.h"

/* With powers of two every mean is distinct, so the count of those below the end gives Wilcoxon's critical value. */
static void interval_has_the_tabulated_ranks(void **state)
{
    static const struct {
        size_t count;
        double risk;
        int critical;
    } table[] = {{6, 0.025, 0}, {10, 0.025, 8}, {10, 0.005, 3}, {15, 0.05, 30}, {20, 0.025, 52}, {30, 0.005, 109}};
    double differences[SAMPLES_MOST];

    (void)state;
    for (size_t row = 0; row < sizeof table / sizeof *table; row++) {
        size_t count = table[row].count;
        int below = 0, above = 0;

        for (size_t i = 0; i < count; i++)
            differences[i] = ldexp(1, (int)i);

        struct summary summary = summarise_by_ranks(differences, count, table[row].risk);

        for (size_t i = 0; i < count; i++) {
            for (size_t j = i; j < count; j++) {
                below += (differences[i] + differences[j]) / 2 < summary.low;
                above += (differences[i] + differences[j]) / 2 > summary.high;
            }
        }
        assert_int_equal(below, table[row].critical);
        assert_int_equal(above, table[row].critical);
    }
}

static void too_few_pairs_bound_nothing(void **state)
{
    const double differences[12] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

    (void)state;
    assert_true(isinf(summarise_by_ranks(differences, 11, 1.0 / 4096).low));
    assert_true(summarise_by_ranks(differences, 12, 1.0 / 4096).low == 1);
}

/* Each side is slowed now and then, by much. */
static void bursts_keep_the_risk(void **state)
{
    enum { TRIALS = 2000 };
    uint64_t seed = 1;
    double differences[SAMPLES_MOST];

    (void)state;
    for (size_t count = 5; count <= 25; count += 10) {
        int wrong = 0;

        for (int trial = 0; trial < TRIALS; trial++) {
            for (size_t i = 0; i < count; i++)
                differences[i] = 3 + 100 * (pow(random_share(&seed), 8) - pow(random_share(&seed), 8));
            wrong += summarise_by_ranks(differences, count, 1.0 / 16).high < 3;
        }
        assert_in_range(wrong, TRIALS / 24, TRIALS / 12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interval_has_the_tabulated_ranks),
        cmocka_unit_test(too_few_pairs_bound_nothing),
        cmocka_unit_test(bursts_keep_the_risk),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <math.h>

#include "libmemlens/src/statistics.h"
#include "unit.h"

/* The ranks are those of the usual table of sign-test intervals. */
static void interval_has_the_tabulated_ranks(void **state)
{
    static const struct {
        size_t count;
        int low, high;
    } table[] = {{1, 1, 1}, {5, 1, 5}, {6, 1, 6}, {9, 2, 8}, {12, 3, 10}, {15, 4, 12}, {20, 6, 15}, {50, 18, 33}};
    double samples[SAMPLES_MOST];

    (void)state;
    for (size_t row = 0; row < sizeof table / sizeof *table; row++) {
        size_t count = table[row].count;

        for (size_t i = 0; i < count; i++)
            samples[i] = (double)(count - i);

        struct summary summary = summarise(samples, count);

        assert_true(summary.median == (double)(count + 1) / 2);
        assert_int_equal((int)summary.low, table[row].low);
        assert_int_equal((int)summary.high, table[row].high);
        assert_true(samples[0] == (double)count);
    }
}

static void interval_covers_the_median_of_skewed_data(void **state)
{
    uint64_t seed = 1;
    double samples[SAMPLES_MOST];

    (void)state;
    for (size_t count = SAMPLES_FOR_INTERVAL; count <= SAMPLES_MOST; count += 7) {
        int covered = 0;

        for (int trial = 0; trial < 2000; trial++) {
            for (size_t i = 0; i < count; i++)
                samples[i] = 1 / (1 - random_share(&seed)); /* median 2 */

            struct summary summary = summarise(samples, count);

            covered += summary.low <= 2 && 2 <= summary.high;
        }
        assert_in_range(covered, 1880, 1990);
    }
}

static void interval_covers_the_mean_of_normal_data(void **state)
{
    uint64_t seed = 3;
    double samples[SAMPLES_MOST];

    (void)state;
    for (size_t count = SAMPLES_FOR_INTERVAL; count <= SAMPLES_MOST; count += 14) {
        int covered = 0;

        for (int trial = 0; trial < 4000; trial++) {
            for (size_t i = 0; i < count; i++)
                samples[i] = 5 + sqrt(-2 * log(1 - random_share(&seed))) * cos(2 * M_PI * random_share(&seed));

            struct summary summary = summarise_by_mean(samples, count);

            covered += summary.low <= 5 && 5 <= summary.high;
        }
        assert_in_range(covered, 3750, 3850);
    }
}

static void numbers_are_sorted_and_none_is_lost(void **state)
{
    static double numbers[3000];
    uint64_t seed = 5;

    (void)state;
    for (size_t count = 0; count <= 3000; count += 1 + count / 4) {
        double sum = 0;

        for (size_t i = 0; i < count; i++)
            sum += numbers[i] = (double)(random_next(&seed) % 1000);
        sort_numbers(numbers, count);
        for (size_t i = 0; i < count; i++) {
            assert_true(i == 0 || numbers[i - 1] <= numbers[i]);
            sum -= numbers[i];
        }
        assert_true(sum == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_sorted_and_none_is_lost),
        cmocka_unit_test(interval_has_the_tabulated_ranks),
        cmocka_unit_test(interval_covers_the_median_of_skewed_data),
        cmocka_unit_test(interval_covers_the_mean_of_normal_data),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "analysis/verdicts/level_changes.h"

#include <math.h>
#include <stdlib.h>

#include "unit.h"

enum { NIGHTS = 200, TRIALS = 500 };
#define LIMIT 0.02

static double levels[NIGHTS], scratch[3 * NIGHTS];
static struct shift shifts[NIGHTS];

static size_t search(void)
{
    return find_shifts(levels, NIGHTS, LIMIT, shifts, scratch);
}

/* Within 0.5% of a level, and one night in ten has no figure. */
static void fill(double level)
{
    for (size_t i = 0; i < NIGHTS; i++)
        levels[i] = drand48() < 0.1 ? NAN : level + 0.01 * (drand48() - 0.5);
}

static size_t next_figure(size_t night)
{
    while (isnan(levels[night]))
        night++;
    return night;
}

static void a_step_is_dated_and_a_bad_night_is_not_one(void **state)
{
    (void)state;
    srand48(1);
    for (int trial = 0; trial < TRIALS; trial++) {
        fill(10 * drand48());
        assert_int_equal(search(), 0);

        size_t bad = next_figure(10 + (size_t)(60 * drand48())), step = next_figure(100 + (size_t)(80 * drand48()));
        double size = (drand48() < 0.5 ? -1 : 1) * (0.035 + drand48());

        levels[bad] -= 0.04 + drand48();
        for (size_t i = step; i < NIGHTS; i++)
            levels[i] += size;
        assert_int_equal(search(), 2);
        assert_true(shifts[0].span == SPAN_BRIEF && shifts[0].first == bad && shifts[0].last == bad);
        assert_true(shifts[1].span == SPAN_LASTING && shifts[1].first == step && !shifts[1].gradual);
        assert_true(fabs(shifts[1].size - size) < 0.01);
    }
}

/* From a hundredth of the limit a night to nearly half of it, with a bad night on the way. */
static void a_drift_is_one_change_at_any_pace(void **state)
{
    (void)state;
    srand48(4);
    for (int trial = 0; trial < TRIALS; trial++) {
        double pace = 0.0002 * pow(40, drand48()), start = 5 + 30 * drand48(), end = start + 0.2 / pace;
        size_t bad = 40 + (size_t)(150 * drand48()), lasting = 0;

        for (size_t i = 0; i < NIGHTS; i++)
            levels[i] = 0.004 * drand48() - pace * (fmin(fmax((double)i, start), end) - start);
        levels[bad] -= 0.3;
        for (size_t i = 0, count = search(); i < count; i++)
            lasting += shifts[i].span != SPAN_BRIEF;
        assert_int_equal(lasting, 1);

        const struct shift *drift = shifts + (shifts->span == SPAN_BRIEF);

        assert_true(drift->gradual && fabs(drift->size - (levels[NIGHTS - 1] - levels[0])) < LIMIT / 2);
    }
}

static void two_steps_are_no_drift(void **state)
{
    (void)state;
    srand48(5);
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t first = 20 + (size_t)(60 * drand48()), second = first + LASTING_NIGHTS + (size_t)(30 * drand48());

        for (size_t i = 0; i < NIGHTS; i++)
            levels[i] = 0.008 * drand48() - 0.03 * (i >= first) - 0.05 * (i >= second);
        assert_int_equal(search(), 2);
        assert_true(shifts[0].first == first && shifts[1].first == second && !shifts[0].gradual && !shifts[1].gradual);
    }
}

static void a_lesser_step_brings_no_bad_nights(void **state)
{
    size_t found = 0;

    (void)state;
    srand48(2);
    for (int trial = 0; trial < TRIALS; trial++) {
        fill(0);
        for (size_t i = 100; i < NIGHTS; i++)
            levels[i] -= 0.012;
        levels[150] = -0.025;

        size_t count = search();

        assert_true(count == 0 || (count == 1 && shifts->span != SPAN_BRIEF));
        found += count;
    }
    assert_true(found < TRIALS / 20); /* where the first nights were lucky, the step itself reaches the limit */
}

/* Whatever the levels, the shifts are in order and within the nights. */
static void any_levels_give_ordered_shifts(void **state)
{
    (void)state;
    srand48(3);
    for (int trial = 0; trial < TRIALS; trial++) {
        double level = 0;

        for (size_t i = 0; i < NIGHTS; i++) {
            level = drand48() < 0.3 ? 0.06 * drand48() : level;
            levels[i] = drand48() < 0.1 ? NAN : level;
        }
        for (size_t i = 0, count = search(); i < count; i++) {
            assert_true(shifts[i].usual_first <= shifts[i].usual_last && shifts[i].usual_last < shifts[i].first);
            assert_true(shifts[i].first <= shifts[i].last && shifts[i].last < NIGHTS && fabs(shifts[i].size) > LIMIT);
            assert_true(!i || shifts[i - 1].first < shifts[i].first);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_is_dated_and_a_bad_night_is_not_one),
        cmocka_unit_test(a_drift_is_one_change_at_any_pace),
        cmocka_unit_test(two_steps_are_no_drift),
        cmocka_unit_test(a_lesser_step_brings_no_bad_nights),
        cmocka_unit_test(any_levels_give_ordered_shifts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

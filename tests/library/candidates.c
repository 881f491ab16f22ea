/* The tuner's search, against made-up timings. */
#include <math.h>

#include "lib/candidates.h"
#include "unit.h"

enum { STEP = 3 << 20 };

static struct candidate candidates[CANDIDATES_MOST];

static struct search_space space_for(size_t hot_bytes, int variants)
{
    return (struct search_space){{.set_aside = 3 * STEP}, candidates, hot_bytes, STEP, 10 * STEP, 128 << 20, variants};
}

static void lists_only_settings_that_the_driver_takes(void **state)
{
    uint64_t seed = 1;

    (void)state;
    for (int trial = 0; trial < 300; trial++) {
        struct search_space space =
            space_for(1 + random_next(&seed) % ((size_t)1 << (10 + trial % 25)), 1 + trial % 16);

        space.set_aside_max = STEP * (1 + random_next(&seed) % 40);
        space.baseline.set_aside = trial % 2 ? STEP : 1;

        size_t count = candidates_list(&space, candidates);
        bool has_largest = false;

        assert_in_range(count, 2, CANDIDATES_MOST);
        assert_true(candidates[0].setting.set_aside == space.baseline.set_aside && !candidates[0].setting.variant);
        for (size_t i = 0; i < count; i++) {
            const struct memlens_setting *setting = &candidates[i].setting;

            assert_int_equal(setting->index, i);
            assert_true(setting->set_aside <= space.set_aside_max && setting->variant < space.variants);
            assert_true(setting->window_bytes <= space.window_max && setting->window_bytes <= space.hot_bytes);
            assert_true(setting->hit_ratio >= 0 && setting->hit_ratio <= 1);
            has_largest |= setting->set_aside == space.set_aside_max;
        }
        assert_true(has_largest);
    }
}

/* Five steps or more with a whole window are equally fast, give or take 0.2%. */
static double plateau(void *seed, const struct memlens_setting *setting, size_t repetition)
{
    bool fits = setting->set_aside >= 5 * STEP && setting->window_bytes == 5 * STEP && setting->hit_ratio == 1;

    (void)repetition;
    return (fits ? 0.8 : 1) * (1 + 0.002 * random_share(seed));
}

static void among_ties_the_smallest_set_aside_wins(void **state)
{
    struct search_space space = space_for(5 * STEP, 4);

    (void)state;
    for (uint64_t trial = 0; trial < 100; trial++) {
        uint64_t seed = trial;
        const struct candidate *winner =
            candidates_race(candidates, candidates_list(&space, candidates), plateau, &seed);

        assert_int_equal(winner->setting.set_aside, 5 * STEP);
        assert_int_equal(winner->setting.window_bytes, 5 * STEP);
        assert_int_equal(winner->setting.variant, 0);
    }
}

/* Every window that fills its set-aside is the fastest on the first two copies, and slow on the other five. */
static double lucky_pages(void *unused, const struct memlens_setting *setting, size_t repetition)
{
    (void)unused;
    if (setting->window_bytes && setting->window_bytes == setting->set_aside)
        return repetition < 2 ? 0.5 + 0.001 * setting->index : 1;
    return setting->set_aside == 6 * STEP && setting->window_bytes == 6 * STEP / 16 * 15 ? 0.9 : 1;
}

static void the_luck_of_a_few_locks_does_not_win(void **state)
{
    struct search_space space = space_for(20 * STEP, 4);
    const struct candidate *winner =
        candidates_race(candidates, candidates_list(&space, candidates), lucky_pages, NULL);

    (void)state;
    assert_int_equal(winner->setting.window_bytes, 6 * STEP / 16 * 15);
    assert_int_equal(winner->sample_count, FINAL_SAMPLES);
}

static double fail_at_call(void *calls_left, const struct memlens_setting *setting, size_t repetition)
{
    (void)setting;
    (void)repetition;
    return --*(int *)calls_left ? 1 : -1;
}

static void a_failure_ends_the_race_at_once(void **state)
{
    struct search_space space = space_for(5 * STEP, 1);
    int calls_left = 50;

    (void)state;
    assert_null(candidates_race(candidates, candidates_list(&space, candidates), fail_at_call, &calls_left));
    assert_int_equal(calls_left, 0);
}

static void says_why_to_change_nothing(void **state)
{
    struct search_space small = space_for(STEP, 1), large = space_for(100 * STEP, 1), slice = space_for(STEP, 3);

    (void)state;
    slice.set_aside_step = slice.set_aside_max = 0;
    assert_int_equal(candidates_list(&slice, candidates), 3);
    assert_int_equal(explain_no_change(&slice, 0.1, NAN), MEMLENS_ADVICE_UNAVAILABLE);
    assert_int_equal(explain_no_change(&small, 0.97, 1), MEMLENS_ADVICE_ALREADY_RESIDENT);
    assert_int_equal(explain_no_change(&large, 0.1, 0.1), MEMLENS_ADVICE_TOO_LARGE);
    assert_int_equal(explain_no_change(&small, 0.1, 0.11), MEMLENS_ADVICE_NO_EFFECT);
    assert_int_equal(explain_no_change(&small, 0.1, 0.9), MEMLENS_ADVICE_NO_GAIN);
    assert_int_equal(explain_no_change(&small, NAN, NAN), MEMLENS_ADVICE_NO_GAIN);
    assert_true(worth_applying(1.02, 1.01));
    assert_false(worth_applying(1.005, 1.004));
    assert_false(worth_applying(1.2, 0.99));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_only_settings_that_the_driver_takes),
        cmocka_unit_test(among_ties_the_smallest_set_aside_wins),
        cmocka_unit_test(the_luck_of_a_few_locks_does_not_win),
        cmocka_unit_test(a_failure_ends_the_race_at_once),
        cmocka_unit_test(says_why_to_change_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The tuner's search, against made-up timings. */
#include <math.h>
#include <string.h>

#include "libmemlens/src/advice.h"
#include "unit.h"

enum { STEP = 3 << 20 };

static struct candidate candidates[CANDIDATES_MOST];

static struct search_space space_for(size_t hot_bytes, int variants)
{
    return (struct search_space){{.set_aside = 3 * STEP},
                                 hot_bytes,
                                 STEP,
                                 10 * STEP,
                                 128 << 20,
                                 variants,
                                 {{candidates, hot_bytes, hot_bytes}},
                                 .set_asides = SET_ASIDES_MOST};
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
        space.extents[1] = space.extents[0];
        space.marks = space.node_windows = true;
        space.set_asides = trial % 3 ? SET_ASIDES_MOST : 2 + (size_t)trial % 15;

        size_t count = candidates_list(&space, candidates);
        bool has_largest = false;

        assert_in_range(count, 2, CANDIDATES_MOST);
        assert_true(candidates[0].choice.setting.set_aside == space.baseline.set_aside &&
                    !candidates[0].choice.setting.variant);
        for (size_t i = 0; i < count; i++) {
            const struct memlens_setting *setting = &candidates[i].choice.setting;

            assert_int_equal(setting->index, i);
            assert_true(setting->set_aside <= space.set_aside_max && setting->variant < space.variants);
            assert_true(setting->window_bytes <= space.window_max && setting->window_bytes <= space.hot_bytes);
            assert_true(setting->hit_ratio >= 0 && setting->hit_ratio <= 1);
            assert_true(candidates[i].choice.kept_bytes <= (setting->set_aside ? setting->set_aside : STEP));
            has_largest |= setting->set_aside == space.set_aside_max;
        }
        assert_true(has_largest);
    }
}

/* Five steps or more with a whole window are equally fast, give or take 0.2%. */
static double plateau(void *seed, const struct choice *choice, size_t repetition)
{
    const struct memlens_setting *setting = &choice->setting;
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

        assert_int_equal(winner->choice.setting.set_aside, 5 * STEP);
        assert_int_equal(winner->choice.setting.window_bytes, 5 * STEP);
        assert_int_equal(winner->choice.setting.variant, 0);
    }
}

/* An edited kernel needs no set-aside, and is faster by a given factor than the best that today's kernel can do. */
static double edit_is_faster(void *factor, const struct choice *choice, size_t repetition)
{
    return choice->setting.variant ? 0.8 / *(double *)factor : plateau(&(uint64_t){0}, choice, repetition);
}

static void a_kernel_edit_wins_only_beyond_a_tie(void **state)
{
    struct search_space space = space_for(5 * STEP, 2);
    double tied = 1.002, ahead = 1.02;

    (void)state;
    assert_int_equal(
        candidates_race(candidates, candidates_list(&space, candidates), edit_is_faster, &tied)->choice.setting.variant,
        0);
    assert_int_equal(candidates_race(candidates, candidates_list(&space, candidates), edit_is_faster, &ahead)
                         ->choice.setting.variant,
                     1);
}

/* Every window that fills its set-aside is the fastest on the first two copies, and slow on the other five. */
static double lucky_pages(void *unused, const struct choice *choice, size_t repetition)
{
    const struct memlens_setting *setting = &choice->setting;

    (void)unused;
    if (setting->window_bytes && setting->window_bytes == setting->set_aside)
        return repetition < 2 ? 0.5 + 0.001 * setting->index : 1;
    return setting->set_aside == 6 * STEP && setting->window_bytes == 6 * STEP / 16 * 15 ? 0.9 : 1;
}

static void the_luck_of_a_few_copies_does_not_win(void **state)
{
    struct search_space space = space_for(20 * STEP, 4);
    const struct candidate *winner =
        candidates_race(candidates, candidates_list(&space, candidates), lucky_pages, NULL);

    (void)state;
    assert_int_equal(winner->choice.setting.window_bytes, 6 * STEP / 16 * 15);
    assert_int_equal(winner->sample_count, FINAL_SAMPLES);
}

static double fail_at_call(void *calls_left, const struct choice *choice, size_t repetition)
{
    (void)choice;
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

/* The twin is slower than the baseline by `scatter` in one round of three. */
static struct confirmation confirmed(double speedup, double scatter)
{
    double seconds[CONFIRMATION_ROUNDS][ARMS];

    for (size_t round = 0; round < CONFIRMATION_ROUNDS; round++) {
        seconds[round][ARM_BASELINE] = 1;
        seconds[round][ARM_WINNER] = 1 / speedup;
        seconds[round][ARM_TWIN] = round % 3 ? 1 : 1 + scatter;
    }
    return confirmation_of(seconds, CONFIRMATION_ROUNDS);
}

static void a_gain_must_stand_clear_of_the_scatter(void **state)
{
    const struct confirmation clear = confirmed(1.02, 0.002), small = confirmed(1.005, 0),
                              noisy = confirmed(1.02, 0.02);

    (void)state;
    assert_true(worth_applying(&clear));
    assert_false(worth_applying(&small));
    assert_false(worth_applying(&noisy));
    assert_false(worth_applying(&(struct confirmation){{1.2, 0.99, 1.3}, 0}));
}

static void assert_advice(struct search_space space, struct evidence evidence, enum memlens_advice advice,
                          const char *words)
{
    struct memlens_tuning tuning;

    advise(&space, &evidence, &tuning);
    assert_int_equal(tuning.advice, advice);
    assert_non_null(strstr(tuning.reason, words));
}

static void says_why_to_change_nothing(void **state)
{
    struct search_space small = space_for(STEP, 1), large = space_for(100 * STEP, 1), slice = space_for(STEP, 3);
    const enum memlens_access yes = made_lines_persist(0.3, 0.01), no = made_lines_persist(0.01, 0);

    (void)state;
    assert_int_equal(made_lines_persist(0.98, 0.98), MEMLENS_ACCESS_UNKNOWN);
    assert_int_equal(made_lines_persist(NAN, 0), MEMLENS_ACCESS_UNKNOWN);
    slice.set_aside_step = slice.set_aside_max = 0;
    assert_int_equal(candidates_list(&slice, candidates), 3);
    assert_advice(slice, (struct evidence){.resident = 0.1}, MEMLENS_ADVICE_UNAVAILABLE, "MIG");
    assert_advice(small, (struct evidence){.resident = 0.97}, MEMLENS_ADVICE_ALREADY_RESIDENT, "already");
    assert_advice(large, (struct evidence){.window = yes}, MEMLENS_ADVICE_TOO_LARGE, "larger");
    assert_advice(large, (struct evidence){.window = no}, MEMLENS_ADVICE_NO_EFFECT, "does not reach");
    assert_advice(large, (struct evidence){.resident = NAN}, MEMLENS_ADVICE_NO_GAIN, "no setting");
    assert_advice(small, (struct evidence){.window = yes}, MEMLENS_ADVICE_NO_GAIN, "can be kept");
    assert_advice(small, (struct evidence){confirmed(1.02, 0.02), .window = yes}, MEMLENS_ADVICE_NO_GAIN, "identical");
    large.marks = true;
    assert_advice(large, (struct evidence){.window = no, .marks = yes}, MEMLENS_ADVICE_NO_GAIN, "marks keep");
    assert_advice(large, (struct evidence){.window = no, .marks = no}, MEMLENS_ADVICE_NO_EFFECT, "marks do not");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_only_settings_that_the_driver_takes),
        cmocka_unit_test(among_ties_the_smallest_set_aside_wins),
        cmocka_unit_test(a_kernel_edit_wins_only_beyond_a_tie),
        cmocka_unit_test(the_luck_of_a_few_copies_does_not_win),
        cmocka_unit_test(a_failure_ends_the_race_at_once),
        cmocka_unit_test(a_gain_must_stand_clear_of_the_scatter),
        cmocka_unit_test(says_why_to_change_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

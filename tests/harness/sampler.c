/* Which steps make a sample, on a clock and cores that go as a test says. */
#include "harness/timing/sampler.h"

#include <time.h>

#include "libmemlens/src/clock.h"
#include "unit.h"

#define LONG_STEP 0.007

static struct executor executor;
static struct cell cell;
static struct trial trial = {&cell, &executor.setup.machine, &executor};
static double now, step_seconds;

/* One character a step: a digit is its figure, and a letter is figure 1, 2... on a core that is then found slow. */
static const char *script;
static size_t steps, searches;

FAKE(clock_gettime);
int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    (void)clock;
    *time = (struct timespec){(time_t)now, (long)((now - (double)(time_t)now) * 1e9)};
    return 0;
}

FAKE(find_fast_core);
void __wrap_find_fast_core(const struct topology *topology, int node, struct core_paces *paces)
{
    (void)topology, (void)node, (void)paces;
    searches++;
}

FAKE(core_is_still_fast);
bool __wrap_core_is_still_fast(const struct core_paces *paces)
{
    (void)paces;
    return script[steps - 1] <= '9';
}

static bool step(void *context, size_t repetition, double *seconds)
{
    (void)context, (void)repetition;
    assert_true(script[steps]);
    *seconds = script[steps] <= '9' ? script[steps] - '0' : script[steps] - 'a' + 1;
    steps++;
    now += step_seconds;
    return true;
}

/* The first sample, which must take the whole script. */
static int sample_of(enum bound bound, double seconds_a_step, const char *steps_to_come)
{
    struct sampler sampler = {&trial, step};
    double figure = 0;

    cell.traits.bound = bound;
    executor.warm = true;
    step_seconds = seconds_a_step;
    script = steps_to_come;
    steps = searches = 0;
    assert_true(sampler_warm_up(&sampler) && sampler_take(&sampler, &figure));
    assert_int_equal(script[steps], '\0');
    return (int)figure;
}

static void a_call_is_the_median_of_three_steps_on_a_warm_core(void **state)
{
    (void)state;
    assert_int_equal(sample_of(BOUND_DRIVER, 0.0011, "1111935"), 5);
    assert_int_equal(searches, 1);
}

static void a_slow_core_costs_its_step_and_the_next_cores_first(void **state)
{
    (void)state;
    assert_int_equal(sample_of(BOUND_DRIVER, 0.0011, "11117a111154"), 5);
    assert_int_equal(searches, 2);
}

static void steady_steps_are_kept_when_the_time_is_up(void **state)
{
    (void)state;
    assert_int_equal(sample_of(BOUND_DRIVER, 0.0011, "11116i2i2i2i2"), 6);
}

static void without_a_steady_step_the_fastest_serves(void **state)
{
    (void)state;
    assert_int_equal(sample_of(BOUND_DRIVER, 0.0011, "1i5ic8ii7iiii"), 3);
}

static void one_long_step_is_enough_if_it_is_steady(void **state)
{
    (void)state;
    assert_int_equal(sample_of(BOUND_CPU, LONG_STEP, "14"), 4);
    assert_int_equal(sample_of(BOUND_CPU, LONG_STEP, "a15"), 5);
    assert_int_equal(sample_of(BOUND_CPU, 0.1, "1h6"), 6);
}

static void the_gpus_work_does_not_wait_for_a_core(void **state)
{
    (void)state;
    assert_int_equal(sample_of(BOUND_ENGINE, 0.0011, "ad"), 4);
    assert_int_equal(searches, 0);
}

static void a_round_has_three_short_samples_unless_the_cpu_sets_their_pace(void **state)
{
    (void)state;
    cell.traits.bound = BOUND_ENGINE;
    assert_int_equal(sampler_count_in_round(&(struct sampler){&trial, .step_seconds = 0.001}), 3);
    assert_int_equal(sampler_count_in_round(&(struct sampler){&trial, .step_seconds = LONG_STEP}), 1);
    cell.traits.bound = BOUND_DRIVER;
    assert_int_equal(sampler_count_in_round(&(struct sampler){&trial, .step_seconds = 0.001}), 1);
}

static void only_device_memory_waits_until_freed_memory_is_cleared(void **state)
{
    (void)state;
    executor.cache.cleared_at = clock_seconds() + 0.005;
    assert_int_equal(sample_of(BOUND_LINK, 0.0011, "12"), 2);
    assert_int_equal(sample_of(BOUND_DRAM, 0.0011, "1113"), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_is_the_median_of_three_steps_on_a_warm_core),
        cmocka_unit_test(a_slow_core_costs_its_step_and_the_next_cores_first),
        cmocka_unit_test(steady_steps_are_kept_when_the_time_is_up),
        cmocka_unit_test(without_a_steady_step_the_fastest_serves),
        cmocka_unit_test(one_long_step_is_enough_if_it_is_steady),
        cmocka_unit_test(the_gpus_work_does_not_wait_for_a_core),
        cmocka_unit_test(a_round_has_three_short_samples_unless_the_cpu_sets_their_pace),
        cmocka_unit_test(only_device_memory_waits_until_freed_memory_is_cleared),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

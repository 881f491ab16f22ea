/* What real programs ask of the tuner, against a made-up driver: many buffers, several steps, little time, no harm. */
#include <math.h>
#include <string.h>

#include "fake_driver.h"
#include "memlens.h"
#include "unit.h"

enum { MIB = 1 << 20, LAYERS = 12, BUFFERS = 2 * LAYERS, WEIGHT_BYTES = MIB / 2, BIAS_BYTES = 4096 };

/* Weights and biases in turn, as a model lists them. Only misses on the biases cost time. */
static struct model {
    struct memlens_buffer buffers[BUFFERS];
    double seconds; /* of a step that misses nothing */
    double fading;  /* the share by which it slows in each second since the last marking */
    int steps, writes_from;
    bool waits, elsewhere;
} model;

static struct memlens_program program;
static struct memlens_plan_summary summary;
static struct memlens_error error;
static struct memlens_plan *plan;

static int infer(void *user, const struct memlens_setting *candidate, void *stream)
{
    double missed = 0, age = fake_gpu.persisting_bytes ? fake_gpu.seconds - fake_gpu.marked_at : 0;

    (void)user, (void)candidate, (void)stream;
    for (size_t i = 0; i < BUFFERS; i++)
        if (model.buffers[i].bytes == BIAS_BYTES)
            missed += fake_bulk_read(model.buffers[i].base, BIAS_BYTES) / LAYERS;
    fake_traffic(FAKE_L2);
    *(model.elsewhere ? &fake_gpu.elsewhere : &fake_gpu.seconds) +=
        model.seconds * (1 + 0.1 * missed + model.fading * age);
    if (++model.steps >= model.writes_from)
        fake_gpu.contents[1]++;
    if (model.waits)
        fake_gpu.host_seconds = fake_gpu.seconds;
    return 0;
}

static int start(void **state)
{
    (void)state;
    fake_gpu_start();
    model = (struct model){.seconds = 0.001, .writes_from = INT32_MAX};
    for (size_t i = 0; i < LAYERS; i++) {
        model.buffers[2 * i] = (struct memlens_buffer){FAKE_ALLOCATION(0) + i * MIB, .bytes = WEIGHT_BYTES};
        model.buffers[2 * i + 1] = (struct memlens_buffer){FAKE_ALLOCATION(1) + i * MIB, .bytes = BIAS_BYTES};
    }
    program = (struct memlens_program){model.buffers, BUFFERS, .step = infer};
    return 0;
}

static int tune(void)
{
    memlens_plan_destroy(plan);

    int status = memlens_plan_create(&program, &plan, &summary, &error);

    assert_int_equal(fake_gpu.set_aside, FAKE_STEP);
    assert_int_equal(fake_gpu.persisting_bytes + (size_t)fake_gpu.held, 0);
    return status;
}

static void assert_advice(enum memlens_advice advice, const char *words)
{
    assert_int_equal(tune(), MEMLENS_OK);
    assert_int_equal(summary.tuning.advice, advice);
    assert_non_null(strstr(summary.tuning.reason, words));
}

static void assert_refusal(const char *words)
{
    assert_int_equal(tune(), MEMLENS_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, words));
}

static void the_order_of_the_buffers_does_not_matter(void **state)
{
    uint64_t seed = 1;

    (void)state;
    for (int shuffle = 0; shuffle < 5; shuffle++) {
        assert_advice(MEMLENS_ADVICE_APPLY, "faster");
        assert_float_equal(summary.tuning.speedup, 1.1, 1e-3);
        assert_int_equal(summary.tuning.setting.set_aside, 0);
        for (size_t i = 0; i < BUFFERS; i++) {
            bool first = model.buffers[i].base == FAKE_ALLOCATION(0);

            assert_true(model.buffers[i].bytes == BIAS_BYTES ? summary.kept[i] == 1 : (summary.kept[i] > 0) == first);
        }
        for (size_t i = BUFFERS; i > 1; i--) {
            struct memlens_buffer *other = &model.buffers[random_next(&seed) % i], swapped = *other;

            *other = model.buffers[i - 1];
            model.buffers[i - 1] = swapped;
        }
    }
}

static void a_step_in_another_stream_is_refused_at_once(void **state)
{
    (void)state;
    model.elsewhere = true;
    model.seconds = 0.0002;
    assert_refusal("the timed stream is idle");
    assert_in_range(model.steps, 1, 100);
}

static int put_back(void *user, const struct memlens_setting *candidate, void *stream)
{
    (void)candidate, (void)stream;
    fake_gpu.contents[user ? 1 : 0] = 0;
    return 0;
}

static void a_step_that_changes_its_buffers_runs_once(void **state)
{
    struct memlens_share shares[BUFFERS];

    (void)state;
    model.writes_from = 1;
    assert_refusal(
        "give a `reset` that puts it back, or set `changes_hot` if that is meant, as in a stencil (buffer 1)");
    assert_int_equal(model.steps, 1);
    assert_int_equal(memlens_census(&program, shares, &error), MEMLENS_INVALID_ARGUMENT);
    assert_int_equal(model.steps, 2);
    program.capture = infer; /* as one that warms the step up */
    assert_refusal("changes hot data");
    assert_int_equal(model.steps, 3);
    program.reset = put_back; /* but another buffer */
    assert_refusal("let `reset` put all of it back");
    assert_int_equal(model.steps, 4);
}

static void a_reset_or_the_callers_word_lets_it_go_on(void **state)
{
    (void)state;
    model.writes_from = 1;
    program.changes_hot = true;
    assert_advice(MEMLENS_ADVICE_APPLY, "faster");
    program = (struct memlens_program){model.buffers, BUFFERS, .step = infer, put_back, .user = &model};
    assert_advice(MEMLENS_ADVICE_APPLY, "faster");
    assert_int_equal(fake_gpu.contents[1], 0);
}

static void a_change_that_begins_later_is_noticed_too(void **state)
{
    for (int first = 2; first < 300; first *= 3) {
        start(state);
        model.writes_from = first;
        assert_refusal("changes hot data");
        assert_in_range(model.steps, first, 4 * first + 20);
    }
}

/* It gains nothing, and pays for a set-aside from `user` bytes on. */
static int large_batch(void *user, const struct memlens_setting *candidate, void *stream)
{
    (void)candidate, (void)stream;
    fake_gpu.seconds += fake_gpu.set_aside >= *(size_t *)user ? 0.00122 : 0.001;
    return 0;
}

static int small_batch(void *user, const struct memlens_setting *candidate, void *stream)
{
    (void)user, (void)candidate, (void)stream;
    fake_gpu.seconds +=
        0.001 + 0.001 * fmin(1, fmax(0, 2 - 2 * (double)fake_gpu.persisting_bytes / FAKE_SET_ASIDE_MAX));
    return 0;
}

static void no_step_of_several_is_slowed(void **state)
{
    const struct memlens_step steps[] = {{small_batch, 9}, {large_batch, 1}};
    size_t too_much = 7 * FAKE_STEP;

    (void)state;
    program = (struct memlens_program){model.buffers, BUFFERS, .step = small_batch, .user = &too_much};
    assert_advice(MEMLENS_ADVICE_APPLY, "faster");
    assert_true(summary.tuning.setting.set_aside >= too_much);

    program = (struct memlens_program){model.buffers, BUFFERS, .user = &too_much, .steps = steps, 2};
    assert_advice(MEMLENS_ADVICE_APPLY, "faster");
    assert_int_equal(summary.tuning.setting.set_aside, too_much - FAKE_STEP);
    assert_float_equal(summary.step_speedups[1], 1, 1e-4);
    assert_true(summary.step_speedups[0] > 1.2);
    assert_float_equal(summary.tuning.speedup, 1.9 / (1.8 / summary.step_speedups[0] + 0.1), 1e-3);

    too_much = 2 * FAKE_STEP;
    assert_advice(MEMLENS_ADVICE_NO_GAIN, "slow one of the steps");
    assert_true(summary.step_speedups[0] == 1 && summary.step_speedups[1] == 1);
}

static void renewing_is_advised_only_for_marks_that_fade(void **state)
{
    (void)state;
    assert_advice(MEMLENS_ADVICE_APPLY, "faster");
    assert_true(summary.method == MEMLENS_METHOD_MARKS && summary.renew_seconds == 0);
    model.fading = 0.05;
    assert_advice(MEMLENS_ADVICE_APPLY, "faster");
    assert_float_equal(summary.renew_seconds, sqrt(2 * (LAYERS + 1) * FAKE_MARK_SECONDS / model.fading), 0.005);
}

static void a_step_that_the_host_paces_is_told_to_capture(void **state)
{
    (void)state;
    model.waits = true;
    assert_advice(MEMLENS_ADVICE_APPLY, "faster");
    program.buffer_count = 1;
    assert_advice(MEMLENS_ADVICE_NO_GAIN, "capture=True");
    model.waits = false;
    assert_advice(MEMLENS_ADVICE_NO_GAIN, "marks keep");
}

static void the_search_keeps_to_its_time(void **state)
{
    for (int length = 0; length < 20; length++) {
        start(state);
        model.seconds = 0.0003 * pow(1.5, length);
        program.seconds = length % 2 ? 0 : 3;

        double allowed = length % 2 ? 10 : 3;

        assert_int_equal(tune(), MEMLENS_OK);
        assert_true(fake_gpu.seconds <= allowed);
        if (allowed / model.seconds > 400)
            assert_float_equal(summary.tuning.speedup, 1.1, 1e-3);
        if (summary.tuning.advice != MEMLENS_ADVICE_APPLY)
            assert_int_equal(summary.tuning.advice, MEMLENS_ADVICE_OUT_OF_TIME);
    }
    assert_int_equal(model.steps, 2);
    assert_float_equal(summary.tuning.baseline_seconds, 1.1 * model.seconds, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_order_of_the_buffers_does_not_matter, start),
        cmocka_unit_test_setup(a_step_in_another_stream_is_refused_at_once, start),
        cmocka_unit_test_setup(a_step_that_changes_its_buffers_runs_once, start),
        cmocka_unit_test_setup(a_reset_or_the_callers_word_lets_it_go_on, start),
        cmocka_unit_test(a_change_that_begins_later_is_noticed_too),
        cmocka_unit_test_setup(no_step_of_several_is_slowed, start),
        cmocka_unit_test_setup(renewing_is_advised_only_for_marks_that_fade, start),
        cmocka_unit_test_setup(a_step_that_the_host_paces_is_told_to_capture, start),
        cmocka_unit_test(the_search_keeps_to_its_time),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

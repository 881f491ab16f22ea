/* Plans against a made-up driver. */
#include <string.h>

#include "fake_driver.h"
#include "memlens.h"
#include "unit.h"

enum { MIB = 1 << 20, BUFFERS = 3 };

/* The step reads each buffer. A miss on all of one costs its `cost`, in milliseconds, on top of one for the step. */
static struct work {
    struct memlens_buffer buffers[BUFFERS];
    double cost[BUFFERS];
    double (*read)(const void *base, size_t bytes);
    struct fake_graph graph, executable;
    int captures;
    double instantiation_seconds;
} work;

static struct memlens_program program;
static struct memlens_plan_summary summary;
static struct memlens_error error;

static int read_buffers(void *user, const struct memlens_setting *candidate, void *stream)
{
    (void)user, (void)candidate, (void)stream;
    for (size_t i = 0; i < program.buffer_count; i++)
        fake_gpu.seconds += 0.001 * work.cost[i] * work.read(work.buffers[i].base, work.buffers[i].bytes);
    fake_traffic(FAKE_L2);
    fake_gpu.seconds += 0.001;
    return 0;
}

static double seconds_of_a_step(void)
{
    program.step(NULL, NULL, NULL);

    double start = fake_gpu.seconds;

    program.step(NULL, NULL, NULL);
    return fake_gpu.seconds - start;
}

static void assert_as_found(void)
{
    assert_int_equal(fake_gpu.set_aside, FAKE_STEP);
    assert_int_equal(fake_gpu.window.num_bytes + fake_gpu.persisting_bytes, 0);
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(work.graph.nodes[i].window.num_bytes + work.executable.nodes[i].window.num_bytes, 0);
    assert_int_equal(fake_gpu.held, 0);
}

static struct memlens_plan *create(enum memlens_method method)
{
    struct memlens_plan *plan;

    assert_int_equal(memlens_plan_create(&program, &plan, &summary, &error), MEMLENS_OK);
    assert_as_found();
    assert_int_equal(summary.method, method);
    return plan;
}

/* So does the plan that is loaded from its summary. */
static void assert_it_gains_as_advised(struct memlens_plan *plan)
{
    struct memlens_plan *both[] = {plan, NULL};
    double before = seconds_of_a_step();

    assert_int_equal(memlens_plan_load(&program, &summary, &both[1], &error), MEMLENS_OK);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(memlens_plan_apply(both[i], NULL, &error), MEMLENS_OK);
        assert_float_equal(before / seconds_of_a_step(), summary.tuning.speedup, 1e-3);
        assert_int_equal(memlens_plan_undo(both[i], &error), MEMLENS_OK);
        assert_as_found();
        memlens_plan_destroy(both[i]);
    }
}

static int start(void **state)
{
    (void)state;
    fake_gpu_start();
    work = (struct work){.cost = {0, 0.1, 0.4}, .read = fake_bulk_read};
    for (size_t i = 0; i < BUFFERS; i++)
        work.buffers[i] = (struct memlens_buffer){FAKE_ALLOCATION(i), .bytes = MIB};
    program = (struct memlens_program){work.buffers, BUFFERS, .step = read_buffers};
    return 0;
}

static void marks_the_buffers_that_are_worth_most(void **state)
{
    struct memlens_plan *plan = create(MEMLENS_METHOD_MARKS);

    (void)state;
    assert_int_equal(summary.window_reaches, MEMLENS_ACCESS_NO);
    assert_true(summary.kept[0] == 0 && summary.kept[1] > 0.7 && summary.kept[2] == 1);
    assert_float_equal(summary.tuning.speedup, 1.5 / (1 + 0.1 * (1 - summary.kept[1])), 1e-3);
    assert_float_equal(summary.tuning.resident_after, (1 + summary.kept[1]) / BUFFERS, 0.01);
    assert_it_gains_as_advised(plan);
}

static void one_window_may_cover_neighbours(void **state)
{
    (void)state;
    work.read = fake_read;
    work.buffers[1] = (struct memlens_buffer){FAKE_ALLOCATION(2) - MIB, .bytes = MIB};
    work.buffers[0] = work.buffers[2];
    work.cost[0] = 0.1;
    program.buffer_count = 2;

    struct memlens_plan *plan = create(MEMLENS_METHOD_WINDOW);

    assert_int_equal(summary.window_reaches, MEMLENS_ACCESS_YES);
    assert_true(summary.kept[0] == 1 && summary.kept[1] == 1);

    struct memlens_plan *loaded;

    work.buffers[1].base = FAKE_ALLOCATION(0);
    assert_int_equal(memlens_plan_load(&program, &summary, &loaded, &error), MEMLENS_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "do not lie as they did"));
    work.buffers[1].base = FAKE_ALLOCATION(2) - MIB;
    assert_it_gains_as_advised(plan);
}

static void a_window_reaches_a_buffer_beyond_the_largest_window(void **state)
{
    (void)state;
    work.read = fake_read;
    work.buffers[0].bytes = FAKE_WINDOW_MAX + MIB;
    program.buffer_count = 1;
    memlens_plan_destroy(create(MEMLENS_METHOD_NONE));
    assert_int_equal(summary.window_reaches, MEMLENS_ACCESS_YES);
    assert_int_equal(summary.tuning.advice, MEMLENS_ADVICE_TOO_LARGE);
}

/* As a kernel does whose own hints keep its data, if there is room. */
static double read_with_own_hints(const void *base, size_t bytes)
{
    (void)base, (void)bytes;
    return fake_gpu.set_aside < MIB;
}

static void the_set_aside_alone_may_be_enough(void **state)
{
    (void)state;
    work.read = read_with_own_hints;

    struct memlens_plan *plan = create(MEMLENS_METHOD_SET_ASIDE);

    assert_int_equal(summary.tuning.setting.set_aside, MIB);
    assert_it_gains_as_advised(plan);
}

static int read_columns(void *user, const struct memlens_setting *candidate, void *stream)
{
    (void)user, (void)candidate, (void)stream;
    for (size_t row = 0; row < 64; row++)
        fake_gpu.seconds += 0.001 / 64 * fake_bulk_read(FAKE_ALLOCATION(0) + row * 65536, 16384);
    fake_traffic(FAKE_L2);
    fake_gpu.seconds += 0.001;
    return 0;
}

static void marks_a_view_without_its_gaps(void **state)
{
    (void)state;
    work.buffers[0] = (struct memlens_buffer){FAKE_ALLOCATION(0), 4, {{64, 65536}, {4096, 4}}};
    program = (struct memlens_program){work.buffers, 1, .step = read_columns};

    struct memlens_plan *plan = create(MEMLENS_METHOD_MARKS);

    assert_float_equal(summary.tuning.speedup, 2, 1e-3);
    assert_int_equal(summary.tuning.setting.set_aside, MIB + FAKE_STEP);
    assert_it_gains_as_advised(plan);
}

static int launch_graph(void *user, const struct memlens_setting *candidate, void *stream)
{
    (void)user, (void)candidate, (void)stream;
    fake_gpu.seconds += 0.001 + 0.001 * fake_launch(&work.executable);
    fake_traffic(FAKE_L2);
    return 0;
}

static int capture(void *user, const struct memlens_setting *candidate, void *stream)
{
    (void)user, (void)candidate, (void)stream;
    assert_int_equal(fake_gpu.window.num_bytes + work.executable.nodes[0].window.num_bytes, 0);
    work.captures++;
    for (size_t i = 0; i < 2; i++) {
        work.buffers[i].bytes = MIB / 2;
        work.graph.nodes[i] = (struct fake_node){work.buffers[i].base, .bytes = MIB / 2};
    }
    work.executable = work.graph;
    return 0;
}

static int instantiate(void *user, const struct memlens_setting *candidate, void *stream)
{
    (void)user, (void)candidate, (void)stream;
    fake_gpu.host_seconds = fake_gpu.seconds += work.instantiation_seconds;
    work.executable = work.graph;
    return 0;
}

static void use_a_graph(void)
{
    static CUgraph graph = (CUgraph)&work.graph;

    program = (struct memlens_program){work.buffers, 2, .step = launch_graph, .capture = capture, &graph, instantiate};
    capture(NULL, NULL, NULL);
}

static void gives_each_node_its_window(void **state)
{
    struct memlens_share shares[2];

    (void)state;
    use_a_graph();

    struct memlens_plan *plan = create(MEMLENS_METHOD_NODE_WINDOWS);

    assert_true(work.captures > 3);
    assert_float_equal(summary.tuning.speedup, 2, 1e-3);
    assert_int_equal(memlens_plan_apply(plan, NULL, &error), MEMLENS_OK);
    assert_int_equal(memlens_census(&program, shares, &error), MEMLENS_OK);
    assert_true(shares[0].resident == 1 && shares[1].resident == 1);
    assert_int_equal(memlens_plan_undo(plan, &error), MEMLENS_OK);

    struct memlens_plan *loaded;

    assert_int_equal(
        memlens_plan_load(&(struct memlens_program){work.buffers, .buffer_count = 2}, &summary, &loaded, &error),
        MEMLENS_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "needs the `graph`"));
    assert_it_gains_as_advised(plan);
    program.graph = NULL;
    program.instantiate = NULL;
    assert_it_gains_as_advised(create(MEMLENS_METHOD_MARKS));
}

static void a_graph_that_is_slow_to_change_gets_marks(void **state)
{
    (void)state;
    use_a_graph();
    work.instantiation_seconds = 0.5;

    struct memlens_plan *plan = create(MEMLENS_METHOD_MARKS);

    assert_float_equal(summary.tuning.speedup, 2, 1e-3);
    assert_it_gains_as_advised(plan);
}

static void a_plan_without_a_gain_touches_nothing(void **state)
{
    (void)state;
    memset(work.cost, 0, sizeof work.cost);

    struct memlens_plan *plan = create(MEMLENS_METHOD_NONE);
    int resets = fake_gpu.resets;

    assert_non_null(strstr(summary.tuning.reason, "a window does not reach"));
    assert_non_null(strstr(summary.tuning.reason, "marks keep"));
    assert_it_gains_as_advised(plan);
    assert_int_equal(fake_gpu.resets, resets);
}

static void renewing_brings_faded_marks_back(void **state)
{
    struct memlens_plan *plan = create(MEMLENS_METHOD_MARKS);
    double untouched = seconds_of_a_step();

    (void)state;
    assert_int_equal(memlens_plan_renew(plan, NULL, &error), MEMLENS_INVALID_ARGUMENT);
    assert_int_equal(memlens_plan_apply(plan, NULL, &error), MEMLENS_OK);
    cuCtxResetPersistingL2Cache();
    assert_float_equal(untouched / seconds_of_a_step(), 1, 1e-3);
    assert_int_equal(memlens_plan_renew(plan, NULL, &error), MEMLENS_OK);
    assert_float_equal(untouched / seconds_of_a_step(), summary.tuning.speedup, 1e-3);
    memlens_plan_destroy(plan);
    assert_as_found();
}

static void a_census_sees_an_applied_plan(void **state)
{
    struct memlens_plan *plan = create(MEMLENS_METHOD_MARKS);
    struct memlens_share shares[BUFFERS];

    (void)state;
    assert_int_equal(memlens_plan_apply(plan, NULL, &error), MEMLENS_OK);
    assert_int_equal(memlens_census(&program, shares, &error), MEMLENS_OK);
    for (size_t i = 0; i < BUFFERS; i++)
        assert_float_equal(shares[i].resident, summary.kept[i], 0.01);
    assert_true(fake_gpu.persisting_bytes > MIB);
    memlens_plan_destroy(plan);
}

static void a_context_takes_one_plan_at_a_time(void **state)
{
    struct memlens_plan *first = create(MEMLENS_METHOD_MARKS), *second = create(MEMLENS_METHOD_MARKS), *third;

    (void)state;
    assert_int_equal(memlens_plan_apply(first, NULL, &error), MEMLENS_OK);
    assert_int_equal(memlens_plan_apply(first, NULL, &error), MEMLENS_INVALID_ARGUMENT);
    assert_int_equal(memlens_plan_apply(second, NULL, &error), MEMLENS_INVALID_ARGUMENT);
    assert_int_equal(memlens_plan_create(&program, &third, NULL, &error), MEMLENS_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "already applied"));
    assert_int_equal(memlens_plan_undo(second, &error), MEMLENS_INVALID_ARGUMENT);
    assert_true(!third && fake_gpu.persisting_bytes > MIB);
    memlens_plan_destroy(first);
    assert_it_gains_as_advised(second);
}

static void never_marks_memory_that_is_gone(void **state)
{
    struct memlens_plan *plan = create(MEMLENS_METHOD_MARKS);

    (void)state;
    assert_int_equal(memlens_plan_apply(plan, NULL, &error), MEMLENS_OK);
    fake_gpu.freed = FAKE_ALLOCATION(2);
    assert_int_equal(memlens_plan_renew(plan, NULL, &error), MEMLENS_INVALID_ARGUMENT);
    assert_int_equal(memlens_plan_undo(plan, &error), MEMLENS_OK);
    assert_int_equal(memlens_plan_apply(plan, NULL, &error), MEMLENS_INVALID_ARGUMENT);
    assert_non_null(strstr(error.message, "(buffer 2)"));
    assert_as_found();
    memlens_plan_destroy(plan);
}

static void applying_does_all_or_nothing(void **state)
{
    (void)state;
    for (int with_graph = 0; with_graph < 2; with_graph++) {
        struct memlens_plan *plan = create(with_graph ? MEMLENS_METHOD_NODE_WINDOWS : MEMLENS_METHOD_MARKS);
        long failing = 0;

        do {
            assert_as_found();
            fake_gpu.failing_call = fake_gpu.calls + ++failing;
        } while (memlens_plan_apply(plan, NULL, &error) != MEMLENS_OK);
        assert_true(failing > 12);
        fake_gpu.failing_call = 0;
        memlens_plan_destroy(plan);
        use_a_graph();
    }
}

static void a_driver_call_that_fails_in_the_search_leaves_no_trace(void **state)
{
    struct memlens_plan *plan;

    (void)state;
    use_a_graph();
    memlens_plan_destroy(create(MEMLENS_METHOD_NODE_WINDOWS));
    for (long calls = fake_gpu.calls, failing = 1000; failing < calls - 100; failing += calls / 30) {
        fake_gpu.failing_call = fake_gpu.calls + failing;
        assert_int_equal(memlens_plan_create(&program, &plan, NULL, &error), MEMLENS_CUDA_FAILED);
        assert_as_found();
    }
}

static void names_what_is_wrong_with_a_program(void **state)
{
    const struct memlens_buffer across = {FAKE_ALLOCATION(1) - MIB, 4, {{2, 2 * MIB}}}, on_host = {&work, .bytes = 8};
    const struct memlens_step steps[] = {{read_buffers, 0}, {read_buffers, 2}, {read_buffers, -1}};
    const struct {
        struct memlens_program program;
        const char *words;
    } wrong[] = {
        {{work.buffers, .buffer_count = 1}, "`step` is NULL"},
        {{work.buffers, 0, .step = read_buffers}, "no buffers"},
        {{work.buffers, 1, .step = read_buffers, .variants = -1}, "`variants`"},
        {{work.buffers, 1, .step = read_buffers, .instantiate = instantiate}, "go together"},
        {{work.buffers, 1, .step = read_buffers, .seconds = -1}, "`seconds`"},
        {{work.buffers, 1, .step = read_buffers, .steps = steps, 1}, "either"},
        {{work.buffers, 1, .steps = steps, MEMLENS_STEPS_MOST + 1}, "1 to 16 steps"},
        {{work.buffers, 1, .steps = steps, 1}, "weights"},
        {{work.buffers, 1, .steps = steps + 1, 2}, "weights"},
        {{&across, 1, .step = read_buffers}, "does not hold"},
        {{&on_host, 1, .step = read_buffers}, "not CUDA memory"},
    };
    struct memlens_plan *plan;

    (void)state;
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_int_equal(memlens_plan_create(&wrong[i].program, &plan, NULL, &error), MEMLENS_INVALID_ARGUMENT);
        assert_non_null(strstr(error.message, wrong[i].words));
        assert_null(plan);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(marks_the_buffers_that_are_worth_most, start),
        cmocka_unit_test_setup(one_window_may_cover_neighbours, start),
        cmocka_unit_test_setup(a_window_reaches_a_buffer_beyond_the_largest_window, start),
        cmocka_unit_test_setup(the_set_aside_alone_may_be_enough, start),
        cmocka_unit_test_setup(marks_a_view_without_its_gaps, start),
        cmocka_unit_test_setup(gives_each_node_its_window, start),
        cmocka_unit_test_setup(a_graph_that_is_slow_to_change_gets_marks, start),
        cmocka_unit_test_setup(a_plan_without_a_gain_touches_nothing, start),
        cmocka_unit_test_setup(renewing_brings_faded_marks_back, start),
        cmocka_unit_test_setup(a_census_sees_an_applied_plan, start),
        cmocka_unit_test_setup(a_context_takes_one_plan_at_a_time, start),
        cmocka_unit_test_setup(never_marks_memory_that_is_gone, start),
        cmocka_unit_test_setup(applying_does_all_or_nothing, start),
        cmocka_unit_test_setup(a_driver_call_that_fails_in_the_search_leaves_no_trace, start),
        cmocka_unit_test_setup(names_what_is_wrong_with_a_program, start),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

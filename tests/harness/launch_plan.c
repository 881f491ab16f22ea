/* How a bandwidth kernel is launched, on described GPUs. */
#include "suite/bandwidth/launch_plan.h"

#include "unit.h"

static const struct gpu h100 = {.major = 9,
                                .multiprocessors = 132,
                                .sm_kilohertz = 1980000,
                                .memory_kilohertz = 2619000,
                                .bus_bits = 5120,
                                .l2_bytes = 50 * MIB,
                                .l1_bytes = 228 * KIB};

static struct kernel_launch plan(const struct gpu *gpu, enum kernel kernel, size_t bytes, const char *memory)
{
    struct kernel_launch launch = {0};

    plan_launch(gpu, &(struct kernel_job){kernel, .bytes = bytes}, memory_kind_named(memory), false, &launch);
    return launch;
}

static void only_warm_loads_that_fit_stay_in_l1(void **state)
{
    const struct kernel_job small = {KERNEL_READ, .bytes = 4 * MIB};
    struct kernel_launch bypassing = {.access.bypass_l1 = true}, cold = {0};

    (void)state;
    assert_int_equal(plan(&h100, KERNEL_READ, 228 * KIB * 132, "device").shape, SHAPE_RESIDENT);
    assert_int_equal(plan(&h100, KERNEL_READ, 228 * KIB * 132 + 1, "device").shape, SHAPE_COVERING);
    assert_int_equal(plan(&h100, KERNEL_DOT, 16 * MIB, "device").shape, SHAPE_COVERING);
    assert_int_equal(plan(&h100, KERNEL_COPY, MIB, "device").shape, SHAPE_COVERING);
    assert_int_equal(plan(&h100, KERNEL_READ, MIB, "pinned").shape, SHAPE_COVERING);
    assert_int_equal(plan(&h100, KERNEL_COPY, 16 * KIB, "shared").shape, SHAPE_SHARED);
    plan_launch(&h100, &small, memory_kind_named("device"), false, &bypassing);
    plan_launch(&h100, &small, memory_kind_named("device"), true, &cold);
    assert_int_equal(bypassing.shape, SHAPE_COVERING);
    assert_int_equal(cold.shape, SHAPE_COVERING);
    assert_int_equal(cold.passes, 1);
    bypassing.access = (struct access){HINT_STREAMING, .route = ROUTE_OPERATOR_NO_ALLOCATE};
    plan_launch(&h100, &small, memory_kind_named("device"), false, &bypassing);
    assert_int_equal(bypassing.shape, SHAPE_COVERING);
}

static void blocks_are_limited_only_for_mixed_dram_traffic_on_hopper(void **state)
{
    struct gpu ampere = h100;

    (void)state;
    ampere.major = 8;

    /* Eight blocks fill a multiprocessor. A block of triad moves three arrays and one of copy two, in equal parts. */
    unsigned copy = plan(&h100, KERNEL_COPY, 2 * GIB, "device").blocks_per_multiprocessor;
    unsigned triad = plan(&h100, KERNEL_TRIAD, 2 * GIB, "device").blocks_per_multiprocessor;

    assert_in_range(copy, 2, 7);
    assert_in_range(3 * triad, 2 * copy - 1, 2 * copy + 2);
    assert_int_equal(plan(&h100, KERNEL_READ, 2 * GIB, "device").blocks_per_multiprocessor, 0);
    assert_int_equal(plan(&h100, KERNEL_WRITE, 2 * GIB, "device").blocks_per_multiprocessor, 0);
    assert_int_equal(plan(&h100, KERNEL_COPY, 40 * MIB, "device").blocks_per_multiprocessor, 0);
    assert_int_equal(plan(&h100, KERNEL_COPY, 2 * GIB, "pinned").blocks_per_multiprocessor, 0);
    assert_int_equal(plan(&ampere, KERNEL_COPY, 2 * GIB, "device").blocks_per_multiprocessor, 0);
}

static void a_sample_from_dram_has_the_fewest_passes_that_last_a_millisecond(void **state)
{
    const double bytes_a_millisecond = 3352.32e6; /* at an H100's pin rate */

    (void)state;
    for (size_t bytes = 64 * MIB; bytes < 8 * GIB; bytes += bytes / 3) {
        double passes = (double)plan(&h100, KERNEL_COPY, bytes, "device").passes, moved = 2.0 * (double)bytes;

        assert_true(passes * moved >= bytes_a_millisecond && (passes - 1) * moved < bytes_a_millisecond);
    }
}

static void a_sample_has_a_pass_whatever_is_asked(void **state)
{
    const struct gpu unknown = {.multiprocessors = 1};
    uint64_t seed = 1;

    (void)state;
    for (int i = 0; i < 2000; i++) {
        size_t bytes = 1 + (random_next(&seed) >> random_next(&seed) % 40);
        const char *memory = memory_kinds[random_next(&seed) % all_kinds.count].term.name;

        assert_in_range(plan(i % 2 ? &h100 : &unknown, random_next(&seed) % KERNEL_COUNT, bytes, memory).passes, 1,
                        INT32_MAX);
    }
    /* Each pass of a baseline is a call to the driver, which takes microseconds however small it is. */
    assert_in_range(plan(&h100, KERNEL_MEMSET, KIB, "device").passes, 2, 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_warm_loads_that_fit_stay_in_l1),
        cmocka_unit_test(blocks_are_limited_only_for_mixed_dram_traffic_on_hopper),
        cmocka_unit_test(a_sample_from_dram_has_the_fewest_passes_that_last_a_millisecond),
        cmocka_unit_test(a_sample_has_a_pass_whatever_is_asked),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

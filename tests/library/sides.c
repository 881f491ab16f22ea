/* The map of L2's sides, on a made-up GPU whose truth is known. */
#include <string.h>

#include "fake_driver.h"
#include "memlens.h"
#include "unit.h"

#define BUFFER ((char *)FAKE_ALLOCATION(1))

static int start(void **state)
{
    (void)state;
    fake_gpu_start();
    return 0;
}

static void assert_mapped(char *buffer, size_t bytes)
{
    struct memlens_sides *sides;

    assert_int_equal(memlens_sides_create(buffer, bytes, NULL, &sides, NULL), MEMLENS_OK);

    const struct memlens_side_map maps[] = {memlens_sides_for_host(sides), memlens_sides_for_kernel(sides)};

    assert_ptr_not_equal(maps[0].pages, maps[1].pages);
    for (const struct memlens_side_map *map = maps; map < maps + 2; map++) {
        assert_int_equal(map->mask, fake_gpu.side_mask);
        assert_int_equal(map->multiprocessor_count, FAKE_MULTIPROCESSORS + 1);
        assert_int_equal(map->multiprocessors[0], MEMLENS_NO_SIDE);
        for (unsigned i = 1; i <= FAKE_MULTIPROCESSORS; i++)
            assert_int_equal(map->multiprocessors[i], fake_side_of_multiprocessor(i));
        for (size_t offset = 0; offset < bytes; offset += 1000)
            assert_int_equal(memlens_sides_at(*map, buffer + offset), fake_side_at((uintptr_t)buffer + offset));
        assert_int_equal(memlens_sides_at(*map, buffer + bytes - 1), fake_side_at((uintptr_t)buffer + bytes - 1));
    }
    memlens_sides_destroy(sides);
    assert_int_equal(fake_gpu.held, 0);
}

static void assert_no_map(char *buffer, size_t bytes, int status, const char *cause)
{
    struct memlens_sides *sides = (struct memlens_sides *)buffer;
    struct memlens_error error;

    assert_int_equal(memlens_sides_create(buffer, bytes, NULL, &sides, &error), status);
    assert_non_null(strstr(error.message, cause));
    assert_null(sides);
    assert_int_equal(fake_gpu.held, 0);
}

static void learns_any_mask(void **state)
{
    static const uint32_t masks[] = {0x1000, 0x1FF000, 0x101000, 0x53000};

    (void)state;
    for (size_t i = 0; i < sizeof masks / sizeof *masks; i++) {
        fake_gpu.side_mask = masks[i];
        assert_mapped(BUFFER, FAKE_ALLOCATION_BYTES);
    }
}

static void touches_only_a_buffer_that_ends_anywhere(void **state)
{
    static const size_t parts[][2] = {{0, 4}, {MEMLENS_PAGE_BYTES - 4, 8}, {12348, 5 << 20}};

    (void)state;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        fake_gpu.lowest_atomic = fake_gpu.highest_atomic = 0;
        assert_mapped(BUFFER + parts[i][0], parts[i][1]);
        assert_in_range(fake_gpu.lowest_atomic, (uintptr_t)BUFFER + parts[i][0], fake_gpu.highest_atomic);
        assert_true(fake_gpu.highest_atomic + 4 <= (uintptr_t)BUFFER + parts[i][0] + parts[i][1]);
    }
}

static void outlasts_a_disturbance_or_says_so(void **state)
{
    (void)state;
    fake_gpu.disturbed_timings = 20;
    assert_mapped(BUFFER, FAKE_ALLOCATION_BYTES);
    fake_gpu.disturbed_timings = 1000;
    assert_no_map(BUFFER, FAKE_ALLOCATION_BYTES, MEMLENS_UNCLEAR, "the GPU is busy");
    fake_gpu.disturbed_timings = 0;
    fake_gpu.busy_multiprocessors = 1;
    assert_no_map(BUFFER, FAKE_ALLOCATION_BYTES, MEMLENS_UNCLEAR, "multiprocessors are busy");
}

static void never_guesses(void **state)
{
    (void)state;
    fake_gpu.small_pages = BUFFER;
    assert_no_map(BUFFER, FAKE_ALLOCATION_BYTES, MEMLENS_UNCLEAR, "this buffer does not follow");
    fake_gpu_start();
    fake_gpu.side_product = 0x6000;
    assert_no_map(BUFFER, FAKE_ALLOCATION_BYTES, MEMLENS_UNCLEAR, "follow no rule");
    for (size_t i = 0; i < 2; i++) { /* chunks of another size */
        fake_gpu_start();
        fake_gpu.side_mask = i ? 0x12000 : 0x11800;
        assert_no_map(BUFFER, FAKE_ALLOCATION_BYTES, MEMLENS_UNCLEAR, "follow no rule");
    }
    fake_gpu_start();
    fake_gpu.far_cycles = 0;
    assert_no_map(BUFFER, FAKE_ALLOCATION_BYTES, MEMLENS_ONE_SIDE, "one side");
    fake_gpu_start();
    fake_gpu.name = "Made-up GPU MIG 1g.10gb";
    assert_no_map(BUFFER, FAKE_ALLOCATION_BYTES, MEMLENS_UNCLEAR, "MIG");
}

static void refuses_what_an_atomic_could_fault_on(void **state)
{
    (void)state;
    fake_gpu.read_only = BUFFER + FAKE_ALLOCATION_BYTES - MEMLENS_PAGE_BYTES;
    assert_no_map(BUFFER + 4, FAKE_ALLOCATION_BYTES - MEMLENS_PAGE_BYTES, MEMLENS_INVALID_ARGUMENT, "writable");
    assert_no_map(BUFFER, FAKE_ALLOCATION_BYTES + 4, MEMLENS_INVALID_ARGUMENT, "does not hold");
    assert_no_map(BUFFER + 1, 4096, MEMLENS_INVALID_ARGUMENT, "multiples of 4");
    assert_no_map(BUFFER, 0, MEMLENS_INVALID_ARGUMENT, "not CUDA memory");
    assert_int_equal(memlens_sides_create(BUFFER, 4096, NULL, NULL, NULL), MEMLENS_INVALID_ARGUMENT);
    assert_int_equal(fake_gpu.highest_atomic, 0);
}

static void gives_everything_back_when_any_call_fails(void **state)
{
    struct memlens_sides *sides;

    (void)state;
    assert_int_equal(memlens_sides_create(BUFFER, 4096, NULL, &sides, NULL), MEMLENS_OK);

    long calls = fake_gpu.calls;

    memlens_sides_destroy(sides);
    for (long call = 1; call <= calls; call++) {
        fake_gpu.failing_call = fake_gpu.calls + call;
        assert_no_map(BUFFER, 4096, MEMLENS_CUDA_FAILED, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(learns_any_mask, start),
        cmocka_unit_test_setup(touches_only_a_buffer_that_ends_anywhere, start),
        cmocka_unit_test_setup(outlasts_a_disturbance_or_says_so, start),
        cmocka_unit_test_setup(never_guesses, start),
        cmocka_unit_test_setup(refuses_what_an_atomic_could_fault_on, start),
        cmocka_unit_test_setup(gives_everything_back_when_any_call_fails, start),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

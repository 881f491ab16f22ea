/* Strided views, against a list of their bytes made one element at a time. */
#include <string.h>

#include "libmemlens/src/shape.h"
#include "unit.h"

enum { BASE = 1 << 22, REACH = 1 << 21 };

static bool in_view[2 * REACH];

/* Returns how many bytes it has. */
static size_t list_bytes(const struct memlens_buffer *view)
{
    const struct memlens_axis *axes = view->axes;
    size_t count = axes[0].count * axes[1].count * axes[2].count;

    memset(in_view, 0, sizeof in_view);
    for (size_t i = 0; i < count; i++) {
        ptrdiff_t offset = REACH;

        for (size_t axis = 0, left = i; axis < 3; left /= axes[axis++].count)
            offset += (ptrdiff_t)(left % axes[axis].count) * axes[axis].stride;
        memset(&in_view[offset], 1, view->bytes);
    }
    return count * view->bytes;
}

/* A slice of an array of three axes, transposed and reversed at random. Its rows leave gaps of over a sector. */
static struct memlens_buffer random_slice(uint64_t *seed)
{
    struct memlens_buffer view = {(const void *)BASE, .bytes = 4};
    ptrdiff_t stride = 4;

    for (size_t axis = 0, first = random_next(seed) % 3; axis < 3; axis++) {
        size_t count = 1 + random_next(seed) % (axis ? 12 : 200);

        view.axes[(first + axis) % 3] = (struct memlens_axis){count, random_next(seed) % 4 ? stride : -stride};
        stride *= (ptrdiff_t)(count + (axis ? random_next(seed) % 3 : 16));
    }
    return view;
}

static void covers_a_slice_and_nothing_else(void **state)
{
    static uint64_t addresses[64];
    uint64_t seed = 1;

    (void)state;
    for (int trial = 0; trial < 200; trial++) {
        struct memlens_buffer view = random_slice(&seed);
        size_t bytes = list_bytes(&view), found = 0;
        struct shape shape;

        assert_true(shape_of(&view, &shape));
        assert_int_equal(shape_address(&shape, shape.bytes - 1), shape.base + shape_span(&shape) - 1);
        for (uint64_t offset = 0, last = 0; offset < shape.bytes; offset++) {
            uint64_t address = shape_address(&shape, offset);

            assert_true(address >= last && in_view[address - BASE + REACH]);
            found += address > last;
            last = address;
        }
        assert_int_equal(found, bytes);

        /* The same buffer twice, as with tied weights. */
        uint32_t samples = shapes_sample((struct shape[]){shape, shape}, 2, 64, addresses);

        assert_in_range(samples, 1, 64);
        for (uint32_t i = 0; i < samples; i++) {
            assert_true(in_view[addresses[i] - BASE + REACH]);
            assert_true(shape.bytes < 2048 || (addresses[i] ^ 256) - shape.base < shape_span(&shape));
            assert_true(i == 0 || addresses[i] / PROBE_UNIT_BYTES > addresses[i - 1] / PROBE_UNIT_BYTES);
        }
    }
}

static void assert_one_run(struct memlens_buffer view, uint64_t run)
{
    struct shape shape;

    assert_true(shape_of(&view, &shape));
    assert_int_equal(shape.axes, 0);
    assert_int_equal(shape.run, run);
}

static void joins_what_leaves_no_sector_out(void **state)
{
    const void *base = (const void *)BASE;

    (void)state;
    assert_one_run((struct memlens_buffer){base, 4, {{10, 400}, {100, 4}}}, 4000);
    assert_one_run((struct memlens_buffer){base, 4, {{1000, 0}, {100, 4}}}, 400);  /* a broadcast */
    assert_one_run((struct memlens_buffer){base, 4, {{100, 8}}}, 796);             /* every other element */
    assert_one_run((struct memlens_buffer){base, 4, {{10, 256}, {5, 512}}}, 4356); /* windows that overlap */
}

static void refuses_what_is_empty_or_endless(void **state)
{
    const struct memlens_buffer refused[] = {
        {(const void *)BASE, .bytes = 0},
        {(const void *)BASE, .bytes = SIZE_MAX},
        {(const void *)UINTPTR_MAX, .bytes = 2},
        {(const void *)BASE, 4, {{SIZE_MAX, 4096}}},
        {(const void *)BASE, 4, {{2, PTRDIFF_MIN}}},
        {(const void *)BASE, 4, {{3, -BASE}}},
    };
    struct shape shape;

    (void)state;
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_false(shape_of(&refused[i], &shape));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(covers_a_slice_and_nothing_else),
        cmocka_unit_test(joins_what_leaves_no_sector_out),
        cmocka_unit_test(refuses_what_is_empty_or_endless),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

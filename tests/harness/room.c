/* Whether a case is too large for a GPU depends on the GPU and the case, and not on what others have taken. */
#include "harness/memory/buffer_cache.h"
#include "unit.h"

static bool outgrows(const char *kind, size_t held, size_t bytes)
{
    const struct machine machine = {.gpu = {.memory_bytes = 16 * GIB, .free_bytes = 64 * MIB}};
    struct buffer_cache cache = {.machine = &machine, .buffers = {{memory_kind_named(kind), .bytes = held}}};

    return buffer_cache_outgrows_machine(&cache, (struct buffer_request){memory_kind_named(kind), .bytes = bytes});
}

static void memory_that_is_taken_does_not_make_a_gpu_small(void **state)
{
    (void)state;
    assert_false(outgrows("device", 0, 12 * GIB));
    assert_false(outgrows("device", 6 * GIB, 6 * GIB));
    assert_false(outgrows("managed", 256 * MIB, 256 * MIB));
}

static void the_buffers_of_a_case_count_together(void **state)
{
    (void)state;
    assert_true(outgrows("device", 0, 16 * GIB));
    assert_true(outgrows("device", 10 * GIB, 6 * GIB));
    assert_true(outgrows("managed", 4 * GIB, 256 * MIB));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_that_is_taken_does_not_make_a_gpu_small),
        cmocka_unit_test(the_buffers_of_a_case_count_together),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

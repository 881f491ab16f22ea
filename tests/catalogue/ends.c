/* Needs, noise, locks and the device of a buffer follow both ends of a cell. */
#include <stdlib.h>
#include <sys/file.h>

#include "harness/memory/buffer_cache.h"
#include "harness/worker/locks.h"
#include "machines/described.h"
#include "suite/suite.h"
#include "unit.h"

static void needs_noise_and_locks_follow_either_end(void **state)
{
    static const struct {
        const char *ends, *noise;
        unsigned needs;
        int host_lock, fabric_lock;
    } cases[] = {
        {"from=device/to=pool", "kernel", NEEDS_GPU | NEEDS_POOLS, 0, LOCK_SH},
        {"from=pinned/from-node=near/to=device", "link", NEEDS_GPU, LOCK_EX, LOCK_SH},
        {"from=device/to=host-vmm/to-node=far", "link", NEEDS_GPU | NEEDS_HOST_VMM, LOCK_EX, LOCK_SH},
        {"from=device/from-device=1/to=device", "link", NEEDS_GPU | NEEDS_SECOND_GPU, LOCK_EX, LOCK_EX},
        {"from=device/to=device/to-device=3", "link", NEEDS_GPU | NEEDS_SECOND_GPU, LOCK_EX, LOCK_EX},
        {"from=device/to=peer", "link", NEEDS_GPU | NEEDS_PEER, LOCK_EX, LOCK_EX},
    };
    char id[CASE_ID_BYTES];
    struct cell cell;

    (void)state;
    setenv("MEMLENS_LOCK_DIR", ".", 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct locks locks = {0};

        FORMAT_STRING(id, "bandwidth/between/%s/manner=boldly", cases[i].ends);
        assert_true(cell_from_id(&memlens_suite, id, &cell));
        assert_string_equal(bound_rows[cell.traits.bound].noise, cases[i].noise);
        assert_int_equal(cell.needs, cases[i].needs);
        assert_true(locks_prepare_for(&locks, &cell));
        assert_int_equal(locks.host.held, cases[i].host_lock);
        assert_int_equal(locks.fabric.held, cases[i].fabric_lock);
        locks_release(&locks);
    }
}

static int current_device, device_at_allocation;

FAKE(memory_use_device);
int __wrap_memory_use_device(int ordinal, struct error *error)
{
    (void)error;
    current_device = ordinal;
    return 0;
}

static int allocate(struct buffer *buffer, const struct gpu *gpu, struct error *error)
{
    (void)error;
    assert_int_equal(buffer->ordinal, gpu->ordinal);
    device_at_allocation = current_device;
    return 0;
}

static void release(struct buffer *buffer)
{
    (void)buffer;
}

FAKE(operations_of);
const struct memory_operations *__wrap_operations_of(const struct memory_kind *kind)
{
    static const struct memory_operations operations = {.allocate = allocate, .release = release};

    (void)kind;
    return &operations;
}

static void an_end_is_allocated_on_its_own_device(void **state)
{
    const struct machine machine = {.gpu = server_gpu(6)};
    struct buffer_cache cache = {.machine = &machine};
    struct buffer_request request = {memory_kind_named("device"), MIB, .device_step = 3};
    const struct buffer *buffer;
    struct error error;

    (void)state;
    assert_int_equal(buffer_cache_take(&cache, request, &buffer, &error), 0);
    assert_int_equal(device_at_allocation, 1);
    assert_int_equal(current_device, 6);
    buffer_cache_end_case(&cache);
    request.device_step = 0;
    assert_int_equal(buffer_cache_take(&cache, request, &buffer, &error), 0);
    assert_int_equal(buffer->ordinal, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(needs_noise_and_locks_follow_either_end),
        cmocka_unit_test(an_end_is_allocated_on_its_own_device),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* memlens_classify and memlens_inspect, over a made-up driver. */
#include <string.h>

#include "checks/fake_pointers.h"
#include "memlens.h"
#include "unit.h"

static struct memlens_pointer_details inspect(const void *pointer)
{
    struct memlens_pointer_details details;

    memset(&details, 0xFF, sizeof details);
    assert_int_equal(memlens_inspect(pointer, &details), MEMLENS_OK);
    assert_int_equal(details.reserved[0] | details.pointer.reserved[0], 0);
    assert_int_equal(fake.singular_calls, 0);
    assert_int_equal(fake.handles_held, 0);
    return details;
}

static void assert_nothing_there(struct memlens_pointer pointer, enum memlens_kind kind)
{
    assert_int_equal(pointer.kind, kind);
    assert_int_equal(pointer.device, -1);
    assert_null(pointer.base);
    assert_int_equal(pointer.size, 0);
}

static void each_kind(void **state)
{
    static const struct {
        const char *name;
        enum memlens_kind kind;
        enum memlens_allocator allocator;
    } table[] = {
        {"device", MEMLENS_KIND_DEVICE, MEMLENS_ALLOCATOR_PLAIN},
        {"pool", MEMLENS_KIND_DEVICE, MEMLENS_ALLOCATOR_POOL},
        {"vmm", MEMLENS_KIND_DEVICE, MEMLENS_ALLOCATOR_VMM},
        {"managed", MEMLENS_KIND_MANAGED, MEMLENS_ALLOCATOR_PLAIN},
        {"managed-pool", MEMLENS_KIND_MANAGED, MEMLENS_ALLOCATOR_POOL},
        {"pinned", MEMLENS_KIND_PINNED, MEMLENS_ALLOCATOR_PLAIN},
        {"host-vmm", MEMLENS_KIND_PINNED, MEMLENS_ALLOCATOR_VMM},
    };

    (void)state;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        fake_reset((struct pointer_faults){0});

        const struct buffer *buffer = fake_allocate(table[i].name, 5000, 6);
        char *inside = (char *)buffer->device + 4999;
        struct memlens_pointer_details details = inspect(inside);

        assert_int_equal(details.pointer.kind, table[i].kind);
        assert_int_equal(details.pointer.device, 6);
        assert_ptr_equal(details.pointer.base, buffer->device);
        assert_int_equal(details.pointer.size, 5000);
        assert_int_equal(details.allocator, table[i].allocator);
        assert_int_equal(details.host_access, buffer->host ? MEMLENS_ACCESS_YES : MEMLENS_ACCESS_NO);
        assert_ptr_equal(details.host_address, buffer->host ? inside : NULL);
        assert_ptr_equal(details.device_address, inside);
    }
}

static void a_foreign_address_takes_one_call(void **state)
{
    struct memlens_pointer pointer;

    fake_reset((struct pointer_faults){0});
    assert_int_equal(memlens_classify(state, &pointer), MEMLENS_OK);
    assert_nothing_there(pointer, MEMLENS_KIND_PAGEABLE);
    assert_int_equal(fake.plural_calls, 1);
    assert_int_equal(inspect(state).device_access, MEMLENS_ACCESS_NO);
    fake.pageable_access = true;
    assert_int_equal(inspect(state).device_access, MEMLENS_ACCESS_IF_MAPPED);
    assert_ptr_equal(inspect(state).device_address, state);
}

static void memory_that_appears_where_there_was_none_is_seen_in_full(void **state)
{
    struct memlens_pointer pointer;

    (void)state;
    fake_reset((struct pointer_faults){0});

    const struct buffer *buffer = fake_allocate("registered", 100, 2);

    for (int round = 0; round < 3; round++) {
        fake.only_reserved = true;
        memlens_classify(buffer->host, &pointer);
        assert_nothing_there(pointer, MEMLENS_KIND_PAGEABLE);
        fake.only_reserved = false;
        fake.plural_calls = 0;
        for (int again = 0; again < 2; again++) {
            memlens_classify(buffer->host, &pointer);
            assert_int_equal(pointer.kind, MEMLENS_KIND_PINNED);
            assert_ptr_equal(pointer.base, buffer->host);
            assert_int_equal(pointer.size, 100);
        }
        assert_int_equal(fake.plural_calls, 3); /* only the first guess was wrong */
    }
}

static void unknown_when_the_driver_cannot_be_asked(void **state)
{
    const struct pointer_faults faults[] = {{.no_driver = true}, {.driver_result = CUDA_ERROR_NOT_INITIALIZED}};

    (void)state;
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        fake_reset(faults[i]);

        struct memlens_pointer_details details = inspect(fake_allocate("device", 100, 0)->device);

        assert_nothing_there(details.pointer, MEMLENS_KIND_UNKNOWN);
        assert_int_equal(details.host_access, MEMLENS_ACCESS_UNKNOWN);
        assert_int_equal(details.device_access, MEMLENS_ACCESS_UNKNOWN);
    }
}

static void addresses_without_access(void **state)
{
    (void)state;
    fake_reset((struct pointer_faults){0});

    const void *mapping = fake_allocate("host-vmm", 100, 0)->host;

    fake.host_granted = false;
    assert_int_equal(inspect(mapping).pointer.kind, MEMLENS_KIND_PINNED);
    assert_int_equal(inspect(mapping).host_access, MEMLENS_ACCESS_NO);
    assert_null(inspect(mapping).host_address);

    fake.only_reserved = fake.pageable_access = true;
    assert_nothing_there(inspect(mapping).pointer, MEMLENS_KIND_PAGEABLE);
    assert_int_equal(inspect(mapping).allocator, MEMLENS_ALLOCATOR_VMM);
    assert_int_equal(inspect(mapping).device_access, MEMLENS_ACCESS_NO);
}

static void a_range_that_misses_the_pointer_is_withheld(void **state)
{
    (void)state;
    fake_reset((struct pointer_faults){.size_error = 50});

    struct memlens_pointer pointer = inspect((char *)fake_allocate("pinned", 100, 0)->host + 50).pointer;

    assert_int_equal(pointer.kind, MEMLENS_KIND_PINNED);
    assert_null(pointer.base);
    assert_int_equal(pointer.size, 0);
}

static void no_room_for_the_answer(void **state)
{
    assert_int_equal(memlens_classify(state, NULL), MEMLENS_INVALID_ARGUMENT);
    assert_int_equal(memlens_inspect(state, NULL), MEMLENS_INVALID_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind),
        cmocka_unit_test(a_foreign_address_takes_one_call),
        cmocka_unit_test(memory_that_appears_where_there_was_none_is_seen_in_full),
        cmocka_unit_test(unknown_when_the_driver_cannot_be_asked),
        cmocka_unit_test(addresses_without_access),
        cmocka_unit_test(a_range_that_misses_the_pointer_is_withheld),
        cmocka_unit_test(no_room_for_the_answer),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

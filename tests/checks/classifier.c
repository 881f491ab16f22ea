/* memlens_classify and memlens_inspect, on the simulated node. */
#include <cuda_runtime_api.h>
#include <string.h>

#include "checks/stage_node.h"
#include "driver/wrapper.h"
#include "harness/memory/buffer.h"
#include "libmemlens/src/driver.h"
#include "memlens.h"
#include "unit.h"

static struct watch {
    bool no_driver, not_started;
    size_t size_error;
    int singular_calls, plural_calls, handles_held;
} watch;

REAL(driver_open);
FAKE(driver_open);
const struct driver *__wrap_driver_open(void)
{
    return watch.no_driver ? NULL : __real_driver_open();
}

HOOK(cuPointerGetAttribute, 0, void *answer, CUpointer_attribute attribute, CUdeviceptr address)
{
    watch.singular_calls++;
    return real_cuPointerGetAttribute(answer, attribute, address);
}

HOOK(cuPointerGetAttributes, 0, unsigned count, CUpointer_attribute *attributes, void **answers, CUdeviceptr address)
{
    CUresult result = real_cuPointerGetAttributes(count, attributes, answers, address);

    watch.plural_calls++;
    for (unsigned i = 0; i < count; i++)
        if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
            *(size_t *)answers[i] -= watch.size_error;
    return watch.not_started ? CUDA_ERROR_NOT_INITIALIZED : result;
}

HOOK(cuMemRetainAllocationHandle, 0, CUmemGenericAllocationHandle *handle, void *address)
{
    watch.handles_held++;
    return real_cuMemRetainAllocationHandle(handle, address);
}

HOOK(cuMemRelease, 0, CUmemGenericAllocationHandle handle)
{
    watch.handles_held--;
    return real_cuMemRelease(handle);
}

static const struct gpu *start(const char *node)
{
    watch = (struct watch){0};
    return stage_node(node, 6);
}

static struct buffer allocate(const char *kind, size_t bytes)
{
    const struct gpu *gpu = start("gpus=8");
    struct buffer buffer = {memory_kind_named(kind), bytes, .ordinal = gpu->ordinal};
    struct error error;

    assert_int_equal(operations_of(buffer.kind)->allocate(&buffer, gpu, &error), 0);
    watch = (struct watch){0};
    return buffer;
}

static struct memlens_pointer_details inspect(const void *pointer)
{
    struct memlens_pointer_details details;

    memset(&details, 0xFF, sizeof details);
    assert_int_equal(memlens_inspect(pointer, &details), MEMLENS_OK);
    assert_int_equal(details.reserved[0] | details.pointer.reserved[0], 0);
    assert_int_equal(watch.singular_calls, 0);
    assert_int_equal(watch.handles_held, 0);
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
        if (CUDART_VERSION < 13000 && same_string(table[i].name, "managed-pool"))
            continue;

        const struct buffer buffer = allocate(table[i].name, 4 * MIB);
        char *inside = (char *)buffer.device + buffer.bytes - 1;
        struct memlens_pointer_details details = inspect(inside);

        assert_int_equal(details.pointer.kind, table[i].kind);
        assert_int_equal(details.pointer.device, 6);
        assert_ptr_equal(details.pointer.base, buffer.device);
        assert_int_equal(details.pointer.size, 4 * MIB);
        assert_int_equal(details.allocator, table[i].allocator);
        assert_int_equal(details.host_access, buffer.host ? MEMLENS_ACCESS_YES : MEMLENS_ACCESS_NO);
        assert_ptr_equal(details.host_address, buffer.host ? inside : NULL);
        assert_ptr_equal(details.device_address, inside);
    }
}

static void a_foreign_address_takes_one_call(void **state)
{
    struct memlens_pointer pointer;

    start("gpus=8");
    assert_int_equal(memlens_classify(state, &pointer), MEMLENS_OK);
    assert_nothing_there(pointer, MEMLENS_KIND_PAGEABLE);
    assert_int_equal(watch.plural_calls, 1);
    assert_int_equal(inspect(state).device_access, MEMLENS_ACCESS_NO);
    start("gpus=8 hmm=1");
    assert_int_equal(inspect(state).device_access, MEMLENS_ACCESS_IF_MAPPED);
    assert_ptr_equal(inspect(state).device_address, state);
}

static void memory_that_appears_where_there_was_none_is_seen_in_full(void **state)
{
    struct memlens_pointer pointer;
    static char memory[100];

    (void)state;
    start("gpus=8");
    for (int round = 0; round < 3; round++) {
        memlens_classify(memory, &pointer);
        assert_nothing_there(pointer, MEMLENS_KIND_PAGEABLE);
        assert_int_equal(cudaHostRegister(memory, sizeof memory, 0), cudaSuccess);
        watch.plural_calls = 0;
        for (int again = 0; again < 2; again++) {
            memlens_classify(memory, &pointer);
            assert_int_equal(pointer.kind, MEMLENS_KIND_PINNED);
            assert_ptr_equal(pointer.base, memory);
            assert_int_equal(pointer.size, sizeof memory);
        }
        assert_int_equal(watch.plural_calls, 3); /* only the first guess was wrong */
        assert_int_equal(cudaHostUnregister(memory), cudaSuccess);
    }
}

static void unknown_when_the_driver_cannot_be_asked(void **state)
{
    const struct watch faults[] = {{.no_driver = true}, {.not_started = true}};
    const void *memory = allocate("device", 100).device;

    (void)state;
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        watch = faults[i];

        struct memlens_pointer_details details = inspect(memory);

        assert_nothing_there(details.pointer, MEMLENS_KIND_UNKNOWN);
        assert_int_equal(details.host_access, MEMLENS_ACCESS_UNKNOWN);
        assert_int_equal(details.device_access, MEMLENS_ACCESS_UNKNOWN);
    }
}

static void addresses_without_access(void **state)
{
    const CUmemAllocationProp on_host = {.location = {.type = CU_MEM_LOCATION_TYPE_HOST_NUMA}};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr address;

    (void)state;
    start("gpus=8 hmm=1");
    assert_int_equal(cuMemAddressReserve(&address, 2 * MIB, 0, 0, 0), CUDA_SUCCESS);

    const void *mapping = (void *)address;

    assert_nothing_there(inspect(mapping).pointer, MEMLENS_KIND_PAGEABLE);
    assert_int_equal(inspect(mapping).allocator, MEMLENS_ALLOCATOR_VMM);
    assert_int_equal(inspect(mapping).device_access, MEMLENS_ACCESS_NO);

    assert_int_equal(cuMemCreate(&handle, 2 * MIB, &on_host, 0), CUDA_SUCCESS);
    assert_int_equal(cuMemMap(address, 2 * MIB, 0, handle, 0), CUDA_SUCCESS);
    assert_int_equal(inspect(mapping).pointer.kind, MEMLENS_KIND_PINNED);
    assert_int_equal(inspect(mapping).host_access, MEMLENS_ACCESS_NO);
    assert_null(inspect(mapping).host_address);
}

static void a_range_that_misses_the_pointer_is_withheld(void **state)
{
    const char *memory = allocate("pinned", 100).host;

    (void)state;
    watch.size_error = 50;

    struct memlens_pointer pointer = inspect(memory + 50).pointer;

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

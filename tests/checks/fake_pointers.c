#include "checks/fake_pointers.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "checks/stage.h"
#include "kernels/checks/work.h"
#include "unit.h"

struct fake_pointers fake;

static pthread_t thread_with_context;
static int last_set_byte;
static char context, pool;

void fake_reset(struct pointer_faults faults)
{
    if (fake.buffer.kind)
        munmap(buffer_address(&fake.buffer), fake.buffer.bytes);
    fake = (struct fake_pointers){.faults = faults, .host_granted = true};
    thread_with_context = pthread_self();
}

/* Device memory is mapped so that the CPU cannot read it. */
const struct buffer *fake_allocate(const char *name, size_t bytes, int ordinal)
{
    const struct memory_kind *kind = memory_kind_named(name);
    bool on_host = memory_kind_has_cpu_access(kind);
    void *pages = mmap(NULL, bytes, on_host ? PROT_READ | PROT_WRITE : PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    assert_true(pages != MAP_FAILED);
    fake.buffer = (struct buffer){kind, bytes, .ordinal = ordinal, .host = on_host ? pages : NULL, .device = pages};
    fake.buffer.pool = strstr(name, "pool") ? &pool : NULL;
    fake.buffer.mapped_bytes = strstr(name, "vmm") ? bytes : 0;
    return &fake.buffer;
}

FAKE(trial_buffer);
const struct buffer *__wrap_trial_buffer(struct trial *t, const char *kind, size_t bytes)
{
    return fake_allocate(kind, bytes, t->machine->gpu.ordinal);
}

static bool is_inside(uintptr_t address)
{
    return fake.buffer.kind &&
           address - (uintptr_t)fake.buffer.device < fake.buffer.bytes - fake.faults.last_byte_unknown;
}

static CUresult get_current(CUcontext *current)
{
    *current = pthread_equal(pthread_self(), thread_with_context) ? (CUcontext)&context : NULL;
    return CUDA_SUCCESS;
}

static bool has_context(void)
{
    CUcontext current;

    get_current(&current);
    return current != NULL;
}

static uint64_t value_of(CUpointer_attribute attribute, CUdeviceptr address)
{
    const struct buffer *buffer = &fake.buffer;
    enum memory_type type = buffer->kind->type;

    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return type == TYPE_PINNED || fake.faults.driver_says_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        return type == TYPE_MANAGED && !fake.faults.managed_flag_lost;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return (unsigned)(buffer->ordinal + fake.faults.ordinal_error);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return has_context() ? address : 0;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return buffer->host && fake.host_granted ? address : 0;
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        return buffer->pool || buffer->mapped_bytes ? 0 : (uintptr_t)&context;
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
        return (uintptr_t)buffer->pool;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        return (uintptr_t)buffer->device;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        return buffer->bytes - fake.faults.size_error;
    default:
        return attribute == CU_POINTER_ATTRIBUTE_MAPPED;
    }
}

static void store(void *slot, CUpointer_attribute attribute, uint64_t value)
{
    bool narrow = attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE || attribute == CU_POINTER_ATTRIBUTE_IS_MANAGED ||
                  attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL || attribute == CU_POINTER_ATTRIBUTE_MAPPED;

    memcpy(slot, &value, narrow ? sizeof(int) : sizeof value);
}

static CUresult singular(void *slot, CUpointer_attribute attribute, CUdeviceptr address)
{
    fake.singular_calls++;
    if (!is_inside(address))
        return CUDA_ERROR_INVALID_VALUE;
    if (attribute == CU_POINTER_ATTRIBUTE_DEVICE_POINTER && !has_context())
        return CUDA_ERROR_INVALID_CONTEXT;
    if (attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && !value_of(attribute, address))
        return CUDA_ERROR_INVALID_VALUE;
    store(slot, attribute, value_of(attribute, address));
    return CUDA_SUCCESS;
}

/* Like the real one, it leaves the range's slots alone for a foreign address, and gives the ordinal -2. */
static CUresult plural_query(unsigned count, CUpointer_attribute *attributes, void **slots, CUdeviceptr address)
{
    fake.plural_calls++;
    for (unsigned i = 0; i < count; i++) {
        bool range =
            attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR || attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE;

        if (is_inside(address) && (range || !fake.only_reserved))
            store(slots[i], attributes[i], value_of(attributes[i], address));
        else if (!range)
            store(slots[i], attributes[i], attributes[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL ? (uint64_t)-2 : 0);
    }
    return fake.faults.driver_result;
}

static CUresult get_device(CUdevice *device)
{
    *device = 0;
    return CUDA_SUCCESS;
}

static CUresult get_attribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    (void)device;
    *value = attribute == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS && fake.pageable_access;
    return CUDA_SUCCESS;
}

static CUresult retain(CUmemGenericAllocationHandle *handle, void *address)
{
    *handle = (uintptr_t)address;
    fake.handles_held++;
    return CUDA_SUCCESS;
}

static CUresult release(CUmemGenericAllocationHandle handle)
{
    (void)handle;
    fake.handles_held--;
    return CUDA_SUCCESS;
}

static CUresult get_properties(CUmemAllocationProp *properties, CUmemGenericAllocationHandle handle)
{
    (void)handle;
    *properties = (CUmemAllocationProp){.location = {.type = CU_MEM_LOCATION_TYPE_HOST_NUMA, .id = 1}};
    return CUDA_SUCCESS;
}

static CUresult get_access(unsigned long long *flags, const CUmemLocation *location, CUdeviceptr address)
{
    *flags = fake.host_granted && location->id == 1 && is_inside(address) ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : 0;
    return CUDA_SUCCESS;
}

FAKE(driver_open);
const struct driver *__wrap_driver_open(void)
{
    static const struct driver driver = {
        .cuCtxGetCurrent = get_current,
        .cuCtxGetDevice = get_device,
        .cuDeviceGetAttribute = get_attribute,
        .cuMemGetAccess = get_access,
        .cuMemGetAllocationPropertiesFromHandle = get_properties,
        .cuMemRelease = release,
        .cuMemRetainAllocationHandle = retain,
        .cuPointerGetAttribute = singular,
        .cuPointerGetAttributes = plural_query,
    };

    return fake.faults.no_driver ? NULL : &driver;
}

FAKE(cudaPointerGetAttributes);
cudaError_t __wrap_cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    static const enum cudaMemoryType types[] = {
        [TYPE_DEVICE] = cudaMemoryTypeDevice,
        [TYPE_PINNED] = cudaMemoryTypeHost,
        [TYPE_MANAGED] = cudaMemoryTypeManaged,
    };
    void *same = (void *)pointer;

    if (!is_inside((uintptr_t)pointer)) {
        bool alias = fake.pageable_access && !fake.faults.no_alias_for_pageable;

        *attributes =
            (struct cudaPointerAttributes){.device = -2, .devicePointer = alias ? same : NULL, .hostPointer = same};
        return fake.faults.foreign_is_an_error ? cudaErrorInvalidValue : cudaSuccess;
    }
    *attributes = (struct cudaPointerAttributes){
        .type = fake.faults.runtime_says_host ? cudaMemoryTypeHost : types[fake.buffer.kind->type],
        .device = fake.buffer.ordinal + fake.faults.ordinal_error,
        .devicePointer = same,
        .hostPointer = fake.buffer.host ? same : NULL,
    };
    return cudaSuccess;
}

FAKE(cudaMemset);
cudaError_t __wrap_cudaMemset(void *memory, int value, size_t bytes)
{
    (void)memory;
    (void)bytes;
    last_set_byte = value;
    return cudaSuccess;
}

FAKE(work_peek);
cudaError_t __wrap_work_peek(void *scratch, uintptr_t address, struct peek *peek)
{
    bool on_device = fake.buffer.kind && !fake.buffer.host;

    (void)scratch;
    peek->address = address;
    peek->byte =
        (on_device ? (uint64_t)last_set_byte : *(const unsigned char *)address) + fake.faults.kernel_reads_wrongly;
    return cudaSuccess;
}

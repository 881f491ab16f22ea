/* Numbers from CUDA's headers that bindings in other languages write out for themselves. */
#include "kernels/checks/layout.h"
#include "kernels/checks/properties.h"
#include "suite/common/check_support.h"

struct constant {
    const char *what;
    intmax_t got, expected;
};

#define CONSTANT(expression, expected)                                                                                 \
    {                                                                                                                  \
#expression, (intmax_t)(expression), (intmax_t)(expected)                                                      \
    }

static void expect_constants(struct trial *t, const struct constant *constants, size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect_equal(t, constants[i].what, constants[i].got, constants[i].expected);
}

static void types(struct trial *t)
{
    const struct property_traits properties = property_types();
    const struct constant constants[] = {
        CONSTANT(sizeof(CUdeviceptr), sizeof(void *)),
        {"CUdeviceptr is unsigned", (CUdeviceptr)-1 > 0, true},
        {"CUdevice is int",
         _Generic((CUdevice)0, int
                  : true, default
                  : false),
         true},
        {"cudaStream_t is CUstream",
         _Generic((cudaStream_t)0, CUstream
                  : true, default
                  : false),
         true},
        {"cudaEvent_t is CUevent",
         _Generic((cudaEvent_t)0, CUevent
                  : true, default
                  : false),
         true},
        CONSTANT(sizeof(cudaStream_t), sizeof(void *)),
        CONSTANT(sizeof(cudaEvent_t), sizeof(void *)),
        CONSTANT(offsetof(struct cudaPointerAttributes, type), 0),
        CONSTANT(offsetof(struct cudaPointerAttributes, device), 4),
        CONSTANT(offsetof(struct cudaPointerAttributes, devicePointer), 8),
        CONSTANT(offsetof(struct cudaPointerAttributes, hostPointer), 16),
        CONSTANT(sizeof(struct cudaAccessPolicyWindow), 32),
        CONSTANT(sizeof(CUaccessPolicyWindow), 32),
        CONSTANT(sizeof(cudaLaunchAttribute), 72),
        CONSTANT(offsetof(cudaLaunchAttribute, val), 8),
        CONSTANT(sizeof(cudaLaunchAttributeValue), 64),
        {"sizeof(annotated_ptr) with a static property", (intmax_t)properties.static_pointer_bytes, sizeof(void *)},
        {"sizeof(annotated_ptr) to shared memory", (intmax_t)properties.shared_pointer_bytes, sizeof(void *)},
        {"sizeof(annotated_ptr) with a run-time property", (intmax_t)properties.dynamic_pointer_bytes,
         2 * sizeof(void *)},
    };

    expect_constants(t, constants, COUNT_OF(constants));
}

const struct check abi_types = {
    .id = "abi/types",
    .claim = "CUDA's handles are as wide as a pointer, and its structs keep their layout.",
    .source = "cuda.h; driver_types.h; cuda::annotated_ptr",
    .run = types,
};

static void values(struct trial *t)
{
    const struct property_traits properties = property_types();
    const struct device_stream_handles handles = layout_device_stream_handles();
    const struct constant constants[] = {
        CONSTANT(cudaMemoryTypeUnregistered, 0),
        CONSTANT(cudaMemoryTypeHost, 1),
        CONSTANT(cudaMemoryTypeDevice, 2),
        CONSTANT(cudaMemoryTypeManaged, 3),
        CONSTANT(CU_MEMORYTYPE_HOST, 1),
        CONSTANT(CU_MEMORYTYPE_DEVICE, 2),
        CONSTANT(CU_MEMORYTYPE_ARRAY, 3),
        CONSTANT(CU_MEMORYTYPE_UNIFIED, 4),
        CONSTANT(cudaAccessPropertyNormal, 0),
        CONSTANT(cudaAccessPropertyStreaming, 1),
        CONSTANT(cudaAccessPropertyPersisting, 2),
        CONSTANT(CU_ACCESS_PROPERTY_NORMAL, 0),
        CONSTANT(CU_ACCESS_PROPERTY_STREAMING, 1),
        CONSTANT(CU_ACCESS_PROPERTY_PERSISTING, 2),
        {"access_property::normal", properties.enumerators[TAG_NORMAL], cudaAccessPropertyNormal},
        {"access_property::streaming", properties.enumerators[TAG_STREAMING], cudaAccessPropertyStreaming},
        {"access_property::persisting", properties.enumerators[TAG_PERSISTING], cudaAccessPropertyPersisting},
        CONSTANT(cudaStreamLegacy, 1),
        CONSTANT(cudaStreamPerThread, 2),
        CONSTANT(CU_STREAM_LEGACY, 1),
        CONSTANT(CU_STREAM_PER_THREAD, 2),
        {"cudaStreamTailLaunch", (intmax_t)handles.tail_launch, 3},
        {"cudaStreamFireAndForget", (intmax_t)handles.fire_and_forget, 4},
        {"cudaStreamGraphTailLaunch", (intmax_t)handles.graph_tail_launch, INTMAX_C(1) << 56},
        {"cudaStreamGraphFireAndForget", (intmax_t)handles.graph_fire_and_forget, INTMAX_C(2) << 56},
        {"cudaStreamGraphFireAndForgetAsSibling", (intmax_t)handles.graph_sibling, INTMAX_C(3) << 56},
    };

    expect_constants(t, constants, COUNT_OF(constants));
}

const struct check abi_values = {
    .id = "abi/values",
    .claim = "Memory types, access properties and special stream handles keep their numbers.",
    .source = "cuda.h; driver_types.h; cuda_device_runtime_api.h; cuda::access_property",
    .run = values,
};

static void version(struct trial *t)
{
    int by_runtime = -1, by_driver = -2;

    if (!RUNTIME_OK(t, cudaDriverGetVersion, &by_runtime) || !DRIVER_OK(t, cuDriverGetVersion, &by_driver))
        return;
    expect_equal(t, "runtime and driver agree", by_runtime, by_driver);
    expect_that(t, "form", by_driver % 10 == 0 && by_driver / 1000 >= CUDART_VERSION / 1000 && by_driver < 100000,
                "expected 1000 * major + 10 * minor for CUDA %d or later, got %d", CUDART_VERSION / 1000, by_driver);
}

const struct check abi_driver_version = {
    .id = "abi/driver-version",
    .claim = "The driver's version number is a CUDA level, not a release.",
    .source = "cuDriverGetVersion",
    .needs = NEEDS_GPU,
    .run = version,
};

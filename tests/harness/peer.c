/* Memory on another GPU, from a runtime in which that GPU may be closed to this process. */
#include <cuda_runtime_api.h>

#include "harness/memory/buffer_cache.h"
#include "machines/described.h"
#include "unit.h"

static int current, closed, allocated_on, enabled_from;

FAKE(cudaSetDevice);
cudaError_t __wrap_cudaSetDevice(int device)
{
    current = device; /* the runtime keeps the choice even if it gets no context */
    return device == closed ? cudaErrorDevicesUnavailable : cudaSuccess;
}

FAKE(cudaMalloc);
cudaError_t __wrap_cudaMalloc(void **memory, size_t bytes)
{
    (void)bytes;
    *memory = NULL;
    allocated_on = current;
    return cudaSuccess;
}

FAKE(cudaDeviceEnablePeerAccess);
cudaError_t __wrap_cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    bool again = enabled_from == current;

    (void)flags;
    enabled_from = current;
    return peer == closed ? cudaErrorInvalidDevice : again ? cudaErrorPeerAccessAlreadyEnabled : cudaSuccess;
}

FAKE(cudaFree);
cudaError_t __wrap_cudaFree(void *memory)
{
    (void)memory;
    return cudaSuccess;
}

static void a_closed_gpu_is_a_skip_and_an_open_one_serves(void **state)
{
    const struct buffer_request requests[] = {{memory_kind_named("device"), MIB, .device_step = 1},
                                              {memory_kind_named("peer"), MIB, .exact = true},
                                              {memory_kind_named("peer"), MIB, .exact = true}};
    struct machine machine = {.gpu = server_gpu(2)};
    const struct buffer *buffer;
    struct error error;

    (void)state;
    machine.gpu.peer = 3;
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        struct buffer_cache cache = {.machine = &machine};

        closed = 3;
        allocated_on = -1;
        assert_int_equal(buffer_cache_take(&cache, requests[i], &buffer, &error), MEMORY_FORBIDDEN);
        assert_string_equal(error.message, "cudaSetDevice: cudaErrorDevicesUnavailable");
        assert_int_equal(current, 2);
        closed = -1;
        assert_int_equal(buffer_cache_take(&cache, requests[i], &buffer, &error), 0);
        assert_int_equal(allocated_on, 3);
        assert_int_equal(current, 2);
    }
    assert_int_equal(enabled_from, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_closed_gpu_is_a_skip_and_an_open_one_serves)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}

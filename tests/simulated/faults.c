/*
 * Puts the faulty driver of tests/driver/ over the simulated one, in place of its wrapper.c. A fault is in force while
 * the current GPU's description lists it. Beside those of faults.txt there are those of the hardware:
 *
 *     wrong-kernel   the bandwidth and persistence kernels get their last word wrong
 *     hang           a bandwidth kernel never ends
 *     hang-at-start  nor does the loading of a module, which is the first use of a GPU
 *     falls-off      the GPU leaves the bus at its first bandwidth kernel
 *     sleep-fails    a wait for an event that blocks gives an error
 *     no-combining   there is no room for write-combined memory
 *     stuck-bit      one bit of device memory always reads 1 in the integrity test
 */
#include <unistd.h>

#include "../driver/wrapper.h"
#include "base/support/text.h"
#include "clock.h"
#include "devices.h"
#include "driver.h"

void add_hook(struct hook *hook)
{
    void **slot = entry_named(hook->name);

    if (!slot)
        bug("the simulated driver has no %s to put a fault in", hook->name);
    *hook->real = *slot;
    *slot = hook->replacement;
}

bool fault(const char *name)
{
    return has_faults && list_contains(described[current_gpu()].fault, ',', name);
}

void *driver_call(const char *name)
{
    return *entry_named(name);
}

unsigned long long pointer_attribute(CUdeviceptr pointer, CUpointer_attribute attribute)
{
    unsigned long long answer = 0;

    cuPointerGetAttributes(1, &attribute, (void *[]){&answer}, pointer);
    return answer;
}

HOOK(cuModuleLoadData, 0, CUmodule *module, const void *image)
{
    while (fault("hang-at-start"))
        pause();
    return real_cuModuleLoadData(module, image);
}

HOOK(cuEventSynchronize, 0, CUevent event)
{
    return fault("sleep-fails") && clock_thread_is_left_out() ? CUDA_ERROR_UNKNOWN : real_cuEventSynchronize(event);
}

double now(void)
{
    return clock_now();
}

CUresult slowed(const char *name, double factor, double start, CUresult result)
{
    if (fault(name))
        clock_wait_until(start + factor * (now() - start));
    return result;
}

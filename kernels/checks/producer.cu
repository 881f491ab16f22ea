#include "kernels/checks/producer.h"

#include "kernels/checks/launch.cuh"
#include "kernels/nanoseconds.cuh"

static __global__ void write_late(held_write write)
{
    const volatile uint32_t *release = write.release;

    for (uint64_t start = nanoseconds(); *release != write.mark && nanoseconds() - start < write.nanoseconds;)
        continue;
    *static_cast<volatile uint32_t *>(write.on_device) = write.mark;
    *static_cast<volatile uint32_t *>(write.on_host) = write.mark;
}

cudaError_t producer_launch(held_write write, cudaStream_t stream)
{
    return launch_kernel(write_late, 1, 1, stream, nullptr, write);
}

template <unsigned Which>
static __global__ void unused()
{
}

cudaError_t producer_launch_unused(unsigned which, cudaStream_t stream)
{
    static void (*const kernels[UNUSED_KERNELS])() = {unused<0>, unused<1>, unused<2>, unused<3>,
                                                      unused<4>, unused<5>, unused<6>, unused<7>};

    return launch_kernel(kernels[which], 1, 1, stream, nullptr);
}

// What the GPU's bandwidth kernels share, whichever way they move their arrays.
#ifndef KERNELS_BANDWIDTH_CUH
#define KERNELS_BANDWIDTH_CUH

#include <type_traits>

#include "kernels/gpu_bandwidth.h"

constexpr uint64_t GRID_Y_MOST = 65535;

template <kernel Kernel>
__device__ uint4 compute(uint4 a, uint4 b, uint64_t vector)
{
    return {kernel_result(Kernel, a.x, b.x, vector * 4), kernel_result(Kernel, a.y, b.y, vector * 4 + 1),
            kernel_result(Kernel, a.z, b.z, vector * 4 + 2), kernel_result(Kernel, a.w, b.w, vector * 4 + 3)};
}

static __device__ inline uint32_t load_if(bool wanted, const void *array, uint64_t bytes, uint64_t index)
{
    return wanted && index < word_count(bytes) ? word_load(array, bytes, index) : 0;
}

// One word of what whole vectors or rows leave over, without a hint. It may lie beyond the arrays.
template <kernel Kernel>
__device__ uint32_t run_word(const kernel_job &job, uint64_t index)
{
    const uint32_t result = kernel_result(Kernel, load_if(kernel_inputs(Kernel) > 0, job.a, job.bytes, index),
                                          load_if(kernel_inputs(Kernel) > 1, job.b, job.bytes, index), index);

    if (kernel_writes(Kernel) && index < word_count(job.bytes))
        word_store(job.out, job.bytes, index, result);
    return result;
}

// Calls use(kernel), with the kernel as a compile-time constant.
template <class Use>
cudaError_t with_kernel(kernel chosen, Use use)
{
#define KERNEL(id, ...)                                                                                                \
    if (chosen == KERNEL_##id)                                                                                         \
        return use(std::integral_constant<kernel, KERNEL_##id>{});
#include "base/catalogue/kernels.def"
#undef KERNEL
    return cudaErrorInvalidValue;
}

// Whether our own code goes through the kernel's arrays in order, and does nothing else.
constexpr bool is_linear(kernel chosen)
{
    return chosen != KERNEL_GATHER && chosen != KERNEL_STAGE && chosen != KERNEL_MEMCPY && chosen != KERNEL_MEMSET &&
           chosen != KERNEL_PHASED_COPY;
}

cudaError_t launch_staged(const kernel_job &job, kernel_launch &launch);

cudaError_t launch_by_side(const kernel_job &job, kernel_launch &launch);
cudaError_t audit_by_side(const kernel_job &job, audit *found, cudaStream_t stream);

// One pass.
cudaError_t phased_copy(const kernel_job &job, const kernel_launch &launch);

#endif

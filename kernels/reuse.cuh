// What the kernels of reuse.h and their audit share.
#ifndef KERNELS_REUSE_CUH
#define KERNELS_REUSE_CUH

#include "kernels/launch.cuh"
#include "kernels/reuse.h"

constexpr uint32_t ROW_VECTORS = REUSE_ROW_BYTES / sizeof(uint4);
constexpr unsigned READ_UNROLL = 4;

inline uint32_t hot_bytes(const reuse_job &job)
{
    return static_cast<uint32_t>(job.hot_bytes);
}

// Of the hot set, for a range.
inline uint32_t leading_bytes(const reuse_job &job, const struct access &access)
{
    return std::max(1u, static_cast<uint32_t>(double{access.share} * hot_bytes(job)));
}

// The row of the hot set that goes with a row of the traffic.
static __device__ inline uint32_t hot_row(const reuse_job &job, uint32_t row)
{
    const uint32_t hot_rows = static_cast<uint32_t>(job.hot_bytes / REUSE_ROW_BYTES);

    return job.pattern == REUSE_SWEEP ? row % hot_rows : scramble_below(7, row, hot_rows);
}

static __device__ inline uint32_t hot_vector(const reuse_job &job, uint32_t vector)
{
    return hot_row(job, vector / ROW_VECTORS) * ROW_VECTORS + vector % ROW_VECTORS;
}

static __device__ inline uint32_t bin_of(const reuse_job &job, uint4 vector)
{
    return scramble_below(7, sum_of(vector), static_cast<uint32_t>(job.hot_bytes / sizeof(uint32_t)));
}

static __device__ inline uint4 added(uint4 a, uint4 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

template <class... Parameters>
cudaError_t launch_with_window(void (*kernel)(Parameters...), uint64_t blocks, const reuse_launch &launch,
                               Parameters... arguments)
{
    cudaLaunchAttribute attribute = {};
    cudaLaunchConfig_t configuration = {};

    configuration.gridDim = static_cast<unsigned>(blocks);
    configuration.blockDim = THREADS;
    configuration.stream = launch.stream;
    if (launch.window) {
        attribute.id = cudaLaunchAttributeAccessPolicyWindow;
        attribute.val.accessPolicyWindow = *launch.window;
        configuration.attrs = &attribute;
        configuration.numAttrs = 1;
    }
    return cudaLaunchKernelEx(&configuration, kernel, arguments...);
}

cudaError_t combine_by_side(const reuse_job &job, const reuse_launch &launch);
cudaError_t staged_combine(const reuse_job &job, const reuse_launch &launch);
cudaError_t staged_read_hot(const reuse_job &job, const reuse_launch &launch, sums *sums);

#endif

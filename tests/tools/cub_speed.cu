// CUB and cudaMemcpyAsync on the work of memlens's bandwidth kernels: the same arrays of 2 GiB, checked the same way.
// Prints a line for each: memlens's kernel, the peer, and the median GB/s.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <cub/cub.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "kernels/gpu_bandwidth.h"
#include "kernels/nanoseconds.cuh"

namespace
{

constexpr uint64_t BYTES = uint64_t{2} << 30;
constexpr int WORDS = BYTES / sizeof(uint32_t), REPETITIONS = 9;

struct Evidence {
    audit found;
    uint32_t sum;
};

void require(cudaError_t result)
{
    if (result != cudaSuccess) {
        fprintf(stderr, "cub_speed: %s\n", cudaGetErrorName(result));
        exit(2);
    }
}

template <class Type>
Type *allocate(size_t bytes)
{
    Type *memory;

    require(cudaMalloc(&memory, bytes));
    return memory;
}

// Keeps the GPU busy while the host queues the work, as memlens does.
__global__ void hold()
{
    for (const uint64_t start = nanoseconds(); nanoseconds() - start < 100000;) {
    }
}

template <kernel Kernel>
struct Word {
    __device__ uint32_t operator()(uint32_t a, uint32_t b = 0) const
    {
        return kernel_result(Kernel, a, b, 0);
    }
};

// Whole vectors, since CUB widens only the loads of a plain pointer.
struct Products {
    const uint4 *a, *b;

    __host__ __device__ uint32_t operator()(int index) const
    {
        const uint4 x = a[index], y = b[index];

        return x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
    }
};

template <class Call>
void measure(const char *name, kernel_job job, kernel kernel, Evidence *evidence, Call call)
{
    cudaEvent_t start, stop;
    float milliseconds[REPETITIONS];
    Evidence seen;

    job.kernel = kernel;
    require(cudaEventCreate(&start));
    require(cudaEventCreate(&stop));
    require(cudaMemset(evidence, 0, sizeof *evidence));
    require(gpu_kernel_prepare(&job, nullptr));
    require(call());
    for (float &time : milliseconds) {
        hold<<<1, 1>>>();
        require(cudaEventRecord(start));
        require(call());
        require(cudaEventRecord(stop));
        require(cudaEventSynchronize(stop));
        require(cudaEventElapsedTime(&time, start, stop));
    }
    require(gpu_kernel_audit(&job, &evidence->found, nullptr));
    require(cudaMemcpy(&seen, evidence, sizeof seen, cudaMemcpyDeviceToHost));
    if (kernel_writes(kernel) ? seen.found.wrong_words != 0 : seen.sum != seen.found.expected_sum) {
        fprintf(stderr, "cub_speed: wrong output from %s\n", name);
        exit(1);
    }
    std::sort(milliseconds, milliseconds + REPETITIONS);
    printf("%s %.1f\n", name, double(BYTES) * kernel_arrays(kernel) / milliseconds[REPETITIONS / 2] / 1e6);
}

template <class Input>
void measure_sum(const char *name, const kernel_job &job, kernel kernel, Evidence *evidence, Input input, int count)
{
    size_t bytes = 0;

    require(cub::DeviceReduce::Sum(nullptr, bytes, input, &evidence->sum, count));

    void *space = allocate<void>(bytes);

    measure(name, job, kernel, evidence,
            [&] { return cub::DeviceReduce::Sum(space, bytes, input, &evidence->sum, count); });
}

} // namespace

int main() // NOLINT(bugprone-exception-escape): an error in CUB may as well end the program
{
    uint32_t *a = allocate<uint32_t>(BYTES), *b = allocate<uint32_t>(BYTES), *out = allocate<uint32_t>(BYTES);
    Evidence *evidence = allocate<Evidence>(sizeof *evidence);
    const kernel_job job = {KERNEL_READ, a, b, out, BYTES, false};
    const Products products = {reinterpret_cast<uint4 *>(a), reinterpret_cast<uint4 *>(b)};

    measure_sum("read DeviceReduce", job, KERNEL_READ, evidence, a, WORDS);
    measure_sum("dot DeviceReduce", job, KERNEL_DOT, evidence,
                thrust::make_transform_iterator(thrust::counting_iterator<int>(0), products), WORDS / 4);
    measure("copy cudaMemcpyAsync", job, KERNEL_COPY, evidence,
            [&] { return cudaMemcpyAsync(out, a, BYTES, cudaMemcpyDefault); });
#if CUB_VERSION >= 200800 // the first with DeviceTransform
    measure("copy DeviceTransform", job, KERNEL_COPY, evidence,
            [&] { return cub::DeviceTransform::Transform(a, out, WORDS, Word<KERNEL_COPY>{}); });
    measure("triad DeviceTransform", job, KERNEL_TRIAD, evidence, [&] {
        return cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), out, WORDS, Word<KERNEL_TRIAD>{});
    });
#endif
}

/*
 * A cuda::access_property that host code builds at run time from a tag or a fraction is 0, and has no effect.
 *
 *     nvcc -std=c++17 -arch=sm_80 host_property_lost.cu && ./a.out    needs no GPU; exits with 1 if the defect shows
 *
 * Expected: the same word as in a constant expression, since the constructors are __host__ __device__.
 * Seen with CUDA 13.1 to 13.5 (CCCL 3.1 to 3.5): 0. Outside constant evaluation the constructor uses PTX createpolicy,
 * and returns 0 where that does not exist, which includes the host. A kernel that gets the property runs without the
 * hint.
 */
#include <cstdint>
#include <cstdio>
#include <cuda/annotated_ptr>

constexpr unsigned long long encode(float fraction)
{
    return static_cast<std::uint64_t>(cuda::access_property(cuda::access_property::persisting{}, fraction));
}

int main()
{
    volatile float one = 1;
    constexpr unsigned long long constant = encode(1);
    unsigned long long run_time = encode(one);

    std::printf("constant: 0x%016llx\nrun time: 0x%016llx\n", constant, run_time);
    std::puts(run_time != constant ? "DEFECT: the property built at run time differs" : "fine");
    return run_time != constant;
}

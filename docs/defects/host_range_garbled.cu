/*
 * A range cuda::access_property that host code builds gets bits of the pointer in its eviction policy.
 *
 *     nvcc -std=c++17 -arch=sm_80 host_range_garbled.cu && ./a.out    needs no GPU; exits with 1 if the defect shows
 *
 * Expected: the top byte, which holds the policy and the descriptor's mode, is the same for every address.
 * Seen with CUDA 13.1 to 13.5 (CCCL 3.1 to 3.5): it is not. __block_encoding_host shifts the block's start into a field
 * of 7 bits without masking it. On an H100, depending on the address, a kernel that got such a property kept the whole
 * array in place of the leading part, or ended with CUDA_ERROR_ILLEGAL_INSTRUCTION.
 */
#include <cstdint>
#include <cstdio>
#include <cuda/annotated_ptr>

static unsigned long long encode(std::uintptr_t address)
{
    return static_cast<std::uint64_t>(cuda::access_property(reinterpret_cast<void *>(address), 4 << 20, 16 << 20,
                                                            cuda::access_property::persisting{}));
}

int main()
{
    const unsigned long long one = encode(0x7F0000000000), other = encode(0x7F1FE0000000);
    const bool differs = one >> 56 != other >> 56;

    std::printf("at 0x7f0000000000: 0x%016llx\nat 0x7f1fe0000000: 0x%016llx\n", one, other);
    std::puts(differs ? "DEFECT: the policy depends on the address" : "fine");
    return differs;
}

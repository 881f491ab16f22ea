/*
 * cuda::access_property ignores its fraction: every fraction below 1 gives the same property.
 *
 *     nvcc -std=c++17 -arch=sm_80 fraction_ignored.cu && ./a.out    needs no GPU; exits with 1 if the defect shows
 *
 * Expected: a different word for each fraction.
 * Seen with CUDA 12.4, 12.9 and 13.0 (CCCL 2.3 to 3.0): one word for 0.25, 0.5 and 0.75, that of one sixteenth. The
 * fraction is converted to an integer before it is scaled. Device code builds its properties the same way.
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
    constexpr unsigned long long quarter = encode(0.25f), half = encode(0.5f), three_quarters = encode(0.75f);
    constexpr bool shows = quarter == half || half == three_quarters;

    std::printf("0.25: 0x%016llx\n0.5:  0x%016llx\n0.75: 0x%016llx\n", quarter, half, three_quarters);
    std::puts(shows ? "DEFECT: different fractions give the same property" : "fine");
    return shows;
}

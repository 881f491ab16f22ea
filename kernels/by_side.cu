// The bandwidth kernels and the mixed workload, with each multiprocessor keeping to one side of L2.
#include "kernels/access.cuh"
#include "kernels/bandwidth.cuh"
#include "kernels/reuse.cuh"
#include "kernels/sides.cuh"

namespace
{

struct Shape {
    unsigned chunks; // that a ticket stands for
    unsigned blocks; // a multiprocessor
    bool draws_late;
};

// The fastest on an H200. With fewer chunks to a ticket, a side's counter sets the pace of work that stays in L2.
template <kernel Kernel>
constexpr Shape SHAPE = Kernel == KERNEL_READ    ? Shape{8, 8, false}
                        : Kernel == KERNEL_WRITE ? Shape{8, 2, true}
                        : Kernel == KERNEL_COPY  ? Shape{8, 2, false}
                                                 : Shape{2, 4, false};
constexpr Shape MIXED_SHAPE = {2, 6, true};

__device__ __forceinline__ uint64_t own_vector(const side_map &map, const void *array, uint32_t pair, uint32_t side)
{
    return chunk_on(map, array, pair, side) * CHUNK_VECTORS + threadIdx.x;
}

// Tickets go through the arrays in order, pass after pass, as the blocks of an ordinary kernel do.
template <kernel Kernel, class Access>
__global__ void __launch_bounds__(THREADS)
    pass_by_side(kernel_job job, side_plan plan, uint32_t tiles, uint32_t passes, Access access, sums *sums)
{
    constexpr unsigned chunks = SHAPE<Kernel>.chunks;
    const auto pairs = static_cast<uint32_t>(job.bytes / SIDE_PAIR_BYTES);
    uint32_t sum = 0;

    draw_tickets<SHAPE<Kernel>.draws_late>(plan, tiles * passes, [&](uint32_t ticket, uint32_t side) {
        const uint32_t first = ticket % tiles * chunks;
        uint4 a[chunks] = {}, b[chunks] = {};

#pragma unroll
        for (uint32_t i = 0; i < chunks; i++) {
            if (kernel_inputs(Kernel) > 0 && first + i < pairs)
                a[i] = access.load(static_cast<const uint4 *>(job.a), own_vector(plan.a, job.a, first + i, side));
            if (kernel_inputs(Kernel) > 1 && first + i < pairs)
                b[i] = access.load(static_cast<const uint4 *>(job.b), own_vector(plan.b, job.b, first + i, side));
        }
#pragma unroll
        for (uint32_t i = 0; i < chunks; i++) {
            if (!kernel_writes(Kernel)) {
                sum += sum_of(a[i]);
            } else if (first + i < pairs) {
                const uint64_t vector = own_vector(plan.out, job.out, first + i, side);

                access.store(static_cast<uint4 *>(job.out), vector, compute<Kernel>(a[i], b[i], vector));
            }
        }
    });
    if (!kernel_writes(Kernel))
        publish_sum(sums, sum);
}

template <kernel Kernel>
cudaError_t launch_passes(const kernel_job &job, kernel_launch &launch)
{
    const auto tiles = static_cast<uint32_t>(blocks_for(job.bytes / SIDE_PAIR_BYTES, SHAPE<Kernel>.chunks));
    auto with = [&](auto access) {
        pass_by_side<Kernel><<<job.sides->multiprocessor_count * SHAPE<Kernel>.blocks, THREADS, 0, launch.stream>>>(
            job, *job.sides, tiles, static_cast<uint32_t>(launch.passes), access, launch.sums);
        return cudaGetLastError();
    };

    return launch.access.bypass_l1 ? with(BypassL1{}) : with(Plain{});
}

struct CheckBySide {
    kernel_job job;
    side_plan plan;
    audit *found;

    __device__ uint32_t input(const side_map &map, const void *array, uint32_t seed, uint64_t index) const
    {
        constexpr uint32_t words = SIDE_CHUNK_BYTES / 4;
        const uint32_t side = side_of_chunk(plan.out, job.out, index / words);

        return array ? pattern(seed, chunk_on(map, array, index / words / 2, side) * words + index % words) : 0;
    }
    __device__ uint32_t operator()(uint64_t index) const
    {
        if (word_load(job.out, job.bytes, index) !=
            kernel_result(job.kernel, input(plan.a, job.a, SEED_A, index), input(plan.b, job.b, SEED_B, index), index))
            note_wrong_word(found, index);
        return 0;
    }
};

template <class Hot>
__global__ void __launch_bounds__(THREADS) mix_by_side(reuse_job job, side_plan plan, Hot hot)
{
    constexpr unsigned chunks = MIXED_SHAPE.chunks;
    const auto pairs = static_cast<uint32_t>(job.traffic_bytes / SIDE_PAIR_BYTES);
    const auto hot_pairs = static_cast<uint32_t>(job.hot_bytes / SIDE_PAIR_BYTES);

    draw_tickets<MIXED_SHAPE.draws_late>(plan, (pairs + chunks - 1) / chunks, [&](uint32_t ticket, uint32_t side) {
        uint4 a[chunks] = {}, b[chunks] = {};

#pragma unroll
        for (uint32_t i = 0, pair = ticket * chunks; i < chunks; i++, pair++) {
            if (pair < pairs) {
                a[i] = static_cast<const uint4 *>(job.in)[own_vector(plan.a, job.in, pair, side)];
                b[i] =
                    hot.load(static_cast<const uint4 *>(job.hot), own_vector(plan.b, job.hot, pair % hot_pairs, side));
            }
        }
#pragma unroll
        for (uint32_t i = 0, pair = ticket * chunks; i < chunks; i++, pair++)
            if (pair < pairs)
                static_cast<uint4 *>(job.out)[own_vector(plan.out, job.out, pair, side)] = added(a[i], b[i]);
    });
}

} // namespace

cudaError_t launch_by_side(const kernel_job &job, kernel_launch &launch)
{
    return with_one_of<KERNEL_READ, KERNEL_WRITE, KERNEL_COPY, KERNEL_TRIAD>(
        job.kernel, [&](auto chosen) { return launch_passes<decltype(chosen)::value>(job, launch); });
}

cudaError_t audit_by_side(const kernel_job &job, audit *found, cudaStream_t stream)
{
    return each_word(word_count(job.bytes), CheckBySide{job, *job.sides, found}, nullptr, stream);
}

cudaError_t combine_by_side(const reuse_job &job, const reuse_launch &launch)
{
    auto with = [&](auto hot) {
        return launch_with_window(mix_by_side<decltype(hot)>, job.sides->multiprocessor_count * MIXED_SHAPE.blocks,
                                  launch, job, *job.sides, hot);
    };

    if (launch.hot.property == PROPERTY_RANGE_STREAMING)
        return with(Ptx<RangePolicy<true>>{{}, {job.hot, leading_bytes(job, launch.hot), hot_bytes(job)}});
    return launch.hot.hint == HINT_PERSISTING ? with(Ptx<WholePolicy<HINT_PERSISTING>>{}) : with(Plain{});
}

#include "kernels/reuse.h"

#include "kernels/access.cuh"
#include "kernels/reuse.cuh"

namespace
{

constexpr unsigned LINE_BYTES = 128;

template <class Hot, class Traffic>
__global__ void __launch_bounds__(THREADS) combine(reuse_job job, Hot hot, Traffic traffic)
{
    const uint32_t vectors = static_cast<uint32_t>(job.traffic_bytes / sizeof(uint4));

#pragma unroll 1
    for (uint32_t vector = blockIdx.x * THREADS + threadIdx.x; vector < vectors; vector += gridDim.x * THREADS) {
        const uint4 a = traffic.load(static_cast<const uint4 *>(job.in), vector);
        uint4 b = {};

        if (job.pattern != REUSE_NOTHING)
            b = hot.load(static_cast<const uint4 *>(job.hot), hot_vector(job, vector));
        traffic.store(static_cast<uint4 *>(job.out), vector, added(a, b));
    }
}

template <class Hot, class Traffic>
__global__ void __launch_bounds__(THREADS) histogram(reuse_job job, Hot hot, Traffic traffic)
{
    const uint32_t vector = blockIdx.x * THREADS + threadIdx.x;

    if (vector < job.traffic_bytes / sizeof(uint4))
        hot.count(static_cast<uint32_t *>(job.hot),
                  bin_of(job, traffic.load(static_cast<const uint4 *>(job.in), vector)));
}

template <class Hot>
__global__ void __launch_bounds__(THREADS) read_hot(reuse_job job, Hot hot, sums *sums)
{
    uint4 vectors[READ_UNROLL] = {};
    uint32_t sum = 0;

    for (unsigned step = 0; step < READ_UNROLL; step++) {
        const uint32_t vector = (blockIdx.x * READ_UNROLL + step) * THREADS + threadIdx.x;

        if (vector < job.hot_bytes / sizeof(uint4))
            vectors[step] = hot.load(static_cast<const uint4 *>(job.hot), vector);
    }
    for (const uint4 &vector : vectors)
        sum += sum_of(vector);
    publish_sum(sums, sum);
}

template <class Tag>
struct Apply {
    const char *hot;

    __device__ uint32_t operator()(uint64_t line) const
    {
        cuda::apply_access_property(hot + line * LINE_BYTES, size_t{LINE_BYTES}, Tag{});
        return 0;
    }
};

template <class Source, class Use>
cudaError_t with_cccl_route(route chosen, Source source, Use use)
{
    return chosen == ROUTE_ASSOCIATE ? use(Associated<Source>{source}) : use(Annotated<Source>{source});
}

// Calls use(accessor) for the hot set, which may also have a property that covers a share of it.
template <bool Counts, class Use>
cudaError_t with_hot_accessor(const reuse_job &job, const struct access &access, Use use)
{
    const uint32_t total = hot_bytes(job), leading = leading_bytes(job, access);

    switch (access.property) {
    case PROPERTY_INTERLEAVED:
        if (access.route == ROUTE_PTX)
            return use(Ptx<InterleavedPolicy>{{}, {access.share}});
        return with_cccl_route(access.route, BuiltInKernel{access.share}, use);
    case PROPERTY_RANGE:
        if (access.route == ROUTE_PTX)
            return use(Ptx<RangePolicy<false>>{{}, {job.hot, leading, total}});
        return with_cccl_route(access.route, BuiltOnHost{Property(job.hot, leading, total, Property::persisting{})},
                               use);
    case PROPERTY_RANGE_STREAMING:
        return use(Ptx<RangePolicy<true>>{{}, {job.hot, leading, total}});
    case PROPERTY_HOST_INTERLEAVED:
        return with_cccl_route(access.route, BuiltOnHost{Property(Property::persisting{}, access.share)}, use);
    default:
        if constexpr (Counts)
            return with_property_accessor(access, use);
        else
            return with_accessor(access, use);
    }
}

// Calls use(hot, traffic) with their accessors. Only an access property reaches an atomic, and a count stores nothing.
template <bool Counts, class Use>
cudaError_t with_accessors(const reuse_job &job, const reuse_launch &launch, Use use)
{
    auto on_hot = [&](auto hot) { return use(hot, Plain{}); };
    auto on_traffic = [&](auto traffic) { return use(Plain{}, traffic); };

    if (launch.traffic.hint == HINT_NONE)
        return with_hot_accessor<Counts>(job, launch.hot, on_hot);
    if (launch.hot.hint != HINT_NONE)
        return with_property_route(launch.hot.route, [&](auto chosen) {
            constexpr route Route = decltype(chosen)::value;

            return use(static_accessor<Route, HINT_PERSISTING>(), static_accessor<Route, HINT_STREAMING>());
        });
    if constexpr (Counts)
        return with_accessor(launch.traffic, on_traffic);
    else
        return with_two_way_accessor(launch.traffic, on_traffic);
}

} // namespace

cudaError_t reuse_combine(const reuse_job *job, const reuse_launch *launch)
{
    const uint64_t blocks = blocks_for(launch->threads ? launch->threads : job->traffic_bytes / sizeof(uint4), THREADS);

    if (job->sides)
        return combine_by_side(*job, *launch);
    if (access_is_staged(launch->hot))
        return staged_combine(*job, *launch);
    if (job->pattern == REUSE_COUNT)
        return with_accessors<true>(*job, *launch, [&](auto hot, auto traffic) {
            return launch_with_window(histogram<decltype(hot), decltype(traffic)>, blocks, *launch, *job, hot, traffic);
        });
    return with_accessors<false>(*job, *launch, [&](auto hot, auto traffic) {
        return launch_with_window(combine<decltype(hot), decltype(traffic)>, blocks, *launch, *job, hot, traffic);
    });
}

cudaError_t reuse_read_hot(const reuse_job *job, const reuse_launch *launch, sums *sums)
{
    if (access_is_staged(launch->hot))
        return staged_read_hot(*job, *launch, sums);
    return with_hot_accessor<false>(*job, launch->hot, [&](auto hot) {
        return launch_with_window(read_hot<decltype(hot)>,
                                  blocks_for(job->hot_bytes, READ_UNROLL * THREADS * sizeof(uint4)), *launch, *job, hot,
                                  sums);
    });
}

cudaError_t reuse_apply(const reuse_job *job, hint hint, cudaStream_t stream)
{
    const char *hot = static_cast<const char *>(job->hot);
    const uint64_t lines = job->hot_bytes / LINE_BYTES;

    if (hint == HINT_PERSISTING)
        return each_word(lines, Apply<Property::persisting>{hot}, nullptr, stream);
    return each_word(lines, Apply<Property::normal>{hot}, nullptr, stream);
}

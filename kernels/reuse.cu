#include "kernels/reuse.h"

#include "kernels/access.cuh"
#include "kernels/launch.cuh"

namespace
{

constexpr uint32_t ROW_VECTORS = REUSE_ROW_BYTES / sizeof(uint4);
constexpr unsigned LINE_BYTES = 128;

__device__ uint32_t hot_vector(const reuse_job &job, uint32_t vector)
{
    const uint32_t hot_vectors = static_cast<uint32_t>(job.hot_bytes / sizeof(uint4));

    if (job.pattern == REUSE_SWEEP)
        return vector % hot_vectors;
    return scramble_below(7, vector / ROW_VECTORS, hot_vectors / ROW_VECTORS) * ROW_VECTORS + vector % ROW_VECTORS;
}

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
        traffic.store(static_cast<uint4 *>(job.out), vector, {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w});
    }
}

constexpr unsigned READ_UNROLL = 4;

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

template <class Source, class Use>
cudaError_t with_cccl_route(route chosen, Source source, Use use)
{
    return chosen == ROUTE_ASSOCIATE ? use(Associated<Source>{source}) : use(Annotated<Source>{source});
}

// Calls use(accessor) for the hot set, which may also have a property that covers a share of it.
template <class Use>
cudaError_t with_hot_accessor(const reuse_job &job, const struct access &access, Use use)
{
    const auto total = static_cast<uint32_t>(job.hot_bytes);
    const auto leading = std::max(1u, static_cast<uint32_t>(double{access.share} * total));

    switch (access.property) {
    case PROPERTY_INTERLEAVED:
        if (access.route == ROUTE_PTX)
            return use(Ptx<InterleavedPolicy>{{}, {access.share}});
        return with_cccl_route(access.route, BuiltInKernel{access.share}, use);
    case PROPERTY_RANGE:
        if (access.route == ROUTE_PTX)
            return use(Ptx<RangePolicy>{{}, {job.hot, leading, total}});
        return with_cccl_route(access.route, BuiltOnHost{Property(job.hot, leading, total, Property::persisting{})},
                               use);
    case PROPERTY_HOST_INTERLEAVED:
        return with_cccl_route(access.route, BuiltOnHost{Property(Property::persisting{}, access.share)}, use);
    default:
        return with_accessor(access, use);
    }
}

struct Fill {
    void *array;
    uint32_t seed;

    __device__ uint32_t operator()(uint64_t index) const
    {
        static_cast<uint32_t *>(array)[index] = pattern(seed, index);
        return 0;
    }
};

struct HotWord {
    __device__ uint32_t operator()(uint64_t index) const
    {
        return pattern(SEED_B, index);
    }
};

// Without an audit it poisons the output instead of checking it.
struct Output {
    reuse_job job;
    audit *found;

    __device__ uint32_t operator()(uint64_t index) const
    {
        uint32_t *word = static_cast<uint32_t *>(job.out) + index;
        uint32_t expected = pattern(SEED_A, index);

        if (job.pattern != REUSE_NOTHING)
            expected += pattern(SEED_B, uint64_t{hot_vector(job, static_cast<uint32_t>(index / 4))} * 4 + index % 4);
        if (!found)
            *word = ~expected;
        else if (*word != expected)
            note_wrong_word(found, index);
        return 0;
    }
};

} // namespace

cudaError_t reuse_combine(const reuse_job *job, const reuse_launch *launch)
{
    const uint64_t blocks = blocks_for(launch->threads ? launch->threads : job->traffic_bytes / sizeof(uint4), THREADS);
    auto run = [&](auto hot, auto traffic) {
        return launch_with_window(combine<decltype(hot), decltype(traffic)>, blocks, *launch, *job, hot, traffic);
    };

    if (launch->traffic.hint == HINT_NONE)
        return with_hot_accessor(*job, launch->hot, [&](auto hot) { return run(hot, Plain{}); });
    if (launch->hot.hint == HINT_NONE)
        return with_accessor(launch->traffic, [&](auto traffic) { return run(Plain{}, traffic); });
    return with_route(launch->hot.route, [&](auto chosen) {
        constexpr route Route = decltype(chosen)::value;

        return run(static_accessor<Route, HINT_PERSISTING, Property::persisting>(),
                   static_accessor<Route, HINT_STREAMING, Property::streaming>());
    });
}

cudaError_t reuse_read_hot(const reuse_job *job, const reuse_launch *launch, sums *sums)
{
    return with_hot_accessor(*job, launch->hot, [&](auto hot) {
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

cudaError_t reuse_fill_inputs(const reuse_job *job, cudaStream_t stream)
{
    const cudaError_t result = each_word(job->traffic_bytes / 4, Fill{job->in, SEED_A}, nullptr, stream);

    return result ? result : each_word(job->hot_bytes / 4, Fill{job->hot, SEED_B}, nullptr, stream);
}

cudaError_t reuse_poison_output(const reuse_job *job, cudaStream_t stream)
{
    return each_word(job->traffic_bytes / 4, Output{*job, nullptr}, nullptr, stream);
}

cudaError_t reuse_audit(const reuse_job *job, audit *found, cudaStream_t stream)
{
    const cudaError_t result = each_word(job->traffic_bytes / 4, Output{*job, found}, nullptr, stream);

    return result ? result : each_word(job->hot_bytes / 4, HotWord{}, &found->expected_sum, stream);
}

// Fills and checks the arrays of reuse.h, from the seeds alone.
#include "kernels/reuse.cuh"
#include "kernels/sides.cuh"

namespace
{

// Whole vectors, since this takes as long as what is timed.
__device__ uint4 pattern_vector(uint32_t seed, uint64_t start, uint64_t vector)
{
    const uint64_t word = start + vector * 4;

    return {pattern(seed, word), pattern(seed, word + 1), pattern(seed, word + 2), pattern(seed, word + 3)};
}

__device__ void compare(uint4 got, uint4 expected, uint64_t vector, audit *found)
{
    const bool wrong[] = {got.x != expected.x, got.y != expected.y, got.z != expected.z, got.w != expected.w};

    for (unsigned word = 0; word < 4; word++)
        if (wrong[word])
            note_wrong_word(found, vector * 4 + word);
}

struct Fill {
    uint4 *array;
    uint32_t seed;

    __device__ uint32_t operator()(uint64_t vector) const
    {
        array[vector] = pattern_vector(seed, 0, vector);
        return 0;
    }
};

// Without an audit it poisons the output instead of checking it.
struct Output {
    reuse_job job;
    side_plan plan;
    audit *found;

    // With sides, an input's vector comes from whichever chunk of its pair lies on the output's side.
    __device__ uint64_t source(const side_map &map, const void *array, uint64_t usual, uint64_t vector) const
    {
        if (!job.sides)
            return usual;

        const uint32_t side = side_of_chunk(plan.out, job.out, vector / CHUNK_VECTORS);

        return chunk_on(map, array, usual / CHUNK_VECTORS / 2, side) * CHUNK_VECTORS + usual % CHUNK_VECTORS;
    }
    __device__ uint32_t operator()(uint64_t vector) const
    {
        uint4 *out = static_cast<uint4 *>(job.out) + vector;
        uint4 v = pattern_vector(SEED_A, job.in_start, source(plan.a, job.in, vector, vector));

        if (job.pattern != REUSE_NOTHING) {
            const uint64_t hot = source(plan.b, job.hot, hot_vector(job, static_cast<uint32_t>(vector)), vector);

            v = added(v, pattern_vector(SEED_B, job.hot_start, hot));
        }
        if (found)
            compare(*out, v, vector, found);
        else
            *out = {~v.x, ~v.y, ~v.z, ~v.w};
        return 0;
    }
};

Output output_of(const reuse_job &job, audit *found)
{
    return {job, job.sides ? *job.sides : side_plan{}, found};
}

struct TakeBack {
    reuse_job job;
    uint32_t steps;

    __device__ uint32_t operator()(uint64_t vector) const
    {
        atomicSub(static_cast<uint32_t *>(job.hot) + bin_of(job, pattern_vector(SEED_A, job.in_start, vector)), steps);
        return 0;
    }
};

struct HotSet {
    reuse_job job;
    audit *found;

    __device__ uint32_t operator()(uint64_t vector) const
    {
        const uint4 expected = pattern_vector(SEED_B, job.hot_start, vector);

        if (job.pattern == REUSE_COUNT)
            compare(static_cast<const uint4 *>(job.hot)[vector], expected, vector, found);
        return sum_of(expected);
    }
};

} // namespace

cudaError_t reuse_fill(void *array, uint64_t bytes, uint32_t seed, cudaStream_t stream)
{
    return each_word(bytes / sizeof(uint4), Fill{static_cast<uint4 *>(array), seed}, nullptr, stream);
}

cudaError_t reuse_poison_output(const reuse_job *job, cudaStream_t stream)
{
    if (job->pattern == REUSE_COUNT)
        return cudaSuccess;
    return each_word(job->traffic_bytes / sizeof(uint4), output_of(*job, nullptr), nullptr, stream);
}

cudaError_t reuse_audit(const reuse_job *job, uint32_t steps, audit *found, cudaStream_t stream)
{
    const uint64_t vectors = job->traffic_bytes / sizeof(uint4);
    const cudaError_t result = job->pattern == REUSE_COUNT
                                   ? each_word(vectors, TakeBack{*job, steps}, nullptr, stream)
                                   : each_word(vectors, output_of(*job, found), nullptr, stream);

    if (result || job->pattern == REUSE_SWEEP || job->pattern == REUSE_GATHER)
        return result;
    return each_word(job->hot_bytes / sizeof(uint4), HotSet{*job, found}, &found->expected_sum, stream);
}

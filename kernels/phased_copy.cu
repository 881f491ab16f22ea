// A copy in which the whole GPU reads and then the whole GPU writes, so that DRAM turns round less often.
// In each round, one thread a multiprocessor fills its shared memory with bulk loads, and at a set time stores it.
#include "kernels/bandwidth.cuh"
#include "kernels/bulk.cuh"
#include "kernels/launch.cuh"
#include "kernels/nanoseconds.cuh"
#include "kernels/sides.cuh"

namespace
{

constexpr uint32_t HELD_BYTES = 224 << 10;

// The shortest period moves data at this share of the pin rate. Where DRAM cannot follow, the rounds stretch.
constexpr double PACE_MOST = 0.934;
// Shares of that period: when the stores begin, and how late a block may be without delaying the next round.
constexpr double STORES_BEGIN = 0.56, GRACE = 0.21;

// In nanoseconds.
struct Rhythm {
    uint32_t period, stores_begin, grace;
};

// A time, so that one left by an earlier round or launch does no harm.
using Proposal = unsigned long long;
constexpr uint32_t PROPOSALS = sizeof(sums) / sizeof(Proposal);

// A block takes every `step`th piece from `first` on.
struct Share {
    uint32_t first, step, side;
};

struct InOrder {
    static constexpr uint32_t PIECE_BYTES = 16 << 10, STRIDE_BYTES = PIECE_BYTES;
    // With evict_last the loads mostly displace one another, and leave the dirty lines for the stores' turn.
    static constexpr hint LOADS = HINT_PERSISTING, STORES = HINT_STREAMING;

    __device__ Share claim() const
    {
        return {blockIdx.x, gridDim.x, 0};
    }
    __device__ uint64_t offset(const void *, bool, uint32_t piece, uint32_t) const
    {
        return uint64_t{piece} * PIECE_BYTES;
    }
};

// A piece is a side's chunk of a pair.
struct BySide {
    static constexpr uint32_t PIECE_BYTES = SIDE_CHUNK_BYTES, STRIDE_BYTES = SIDE_PAIR_BYTES;
    // The fastest on an H100.
    static constexpr hint LOADS = HINT_STREAMING, STORES = HINT_NONE;
    side_plan plan;

    // Two blocks may run on one multiprocessor in turn, so a block whose side is taken works for the other.
    __device__ Share claim() const
    {
        uint32_t blocks[2] = {gridDim.x, 0}, side = plan.multiprocessors[multiprocessor_here()] ^ plan.far;

        for (uint32_t i = 0; i < gridDim.x; i++)
            blocks[1] += plan.multiprocessors[i] == !plan.far;
        blocks[0] -= blocks[1];

        uint32_t rank = atomicAdd(plan.tickets->drawn[side], 1);

        if (rank >= blocks[side]) {
            side ^= 1;
            rank = atomicAdd(plan.tickets->drawn[side], 1);
        }
        __threadfence();
        stop_drawing(plan.tickets);
        return {rank, blocks[side], side};
    }
    __device__ uint64_t offset(const void *array, bool output, uint32_t piece, uint32_t side) const
    {
        return chunk_on(output ? plan.out : plan.a, array, piece, side) * PIECE_BYTES;
    }
};

// With a fixed period the blocks would fall out of step for good after one slow round, and a barrier would leave DRAM
// idle. So they agree on the start of the next round while this one runs: each proposes a period after this one's
// start, or later if it is late itself, and the latest proposal holds.
template <class Layout>
__global__ void copy_in_phases(const char *in, char *out, uint32_t pieces, Layout layout, Rhythm rhythm,
                               Proposal *proposals)
{
    constexpr uint32_t bytes = Layout::PIECE_BYTES, slots = HELD_BYTES / bytes;
    extern __shared__ __align__(128) char held[];
    __shared__ Barrier barriers[slots];
    const Share share = layout.claim();
    uint64_t start = nanoseconds();

    for (Barrier &barrier : barriers)
        barrier.open();
    for (uint32_t round = 0, first = share.first; first < pieces; round++, first += slots * share.step) {
        const uint32_t count = min(slots, (pieces - first - 1) / share.step + 1);
        uint64_t now = nanoseconds();

        atomicMax(&proposals[round % PROPOSALS], max(start, now - rhythm.grace) + rhythm.period);
        while (now < start)
            now = nanoseconds();
        for (uint32_t slot = 0; slot < count; slot++) {
            const uint64_t from = layout.offset(in, false, first + slot * share.step, share.side);

            barriers[slot].arrive(bytes);
            bulk_load(held + slot * bytes, in + from, bytes, &barriers[slot], Layout::LOADS);
        }
        while (nanoseconds() < start + rhythm.stores_begin) {
        }

        const uint64_t agreed = static_cast<volatile Proposal *>(proposals)[round % PROPOSALS];

        for (uint32_t slot = 0; slot < count; slot++) {
            const uint64_t to = layout.offset(out, true, first + slot * share.step, share.side);

            barriers[slot].wait(round);
            bulk_store(out + to, held + slot * bytes, bytes, Layout::STORES);
        }
        bulk_stores_wait();
        start = max(start + rhythm.period, agreed);
    }
}

struct Rest {
    kernel_job job;
    uint64_t first_word;

    __device__ uint32_t operator()(uint64_t index) const
    {
        return run_word<KERNEL_PHASED_COPY>(job, first_word + index);
    }
};

template <class Layout>
cudaError_t copy_by(Layout layout, const kernel_job &job, const kernel_launch &launch)
{
    const auto pieces = static_cast<uint32_t>(job.bytes / Layout::STRIDE_BYTES);
    const uint64_t words = uint64_t{pieces} * Layout::STRIDE_BYTES / 4;
    const double period = 2.0 * HELD_BYTES * launch.multiprocessors / (PACE_MOST * launch.pin_rate);
    const Rhythm rhythm = {static_cast<uint32_t>(period), static_cast<uint32_t>(STORES_BEGIN * period),
                           static_cast<uint32_t>(GRACE * period)};
    cudaError_t result =
        cudaFuncSetAttribute(copy_in_phases<Layout>, cudaFuncAttributeMaxDynamicSharedMemorySize, HELD_BYTES);

    if (result != cudaSuccess)
        return result;
    copy_in_phases<<<launch.multiprocessors, 1, HELD_BYTES, launch.stream>>>(
        static_cast<char *>(job.a), static_cast<char *>(job.out), pieces, layout, rhythm,
        reinterpret_cast<Proposal *>(launch.sums));
    result = cudaGetLastError();
    if (result != cudaSuccess || words == word_count(job.bytes))
        return result;
    return each_word(word_count(job.bytes) - words, Rest{job, words}, nullptr, launch.stream);
}

} // namespace

cudaError_t phased_copy(const kernel_job &job, const kernel_launch &launch)
{
    return job.sides ? copy_by(BySide{*job.sides}, job, launch) : copy_by(InOrder{}, job, launch);
}

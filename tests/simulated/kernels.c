/* The benchmarks' kernels. Each takes the time of its whole arrays, and computes only the words at their two ends. */
#include <unistd.h>

#include "../driver/wrapper.h"
#include "clock.h"
#include "kernels/chase.h"
#include "kernels/cpu.h"
#include "kernels/distance.h"
#include "kernels/gpu_bandwidth.h"
#include "kernels/integrity.h"
#include "kernels/reuse.h"
#include "libmemlens/src/atomics.h"
#include "managed.h"
#include "shared.h"
#include "work.h"

enum { END_WORDS = 4 };

/* The word after `index`, of those at the two ends of so many. */
static uint64_t next_at_ends(uint64_t index, uint64_t words)
{
    return index + 1 == END_WORDS && words > 2 * END_WORDS ? words - END_WORDS : index + 1;
}

static void note_wrong_word(struct audit *audit, uint64_t index)
{
    audit->wrong_words++;
    audit->last_wrong_word = index;
}

/* L2's sides. Only atomics feel them. */

enum { NEAR_CYCLES = 300, FAR_CYCLES = 480, SIDE_MASK = 0x95000 };

/* It takes the place of libmemlens's own, and answers at once. */
bool time_atomics(struct gpu_tools *tools, const uint64_t *words, size_t count, unsigned timings,
                  struct timed_atomic *times)
{
    struct work work = kernel_in(tools->stream);

    work.passes = 0;
    for (size_t i = 0; i < count; i++) {
        const struct block *block = block_at((const void *)words[i]);
        uint64_t page = block ? block->storage.offset / GRANULE_BYTES + words[i] / GRANULE_BYTES -
                                    (uintptr_t)block->address / GRANULE_BYTES
                              : 0;
        unsigned multiprocessor = i % tools->multiprocessors;
        unsigned far = scramble(1, page) ^ __builtin_parityll(words[i] & SIDE_MASK) ^ multiprocessor / 2;

        work_reach(&work, (const void *)words[i], sizeof(uint32_t), WRITES);
        times[i] = (struct timed_atomic){far & 1 ? FAR_CYCLES : NEAR_CYCLES, multiprocessor};
    }
    return gpu_tools_check(tools, "cuLaunchKernel", work_submit(&work, NULL, words, 0));
}

/* The kernels here match their arrays word by word, so they only show that the map covers an array. */
static void reach_map(struct work *work, struct side_map map, const void *array, uint64_t bytes)
{
    double passes = work->passes;

    work->passes = 0;
    if (array)
        work_reach(work, map.pages + ((uintptr_t)array + bytes - 1 - map.first_page) / SIDE_PAGE_BYTES, 1, READS);
    work->passes = passes;
}

/* Bandwidth, on the CPU and on the GPU. */

static void prepare_ends(const struct kernel_job *job)
{
    for (uint64_t index = 0; index < word_count(job->bytes); index = next_at_ends(index, word_count(job->bytes)))
        kernel_prepare_word(job, index);
}

static uint32_t pass_over_ends(const struct kernel_job *job, bool wrongly)
{
    uint32_t sum = 0;

    for (uint64_t index = 0; index < word_count(job->bytes); index = next_at_ends(index, word_count(job->bytes))) {
        uint32_t a = kernel_inputs(job->kernel) > 0 ? word_load(job->a, job->bytes, index) : 0;
        uint32_t b = kernel_inputs(job->kernel) > 1 ? word_load(job->b, job->bytes, index) : 0;
        uint32_t word = kernel_result(job->kernel, a, b, index) + (wrongly && index + 1 == word_count(job->bytes));

        if (kernel_writes(job->kernel))
            word_store(job->out, job->bytes, index, word);
        else
            sum += word;
    }
    return sum;
}

static void audit_ends(const struct kernel_job *job, struct audit *audit)
{
    for (uint64_t index = 0; index < word_count(job->bytes); index = next_at_ends(index, word_count(job->bytes))) {
        if (!kernel_writes(job->kernel))
            audit->expected_sum += kernel_expected(job, index);
        else if (kernel_word_is_wrong(job, index))
            note_wrong_word(audit, index);
    }
}

/* The thread whose part is the last does the job's ends. */
__typeof__(cpu_kernel_prepare) __wrap_cpu_kernel_prepare;
__typeof__(cpu_kernel_pass) __wrap_cpu_kernel_pass;
__typeof__(cpu_kernel_audit) __wrap_cpu_kernel_audit;

void __wrap_cpu_kernel_prepare(const struct kernel_job *job, struct cpu_part part)
{
    if (part.end == job->bytes)
        prepare_ends(job);
}

uint32_t __wrap_cpu_kernel_pass(const struct cpu_code *code, const struct kernel_job *job, struct cpu_part part,
                                bool streaming)
{
    spend(PACE_CPU, 0, (double)(part.end - part.begin) * kernel_arrays(job->kernel) / (NODE.cpu * 1e9));
    return part.end == job->bytes ? pass_over_ends(job, false) : 0;
}

struct audit __wrap_cpu_kernel_audit(const struct kernel_job *job, struct cpu_part part)
{
    struct audit audit = {0};

    if (part.end == job->bytes)
        audit_ends(job, &audit);
    return audit;
}

struct bandwidth_work {
    struct kernel_job job;
    uint64_t passes;
    struct sums *sums;
    struct audit *audit;
    bool wrongly;
};

static struct kernel_job reach_arrays(struct work *work, struct kernel_job job)
{
    if (job.sides) {
        reach_map(work, job.sides->a, job.a, job.bytes);
        reach_map(work, job.sides->b, job.b, job.bytes);
        reach_map(work, job.sides->out, job.out, job.bytes);
    }
    job.a = work_reach(work, job.a, kernel_inputs(job.kernel) > 0 ? job.bytes : 0, READS);
    job.b = work_reach(work, job.b, kernel_inputs(job.kernel) > 1 ? job.bytes : 0, READS);
    job.out = work_reach(work, job.out, kernel_writes(job.kernel) ? job.bytes : 0, WRITES);
    return job;
}

/* Where a kernel leaves its findings, which takes no time. It comes after the kernel's arrays. */
static void *reach_result(struct work *work, void *result, size_t bytes)
{
    work->passes = 0;
    return work_reach(work, result, bytes, WRITES);
}

static void run_prepare(const void *arguments)
{
    prepare_ends(arguments);
}

static void run_passes(const void *arguments)
{
    const struct bandwidth_work *work = arguments;

    work->sums->parts[0] += (uint32_t)work->passes * pass_over_ends(&work->job, work->wrongly);
}

static void run_audit(const void *arguments)
{
    const struct bandwidth_work *work = arguments;

    audit_ends(&work->job, work->audit);
}

cudaError_t gpu_kernel_prepare(const struct kernel_job *asked, cudaStream_t stream)
{
    struct work work = kernel_in(stream);
    struct kernel_job job = reach_arrays(&work, *asked);

    return LAUNCH(&work, run_prepare, job);
}

cudaError_t gpu_kernel_launch(const struct kernel_job *job, struct kernel_launch *launch)
{
    struct work work = kernel_in(launch->stream);
    const struct description *gpu = &described[current_gpu()];
    double on_chip_rate = (launch->shape == SHAPE_CLUSTER ? 12e6 : 115e6) * gpu->loaded_clock * gpu->multiprocessors;

    while (fault("hang"))
        pause();
    shared->fallen[current_gpu()] |= fault("falls-off");
    work.passes = launch->shape == SHAPE_COVERING ? (double)launch->passes : 0;
    if (launch->shape != SHAPE_COVERING)
        work.gpu_seconds = (double)launch->passes * (double)job->bytes * kernel_arrays(job->kernel) / on_chip_rate;

    struct bandwidth_work passes = {reach_arrays(&work, *job), launch->passes, .wrongly = fault("wrong-kernel")};
    passes.sums = reach_result(&work, launch->sums, sizeof *launch->sums);
    work.is_kernel = job->kernel != KERNEL_MEMCPY; /* so that it gets the copy engines' rates */
    return LAUNCH(&work, run_passes, passes);
}

cudaError_t gpu_kernel_audit(const struct kernel_job *job, struct audit *audit, cudaStream_t stream)
{
    struct work work = kernel_in(stream);
    struct bandwidth_work check = {.job = reach_arrays(&work, *job)};

    check.audit = reach_result(&work, audit, sizeof *audit);
    return LAUNCH(&work, run_audit, check);
}

/* The integrity test, and the persistence kernels, write or check a pattern. */

struct pattern_work {
    struct integrity_part part;
    struct audit *audit; /* NULL to write */
    uint32_t set_in_last, added_to_last;
};

static void run_pattern(const void *arguments)
{
    const struct pattern_work *work = arguments;
    const struct integrity_part *part = &work->part;

    for (uint64_t index = 0; index < part->count; index = next_at_ends(index, part->count)) {
        uint32_t word = scramble(part->seed, part->first_index + index) ^ part->flip;

        if (!work->audit)
            part->words[index] = index + 1 < part->count ? word : (word | work->set_in_last) + work->added_to_last;
        else if (part->words[index] != word)
            note_wrong_word(work->audit, part->first_index + index);
    }
}

static cudaError_t launch_pattern(struct work *work, struct pattern_work pattern)
{
    pattern.part.words = work_reach(work, pattern.part.words, 4 * pattern.part.count, pattern.audit ? READS : WRITES);
    pattern.audit = reach_result(work, pattern.audit, pattern.audit ? sizeof *pattern.audit : 0);
    return LAUNCH(work, run_pattern, pattern);
}

cudaError_t integrity_fill(const struct integrity_part *part, cudaStream_t stream)
{
    struct work work = kernel_in(stream);

    return launch_pattern(&work, (struct pattern_work){*part, .set_in_last = !part->first_index && fault("stuck-bit")});
}

cudaError_t integrity_audit(const struct integrity_part *part, struct audit *audit, cudaStream_t stream)
{
    struct work work = kernel_in(stream);

    return launch_pattern(&work, (struct pattern_work){*part, .audit = audit});
}

/* A count has no output, so its hot set stands in. No hint changes what these kernels do, or how long they take. */
static struct integrity_part output_of(const struct reuse_job *job, uint32_t flip)
{
    bool counts = job->pattern == REUSE_COUNT;

    return (struct integrity_part){counts ? job->hot : job->out, (counts ? job->hot_bytes : job->traffic_bytes) / 4,
                                   job->in_start, SEED_A, flip};
}

static struct work reuse_work(const struct reuse_launch *launch)
{
    struct work work = kernel_in(launch->stream);

    if (launch->window)
        work.window = *(const CUaccessPolicyWindow *)launch->window;
    return work;
}

cudaError_t reuse_combine(const struct reuse_job *job, const struct reuse_launch *launch)
{
    struct work work = reuse_work(launch);

    if (job->sides) {
        reach_map(&work, job->sides->a, job->in, job->traffic_bytes);
        reach_map(&work, job->sides->b, job->hot, job->hot_bytes);
        reach_map(&work, job->sides->out, job->out, job->traffic_bytes);
    }
    work_reach(&work, job->in, job->traffic_bytes, READS);
    if (job->pattern != REUSE_NOTHING) {
        work.passes = (double)job->traffic_bytes / (double)job->hot_bytes / (job->pattern == REUSE_COUNT ? 2 : 1);
        work_reach(&work, job->hot, job->hot_bytes, READS);
        work.passes = job->pattern != REUSE_COUNT;
    }
    return launch_pattern(&work, (struct pattern_work){output_of(job, 0), .added_to_last = fault("wrong-kernel")});
}

struct addition {
    uint32_t *sum, amount;
};

static void run_addition(const void *arguments)
{
    const struct addition *addition = arguments;

    *addition->sum += addition->amount;
}

/* The sum of a hot set is taken to be a word of its pattern. */
static cudaError_t add_up_hot_set(struct work work, const struct reuse_job *job, uint32_t *sum)
{
    work_reach(&work, job->hot, job->hot_bytes, READS);

    struct addition addition = {reach_result(&work, sum, sizeof *sum), pattern(SEED_B, job->hot_start)};
    return LAUNCH(&work, run_addition, addition);
}

cudaError_t reuse_read_hot(const struct reuse_job *job, const struct reuse_launch *launch, struct sums *sums)
{
    return add_up_hot_set(reuse_work(launch), job, sums->parts);
}

static cudaError_t only_reach(void *array, size_t bytes, enum direction direction, cudaStream_t stream)
{
    struct work work = kernel_in(stream);

    work_reach(&work, array, bytes, direction);
    return LAUNCH(&work, NULL, bytes);
}

cudaError_t reuse_apply(const struct reuse_job *job, enum hint hint, cudaStream_t stream)
{
    return only_reach(job->hot, job->hot_bytes, READS, stream);
}

cudaError_t reuse_fill(void *array, uint64_t bytes, uint32_t seed, cudaStream_t stream)
{
    return only_reach(array, bytes, WRITES, stream);
}

cudaError_t reuse_poison_output(const struct reuse_job *job, cudaStream_t stream)
{
    struct work work = kernel_in(stream);

    return job->pattern == REUSE_COUNT ? cudaSuccess
                                       : launch_pattern(&work, (struct pattern_work){.part = output_of(job, ~0u)});
}

cudaError_t reuse_audit(const struct reuse_job *job, uint32_t steps, struct audit *audit, cudaStream_t stream)
{
    struct integrity_part output = output_of(job, 0);
    cudaError_t result = steps ? integrity_audit(&output, audit, stream) : cudaSuccess;

    return result ? result : add_up_hot_set(kernel_in(stream), job, &audit->expected_sum);
}

/* Latency. */

enum { SHARED_NS = 15, L1_NS = 20, CLUSTER_NS = 100, L2_NS = 140, DRAM_NS = 330, PEER_NS = 900, HOST_NS = 1300 };
enum { FAULT_NS = 30000 };

/* Of one load that misses the caches. */
static double nanoseconds_to(const void *address)
{
    const struct block *block = block_at(address);
    int gpu = current_gpu(), place = block && block->managed ? managed_place(block, address) : block_place(block);

    return place == gpu    ? noisy(PACE_GPU, gpu, DRAM_NS)
           : place == HOST ? noisy(PACE_LINK, gpu, HOST_NS)
                           : noisy(PACE_PEER, gpu, PEER_NS);
}

static size_t ring_bytes(const struct chase_job *job)
{
    return job->ring ? job->lines * CHASE_LINE_BYTES * (job->map.pages ? 2 : 1) : 0;
}

cudaError_t chase_build(const struct chase_job *job, cudaStream_t stream)
{
    return only_reach(job->ring, ring_bytes(job), WRITES, stream);
}

struct chase_work {
    struct chase_result *result, found;
};

static void run_chase(const void *arguments)
{
    const struct chase_work *work = arguments;

    *work->result = work->found;
}

cudaError_t chase_launch(const struct chase_job *job, struct chase_result *result, cudaStream_t stream)
{
    struct work work = kernel_in(stream);
    const struct description *gpu = &described[current_gpu()];
    size_t bytes = ring_bytes(job);
    double cached = !job->ring                                        ? (job->in_cluster ? CLUSTER_NS : SHARED_NS)
                    : !job->warm || (double)bytes > gpu->l2_mib * MIB ? 0
                    : bytes > 128 * KIB || job->bypass_l1             ? L2_NS
                                                                      : L1_NS;
    struct chase_work chase = {reach_result(&work, result, sizeof *result), {.last_line = job->first_line}};

    work_reach(&work, job->ring, bytes, READS);
    for (uint32_t step = 0; step < job->steps; step++)
        chase.found.last_line = chase_next(chase.found.last_line, job->lines);
    chase.found.nanoseconds =
        (uint64_t)(job->steps * (cached > 0 ? noisy(PACE_GPU, current_gpu(), cached * gpu->sm_clock / gpu->loaded_clock)
                                            : nanoseconds_to(job->ring)));
    work.gpu_seconds = (double)chase.found.nanoseconds * 1e-9;
    return LAUNCH(&work, run_chase, chase);
}

/* It writes at once, and moves no page. */
cudaError_t distance_measure(const struct distance_job *job, struct distances *distances, cudaStream_t stream)
{
    struct work work = kernel_in(stream);
    struct distances *found = reach_result(&work, distances, sizeof *distances);
    double cycles_a_nanosecond = described[current_gpu()].sm_clock / 1e3;

    work_wait_for_all();
    for (size_t i = 0; found && i < DISTANCE_BUFFERS * DISTANCE_LINES; i++) {
        size_t buffer = i / DISTANCE_LINES, line = i % DISTANCE_LINES;
        const char *address =
            (const char *)job->buffers[buffer].start + job->buffers[buffer].bytes / DISTANCE_LINES * line;
        const struct block *block = block_at(address);
        bool faults = block && block->managed && managed_would_fault(block, address, current_gpu());
        double nanoseconds = nanoseconds_to(address);

        found->to[buffer][line] =
            (struct timed_line){(uint32_t)((faults ? FAULT_NS : nanoseconds) * cycles_a_nanosecond),
                                (uint32_t)(nanoseconds * cycles_a_nanosecond)};
    }
    return runtime_answer(work_submit(&work, NULL, job, 0));
}

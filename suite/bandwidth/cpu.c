/* The CPU reads, writes and copies every kind of memory that it can reach. */
#include <stdlib.h>

#include "harness/timing/measure.h"
#include "harness/timing/team.h"
#include "kernels/cpu.h"
#include "suite/common/kernel_job.h"

enum { REPETITIONS = 7, BYTES_A_SAMPLE = 8 << 20, PASSES_MOST = 20000 };

struct cpu_timing {
    struct trial *t;
    struct kernel_job job;
    const struct cpu_code *code;
    bool streaming;
    int threads;
    uint64_t passes, passes_done;
    struct audit *audits; /* one for each member of a team */
    uint32_t *sums;
};

static struct cpu_part part_of(const struct cpu_timing *timing, int member, int members)
{
    size_t blocks = timing->job.bytes / CPU_BLOCK_BYTES;
    struct cpu_part part = {blocks * (size_t)member / (size_t)members * CPU_BLOCK_BYTES,
                            blocks * (size_t)(member + 1) / (size_t)members * CPU_BLOCK_BYTES};

    if (member + 1 == members)
        part.end = timing->job.bytes;
    return part;
}

static void prepare(void *context, int member, int members)
{
    const struct cpu_timing *timing = context;

    cpu_kernel_prepare(&timing->job, part_of(timing, member, members));
}

static void make_passes(void *context, int member, int members)
{
    struct cpu_timing *timing = context;
    struct cpu_part part = part_of(timing, member, members);
    uint32_t sum = 0;

    for (uint64_t pass = 0; pass < timing->passes; pass++)
        sum += cpu_kernel_pass(timing->code, &timing->job, part, timing->streaming);
    timing->sums[member] += sum;
}

static void check(void *context, int member, int members)
{
    struct cpu_timing *timing = context;

    timing->audits[member] = cpu_kernel_audit(&timing->job, part_of(timing, member, members));
}

static bool sample(void *context, size_t repetition, double *seconds)
{
    struct cpu_timing *timing = context;

    (void)repetition;
    if (!team_execute(timing->t, timing->threads, make_passes, timing, seconds))
        return false;
    timing->passes_done += timing->passes;
    *seconds /= (double)timing->passes;
    return true;
}

static bool verify(struct cpu_timing *timing, int cores)
{
    struct audit total = {0};
    uint32_t sum = 0;

    if (!team_execute(timing->t, cores, check, timing, NULL))
        return false;
    for (int member = 0; member < cores; member++) {
        sum += timing->sums[member];
        total.expected_sum += timing->audits[member].expected_sum;
        total.wrong_words += timing->audits[member].wrong_words;
        if (timing->audits[member].wrong_words)
            total.last_wrong_word = timing->audits[member].last_wrong_word;
    }
    return kernel_verified(timing->t, &timing->job, total, sum, timing->passes_done);
}

/* Enough to outlast the threads' start. */
static uint64_t passes_for(const struct cpu_timing *timing)
{
    uint64_t passes = (uint64_t)BYTES_A_SAMPLE * (uint64_t)timing->threads / timing->job.bytes;

    if (cell_memory(timing->t->cell)->write_combined && kernel_inputs(timing->job.kernel))
        return 1;
    return passes > PASSES_MOST ? PASSES_MOST : passes ? passes : 1;
}

static void measure(struct trial *t)
{
    const struct cell *cell = t->cell;
    int cores = topology_core_count(t->executor->topology, trial_node(t));
    struct cpu_timing timing = {
        .t = t,
        .code = cpu_best_code(),
        .streaming = cell_is(cell, &axis_hint, "streaming"),
        .threads = trial_threads(t),
        .audits = trial_allocate(t, (size_t)cores * sizeof *timing.audits),
        .sums = trial_allocate(t, (size_t)cores * sizeof *timing.sums),
    };
    struct samples seconds;

    if (t->ended || !kernel_job_allocate(t, cell_value(cell, &axis_memory), trial_size(t), &timing.job))
        return;
    conditions_add_count(&t->outcome->conditions, "cores", (size_t)timing.threads);
    timing.passes = passes_for(&timing);
    if (team_execute(t, cores, prepare, &timing, NULL) && trial_time_calls(t, sample, &timing, REPETITIONS, &seconds) &&
        verify(&timing, cores))
        report_bandwidth(t, (double)timing.job.bytes * kernel_arrays(timing.job.kernel), &seconds);
}

static bool shape(struct cell *cell)
{
    bool may_stream = cpu_has_vector_code(cell_kernel(cell));

    if (cell_is(cell, &axis_size, "auto"))
        cell_set(cell, &axis_size, cell_memory(cell)->write_combined ? "1MiB" : "64MiB");
    return cell_is(cell, &axis_agent, "cpu") && memory_kind_has_cpu_access(cell_memory(cell)) &&
           cell_has_tag(cell, &axis_kernel, "cpu") && cell_is(cell, &axis_cache, "warm") &&
           (cell_is(cell, &axis_hint, "none") || (may_stream && cell_is(cell, &axis_hint, "streaming")));
}

static const struct dimension dimensions[] = {
    {&axis_kernel, .defaults = "copy"}, {&axis_agent, .defaults = "cpu"},  {&axis_memory, .defaults = "pageable"},
    {&axis_hint, .defaults = "none"},   {&axis_size, .defaults = "auto"},  {&axis_node, .defaults = "near"},
    {&axis_threads, .defaults = "1"},   {&axis_cache, .defaults = "warm"},
};

#define EVERY_WAY "kernel=@own hint=none,streaming "

static const struct slice slices[] = {
    {PRESET_QUICK, EVERY_WAY},
    {PRESET_QUICK, "kernel=@library"},
    {PRESET_DEFAULT, EVERY_WAY "threads=all"},
    {PRESET_DEFAULT, "kernel=copy,memcpy hint=none,streaming size=512MiB"},
    {PRESET_DEFAULT, "kernel=read size=16KiB,256KiB,4MiB"},
    {PRESET_DEFAULT, EVERY_WAY "memory=@host,@device"},
    {PRESET_FULL, EVERY_WAY "memory=@host,@device threads=all"},
    {PRESET_FULL, EVERY_WAY "size=16KiB,256KiB,4MiB,512MiB threads=1,all"},
    {PRESET_FULL, EVERY_WAY "node=far"},
};

const struct benchmark cpu_bandwidth = {
    .id = "bandwidth",
    .claim = "Bytes that CPU threads read and write in a second, with ordinary or non-temporal accesses.",
    DIMENSIONS(dimensions),
    SLICES(slices),
    .bound = BOUND_CPU,
    .exclusive = EXCLUSIVE_CPU,
    .shape = shape,
    .run = measure,
};

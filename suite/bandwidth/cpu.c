/* The CPU reads, writes and copies every kind of memory that it can reach. */
#include <stdlib.h>

#include "harness/timing/measure.h"
#include "harness/timing/team.h"
#include "kernels/cpu.h"
#include "suite/common/streams.h"

enum { REPETITIONS = 7, BYTES_A_SAMPLE = 8 << 20, PASSES_MOST = 20000 };

struct cpu_run {
    struct trial *t;
    struct stream_job job;
    const struct cpu_code *code;
    bool streaming;
    int threads;
    uint64_t passes, passes_done;
    struct audit *audits; /* one for each member of a team */
    uint32_t *sums;
};

static struct cpu_part part_of(const struct cpu_run *run, int member, int members)
{
    size_t blocks = run->job.bytes / CPU_BLOCK_BYTES;
    struct cpu_part part = {blocks * (size_t)member / (size_t)members * CPU_BLOCK_BYTES,
                            blocks * (size_t)(member + 1) / (size_t)members * CPU_BLOCK_BYTES};

    if (member + 1 == members)
        part.end = run->job.bytes;
    return part;
}

static void prepare(void *context, int member, int members)
{
    const struct cpu_run *run = context;

    cpu_stream_prepare(&run->job, part_of(run, member, members));
}

static void stream(void *context, int member, int members)
{
    struct cpu_run *run = context;
    struct cpu_part part = part_of(run, member, members);
    uint32_t sum = 0;

    for (uint64_t pass = 0; pass < run->passes; pass++)
        sum += cpu_stream_run(run->code, &run->job, part, run->streaming);
    run->sums[member] += sum;
}

static void check(void *context, int member, int members)
{
    struct cpu_run *run = context;

    run->audits[member] = cpu_stream_audit(&run->job, part_of(run, member, members));
}

static bool sample(void *context, size_t repetition, double *seconds)
{
    struct cpu_run *run = context;

    (void)repetition;
    if (!team_run(run->t, run->threads, stream, run, seconds))
        return false;
    run->passes_done += run->passes;
    *seconds /= (double)run->passes;
    return true;
}

static bool verify(struct cpu_run *run, int cores)
{
    struct audit total = {0};
    uint32_t sum = 0;

    if (!team_run(run->t, cores, check, run, NULL))
        return false;
    for (int member = 0; member < cores; member++) {
        sum += run->sums[member];
        total.expected_sum += run->audits[member].expected_sum;
        total.wrong_words += run->audits[member].wrong_words;
        if (run->audits[member].wrong_words)
            total.last_wrong_word = run->audits[member].last_wrong_word;
    }
    return stream_verified(run->t, &run->job, total, sum, run->passes_done);
}

/* Enough to outlast the threads' start. */
static uint64_t passes_for(const struct cpu_run *run)
{
    uint64_t passes = (uint64_t)BYTES_A_SAMPLE * (uint64_t)run->threads / run->job.bytes;

    if (cell_memory(run->t->cell)->write_combined && stream_inputs(run->job.kernel))
        return 1;
    return passes > PASSES_MOST ? PASSES_MOST : passes ? passes : 1;
}

static void measure(struct trial *t)
{
    const struct cell *cell = t->cell;
    int cores = topology_core_count(t->workshop->topology, trial_node(t));
    struct cpu_run run = {
        .t = t,
        .code = cpu_best_code(),
        .streaming = cell_is(cell, AXIS_HINT, "streaming"),
        .threads = cell_is(cell, AXIS_THREADS, "all") ? cores : (int)strtol(cell->axes[AXIS_THREADS], NULL, 10),
        .audits = trial_allocate(t, (size_t)cores * sizeof *run.audits),
        .sums = trial_allocate(t, (size_t)cores * sizeof *run.sums),
    };
    struct samples seconds;
    char used[16];

    if (run.threads > cores)
        trial_skip(t, "this process has %d cores there", cores);
    if (t->ended || !stream_job_allocate(t, cell->axes[AXIS_MEMORY], trial_size(t), &run.job))
        return;
    FORMAT_STRING(used, "%d", run.threads);
    conditions_add_param(&t->outcome->conditions, "cores", used);
    run.passes = passes_for(&run);
    if (team_run(t, cores, prepare, &run, NULL) && trial_time(t, sample, &run, REPETITIONS, &seconds) &&
        verify(&run, cores))
        report_bandwidth(t, (double)run.job.bytes * stream_arrays(run.job.kernel), &seconds);
}

static bool shape(struct cell *cell)
{
    bool baseline = cell_is_one_of(cell, AXIS_KERNEL, "memcpy,memset");

    if (cell_is(cell, AXIS_SIZE, "auto"))
        cell_set(cell, AXIS_SIZE, cell_memory(cell)->write_combined ? "1MiB" : "64MiB");
    return cell_is(cell, AXIS_AGENT, "cpu") && memory_kind_has_cpu_access(cell_memory(cell)) &&
           (baseline || cell_is_one_of(cell, AXIS_KERNEL, "read,write,copy")) &&
           cell_is_one_of(cell, AXIS_HINT, baseline ? "none" : "none,streaming") && cell_is(cell, AXIS_CACHE, "warm");
}

#define CPU_KINDS HOST_KINDS ",managed,managed-pool"
#define EVERY_WAY [AXIS_KERNEL] = "read,write,copy", [AXIS_HINT] = "none,streaming"

static const struct slice slices[] = {
    {PRESET_QUICK, {EVERY_WAY}},
    {PRESET_QUICK, {[AXIS_KERNEL] = "memcpy,memset"}},
    {PRESET_DEFAULT, {EVERY_WAY, [AXIS_THREADS] = "all"}},
    {PRESET_DEFAULT, {[AXIS_KERNEL] = "copy,memcpy", [AXIS_HINT] = "none,streaming", [AXIS_SIZE] = "512MiB"}},
    {PRESET_DEFAULT, {[AXIS_KERNEL] = "read", [AXIS_SIZE] = "16KiB,256KiB,4MiB"}},
    {PRESET_DEFAULT, {EVERY_WAY, [AXIS_MEMORY] = CPU_KINDS}},
    {PRESET_FULL, {EVERY_WAY, [AXIS_MEMORY] = CPU_KINDS, [AXIS_THREADS] = "all"}},
    {PRESET_FULL, {EVERY_WAY, [AXIS_SIZE] = "16KiB,256KiB,4MiB,512MiB", [AXIS_THREADS] = "1,all"}},
    {PRESET_FULL, {EVERY_WAY, [AXIS_NODE] = "far"}},
};

const struct benchmark cpu_bandwidth = {
    .id = "bandwidth",
    .claim = "Bytes that CPU threads read and write in a second, with ordinary or non-temporal accesses.",
    SLICES(slices),
    .defaults = {[AXIS_KERNEL] = "copy",
                 [AXIS_AGENT] = "cpu",
                 [AXIS_MEMORY] = "pageable",
                 [AXIS_HINT] = "none",
                 [AXIS_SIZE] = "auto",
                 [AXIS_NODE] = "near",
                 [AXIS_THREADS] = "1",
                 [AXIS_CACHE] = "warm"},
    .shape = shape,
    .run = measure,
};

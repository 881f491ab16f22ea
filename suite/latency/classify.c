/* What one pointer query costs. */
#include <stdatomic.h>
#include <stdlib.h>

#include "harness/timing/measure.h"
#include "harness/timing/team.h"
#include "harness/trial/gpu.h"
#include "libmemlens/src/clock.h"
#include "memlens.h"
#include "suite/common/axes.h"

enum { REPETITIONS = 15, CALLS = 20000, CROWD = 4096 };

/* Each says whether the answer was the right one for that type of memory. */
typedef bool query(const struct driver *driver, const void *pointer, enum memory_type type);

static const struct {
    enum memlens_kind kind;
    enum cudaMemoryType runtime;
    unsigned driver; /* not documented for managed memory, where only its being known is held to */
} answers[] = {
    [TYPE_DEVICE] = {MEMLENS_KIND_DEVICE, cudaMemoryTypeDevice, CU_MEMORYTYPE_DEVICE},
    [TYPE_PINNED] = {MEMLENS_KIND_PINNED, cudaMemoryTypeHost, CU_MEMORYTYPE_HOST},
    [TYPE_MANAGED] = {MEMLENS_KIND_MANAGED, cudaMemoryTypeManaged, 0},
    [TYPE_PAGEABLE] = {MEMLENS_KIND_PAGEABLE, cudaMemoryTypeUnregistered, 0},
};

static bool by_classify(const struct driver *driver, const void *pointer, enum memory_type type)
{
    struct memlens_pointer answer;

    (void)driver;
    return memlens_classify(pointer, &answer) == MEMLENS_OK && answer.kind == answers[type].kind;
}

static bool by_inspect(const struct driver *driver, const void *pointer, enum memory_type type)
{
    struct memlens_pointer_details answer;

    (void)driver;
    return memlens_inspect(pointer, &answer) == MEMLENS_OK && answer.pointer.kind == answers[type].kind;
}

static bool by_runtime(const struct driver *driver, const void *pointer, enum memory_type type)
{
    struct cudaPointerAttributes answer = {0};

    (void)driver;
    return cudaPointerGetAttributes(&answer, pointer) == cudaSuccess && answer.type == answers[type].runtime;
}

static bool is_driver_type(unsigned answer, enum memory_type type)
{
    return type == TYPE_MANAGED ? answer != 0 : answer == answers[type].driver;
}

/* Failing is how it answers for pageable memory. */
static bool by_singular(const struct driver *driver, const void *pointer, enum memory_type type)
{
    unsigned answer = 0;
    CUresult result = driver->cuPointerGetAttribute(&answer, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)pointer);

    if (type == TYPE_PAGEABLE)
        return result == CUDA_ERROR_INVALID_VALUE || (result == CUDA_SUCCESS && answer != CU_MEMORYTYPE_DEVICE);
    return result == CUDA_SUCCESS && is_driver_type(answer, type);
}

static bool by_plural(const struct driver *driver, const void *pointer, enum memory_type type)
{
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    unsigned answer = 0;
    void *slot = &answer;

    return driver->cuPointerGetAttributes(1, &attribute, &slot, (CUdeviceptr)pointer) == CUDA_SUCCESS &&
           is_driver_type(answer, type);
}

struct query_timing {
    struct trial *t;
    query *ask;
    const void *pointer;
    int threads;
    double *seconds; /* one for each member of the team */
    atomic_long wrong;
};

/* Timed here, because a new thread's first call sets up its context. */
static void ask_repeatedly(void *context, int member, int members)
{
    struct query_timing *timing = context;
    const struct driver *driver = driver_open();
    enum memory_type type = cell_memory(timing->t->cell)->type;
    long wrong =
        cudaSetDevice(timing->t->machine->gpu.ordinal) != cudaSuccess || !timing->ask(driver, timing->pointer, type);
    double start = clock_seconds();

    (void)members;
    for (int i = 0; i < CALLS; i++)
        wrong += !timing->ask(driver, timing->pointer, type);
    timing->seconds[member] = clock_seconds() - start;
    timing->wrong += wrong;
}

static bool sample(void *context, size_t repetition, double *seconds)
{
    struct query_timing *timing = context;

    (void)repetition;
    if (!team_execute(timing->t, timing->threads, ask_repeatedly, timing, NULL))
        return false;
    *seconds = median_in_place(timing->seconds, (size_t)timing->threads) / CALLS;
    return true;
}

/* From malloc for pageable memory, since that is what programs ask about. */
static const void *make_pointer(struct trial *t)
{
    if (cell_memory(t->cell)->type == TYPE_PAGEABLE)
        return trial_allocate(t, KIB);

    const struct buffer *buffer = trial_buffer(t, cell_value(t->cell, &axis_memory), MIB);

    return buffer ? buffer_address(buffer) : NULL;
}

static void measure(struct trial *t, query *ask)
{
    struct query_timing timing = {t, ask, make_pointer(t), .threads = trial_threads(t)};
    struct samples seconds;

    if (t->ended)
        return;
    timing.seconds = trial_allocate(t, (size_t)timing.threads * sizeof *timing.seconds);
    if (!timing.seconds || !trial_time_calls(t, sample, &timing, REPETITIONS, &seconds))
        return;
    if (timing.wrong)
        trial_wrong_output(t, "%ld queries gave a wrong answer", (long)timing.wrong);
    else
        report_latency(t, &seconds);
}

static void free_crowd(void *resource)
{
    void **crowd = resource;

    for (size_t i = 0; i < CROWD && crowd[i]; i++)
        cudaFree(crowd[i]);
}

static bool make_crowd(struct trial *t)
{
    void **crowd = trial_allocate(t, CROWD * sizeof *crowd);

    if (!crowd)
        return false;
    trial_defer(t, free_crowd, crowd);
    for (size_t i = 0; i < CROWD; i++)
        if (!RUNTIME_OK(t, cudaMalloc, &crowd[i], 64 * KIB))
            return false;
    return true;
}

static bool shape(struct cell *cell)
{
    cell->needs |= NEEDS_GPU;
    return cell_is(cell, &axis_agent, "cpu") && cell_memory(cell)->place != PLACE_CHIP;
}

static const struct dimension dimensions[] = {
    {&axis_agent, .defaults = "cpu"},
    {&axis_memory, .defaults = "device"},
    {&axis_threads, .defaults = "1"},
};

static const struct slice from_quick[] = {
    {PRESET_QUICK, "memory=device,pageable"},
    {PRESET_DEFAULT, "memory=pinned,managed"},
    {PRESET_FULL, "memory=pool,vmm"},
    {PRESET_FULL, "memory=device,pageable threads=4"},
};
static const struct slice from_default[] = {{PRESET_DEFAULT, "memory=device,pageable"}};
static const struct slice from_full[] = {{PRESET_FULL, "memory=device,pageable"}};

#define QUERY_BENCHMARK(name, id_, ask, crowded, slices_, what)                                                        \
    static void run_##name(struct trial *t)                                                                            \
    {                                                                                                                  \
        if (!(crowded) || make_crowd(t))                                                                               \
            measure(t, ask);                                                                                           \
    }                                                                                                                  \
    const struct benchmark name = {                                                                                    \
        .id = "latency/classify/" id_,                                                                                 \
        .claim = "The time of one call of " what ".",                                                                  \
        SLICES(slices_),                                                                                               \
        DIMENSIONS(dimensions),                                                                                        \
        .bound = BOUND_DRIVER,                                                                                         \
        .exclusive = EXCLUSIVE_CPU,                                                                                    \
        .shape = shape,                                                                                                \
        .run = run_##name,                                                                                             \
    }

QUERY_BENCHMARK(classify_latency, "memlens", by_classify, false, from_quick, "memlens_classify");
QUERY_BENCHMARK(runtime_query_latency, "runtime", by_runtime, false, from_quick, "cudaPointerGetAttributes");
QUERY_BENCHMARK(singular_query_latency, "singular", by_singular, false, from_default, "cuPointerGetAttribute");
QUERY_BENCHMARK(plural_query_latency, "plural", by_plural, false, from_default, "cuPointerGetAttributes for the type");
QUERY_BENCHMARK(inspect_latency, "inspect", by_inspect, false, from_default, "memlens_inspect");
QUERY_BENCHMARK(crowded_classify_latency, "memlens-crowded", by_classify, true, from_full,
                "memlens_classify among 4096 live allocations");

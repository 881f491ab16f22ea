/* Times the driver's calls, on the host's clock. Each is shown to have done its work. */
#include <string.h>

#include "harness/memory/stopwatch.h"
#include "harness/timing/measure.h"
#include "harness/worker/partner.h"
#include "libmemlens/src/clock.h"
#include "suite/allocation/allocation.h"
#include "suite/common/capture.h"
#include "suite/common/contents.h"
#include "suite/pool/default_pool.h"

enum { REPETITIONS = 7, CONTEXT_REPETITIONS = 3, GRAPH_NODES = 8 };

struct call_timing {
    struct trial *t;
    enum call call;
    struct cycle cycle;
    cudaMemPool_t pool;
    struct default_pool default_pool; /* if that is the pool */
    cudaGraphExec_t graph;
    cudaStream_t stream;
    uint32_t seed;
};

#define TIMED(seconds, succeeds) (*(seconds) = -clock_seconds(), (succeeds) && (*(seconds) += clock_seconds(), true))

static bool time_in_a_cycle(void *context, size_t repetition, double *seconds)
{
    static const char *const names[CALL_REUSE] = {
        [CALL_REGISTER] = "cudaHostRegister",
        [CALL_UNREGISTER] = "cudaHostUnregister",
        [CALL_MAP] = "cuMemMap",
        [CALL_SET_ACCESS] = "cuMemSetAccess",
    };
    struct call_timing *timing = context;
    bool of_pool = timing->call == CALL_SET_ACCESS && (timing->cycle.wanted.kind->needs & NEEDS_HOST_POOLS);
    bool with_partner = timing->cycle.wanted.kind->needs & NEEDS_IPC;

    (void)repetition;
    if (with_partner) /* the two take turns, and only this thread's core was chosen for its speed */
        partner_share_core(timing->t->executor->topology);
    stopwatch_watch(of_pool ? "cudaMemPoolSetAccess" : names[timing->call]);

    bool done = cycle_once(timing->t, &timing->cycle);

    if (with_partner)
        topology_unbind_thread(timing->t->executor->topology);
    *seconds = stopwatch_read();
    if (!names[timing->call])
        *seconds = timing->call == CALL_FREE ? timing->cycle.release_seconds : timing->cycle.allocate_seconds;
    return done;
}

static bool take_from_pool(const struct call_timing *timing, struct buffer *buffer)
{
    if (timing->default_pool.handle)
        return trial_runtime_ok(
            timing->t, "cudaMallocAsync",
            default_pool_allocate(&timing->default_pool, &buffer->device, buffer->bytes, cudaStreamPerThread));
    return RUNTIME_OK(timing->t, cudaMallocFromPoolAsync, &buffer->device, buffer->bytes, timing->pool,
                      cudaStreamPerThread);
}

/* The pool keeps what is freed. To make it grow, that is taken from it first. */
static bool time_from_pool(void *context, size_t repetition, double *seconds)
{
    struct call_timing *timing = context;
    struct trial *t = timing->t;
    struct buffer buffer = timing->cycle.wanted;
    const struct contents contents = {.seed = ++timing->seed};
    size_t bytes = buffer.bytes < KIB ? buffer.bytes : KIB;
    bool grow = timing->call == CALL_GROWTH;
    uint64_t before = 0, after = 0;

    (void)repetition;
    if ((grow && !RUNTIME_OK(t, cudaMemPoolTrimTo, timing->pool, 0)) ||
        !RUNTIME_OK(t, cudaMemPoolGetAttribute, timing->pool, cudaMemPoolAttrReservedMemCurrent, &before) ||
        !TIMED(seconds, take_from_pool(timing, &buffer)))
        return false;
    if (RUNTIME_OK(t, cudaMemPoolGetAttribute, timing->pool, cudaMemPoolAttrReservedMemCurrent, &after) &&
        buffer_write(t, &buffer, bytes, contents) && buffer_verified(t, &buffer, bytes, contents) && timing->seed > 1 &&
        (after > before) != grow)
        trial_deny(t, "the pool %s", grow ? "did not have to grow" : "grew, and reused nothing");
    return RUNTIME_OK(t, cudaFreeAsync, buffer.device, cudaStreamPerThread) &&
           RUNTIME_OK(t, cudaStreamSynchronize, cudaStreamPerThread) && !t->ended;
}

static void release_buffer(void *buffer)
{
    buffer_release(buffer);
}

/* That of a new buffer, which is given back to it. */
static bool open_own_pool(struct call_timing *timing)
{
    struct trial *t = timing->t;
    struct buffer *buffer = trial_allocate(t, sizeof *buffer);
    uint64_t keep = UINT64_MAX;
    struct error error;

    if (!buffer)
        return false;
    *buffer = timing->cycle.wanted;
    trial_defer(t, release_buffer, buffer);
    if (!trial_memory_ok(t, operations_of(buffer->kind)->allocate(buffer, &t->machine->gpu, &error), buffer->kind,
                         buffer->bytes, &error) ||
        !RUNTIME_OK(t, cudaMemPoolSetAttribute, buffer->pool, cudaMemPoolAttrReleaseThreshold, &keep) ||
        !RUNTIME_OK(t, cudaFreeAsync, buffer->device, cudaStreamPerThread))
        return false;
    buffer->device = NULL;
    timing->pool = buffer->pool;
    return RUNTIME_OK(t, cudaStreamSynchronize, cudaStreamPerThread);
}

static void open_pool(struct call_timing *timing)
{
    if (!cell_is(timing->t->cell, &axis_pool, "default"))
        open_own_pool(timing);
    else if (default_pool_open(&timing->default_pool, timing->t, timing->cycle.wanted.kind))
        timing->pool = timing->default_pool.handle;
}

static bool context_works(struct trial *t, CUcontext context)
{
    CUdeviceptr word;
    uint32_t got = 0;

    return DRIVER_OK(t, cuCtxPushCurrent, context) && DRIVER_OK(t, cuMemAlloc, &word, sizeof got) &&
           DRIVER_OK(t, cuMemsetD32, word, SEED_A, 1) &&
           DRIVER_OK(t, cuMemcpyDtoHAsync, &got, word, sizeof got, NULL) && DRIVER_OK(t, cuStreamSynchronize, NULL) &&
           DRIVER_OK(t, cuCtxPopCurrent, &context) &&
           (got == SEED_A || trial_wrong_output(t, "wrong output: a memset in the new context did not read back"));
}

/* Nothing else holds the primary context, so each release destroys it. */
static bool time_context(void *context, size_t repetition, double *seconds)
{
    struct trial *t = ((struct call_timing *)context)->t;
    CUdevice device;
    CUcontext made;

    (void)repetition;
    return DRIVER_OK(t, cuInit, 0) && DRIVER_OK(t, cuDeviceGet, &device, t->machine->gpu.ordinal) &&
           TIMED(seconds, DRIVER_OK(t, cuDevicePrimaryCtxRetain, &made, device)) && context_works(t, made) &&
           DRIVER_OK(t, cuDevicePrimaryCtxRelease, device);
}

struct driver_start {
    double seconds;
    CUresult result;
    int gpus;
};

/* Loading the driver's library is part of it. */
static void start_driver(void *data, int descriptor)
{
    struct driver_start *start = data;

    (void)descriptor;
    if (TIMED(&start->seconds, (start->result = driver_open()->cuInit(0)) == CUDA_SUCCESS))
        driver_open()->cuDeviceGetCount(&start->gpus);
}

/*
 * A node's only CUDA process also pays for setting the GPUs up, which takes eight times as long as the rest. So that
 * the figure does not depend on what else runs, this process keeps them set up while its new partner is timed.
 * A process starts once, so a round has one sample.
 */
static void measure_init(struct trial *t)
{
    struct driver_start start = {0};
    struct error error;

    buffer_cache_release_idle(&t->executor->cache); /* an earlier partner may have lent some */
    partner_stop();
    if ((partner_run(start_driver, &start, sizeof start, -1, &error) == 0 || trial_error(t, "%s", error.message)) &&
        trial_driver_ok(t, "cuInit", start.result) &&
        (start.gpus == t->machine->gpu.count ||
         trial_wrong_output(t, "wrong output: CUDA now counts %d GPUs", start.gpus)))
        report_latency(t, &(struct samples){.count = 1, .values = {start.seconds}});
    partner_stop(); /* it has no context, so another user of the GPU would be taken for it */
}

/* A chain of kernels, each of which writes a word of its own. */
static void make_graph(struct call_timing *timing)
{
    struct trial *t = timing->t;
    uint32_t *words = trial_host_scratch(t);

    if (!capture_begin(t, timing->stream))
        return;
    for (uint32_t node = 0; node < GRAPH_NODES; node++)
        RUNTIME_OK(t, contents_write, (struct contents){.seed = node}, &words[node], sizeof *words, timing->stream);
    timing->graph = capture_end(t, timing->stream);
}

static bool time_graph(void *context, size_t repetition, double *seconds)
{
    struct call_timing *timing = context;
    struct trial *t = timing->t;
    uint32_t *words = trial_host_scratch(t);

    (void)repetition;
    memset(words, 0, GRAPH_NODES * sizeof *words);
    if (!TIMED(seconds, RUNTIME_OK(t, cudaGraphLaunch, timing->graph, timing->stream) &&
                            RUNTIME_OK(t, cudaStreamSynchronize, timing->stream)))
        return false;
    for (uint32_t node = 0; node < GRAPH_NODES; node++)
        if (words[node] != contents_word((struct contents){.seed = node}, 0))
            return trial_wrong_output(t, "wrong output: the word of the graph's kernel %u was not there", node);
    return true;
}

static bool time_launch(void *context, size_t repetition, double *seconds)
{
    struct call_timing *timing = context;
    struct trial *t = timing->t;
    const struct contents contents = {.seed = ++timing->seed};
    uint32_t *word = trial_host_scratch(t);

    (void)repetition;
    return word &&
           TIMED(seconds, RUNTIME_OK(t, contents_write, contents, word, sizeof *word, timing->stream) &&
                              RUNTIME_OK(t, cudaStreamSynchronize, timing->stream)) &&
           (*word == contents_word(contents, 0) ||
            trial_wrong_output(t, "wrong output: the kernel's word was not there after the wait"));
}

static bool time_stream(void *context, size_t repetition, double *seconds)
{
    struct call_timing *timing = context;
    struct trial *t = timing->t;
    double ignored;

    if (!TIMED(seconds, RUNTIME_OK(t, cudaStreamCreateWithFlags, &timing->stream, cudaStreamNonBlocking)))
        return false;
    time_launch(timing, repetition, &ignored);
    return RUNTIME_OK(t, cudaStreamDestroy, timing->stream) && !t->ended;
}

static bool set_aside_once(struct trial *t, size_t bytes, double *seconds)
{
    size_t got = 0;

    return TIMED(seconds, RUNTIME_OK(t, cudaDeviceSetLimit, cudaLimitPersistingL2CacheSize, bytes)) &&
           RUNTIME_OK(t, cudaDeviceGetLimit, &got, cudaLimitPersistingL2CacheSize) &&
           (got == bytes ||
            trial_wrong_output(t, "wrong output: a set-aside of %zu bytes reads back as %zu", bytes, got));
}

static bool time_set_aside(void *context, size_t repetition, double *seconds)
{
    struct trial *t = ((struct call_timing *)context)->t;
    double up = 0, down = 0;
    bool done = set_aside_once(t, t->machine->gpu.set_aside_max, &up) && set_aside_once(t, 0, &down);

    (void)repetition;
    *seconds = (up + down) / 2;
    return done;
}

void measure_allocation(struct trial *t)
{
    static sample_function *const timers[] = {
        [CALL_REUSE] = time_from_pool, [CALL_GROWTH] = time_from_pool, [CALL_CONTEXT] = time_context,
        [CALL_STREAM] = time_stream,   [CALL_LAUNCH] = time_launch,    [CALL_SET_ASIDE] = time_set_aside,
        [CALL_GRAPH] = time_graph,
    };
    struct call_timing timing = {t, .call = cell_choice(t->cell, &axis_call)};
    enum call call = timing.call;
    struct samples seconds;

    if (call == CALL_INIT) {
        measure_init(t);
        return;
    }
    if (call < CALL_CONTEXT)
        trial_describe_buffer(t, cell_memory(t->cell), trial_size(t), &timing.cycle.wanted);
    if (!t->ended && (call == CALL_REUSE || call == CALL_GROWTH))
        open_pool(&timing);
    if (!t->ended && call < CALL_REUSE && cell_memory(t->cell)->place != PLACE_HOST)
        cycle_among_neighbours(t, &timing.cycle);
    if (call == CALL_LAUNCH || call == CALL_GRAPH)
        timing.stream = trial_stream(t);
    if (call == CALL_GRAPH)
        make_graph(&timing);
    if (!t->ended && trial_time_calls(t, timers[call] ? timers[call] : time_in_a_cycle, &timing,
                                      call == CALL_CONTEXT ? CONTEXT_REPETITIONS : REPETITIONS, &seconds))
        report_latency(t, &seconds);
}

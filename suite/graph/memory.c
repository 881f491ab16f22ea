/* Memory that a graph allocates. Data passes through it at each launch, and it is freed in each documented way. */
#include "suite/common/capture.h"
#include "suite/common/check_support.h"
#include "suite/common/contents.h"

enum { BYTES = 1 << 20, LAUNCHES = 16 };

enum freeing { IN_THE_GRAPH, IN_THE_STREAM, BY_CUDA_FREE, IN_ANOTHER_GRAPH, AT_NEXT_LAUNCH };

static const struct way {
    struct input input;
    enum freeing freeing;
} ways[] = {
    {{"freed-inside", 0}, IN_THE_GRAPH},      {{"freed-in-stream", 0}, IN_THE_STREAM},
    {{"freed-by-cudaFree", 0}, BY_CUDA_FREE}, {{"freed-by-graph", 0}, IN_ANOTHER_GRAPH},
    {{"freed-on-launch", 0}, AT_NEXT_LAUNCH},
};

struct passage {
    struct trial *t;
    cudaStream_t stream;
    const struct buffer *in, *out;
    void *kept; /* the graph's allocation that the data lies in */
};

static bool move(const struct passage *passage, void *to, const void *from)
{
    return RUNTIME_OK(passage->t, contents_move, to, from, BYTES, 1, passage->stream);
}

/* A second allocation is alive beside the first, and would spoil the data if the two overlapped. */
static bool queue_way_in(struct passage *passage)
{
    struct trial *t = passage->t;
    void *beside;

    return RUNTIME_OK(t, cudaMallocAsync, &passage->kept, BYTES, passage->stream) &&
           move(passage, passage->kept, passage->in->device) &&
           RUNTIME_OK(t, cudaMallocAsync, &beside, BYTES, passage->stream) &&
           RUNTIME_OK(t, cudaMemsetAsync, beside, 0, BYTES, passage->stream) &&
           RUNTIME_OK(t, cudaFreeAsync, beside, passage->stream);
}

static bool queue_way_out(const struct passage *passage, enum freeing freeing)
{
    struct trial *t = passage->t;

    if (!move(passage, passage->out->device, passage->kept))
        return false;
    if (freeing == BY_CUDA_FREE)
        return RUNTIME_OK(t, cudaStreamSynchronize, passage->stream) && RUNTIME_OK(t, cudaFree, passage->kept);
    return freeing == AT_NEXT_LAUNCH || RUNTIME_OK(t, cudaFreeAsync, passage->kept, passage->stream);
}

/* The second stays NULL unless it is a graph that frees. */
static bool make_graphs(struct passage *passage, enum freeing freeing, cudaGraphExec_t graphs[2])
{
    struct trial *t = passage->t;

    if (!capture_begin(t, passage->stream))
        return false;
    if (queue_way_in(passage) && freeing == IN_THE_GRAPH)
        queue_way_out(passage, freeing);
    graphs[0] = capture_end_with_flags(t, passage->stream,
                                       freeing == AT_NEXT_LAUNCH ? cudaGraphInstantiateFlagAutoFreeOnLaunch : 0);
    if (freeing == IN_ANOTHER_GRAPH && capture_begin(t, passage->stream)) {
        queue_way_out(passage, freeing);
        graphs[1] = capture_end(t, passage->stream);
    }
    return !t->ended;
}

static bool launch_once(const struct passage *passage, enum freeing freeing, const cudaGraphExec_t graphs[2],
                        uint32_t seed)
{
    struct trial *t = passage->t;
    const struct contents contents = {.seed = seed};

    return buffer_write(t, passage->in, BYTES, contents) &&
           RUNTIME_OK(t, cudaGraphLaunch, graphs[0], passage->stream) &&
           (graphs[1] ? RUNTIME_OK(t, cudaGraphLaunch, graphs[1], passage->stream)
                      : freeing == IN_THE_GRAPH || queue_way_out(passage, freeing)) &&
           RUNTIME_OK(t, cudaStreamSynchronize, passage->stream) &&
           expect_contents(t, "holds the data", passage->out, BYTES, contents);
}

static uint64_t reserved_for_graphs(struct trial *t)
{
    uint64_t bytes = 0;

    RUNTIME_OK(t, cudaDeviceGetGraphMemAttribute, t->machine->gpu.ordinal, cudaGraphMemAttrReservedMemCurrent, &bytes);
    return bytes;
}

static uint64_t reserved_after_trim(struct trial *t)
{
    return RUNTIME_OK(t, cudaDeviceGraphMemTrim, t->machine->gpu.ordinal) ? reserved_for_graphs(t) : 0;
}

static void allocates_and_frees(struct trial *t)
{
    enum freeing freeing = ((const struct way *)trial_input(t))->freeing;
    struct passage passage = {t, trial_stream(t), trial_array(t, "device", BYTES), trial_array(t, "device", BYTES),
                              NULL};
    uint64_t before = reserved_after_trim(t);
    cudaGraphExec_t graphs[2] = {0};

    if (!make_graphs(&passage, freeing, graphs))
        return;
    for (uint32_t launch = 1; launch <= LAUNCHES; launch++)
        if (!launch_once(&passage, freeing, graphs, launch))
            return;
    if (freeing == AT_NEXT_LAUNCH) { /* the last launch's allocation is still alive */
        const struct buffer kept = {passage.out->kind, BYTES, .ordinal = passage.out->ordinal, .device = passage.kept};
        uint64_t reserved = reserved_after_trim(t);

        if (expect_that(t, "a trim spares live memory", reserved >= BYTES, "only %ju bytes stay reserved",
                        (uintmax_t)reserved))
            expect_contents(t, "a trim spares live memory", &kept, BYTES, (struct contents){.seed = LAUNCHES});
        RUNTIME_OK(t, cudaFree, passage.kept);
    }

    uint64_t after = RUNTIME_OK(t, cudaDeviceSynchronize, ) ? reserved_after_trim(t) : 0;

    expect_that(t, "a trim gives it back", after <= before, "%ju bytes stay reserved", (uintmax_t)(after - before));
}

const struct check graph_memory = {
    .id = "graph/memory",
    .claim = "What a graph allocates holds data, can be freed this way after each launch, and goes back with a trim.",
    .source = "cudaGraphAddMemAllocNode; cudaDeviceGraphMemTrim",
    .needs = NEEDS_POOLS,
    .run = allocates_and_frees,
    INPUTS(ways),
};

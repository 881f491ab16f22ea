/* That a graph does what was captured, in the order in which it was captured. */
#include "kernels/checks/work.h"
#include "suite/common/capture.h"
#include "suite/common/race.h"

/* The hold is within the graph, so nothing that delays the host can matter. */
#define HOLD_SECONDS 0.004

static void branches(struct trial *t)
{
    struct race race;

    if (!race_open(&race, t, cudaEventDisableTiming) || !capture_begin(t, race.stream))
        return;
    if (race_hold(&race, HOLD_SECONDS) && race_follow(&race, race.other, race.stream) && queue_look(&race, race.other))
        race_follow(&race, race.stream, race.other);

    cudaGraphExec_t graph = capture_end(t, race.stream);

    if (graph && RUNTIME_OK(t, cudaDeviceSynchronize, ) &&
        expect_text(t, "runs during the capture", yes_or_no(host_finds_mark(&race)), "no") &&
        RUNTIME_OK(t, cudaGraphLaunch, graph, race.stream))
        expect_text(t, "the branch sees the write", yes_or_no(was_seen(&race, race.stream)), "yes");
}

const struct check graph_branches = {
    .id = "graph/branches",
    .claim = "A stream that joins a capture through an event is captured too, and its work keeps its order.",
    .source = "CUDA C++ Programming Guide, cross-stream dependencies and events",
    .needs = NEEDS_GPU,
    .run = branches,
};

/* A kernel writes one half of the words, and a copy brings that to the other. */
static bool queue_fill(struct trial *t, uint32_t *to, uint32_t *through, uint32_t seed, cudaStream_t stream)
{
    return RUNTIME_OK(t, work_fill, through, FILL_WORDS, seed, stream, NULL) &&
           RUNTIME_OK(t, cudaMemcpyAsync, to, through, FILL_WORDS * sizeof *to, cudaMemcpyDeviceToDevice, stream);
}

static void updates(struct trial *t)
{
    cudaStream_t stream = trial_stream(t);
    uint32_t *words = poisoned_words(t), *first = words + FILL_WORDS, *second = first + FILL_WORDS;
    cudaGraphExecUpdateResultInfo outcome;

    if (!capture_begin(t, stream))
        return;
    queue_fill(t, first, second + FILL_WORDS, 1, stream);

    cudaGraphExec_t executable = capture_end(t, stream);

    if (!capture_begin(t, stream))
        return;
    queue_fill(t, words, second, 2, stream);

    cudaGraph_t newer = capture_end_as_graph(t, stream);

    if (newer && RUNTIME_OK(t, cudaGraphLaunch, executable, stream) &&
        RUNTIME_OK(t, cudaGraphExecUpdate, executable, newer, &outcome) &&
        RUNTIME_OK(t, cudaGraphLaunch, executable, stream)) {
        expect_filled(t, "the launch before it", stream, first, 1);
        expect_filled(t, "the launch after it", stream, words, 2);
    }
}

const struct check graph_update = {
    .id = "graph/update",
    .claim = "An update gives new addresses to the later launches of a graph, and not to an earlier one.",
    .source = "cudaGraphExecUpdate",
    .needs = NEEDS_GPU,
    .run = updates,
};

/* Those of a producer with a new mark. They last as long as the case. */
static bool producer_parameters(struct race *race, struct cudaKernelNodeParams *parameters)
{
    cudaGraphNode_t node;

    if (!capture_begin(race->t, race->stream))
        return false;
    race_hold(race, HOLD_SECONDS);

    cudaGraph_t graph = capture_end_as_graph(race->t, race->stream);

    return graph && RUNTIME_OK(race->t, cudaGraphGetNodes, graph, &node, &(size_t){1}) &&
           RUNTIME_OK(race->t, cudaGraphKernelNodeGetParams, node, parameters);
}

static cudaError_t add_kernel(cudaGraphNode_t *node, cudaGraph_t graph, const struct cudaKernelNodeParams *kernel)
{
    struct cudaGraphNodeParams parameters = {.type = cudaGraphNodeTypeKernel};

    parameters.kernel.func = kernel->func;
    parameters.kernel.gridDim = kernel->gridDim;
    parameters.kernel.blockDim = kernel->blockDim;
    parameters.kernel.kernelParams = kernel->kernelParams;
#if CUDART_VERSION >= 13000
    return cudaGraphAddNode(node, graph, NULL, NULL, 0, &parameters);
#else
    return cudaGraphAddNode(node, graph, NULL, 0, &parameters);
#endif
}

/* This is how JAX builds its graphs, and gives them each step's addresses. */
static void launch_twice(struct race *race, cudaGraph_t graph, cudaGraphExec_t *executable)
{
    struct trial *t = race->t;
    struct cudaKernelNodeParams first = {0}, second = {0};
    cudaGraphNode_t kernel, copy;
    uint32_t first_mark = producer_parameters(race, &first) ? race->mark : 0;

    if (!producer_parameters(race, &second) ||
        !trial_runtime_ok(t, "cudaGraphAddNode", add_kernel(&kernel, graph, &first)) ||
        !RUNTIME_OK(t, cudaGraphAddMemcpyNode1D, &copy, graph, &kernel, 1, &race->host->relayed, race->on_device,
                    sizeof race->mark, cudaMemcpyDeviceToHost) ||
        !RUNTIME_OK(t, cudaGraphInstantiateWithFlags, executable, graph, 0) ||
        !RUNTIME_OK(t, cudaGraphUpload, *executable, race->stream) ||
        !RUNTIME_OK(t, cudaGraphLaunch, *executable, race->stream) ||
        !RUNTIME_OK(t, cudaGraphExecKernelNodeSetParams, *executable, kernel, &second) ||
        !RUNTIME_OK(t, cudaGraphExecMemcpyNodeSetParams1D, *executable, copy, &race->host->seen, race->on_device,
                    sizeof race->mark, cudaMemcpyDeviceToHost) ||
        !RUNTIME_OK(t, cudaGraphLaunch, *executable, race->stream))
        return;
    expect_that(t, "the launch after it", was_seen(race, race->stream),
                "the new copy did not bring the new kernel's word");
    expect_that(t, "the launch before it", race->host->relayed == first_mark,
                "the old copy did not bring the old kernel's word");
}

static void sets_nodes(struct trial *t)
{
    cudaGraphExec_t executable = NULL;
    cudaGraph_t graph;
    struct race race;

    if (!race_open(&race, t, 0) || !RUNTIME_OK(t, cudaGraphCreate, &graph, 0))
        return;
    launch_twice(&race, graph, &executable);
    if (executable)
        cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
}

const struct check graph_nodes = {
    .id = "graph/nodes",
    .claim =
        "A graph that is built node by node keeps their order, and a change to a node reaches only later launches.",
    .source = "cudaGraphAddNode; cudaGraphExecKernelNodeSetParams; cudaGraphExecMemcpyNodeSetParams1D",
    .needs = NEEDS_GPU,
    .run = sets_nodes,
};

/* This is how PyTorch's allocator grows during a capture. */
static void relaxes(struct trial *t)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaStream_t stream = trial_stream(t);
    uint32_t *words = NULL;

    if (!capture_begin(t, stream))
        return;
    if (RUNTIME_OK(t, cudaThreadExchangeStreamCaptureMode, &mode)) {
        expect_equal(t, "mode at first", mode, cudaStreamCaptureModeGlobal);
        RUNTIME_OK(t, cudaMalloc, (void **)&words, FILL_WORDS * sizeof *words);
        if (RUNTIME_OK(t, cudaThreadExchangeStreamCaptureMode, &mode))
            expect_equal(t, "mode that was set", mode, cudaStreamCaptureModeRelaxed);
    }
    if (!t->ended)
        RUNTIME_OK(t, work_fill, words, FILL_WORDS, 3, stream, NULL);

    cudaGraphExec_t graph = capture_end(t, stream);

    if (graph && RUNTIME_OK(t, cudaGraphLaunch, graph, stream))
        expect_filled(t, "the graph uses the memory", stream, words, 3);
    cudaFree(words);
}

const struct check graph_relaxed = {
    .id = "graph/relaxed-capture",
    .claim = "A thread that relaxes its capture mode can allocate during a capture, and the graph can use that memory.",
    .source = "cudaThreadExchangeStreamCaptureMode",
    .needs = NEEDS_GPU,
    .run = relaxes,
};

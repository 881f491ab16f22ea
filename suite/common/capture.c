#include "suite/common/capture.h"

bool capture_begin(struct trial *t, cudaStream_t stream)
{
    return !t->ended && RUNTIME_OK(t, cudaStreamBeginCapture, stream, cudaStreamCaptureModeGlobal);
}

static void destroy_graph(void *graph)
{
    cudaGraphDestroy(graph);
}

static void destroy_executable(void *executable)
{
    cudaGraphExecDestroy(executable);
}

cudaGraph_t capture_end_as_graph(struct trial *t, cudaStream_t stream)
{
    cudaGraph_t graph;

    if (!RUNTIME_OK(t, cudaStreamEndCapture, stream, &graph))
        return NULL;
    trial_defer(t, destroy_graph, graph);
    return t->ended ? NULL : graph;
}

cudaGraphExec_t capture_end_with_flags(struct trial *t, cudaStream_t stream, unsigned long long flags)
{
    cudaGraph_t graph = capture_end_as_graph(t, stream);
    cudaGraphExec_t executable;

    if (!graph || !RUNTIME_OK(t, cudaGraphInstantiateWithFlags, &executable, graph, flags))
        return NULL;
    trial_defer(t, destroy_executable, executable);
    return executable;
}

cudaGraphExec_t capture_end(struct trial *t, cudaStream_t stream)
{
    return capture_end_with_flags(t, stream, 0);
}

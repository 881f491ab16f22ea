/* Captures, graphs, and the memory that graphs allocate. A graph's nodes run in the order of their capture. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "allocators.h"
#include "driver.h"
#include "streams.h"

/* Streams that are being captured: those that the legacy stream would wait for, and those that forbid allocating. */
static int blocking_captures, strict_captures;
static CUstream joined; /* one stream can join a capture */
static _Thread_local CUstreamCaptureMode thread_mode;

static uint64_t bytes_live, bytes_reserved;

struct CUgraphExec_st {
    struct CUgraph_st graph;
    CUgraph source; /* whose nodes name those of this copy */
    bool frees_on_launch;
};

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    WITH_STREAM(stream);
    *status = stream->capture ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
    return stream == stream_of(CU_STREAM_LEGACY) && blocking_captures ? CUDA_ERROR_STREAM_CAPTURE_IMPLICIT
                                                                      : CUDA_SUCCESS;
}

void capture_join(CUstream stream, CUgraph capture)
{
    if (!stream->capture)
        joined = stream;
    stream->capture = capture;
}

bool capture_forbids_allocating(void)
{
    return strict_captures && thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    CUstreamCaptureMode before = thread_mode;

    thread_mode = *mode;
    *mode = before;
    return CUDA_SUCCESS;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    return RUNTIME(entry.cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)mode));
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    *graph = calloc(1, sizeof **graph);
    return runtime_answer(made(*graph));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    free(graph);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    stream = entered(stream);
    blocking_captures += !(stream->flags & CU_STREAM_NON_BLOCKING);
    strict_captures += mode != cudaStreamCaptureModeRelaxed;
    return cudaGraphCreate(&stream->capture, 0);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    stream = entered(stream);
    blocking_captures -= stream->capture && !(stream->flags & CU_STREAM_NON_BLOCKING);
    strict_captures = 0;
    if (joined)
        joined->capture = NULL;
    joined = NULL;
    *graph = stream->capture;
    stream->capture = NULL;
    return runtime_answer(invalid_unless(*graph != NULL));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    return RUNTIME(entry.cuStreamIsCapturing(stream, (CUstreamCaptureStatus *)status));
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id,
                                     cudaGraph_t *graph, const cudaGraphNode_t **latest,
#if CUDART_VERSION >= 13000
                                     const cudaGraphEdgeData **edges,
#endif
                                     size_t *count)
{
    CUgraph capture = entered(stream)->capture;

    *latest = capture ? &capture->latest : NULL;
    *count = capture && capture->count;
    return cudaStreamIsCapturing(stream, status);
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue *value)
{
    return RUNTIME(
        set_window(&node->work.window, ((const CUstreamAttrValue *)value)->accessPolicyWindow, current_gpu()));
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue *value)
{
    memcpy(&value->accessPolicyWindow, &node->work.window, sizeof node->work.window);
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from)
{
    to->work.window = from->work.window;
    return cudaSuccess;
}

/* A node that allocates or frees has this for its work, which never runs. */
static void memory_node(const void *arguments)
{
    abort();
}

struct memory_step {
    struct block *block;
    bool frees;
};

static const struct memory_step *step_of(const struct work *node)
{
    return node->run == memory_node ? (const struct memory_step *)node->arguments : NULL;
}

static CUresult set_freed(struct block *block, bool freed)
{
    if (block->freed == freed)
        return CUDA_ERROR_INVALID_VALUE;
    block->freed = freed;
    bytes_live = freed ? bytes_live - block->bytes : bytes_live + block->bytes;
    bytes_reserved = MAX(bytes_reserved, bytes_live);
    return CUDA_SUCCESS;
}

static CUresult add_memory_node(struct memory_step step, CUstream stream)
{
    struct work work = work_in(stream);

    return SUBMIT(&work, memory_node, step);
}

CUresult graph_allocate(CUdeviceptr *address, size_t bytes, CUstream stream)
{
    CUresult result =
        block_allocate(address, (struct block){.bytes = bytes, .gpu = stream->gpu, .of_graph = true, .freed = true});

    return result ? result : add_memory_node((struct memory_step){block_at((void *)*address), false}, stream);
}

CUresult graph_free(struct block *block, CUstream stream)
{
    return stream->capture ? add_memory_node((struct memory_step){block, true}, stream) : set_freed(block, true);
}

CUresult cuDeviceGraphMemTrim(CUdevice gpu)
{
    bytes_reserved = bytes_live;
    return CUDA_SUCCESS;
}

cudaError_t cudaDeviceGraphMemTrim(int gpu)
{
    return RUNTIME(entry.cuDeviceGraphMemTrim(gpu));
}

cudaError_t cudaDeviceGetGraphMemAttribute(int gpu, enum cudaGraphMemAttributeType attribute, void *value)
{
    *(uint64_t *)value = bytes_reserved;
    return RUNTIME(invalid_unless(attribute == cudaGraphMemAttrReservedMemCurrent));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags)
{
    *executable = malloc(sizeof **executable);
    if (*executable)
        **executable = (struct CUgraphExec_st){*graph, graph, flags & cudaGraphInstantiateFlagAutoFreeOnLaunch};
    return runtime_answer(made(*executable));
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags)
{
    return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    FOR_EACH (const struct CUgraphNode_st, node, executable->graph.nodes, executable->graph.count) {
        const struct memory_step *step = step_of(&node->work);

        if (step && !step->frees && step->block->freed)
            block_destroy(step->block);
    }
    free(executable);
    return cudaSuccess;
}

CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo *outcome)
{
    if (graph->count != executable->graph.count)
        return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
    executable->graph = *graph;
    return CUDA_SUCCESS;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *outcome)
{
    return RUNTIME(entry.cuGraphExecUpdate(executable, graph, (CUgraphExecUpdateResultInfo *)outcome));
}

/* Of a graph with one node. */
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    *nodes = graph->latest;
    return RUNTIME(invalid_unless(*count == graph->count));
}

/* A node's work stands for its kernel, with all of its parameters. */
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *parameters)
{
    *parameters = (struct cudaKernelNodeParams){.func = &node->work};
    return cudaSuccess;
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
#if CUDART_VERSION >= 13000
                             const cudaGraphEdgeData *edges,
#endif
                             size_t count, struct cudaGraphNodeParams *parameters)
{
    if (parameters->type != cudaGraphNodeTypeKernel || graph->count == NODES_MOST)
        return RUNTIME(CUDA_ERROR_INVALID_VALUE);
    *node = graph->latest = &graph->nodes[graph->count++];
    (*node)->work = *(const struct work *)parameters->kernel.func;
    return cudaSuccess;
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *kernel)
{
    executable->graph.nodes[node - executable->source->nodes].work = *(const struct work *)kernel->func;
    return CUDA_SUCCESS;
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *kernel)
{
    return RUNTIME(entry.cuGraphExecKernelNodeSetParams(executable, node, &(CUDA_KERNEL_NODE_PARAMS){kernel->func}));
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node, const CUDA_MEMCPY3D *copy,
                                        CUcontext context)
{
    struct CUgraph_st made_anew = {0};
    struct CUstream_st stream = {.gpu = current_gpu(), .capture = &made_anew};
    CUresult result = cuMemcpyAsync(copy->dstDevice, copy->srcDevice, copy->WidthInBytes, &stream);

    executable->graph.nodes[node - executable->source->nodes] = made_anew.nodes[0];
    return result;
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void *to,
                                               const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    const CUDA_MEMCPY3D copy = {.srcDevice = (CUdeviceptr)from, .dstDevice = (CUdeviceptr)to, .WidthInBytes = bytes};

    return RUNTIME(entry.cuGraphExecMemcpyNodeSetParams(executable, node, &copy, current_context()));
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream)
{
    return RUNTIME(CUDA_SUCCESS);
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream)
{
    CUresult result = CUDA_SUCCESS;

    WITH_STREAM(stream);
    for (size_t i = 0; i < executable->graph.count && !result; i++) {
        struct work work = executable->graph.nodes[i].work;
        const struct memory_step *step = step_of(&work);

        work.stream = stream;
        if (step && !step->frees && executable->frees_on_launch)
            set_freed(step->block, true);
        if (step)
            result = set_freed(step->block, step->frees);
        else
            result = SUBMIT(&work, comes_too_early(&work) ? NULL : work.run, work.arguments);
    }
    return result;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    return RUNTIME(entry.cuGraphLaunch(executable, stream));
}

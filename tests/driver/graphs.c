/* Faults in captures and graphs. */
#include "wrapper.h"

bool is_captured(CUstream stream)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;

    DRIVER(cuStreamIsCapturing)(stream, &status);
    return status == CU_STREAM_CAPTURE_STATUS_ACTIVE;
}

HOOK(cuGraphLaunch, 0, CUgraphExec graph, CUstream stream)
{
    /* The graph runs meanwhile, which hides a factor of about ten. */
    return SLOWED("slow-graph-launch", 30,
                  real_cuGraphLaunch(graph, fault("graph-jumps-the-queue") ? side_stream() : stream));
}

HOOK(cuGraphExecUpdate, 12000, CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo *outcome)
{
    return fault("graph-update-ignored") ? CUDA_SUCCESS : real_cuGraphExecUpdate(executable, graph, outcome);
}

HOOK(cuGraphExecKernelNodeSetParams, 12000, CUgraphExec executable, CUgraphNode node,
     const CUDA_KERNEL_NODE_PARAMS *kernel)
{
    return fault("kernel-node-unchanged") ? CUDA_SUCCESS
                                          : real_cuGraphExecKernelNodeSetParams(executable, node, kernel);
}

HOOK(cuGraphExecMemcpyNodeSetParams, 0, CUgraphExec executable, CUgraphNode node, const CUDA_MEMCPY3D *copy,
     CUcontext context)
{
    return fault("copy-node-unchanged") ? CUDA_SUCCESS
                                        : real_cuGraphExecMemcpyNodeSetParams(executable, node, copy, context);
}

HOOK(cuDeviceGraphMemTrim, 0, CUdevice device)
{
    return fault("graph-trim-ignored") ? CUDA_SUCCESS : real_cuDeviceGraphMemTrim(device);
}

HOOK(cuThreadExchangeStreamCaptureMode, 0, CUstreamCaptureMode *mode)
{
    return fault("capture-mode-ignored") ? CUDA_SUCCESS : real_cuThreadExchangeStreamCaptureMode(mode);
}

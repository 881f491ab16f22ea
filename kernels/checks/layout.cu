#include "kernels/checks/layout.h"

#include "kernels/checks/launch.cuh"

static __global__ void describe(layout *out)
{
    *out = layout LAYOUT_HERE;
}

layout layout_in_host_cpp()
{
    return LAYOUT_HERE;
}

cudaError_t layout_in_kernel(void *scratch, layout *result)
{
    return fetch_result(scratch, result, [](layout *out) { return launch_kernel(describe, 1, 1, 0, nullptr, out); });
}

device_stream_handles layout_device_stream_handles()
{
    return {uint64_t(cudaStreamTailLaunch), uint64_t(cudaStreamFireAndForget), uint64_t(cudaStreamGraphTailLaunch),
            uint64_t(cudaStreamGraphFireAndForget), uint64_t(cudaStreamGraphFireAndForgetAsSibling)};
}

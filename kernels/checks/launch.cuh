#ifndef KERNELS_CHECKS_LAUNCH_CUH
#define KERNELS_CHECKS_LAUNCH_CUH

/* Poisons a result in device memory, lets `launch` queue the kernel that writes it, and fetches it. */
template <typename Result, typename Launch>
cudaError_t fetch_result(void *scratch, Result *result, Launch launch)
{
    cudaError_t status = cudaMemset(scratch, 0xEE, sizeof *result);

    if (status == cudaSuccess)
        status = launch(static_cast<Result *>(scratch));
    return status == cudaSuccess ? cudaMemcpy(result, scratch, sizeof *result, cudaMemcpyDeviceToHost) : status;
}

/* Unlike <<<>>> with cudaGetLastError, this cannot return an error that an earlier call left behind. */
template <typename... Parameters, typename... Arguments>
cudaError_t launch_kernel(void (*kernel)(Parameters...), unsigned blocks, unsigned threads, cudaStream_t stream,
                          cudaLaunchAttribute *attribute, Arguments... arguments)
{
    cudaLaunchConfig_t configuration = {dim3(blocks), dim3(threads), 0, stream, attribute, attribute ? 1u : 0u};

    return cudaLaunchKernelEx(&configuration, kernel, arguments...);
}

#endif

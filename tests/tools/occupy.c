/* usage: occupy MIB. Holds that much device memory, says so, and waits to be ended. For layouts.sh. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    void *memory;
    cudaError_t result = argc == 2 ? cudaMalloc(&memory, strtoull(argv[1], NULL, 10) << 20) : cudaErrorInvalidValue;

    if (result != cudaSuccess) {
        fprintf(stderr, "occupy: %s\n", cudaGetErrorString(result));
        return 1;
    }
    puts("held");
    fflush(stdout);
    return pause();
}

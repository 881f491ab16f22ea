/*
 * A few objects of kernels/ are linked as they are, for their host code. nvcc has given them calls that register and
 * launch device code, which must not bring the real runtime in. Their parameters differ between toolkits, and are
 * left out.
 */
#include <driver_types.h>

#define DOES_NOTHING(name)                                                                                             \
    long name(void)                                                                                                    \
    {                                                                                                                  \
        return cudaErrorNotSupported;                                                                                  \
    }

DOES_NOTHING(__cudaRegisterFatBinary)
DOES_NOTHING(__cudaRegisterFatBinaryEnd)
DOES_NOTHING(__cudaUnregisterFatBinary)
DOES_NOTHING(__cudaRegisterFunction)
DOES_NOTHING(__cudaRegisterVar)
DOES_NOTHING(__cudaGetKernel)
DOES_NOTHING(__cudaPopCallConfiguration)
DOES_NOTHING(__cudaLaunchKernel)
DOES_NOTHING(cudaLaunchKernel)
DOES_NOTHING(cudaLaunchKernelExC)

/* A libcuda.so.1 that supports CUDA 11.8, and whose cuInit gives the code in BROKEN_INIT or, for "crash", dies. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

int cuInit(unsigned flags)
{
    const char *answer = getenv("BROKEN_INIT");

    (void)flags;
    if (!answer || strcmp(answer, "crash") == 0)
        return raise(SIGABRT);
    return (int)strtol(answer, NULL, 10);
}

int cuDriverGetVersion(int *version)
{
    *version = 11080;
    return 0;
}

int cuGetErrorName(int code, const char **name)
{
    *name = code == 803 ? "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH" : "CUDA_ERROR_UNKNOWN";
    return 0;
}

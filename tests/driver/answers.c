/* Faults in queries, streams and the control of L2. */
#include "wrapper.h"

static void spoil(CUpointer_attribute attribute, void *answer)
{
    if (fault("managed-denied") && attribute == CU_POINTER_ATTRIBUTE_IS_MANAGED)
        *(unsigned *)answer = 0;
    if (fault("wrong-ordinal") && attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
        ++*(int *)answer;
    if (fault("range-halved") && attribute == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
        *(size_t *)answer /= 2;
}

HOOK(cuPointerGetAttributes, 0, unsigned count, CUpointer_attribute *attributes, void **answers, CUdeviceptr pointer)
{
    CUresult result = real_cuPointerGetAttributes(count, attributes, answers, pointer);

    for (unsigned i = 0; result == CUDA_SUCCESS && i < count; i++)
        spoil(attributes[i], answers[i]);
    return result;
}

HOOK(cuMemRangeGetAttribute, 0, int *answer, size_t answer_bytes, CUmem_range_attribute attribute, CUdeviceptr pointer,
     size_t bytes)
{
    return real_cuMemRangeGetAttribute(answer, answer_bytes, attribute, pointer,
                                       fault("range-query-sees-one-page") ? 4096 : bytes);
}

HOOK(cuStreamGetId, 0, CUstream stream, unsigned long long *id)
{
    CUresult result = real_cuStreamGetId(stream, id);

    if (fault("stream-ids-repeat"))
        *id %= 64;
    return result;
}

HOOK(cuStreamCreate, 0, CUstream *stream, unsigned flags)
{
    return SLOWED("slow-stream", 3, real_cuStreamCreate(stream, flags));
}

HOOK(cuStreamSetAttribute, 0, CUstream stream, CUstreamAttrID attribute, const CUstreamAttrValue *value)
{
    return fault("window-ignored") ? CUDA_SUCCESS : real_cuStreamSetAttribute(stream, attribute, value);
}

HOOK(cuCtxSetLimit, 0, CUlimit limit, size_t value)
{
    return fault("set-aside-ignored") ? CUDA_SUCCESS : SLOWED("slow-set-aside", 3, real_cuCtxSetLimit(limit, value));
}

/* Only the first call of a process takes any time. */
HOOK(cuInit, 0, unsigned flags)
{
    return SLOWED("slow-init", 3, real_cuInit(flags));
}

HOOK(cuMemGetInfo, 0, size_t *free_bytes, size_t *total_bytes)
{
    static size_t first;
    CUresult result = real_cuMemGetInfo(free_bytes, total_bytes);

    if (result == CUDA_SUCCESS && fault("free-memory-stuck"))
        *free_bytes = first = first ? first : *free_bytes;
    return result;
}

HOOK(cuModuleGetGlobal, 3020, CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name)
{
    CUresult result = real_cuModuleGetGlobal(address, bytes, module, name);

    if (result == CUDA_SUCCESS && bytes && fault("variable-size-rounded"))
        *bytes &= ~(size_t)3;
    return result;
}

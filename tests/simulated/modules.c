/* The kernels that are loaded through the driver: libmemlens's own, and the hinted ones of the checks. */
#include "base/support/text.h"
#include "bytes.h"
#include "kernels/checks/hinted.h"
#include "kernels/checks/variable.h"
#include "kernels/probe.h"
#include "shared.h"
#include "work.h"

struct CUfunc_st {
    const char *names;
    CUresult (*launch)(struct work *work, unsigned blocks, void **arguments);
};

static CUresult hold(struct work *work, unsigned blocks, void **arguments)
{
    work->gpu_seconds = (double)*(uint64_t *)arguments[0] * 1e-9;
    return SUBMIT(work, NULL, blocks);
}

static CUresult sweep(struct work *work, unsigned blocks, void **arguments)
{
    work_reach(work, *(void **)arguments[0], (size_t)blocks * SWEEP_BLOCK_BYTES, READS);
    return SUBMIT(work, NULL, blocks);
}

static CUresult mark(struct work *work, unsigned blocks, void **arguments)
{
    const struct shape *shape = arguments[0];

    work_reach(work, (void *)shape->base, shape_address(shape, shape->bytes - 1) + 1 - shape->base, READS);
    return SUBMIT(work, NULL, blocks);
}

/* Large arrays are not stored whole, so it adds nothing to the sum. */
static CUresult checksum(struct work *work, unsigned blocks, void **arguments)
{
    work_reach(work, *(void **)arguments[1], sizeof(uint64_t), WRITES);
    return mark(work, blocks, arguments);
}

/* There is no cache, so it times no load, and the library finds that it cannot tell hits from misses. */
static CUresult probe(struct work *work, unsigned blocks, void **arguments)
{
    work_reach(work, *(void **)arguments[1], sizeof(struct probe_record), WRITES);
    return SUBMIT(work, NULL, blocks);
}

static void run_span(const void *arguments)
{
    const struct span_job *job = arguments;

    for (uint32_t i = 0; i < job->count; i++)
        job->bytes[i] = (unsigned char)pattern(job->seed, i);
}

static CUresult treat_span(struct work *work, unsigned blocks, void **arguments)
{
    struct span_job job = *(struct span_job *)arguments[0];

    job.bytes = work_reach(work, job.bytes, job.count, WRITES);
    return SUBMIT(work, run_span, job);
}

static void run_hinted(const void *arguments)
{
    const struct hinted_job *job = arguments;

    for (uint32_t i = 0; i < job->count; i++)
        job->out[i] = job->in[i] + i;
    *job->seen = job->host_built[0];
}

static CUresult hinted(struct work *work, unsigned blocks, void **arguments)
{
    struct hinted_job job = *(struct hinted_job *)arguments[0];

    job.host_built[0] = (uintptr_t)job.in;
    job.in = work_reach(work, job.in, job.count * sizeof *job.in, READS);
    job.out = work_reach(work, job.out, job.count * sizeof *job.out, WRITES);
    job.seen = work_reach(work, job.seen, sizeof *job.seen, WRITES);
    return SUBMIT(work, run_hinted, job);
}

/* The last takes any other name. */
static struct CUfunc_st functions[] = {
    {"hold", hold},   {"sweep", sweep},
    {"mark", mark},   {"checksum", checksum},
    {"probe", probe}, {"apply_persisting apply_normal ptx_apply_priority discard_memory ptx_discard", treat_span},
    {NULL, hinted},
};
enum { LIBRARY_FUNCTIONS = 5 };

/* A run loads the library's kernels as soon as it has read the GPU's counters. */
CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    *module = (CUmodule)image;
    shared->measured[current_gpu()] = true;
    return current_context() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode)
{
    *mode = described[current_gpu()].lazy_loading ? CU_MODULE_LAZY_LOADING : CU_MODULE_EAGER_LOADING;
    return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name)
{
    static void *variable[GPUS_MOST];

    if ((const void *)module != variable_machine_code || !same_string(name, VARIABLE_NAME))
        return CUDA_ERROR_NOT_FOUND;
    *bytes = sizeof VARIABLE_TEXT;
    *address = (CUdeviceptr)module_variable(variable, 2 * *bytes, BLOCK_DEVICE);
    return cuMemcpyHtoD(*address, VARIABLE_TEXT, *bytes);
}

CUresult cuModuleUnload(CUmodule module)
{
    return invalid_unless(module != NULL);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    bool of_library = (const void *)module == embedded_kernels;

    *function = &functions[of_library ? 0 : LIBRARY_FUNCTIONS];
    while ((*function)->names && !list_contains((*function)->names, ' ', name))
        ++*function;
    return of_library && *function >= &functions[LIBRARY_FUNCTIONS] ? CUDA_ERROR_NOT_FOUND : CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned blocks_y, unsigned blocks_z, unsigned threads,
                        unsigned threads_y, unsigned threads_z, unsigned shared_bytes, CUstream stream,
                        void **arguments, void **extra)
{
    if (!current_context())
        return CUDA_ERROR_INVALID_CONTEXT;

    struct work work = kernel_in(stream);
    return function->launch(&work, blocks, arguments);
}

CUresult cuTensorMapEncodeTiled(CUtensorMap *map, CUtensorMapDataType type, cuuint32_t rank, void *address,
                                const cuuint64_t *size, const cuuint64_t *strides, const cuuint32_t *box,
                                const cuuint32_t *steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill)
{
    return invalid_unless((uintptr_t)address % 16 == 0);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function)
{
    *attributes = (struct cudaFuncAttributes){.ptxVersion = (int)described[current_gpu()].code_capability};
    return RUNTIME(CUDA_SUCCESS);
}

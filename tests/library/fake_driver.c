#include "fake_driver.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/probe.h"

enum { LINE_BYTES = 4096, LINES = FAKE_ALLOCATIONS * (FAKE_ALLOCATION_BYTES / LINE_BYTES) };

struct fake_gpu fake_gpu;

/* A line stays until enough bytes have been brought in after it or, if it persists, until the next reset. */
static struct {
    struct line {
        uint64_t used_at;
        int persists_until;
    } lines[LINES];
    uint64_t brought_in, probed_at;
} l2;

void fake_gpu_start(void)
{
    fake_gpu = (struct fake_gpu){.context = (CUcontext)&fake_gpu, .set_aside = FAKE_STEP, .name = "Made-up GPU"};
    fake_gpu.side_mask = 0x95000;
    fake_gpu.far_cycles = 180;
    memset(&l2, 0, sizeof l2);
    fake_traffic(FAKE_L2);
}

void fake_traffic(size_t bytes)
{
    l2.brought_in += bytes;
}

/* NULL outside device memory. */
static const char *allocation_of(uint64_t address)
{
    uint64_t index = (address - (uintptr_t)FAKE_ALLOCATION(0)) / FAKE_ALLOCATION_BYTES;

    return index < FAKE_ALLOCATIONS && FAKE_ALLOCATION(index) != fake_gpu.freed ? FAKE_ALLOCATION(index) : NULL;
}

static struct line *line_at(uint64_t address)
{
    if (!allocation_of(address))
        abort(); /* a real GPU would fault */
    return &l2.lines[(address - (uintptr_t)FAKE_ALLOCATION(0)) / LINE_BYTES];
}

static bool is_resident(const struct line *line)
{
    return line->persists_until > fake_gpu.resets ||
           l2.brought_in - line->used_at < FAKE_L2 - fake_gpu.persisting_bytes;
}

/* Returns whether it missed. */
static bool load(uint64_t address, bool persisting)
{
    struct line *line = line_at(address);
    bool missed = !is_resident(line);
    size_t room = fake_gpu.set_aside ? fake_gpu.set_aside : FAKE_STEP;

    l2.brought_in += missed ? LINE_BYTES : 0;
    line->used_at = l2.brought_in;
    if (persisting && line->persists_until <= fake_gpu.resets && fake_gpu.persisting_bytes < room) {
        line->persists_until = fake_gpu.resets + 1;
        fake_gpu.persisting_bytes += LINE_BYTES;
    }
    return missed;
}

/* As on an H100, a window of the largest size does nothing. */
static double read_under(const CUaccessPolicyWindow *window, const void *base, size_t bytes)
{
    double misses = 0, loads = 0;

    for (uint64_t address = (uintptr_t)base; address < (uintptr_t)base + bytes; address += LINE_BYTES, loads++)
        misses += load(address, address - (uintptr_t)window->base_ptr < window->num_bytes % FAKE_WINDOW_MAX &&
                                    (float)scramble_below(3, address, 1000) < 1000 * window->hitRatio);
    return misses / loads;
}

double fake_read(const void *base, size_t bytes)
{
    return read_under(&fake_gpu.window, base, bytes);
}

double fake_bulk_read(const void *base, size_t bytes)
{
    return read_under(&(CUaccessPolicyWindow){0}, base, bytes);
}

double fake_launch(const struct fake_graph *executable)
{
    double missed = 0;

    for (const struct fake_node *node = executable->nodes; node < executable->nodes + 2; node++)
        missed += read_under(&node->window, node->base, node->bytes) / 2;
    return missed;
}

/* A probe straight after another finds what that one has loaded. */
static void probe(const struct probe_plan *plan, struct probe_record *record)
{
    for (uint32_t i = plan->skipped; i < plan->samples; i++) {
        bool hit = l2.probed_at == l2.brought_in || is_resident(line_at(plan->addresses[i]));

        record->cycles[i] = hit && allocation_of(plan->addresses[i]) != fake_gpu.uncached ? 300 : 700;
    }
    record->megahertz = 1000;
    fake_traffic(plan->samples * PROBE_UNIT_BYTES / 2);
    l2.probed_at = l2.brought_in;
}

unsigned fake_side_of_multiprocessor(unsigned smid)
{
    return smid > 2;
}

unsigned fake_side_at(uint64_t address)
{
    bool has_small_pages = fake_gpu.small_pages && allocation_of(address) == fake_gpu.small_pages;

    return (scramble(5, address >> (has_small_pages ? 16 : 21)) & 1) ^
           (unsigned)__builtin_parityll(address & fake_gpu.side_mask) ^
           (fake_gpu.side_product && (address & fake_gpu.side_product) == fake_gpu.side_product);
}

static void atomics(const struct atomics_plan *plan, struct timed_atomic *times)
{
    for (uint64_t i = 0; i < plan->count; i++) {
        uint64_t address = plan->words[i];
        unsigned smid = FAKE_MULTIPROCESSORS - (unsigned)(i % plan->multiprocessors);
        bool is_far = fake_side_at(address) != fake_side_of_multiprocessor(smid);
        bool is_slow = plan->timings <= fake_gpu.disturbed_timings && scramble_below(6, i, 10) == 0;
        unsigned cycles =
            260 + 5 * smid + scramble_below(7, address, 60) + is_far * fake_gpu.far_cycles + is_slow * 300;

        if (smid > fake_gpu.busy_multiprocessors)
            times[i] = (struct timed_atomic){(uint16_t)cycles, (uint16_t)smid};
        if (allocation_of(address) && (!fake_gpu.lowest_atomic || address < fake_gpu.lowest_atomic))
            fake_gpu.lowest_atomic = address;
        if (allocation_of(address) && address > fake_gpu.highest_atomic)
            fake_gpu.highest_atomic = address;
    }
}

/* A function is its name. */
static void launch(const char *kernel, unsigned blocks, void **arguments)
{
    if (strcmp(kernel, "sweep") == 0)
        fake_traffic((size_t)blocks * SWEEP_BLOCK_BYTES);
    if (strcmp(kernel, "probe") == 0)
        probe(arguments[0], *(struct probe_record **)arguments[1]);
    if (strcmp(kernel, "atomics") == 0)
        atomics(arguments[0], *(struct timed_atomic **)arguments[2]);
    if (strcmp(kernel, "checksum") == 0)
        **(uint64_t **)arguments[1] +=
            fake_gpu.contents[(allocation_of(((struct shape *)arguments[0])->base) - FAKE_ALLOCATION(0)) /
                              FAKE_ALLOCATION_BYTES];
    if (strcmp(kernel, "mark") == 0)
        fake_gpu.marked_at = fake_gpu.seconds += FAKE_MARK_SECONDS;
    for (uint64_t piece = 0; strcmp(kernel, "mark") == 0 && piece < *(uint32_t *)arguments[1]; piece++)
        load(shape_address(arguments[0], piece * MARK_BLOCK_BYTES), true);
}

static int attribute(CUdevice_attribute which)
{
    switch (which) {
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE:
        return FAKE_L2;
    case CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE:
        return FAKE_SET_ASIDE_MAX;
    case CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE:
        return FAKE_WINDOW_MAX;
    case CU_DEVICE_ATTRIBUTE_MPS_ENABLED:
        return fake_gpu.under_mps;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
        return FAKE_MULTIPROCESSORS;
    default:
        return 1;
    }
}

static void describe_pointer(unsigned count, const CUpointer_attribute *asked, void **answers, CUdeviceptr address)
{
    for (unsigned i = 0; allocation_of(address) && i < count; i++) {
        if (asked[i] == CU_POINTER_ATTRIBUTE_DEVICE_POINTER)
            *(CUdeviceptr *)answers[i] = address;
        if (asked[i] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
            *(const void **)answers[i] = allocation_of(address);
        if (asked[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
            *(size_t *)answers[i] = FAKE_ALLOCATION_BYTES;
        if (asked[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *(unsigned *)answers[i] = CU_MEMORYTYPE_DEVICE;
        if (asked[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
            *(int *)answers[i] = 0;
        if (asked[i] == CU_POINTER_ATTRIBUTE_ACCESS_FLAGS)
            *(unsigned *)answers[i] = address - (uintptr_t)fake_gpu.read_only < 2 << 20
                                          ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ
                                          : CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE;
    }
}

static void list_nodes(struct fake_graph *graph, CUgraphNode *nodes, size_t *count)
{
    *count = 2;
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = (CUgraphNode)&graph->nodes[i];
}

static void describe_node(struct fake_node *node, CUDA_KERNEL_NODE_PARAMS *launch)
{
    static void *arguments[2];

    arguments[0] = &node->bytes;
    arguments[1] = (void *)&node->base;
    *launch = (CUDA_KERNEL_NODE_PARAMS){.func = (CUfunction)node, .kernelParams = arguments};
}

/* The scratch memory is never touched, so it gets one byte. */
static void *take(size_t bytes)
{
    fake_gpu.held++;
    return calloc(1, bytes < FAKE_L2 ? bytes : 1);
}

static void give_back(void *handle)
{
    fake_gpu.held--;
    free(handle);
}

/* Defines a driver function that does `effect`, unless it is the call that fails. */
#define CALL(name, parameters, effect)                                                                                 \
    CUresult name parameters                                                                                           \
    {                                                                                                                  \
        if (++fake_gpu.calls == fake_gpu.failing_call)                                                                 \
            return CUDA_ERROR_UNKNOWN;                                                                                 \
        if (fake_gpu.calls == fake_gpu.interrupted_call)                                                               \
            raise(SIGINT);                                                                                             \
        effect;                                                                                                        \
        return CUDA_SUCCESS;                                                                                           \
    }
/* The same for one that cannot fail. */
#define SURE_CALL(name, parameters, effect)                                                                            \
    CUresult name parameters                                                                                           \
    {                                                                                                                  \
        effect;                                                                                                        \
        return CUDA_SUCCESS;                                                                                           \
    }

/* The same as CALL for one about the set-aside. */
#define SET_ASIDE_CALL(name, parameters, effect)                                                                       \
    CALL(name, parameters, if (fake_gpu.is_slice) return CUDA_ERROR_UNSUPPORTED_LIMIT; effect)

/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */
SURE_CALL(cuDeviceGetAttribute, (int *value, CUdevice_attribute which, CUdevice d), *value = attribute(which))
SURE_CALL(cuDeviceGetName, (char *name, int room, CUdevice d), snprintf(name, (size_t)room, "%s", fake_gpu.name))
SURE_CALL(cuPointerGetAttributes, (unsigned n, CUpointer_attribute *asked, void **answers, CUdeviceptr p),
          describe_pointer(n, asked, answers, p))
SURE_CALL(cuMemFree, (CUdeviceptr p), give_back((void *)p))
SURE_CALL(cuMemRelease, (CUmemGenericAllocationHandle handle), give_back((void *)handle))
SURE_CALL(cuMemAddressFree, (CUdeviceptr p, size_t bytes), give_back((void *)p))
SURE_CALL(cuMemUnmap, (CUdeviceptr p, size_t bytes), fake_gpu.held -= *(bool *)p)
SURE_CALL(cuStreamDestroy, (CUstream s), give_back(s))
SURE_CALL(cuEventDestroy, (CUevent e), give_back(e))
SURE_CALL(cuModuleUnload, (CUmodule m), give_back(m))
SURE_CALL(cuCtxPopCurrent, (CUcontext * context), *context = fake_gpu.context)
SURE_CALL(cuFuncGetParamInfo, (CUfunction f, size_t index, size_t *offset, size_t *bytes),
          if (index > 1) return CUDA_ERROR_INVALID_VALUE;
          *bytes = sizeof(void *))
CALL(cuCtxPushCurrent, (CUcontext context), (void)0)
CALL(cuCtxGetCurrent, (CUcontext * context), *context = fake_gpu.context)
CALL(cuCtxGetDevice, (CUdevice * device), *device = 0)
SET_ASIDE_CALL(cuCtxGetLimit, (size_t * bytes, CUlimit l), *bytes = fake_gpu.set_aside)
SET_ASIDE_CALL(cuCtxSetLimit, (CUlimit l, size_t bytes),
               fake_gpu.set_aside = (bytes + FAKE_STEP - 1) / FAKE_STEP * FAKE_STEP)
SET_ASIDE_CALL(cuCtxResetPersistingL2Cache, (void), (fake_gpu.resets++, fake_gpu.persisting_bytes = 0))
CALL(cuStreamGetAttribute, (CUstream s, CUstreamAttrID a, CUstreamAttrValue *value),
     value->accessPolicyWindow = fake_gpu.window)
CALL(cuStreamSetAttribute, (CUstream s, CUstreamAttrID a, const CUstreamAttrValue *value),
     (fake_gpu.window = value->accessPolicyWindow, fake_gpu.last_stream = s))
CALL(cuStreamIsCapturing, (CUstream s, CUstreamCaptureStatus *status), *status = fake_gpu.capturing)
CALL(cuStreamSynchronize, (CUstream s), fake_gpu.host_seconds = fake_gpu.seconds)
CALL(cuEventSynchronize, (CUevent e), fake_gpu.host_seconds = fake_gpu.seconds)
CALL(cuCtxSynchronize, (void), (fake_gpu.host_seconds = fake_gpu.seconds += fake_gpu.elsewhere, fake_gpu.elsewhere = 0))
CALL(cuModuleLoadData, (CUmodule * module, const void *image), *module = take(1))
CALL(cuModuleGetFunction, (CUfunction * function, CUmodule m, const char *name), *function = (CUfunction)name)
CALL(cuEventCreate, (CUevent * event, unsigned flags), *event = take(sizeof(double)))
CALL(cuStreamCreate, (CUstream * stream, unsigned flags), *stream = take(1))
CALL(cuMemAlloc, (CUdeviceptr * p, size_t bytes), *p = (CUdeviceptr)take(bytes))
CALL(cuMemGetAllocationGranularity, (size_t * bytes, const CUmemAllocationProp *p, CUmemAllocationGranularity_flags f),
     *bytes = 2 << 20)
CALL(cuMemCreate,
     (CUmemGenericAllocationHandle * handle, size_t bytes, const CUmemAllocationProp *p, unsigned long long flags),
     *handle = (uintptr_t)take(1))
/* A reservation holds whether it is mapped. */
CALL(cuMemAddressReserve, (CUdeviceptr * p, size_t bytes, size_t alignment, CUdeviceptr at, unsigned long long flags),
     *p = (CUdeviceptr)take(sizeof(bool)))
CALL(cuMemMap, (CUdeviceptr p, size_t bytes, size_t offset, CUmemGenericAllocationHandle h, unsigned long long flags),
     fake_gpu.held += *(bool *)p = true)
CALL(cuMemSetAccess, (CUdeviceptr p, size_t bytes, const CUmemAccessDesc *access, size_t count), (void)0)
CALL(cuMemsetD8Async, (CUdeviceptr p, unsigned char value, size_t bytes, CUstream s),
     memset((void *)p, value, bytes < FAKE_L2 ? bytes : 0))
CALL(cuMemcpyHtoDAsync, (CUdeviceptr to, const void *from, size_t bytes, CUstream s), memcpy((void *)to, from, bytes))
CALL(cuMemcpyDtoHAsync, (void *to, CUdeviceptr from, size_t bytes, CUstream s), memcpy(to, (void *)from, bytes))
CALL(cuEventRecord, (CUevent event, CUstream s), *(double *)event = fake_gpu.seconds)
CALL(cuEventElapsedTime, (float *ms, CUevent from, CUevent to), *ms = (float)(1e3 * (*(double *)to - *(double *)from)))
/* A copy takes twice as long with all of the set-aside as with none. */
CALL(cuMemcpyDtoDAsync, (CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream s),
     fake_gpu.seconds += 1e-4 * (1 + (double)fake_gpu.set_aside / FAKE_SET_ASIDE_MAX))
CALL(cuLaunchKernel,
     (CUfunction f, unsigned x, unsigned y, unsigned z, unsigned bx, unsigned by, unsigned bz, unsigned shared,
      CUstream s, void **arguments, void **extra),
     launch((const char *)f, x, arguments))
CALL(cuGraphGetNodes, (CUgraph graph, CUgraphNode *nodes, size_t *count),
     list_nodes((struct fake_graph *)graph, nodes, count))
CALL(cuGraphNodeGetType, (CUgraphNode node, CUgraphNodeType *type), *type = CU_GRAPH_NODE_TYPE_KERNEL)
CALL(cuGraphKernelNodeGetParams, (CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *parameters),
     describe_node((struct fake_node *)node, parameters))
CALL(cuGraphKernelNodeGetAttribute, (CUgraphNode node, CUkernelNodeAttrID a, CUkernelNodeAttrValue *value),
     value->accessPolicyWindow = ((struct fake_node *)node)->window)
CALL(cuGraphKernelNodeSetAttribute, (CUgraphNode node, CUkernelNodeAttrID a, const CUkernelNodeAttrValue *value),
     ((struct fake_node *)node)->window = value->accessPolicyWindow)
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */

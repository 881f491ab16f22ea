#include "fake_driver.h"

#include "lib/probe.h"
#include "unit.h"

struct fake_gpu fake_gpu;
static double recorded[2];
static size_t events;

void fake_gpu_start(void)
{
    fake_gpu = (struct fake_gpu){.context = (CUcontext)&fake_gpu, .set_aside = FAKE_STEP};
}

/* Defines a driver function that does `effect`, unless it is the call that fails. */
#define CALL(name, parameters, effect)                                                                                 \
    static CUresult fake_##name parameters                                                                             \
    {                                                                                                                  \
        if (++fake_gpu.calls == fake_gpu.failing_call)                                                                 \
            return CUDA_ERROR_UNKNOWN;                                                                                 \
        effect;                                                                                                        \
        return CUDA_SUCCESS;                                                                                           \
    }
/* The same for one that cannot fail. */
#define SURE_CALL(name, parameters, effect)                                                                            \
    static CUresult fake_##name parameters                                                                             \
    {                                                                                                                  \
        effect;                                                                                                        \
        return CUDA_SUCCESS;                                                                                           \
    }
#define MAKE(handle, value) (fake_gpu.held++, *(handle) = (value))

static int attribute(CUdevice_attribute which)
{
    switch (which) {
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE:
        return 50 << 20;
    case CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE:
        return FAKE_SET_ASIDE_MAX;
    case CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE:
        return FAKE_WINDOW_MAX;
    case CU_DEVICE_ATTRIBUTE_MPS_ENABLED:
        return fake_gpu.under_mps;
    default:
        return 1;
    }
}

/* Every address is device memory, of one allocation. */
static void describe_pointer(void **answers, CUdeviceptr address)
{
    *(CUdeviceptr *)answers[0] = address;
    *(unsigned *)answers[2] = CU_MEMORYTYPE_DEVICE;
}

/* NOLINTBEGIN(misc-unused-parameters,readability-non-const-parameter) */
SURE_CALL(attribute, (int *value, CUdevice_attribute which, CUdevice d), *value = attribute(which))
SURE_CALL(pointer, (unsigned n, CUpointer_attribute *asked, void **answers, CUdeviceptr p),
          describe_pointer(answers, p))
SURE_CALL(free, (CUdeviceptr p), fake_gpu.held--)
SURE_CALL(drop_stream, (CUstream s), fake_gpu.held--)
SURE_CALL(drop_event, (CUevent e), fake_gpu.held--)
SURE_CALL(unload, (CUmodule m), fake_gpu.held--)
CALL(context, (CUcontext * context), *context = fake_gpu.context)
CALL(device, (CUdevice * device), *device = 0)
CALL(get_limit, (size_t * bytes, CUlimit l), *bytes = fake_gpu.set_aside)
CALL(set_limit, (CUlimit l, size_t bytes), fake_gpu.set_aside = (bytes + FAKE_STEP - 1) / FAKE_STEP * FAKE_STEP)
CALL(reset, (void), fake_gpu.resets++)
CALL(get_window, (CUstream s, CUstreamAttrID a, CUstreamAttrValue *value), value->accessPolicyWindow = fake_gpu.window)
CALL(set_window, (CUstream s, CUstreamAttrID a, const CUstreamAttrValue *value),
     fake_gpu.window = value->accessPolicyWindow)
CALL(capturing, (CUstream s, CUstreamCaptureStatus *status), *status = fake_gpu.capturing)
CALL(wait, (CUstream s), (void)0)
CALL(wait_for_event, (CUevent e), (void)0)
CALL(load, (CUmodule * module, const void *image), MAKE(module, (CUmodule)&fake_gpu))
CALL(function, (CUfunction * function, CUmodule m, const char *name), *function = NULL)
CALL(event, (CUevent * event, unsigned flags), MAKE(event, (CUevent)&recorded[events++ % 2]))
CALL(stream, (CUstream * stream, unsigned flags), MAKE(stream, (CUstream)&fake_gpu))
CALL(allocate, (CUdeviceptr * p, size_t bytes), MAKE(p, 4096))
CALL(set, (CUdeviceptr p, unsigned char value, size_t bytes, CUstream s), (void)0)
CALL(record, (CUevent event, CUstream s), *(double *)event = fake_gpu.seconds)
CALL(elapsed, (float *ms, CUevent from, CUevent to), *ms = (float)(1e3 * (*(double *)to - *(double *)from)))
/* A copy takes twice as long with all of the set-aside as with none. */
CALL(copy, (CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream s),
     fake_gpu.seconds += 1e-4 * (1 + (double)fake_gpu.set_aside / FAKE_SET_ASIDE_MAX))
CALL(launch,
     (CUfunction f, unsigned x, unsigned y, unsigned z, unsigned bx, unsigned by, unsigned bz, unsigned shared,
      CUstream s, void **arguments, void **extra),
     (void)0)
/* NOLINTEND(misc-unused-parameters,readability-non-const-parameter) */

FAKE(driver_open);
const struct driver *__wrap_driver_open(void)
{
    static const struct driver driver = {
        .cuCtxGetCurrent = fake_context,
        .cuCtxGetDevice = fake_device,
        .cuCtxGetLimit = fake_get_limit,
        .cuCtxResetPersistingL2Cache = fake_reset,
        .cuCtxSetLimit = fake_set_limit,
        .cuDeviceGetAttribute = fake_attribute,
        .cuEventCreate = fake_event,
        .cuEventDestroy = fake_drop_event,
        .cuEventElapsedTime = fake_elapsed,
        .cuEventRecord = fake_record,
        .cuEventSynchronize = fake_wait_for_event,
        .cuLaunchKernel = fake_launch,
        .cuMemAlloc = fake_allocate,
        .cuMemFree = fake_free,
        .cuMemcpyDtoDAsync = fake_copy,
        .cuMemsetD8Async = fake_set,
        .cuModuleGetFunction = fake_function,
        .cuModuleLoadData = fake_load,
        .cuModuleUnload = fake_unload,
        .cuPointerGetAttributes = fake_pointer,
        .cuStreamCreate = fake_stream,
        .cuStreamDestroy = fake_drop_stream,
        .cuStreamGetAttribute = fake_get_window,
        .cuStreamIsCapturing = fake_capturing,
        .cuStreamSetAttribute = fake_set_window,
        .cuStreamSynchronize = fake_wait,
    };

    return &driver;
}

FAKE(probe_calibrate);
int __wrap_probe_calibrate(struct probe *probe, struct gpu_tools *tools, CUdeviceptr buffer, size_t bytes,
                           CUstream stream)
{
    (void)probe, (void)tools, (void)buffer, (void)bytes, (void)stream;
    return MEMLENS_OK;
}

/* A window keeps everything, and without one little stays. */
FAKE(probe_read);
int __wrap_probe_read(struct probe *probe, CUstream stream, struct memlens_reading *reading)
{
    (void)probe, (void)stream;
    reading->resident = fake_gpu.window.num_bytes ? 1 : 0.125;
    return MEMLENS_OK;
}

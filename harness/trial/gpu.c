#include "harness/trial/gpu.h"

#include <stdlib.h>

#include "harness/machine/nvml.h"
#include "harness/matrix/quantity.h"
#include "harness/memory/cuda/common.h"
#include "harness/trial/gpu_session.h"
#include "harness/worker/partner.h"
#include "libmemlens/src/l2.h"

struct gpu_session {
    struct gpu_tools tools;
    struct nvml *nvml;
    void *scratch, *host_scratch;
    struct disturbance last; /* after the previous measurement, and so before this one */
};

bool trial_runtime_ok(struct trial *t, const char *call, cudaError_t result)
{
    return result == cudaSuccess ||
           (call_was_refused((int)result) ? trial_refused : trial_error)(t, "%s: %s", call, cudaGetErrorName(result));
}

bool trial_driver_ok(struct trial *t, const char *call, CUresult result)
{
    return result == CUDA_SUCCESS ||
           (call_was_refused((int)result) ? trial_refused : trial_error)(t, "%s: %s", call, driver_error_name(result));
}

static void destroy_stream(void *stream)
{
    cudaStreamDestroy(stream);
}

void trial_adopt_stream(struct trial *t, cudaStream_t stream)
{
    trial_defer(t, destroy_stream, stream);
}

cudaStream_t trial_stream(struct trial *t)
{
    cudaStream_t stream;

    if (!RUNTIME_OK(t, cudaStreamCreateWithFlags, &stream, cudaStreamNonBlocking))
        return NULL;
    trial_adopt_stream(t, stream);
    return stream;
}

struct gpu_tools *trial_tools(const struct trial *t)
{
    return &t->executor->session->tools;
}

bool trial_tools_ok(struct trial *t, bool succeeded)
{
    return succeeded || trial_error(t, "%s", trial_tools(t)->failure);
}

void *trial_scratch(const struct trial *t)
{
    return t->executor->session->scratch;
}

void *trial_host_scratch(struct trial *t)
{
    struct gpu_session *session = t->executor->session;

    if (!session->host_scratch)
        RUNTIME_OK(t, cudaHostAlloc, &session->host_scratch, TRIAL_SCRATCH_BYTES,
                   cudaHostAllocMapped | cudaHostAllocPortable);
    return session->host_scratch;
}

void gpu_session_close(struct gpu_session *session)
{
    if (session) {
        cudaFree(session->scratch);
        cudaFreeHost(session->host_scratch);
        nvml_close(session->nvml);
        gpu_tools_close(&session->tools);
        free(session);
    }
}

static bool open_session(struct trial *t)
{
    struct gpu_session *session = calloc(1, sizeof *session);

    if (!session)
        return trial_error(t, "out of memory");
    t->executor->session = session;
    if (!trial_tools_ok(t, gpu_tools_open(&session->tools)) ||
        !RUNTIME_OK(t, cudaMalloc, &session->scratch, TRIAL_SCRATCH_BYTES)) {
        gpu_session_close(session);
        t->executor->session = NULL;
        return false;
    }
    if (t->machine->gpu.mig)
        session->tools.set_aside_max = 0;
    session->nvml = nvml_open(&t->machine->gpu);
    session->last = nvml_disturbance(session->nvml, partner_is_running());
    return true;
}

bool gpu_session_begin_case(struct trial *t)
{
    const struct gpu *gpu = &t->machine->gpu;
    struct quantity asked = {1, BASE_SET_ASIDE_DEFAULT};

    if (!RUNTIME_OK(t, cudaSetDevice, gpu->ordinal) || (!t->executor->session && !open_session(t)))
        return false;
    if (*cell_value(t->cell, &axis_set_aside))
        quantity_parse(cell_value(t->cell, &axis_set_aside), &asked);

    struct gpu_tools *tools = trial_tools(t);
    size_t bytes = quantity_bytes(asked, gpu);

    if (bytes > gpu->set_aside_max)
        return trial_skip(t, "this GPU sets aside at most %zu bytes", gpu->set_aside_max);
    cudaGetLastError();
    tools->failure[0] = '\0';
    if (!trial_tools_ok(t, l2_set_set_aside(tools, bytes, &bytes) && l2_empty(tools, tools->stream)))
        return false;
    if (cell_is(t->cell, &axis_agent, "gpu"))
        t->outcome->conditions.set_aside = (double)bytes;
    return true;
}

static void flag_disturbances(struct trial *t, struct gpu_session *session)
{
    struct disturbance now = nvml_disturbance(session->nvml, partner_is_running());

    if (now.throttled || session->last.throttled)
        conditions_add_flag(&t->outcome->conditions, "throttled");
    if (now.shared_gpu || session->last.shared_gpu)
        conditions_add_flag(&t->outcome->conditions, "shared-gpu");
    session->last = now;
}

/* A case's own streams are destroyed with their windows; only the default streams outlive it. */
void gpu_session_end_case(struct trial *t)
{
    struct gpu_tools *tools = trial_tools(t);

    if ((t->cell->exclusive & EXCLUSIVE_GPU) || t->cell->row_class == CLASS_EXPECTATION)
        flag_disturbances(t, t->executor->session);
    if (RUNTIME_OK(t, cudaSetDevice, t->machine->gpu.ordinal) && RUNTIME_OK(t, cudaDeviceSynchronize, ))
        trial_tools_ok(t, l2_set_window(tools, CU_STREAM_LEGACY, NULL) &&
                              l2_set_window(tools, CU_STREAM_PER_THREAD, NULL) && l2_release(tools) &&
                              l2_set_set_aside(tools, t->machine->gpu.set_aside_default, NULL));
}

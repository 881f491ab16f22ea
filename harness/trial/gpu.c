#include "harness/trial/gpu.h"

#include <stdlib.h>

#include "harness/machine/nvml.h"
#include "harness/matrix/quantity.h"
#include "harness/trial/station.h"
#include "lib/l2.h"

struct gpu_station {
    struct workbench bench;
    struct nvml *nvml;
    void *scratch;
    struct disturbance last; /* after the previous measurement, and so before this one */
};

bool trial_runtime_ok(struct trial *t, const char *call, cudaError_t result)
{
    return result == cudaSuccess || trial_error(t, "%s: %s", call, cudaGetErrorName(result));
}

bool trial_driver_ok(struct trial *t, const char *call, CUresult result)
{
    return result == CUDA_SUCCESS || trial_error(t, "%s: %s", call, driver_error_name(result));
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

struct workbench *trial_workbench(const struct trial *t)
{
    return &t->workshop->station->bench;
}

bool trial_workbench_ok(struct trial *t, bool succeeded)
{
    return succeeded || trial_error(t, "%s", trial_workbench(t)->failure);
}

void *trial_scratch(const struct trial *t)
{
    return t->workshop->station->scratch;
}

void station_close(struct gpu_station *station)
{
    if (station) {
        cudaFree(station->scratch);
        nvml_close(station->nvml);
        workbench_close(&station->bench);
        free(station);
    }
}

static bool open_station(struct trial *t)
{
    struct gpu_station *station = calloc(1, sizeof *station);

    if (!station)
        return trial_error(t, "out of memory");
    t->workshop->station = station;
    if (!trial_workbench_ok(t, workbench_open(&station->bench)) ||
        !RUNTIME_OK(t, cudaMalloc, &station->scratch, TRIAL_SCRATCH_BYTES)) {
        station_close(station);
        t->workshop->station = NULL;
        return false;
    }
    if (t->machine->gpu.mig)
        station->bench.set_aside_max = 0;
    station->nvml = nvml_open(&t->machine->gpu);
    station->last = nvml_disturbance(station->nvml);
    return true;
}

bool station_begin_case(struct trial *t)
{
    const struct gpu *gpu = &t->machine->gpu;
    struct quantity asked = {1, BASE_SET_ASIDE_DEFAULT};

    if (!RUNTIME_OK(t, cudaSetDevice, gpu->ordinal) || (!t->workshop->station && !open_station(t)))
        return false;
    if (t->cell->axes[AXIS_SET_ASIDE][0])
        quantity_parse(t->cell->axes[AXIS_SET_ASIDE], &asked);

    struct workbench *bench = trial_workbench(t);
    size_t bytes = quantity_bytes(asked, gpu);

    if (bytes > gpu->set_aside_max)
        return trial_skip(t, "this GPU sets aside at most %zu bytes", gpu->set_aside_max);
    cudaGetLastError();
    bench->failure[0] = '\0';
    if (!trial_workbench_ok(t, l2_set_set_aside(bench, bytes, &bytes) && l2_empty(bench, bench->stream)))
        return false;
    if (cell_is(t->cell, AXIS_AGENT, "gpu"))
        t->outcome->conditions.set_aside = (double)bytes;
    return true;
}

static void flag_disturbances(struct trial *t, struct gpu_station *station)
{
    struct disturbance now = nvml_disturbance(station->nvml);

    if (now.throttled || station->last.throttled)
        conditions_add_flag(&t->outcome->conditions, "throttled");
    if (now.shared_gpu || station->last.shared_gpu)
        conditions_add_flag(&t->outcome->conditions, "shared-gpu");
    station->last = now;
}

/* A case's own streams are destroyed with their windows; only the default streams outlive it. */
void station_end_case(struct trial *t)
{
    struct workbench *bench = trial_workbench(t);

    if (cell_is(t->cell, AXIS_AGENT, "gpu") || t->cell->row_class == CLASS_EXPECTATION)
        flag_disturbances(t, t->workshop->station);
    if (RUNTIME_OK(t, cudaSetDevice, t->machine->gpu.ordinal) && RUNTIME_OK(t, cudaDeviceSynchronize, ))
        trial_workbench_ok(t, l2_set_window(bench, CU_STREAM_LEGACY, NULL) &&
                                  l2_set_window(bench, CU_STREAM_PER_THREAD, NULL) && l2_release(bench) &&
                                  l2_set_set_aside(bench, t->machine->gpu.set_aside_default, NULL));
}

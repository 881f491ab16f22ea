#include "libmemlens/src/probe.h"

#include <stdlib.h>
#include <string.h>

#include "libmemlens/src/l2.h"

enum { COLD_ROUNDS = 5, ATTEMPTS = 3, BLOCKS_PER_MULTIPROCESSOR = 4 };

/*
 * At a lower clock a miss takes fewer cycles and could pass for a hit, so a calibration holds only within this drift.
 */
#define CLOCK_DRIFT_MOST 0.1

_Static_assert(sizeof(struct probe_record) % sizeof(uint64_t) == 0, "the addresses that follow it must be aligned");

static bool time_plan(struct probe *probe, struct probe_plan plan)
{
    struct gpu_tools *tools = probe->tools;
    void *arguments[] = {&plan, &probe->device_record};

    return TOOLS_CALL(tools, cuMemsetD8Async, probe->device_record, 0, sizeof probe->record, tools->stream) &&
           gpu_tools_launch(tools, tools->probe, BLOCKS_PER_MULTIPROCESSOR * tools->multiprocessors, 1, tools->stream,
                            arguments) &&
           TOOLS_CALL(tools, cuMemcpyDtoHAsync, &probe->record, probe->device_record, sizeof probe->record,
                      tools->stream) &&
           TOOLS_CALL(tools, cuStreamSynchronize, tools->stream);
}

static bool time_loads(struct probe *probe, uint32_t shift, uint32_t *cycles)
{
    if (!time_plan(probe, (struct probe_plan){probe->plan.addresses, probe->plan.samples, shift, 0}))
        return false;
    if (cycles)
        memcpy(cycles, probe->record.cycles, sizeof probe->record.cycles);
    return true;
}

static bool time_misses(struct probe *probe, uint32_t *cycles)
{
    return l2_empty(probe->tools, probe->tools->stream) && time_loads(probe, 0, cycles);
}

/* Other multiprocessors bring the lines in, as the user's kernel will, so some of these hits are far ones. */
static bool time_hits(struct probe *probe, uint32_t shift, uint32_t *cycles)
{
    return l2_empty(probe->tools, probe->tools->stream) && time_loads(probe, shift, NULL) &&
           time_loads(probe, 0, cycles);
}

static bool collect_times(struct probe *probe, struct calibration_times *times)
{
    memset(times->fastest_miss, 0, sizeof times->fastest_miss);
    for (int round = 0; round < COLD_ROUNDS; round++) {
        if (!time_misses(probe, NULL))
            return false;
        for (uint32_t i = 0; i < probe->plan.samples; i++) {
            uint32_t cycles = probe->record.cycles[i];

            if (cycles && (!times->fastest_miss[i] || cycles < times->fastest_miss[i]))
                times->fastest_miss[i] = cycles;
        }
    }
    return time_hits(probe, 7, times->hit) && time_hits(probe, 23, times->fresh_hit) &&
           time_misses(probe, times->fresh_miss);
}

static int calibrate(struct probe *probe, struct calibration_times *times)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (!collect_times(probe, times))
            return MEMLENS_CUDA_FAILED;
        probe->megahertz = probe->record.megahertz;
        if (calibration_fit(&probe->calibration, probe->plan.samples, times))
            return l2_empty(probe->tools, probe->tools->stream) ? MEMLENS_OK : MEMLENS_CUDA_FAILED;
    }
    gpu_tools_fail(probe->tools, "hits cannot be told from misses: L2 does not keep this memory, or the GPU is busy");
    return MEMLENS_UNCLEAR;
}

int probe_calibrate_shapes(struct probe *probe, struct gpu_tools *tools, const struct shape *shapes, size_t count,
                           uint32_t samples_most, CUstream stream)
{
    uint32_t samples = shapes_sample(shapes, count, samples_most, probe->addresses);

    probe->tools = tools;
    if (!TOOLS_CALL(tools, cuStreamSynchronize, stream) ||
        (!probe->device_record &&
         !TOOLS_CALL(tools, cuMemAlloc, &probe->device_record, sizeof probe->record + sizeof probe->addresses)))
        return MEMLENS_CUDA_FAILED;

    CUdeviceptr addresses = probe->device_record + sizeof probe->record;

    probe->plan = (struct probe_plan){(const uint64_t *)addresses, samples, 0, 0};
    if (!TOOLS_CALL(tools, cuMemcpyHtoDAsync, addresses, probe->addresses, samples * sizeof(uint64_t), tools->stream))
        return MEMLENS_CUDA_FAILED;

    struct calibration_times *times = malloc(sizeof *times);
    int status = times ? calibrate(probe, times) : MEMLENS_OUT_OF_MEMORY;

    if (!times)
        gpu_tools_fail(tools, "out of host memory");
    free(times);
    return status;
}

/* Only whole units are sampled, so that nothing beside the buffer is read. */
int probe_calibrate(struct probe *probe, struct gpu_tools *tools, CUdeviceptr buffer, size_t bytes, CUstream stream)
{
    uint64_t first_unit = (buffer + PROBE_UNIT_BYTES - 1) / PROBE_UNIT_BYTES * PROBE_UNIT_BYTES;

    if (bytes < MEMLENS_RESIDENCY_LEAST_BYTES) {
        gpu_tools_fail(tools, "%zu bytes are too few to sample; the least is %d", bytes, MEMLENS_RESIDENCY_LEAST_BYTES);
        return MEMLENS_INVALID_ARGUMENT;
    }

    uint64_t run = (buffer + bytes - first_unit) / PROBE_UNIT_BYTES * PROBE_UNIT_BYTES;

    return probe_calibrate_shapes(probe, tools, &(struct shape){first_unit, run, .bytes = run}, 1, PROBE_SAMPLES,
                                  stream);
}

int probe_read(struct probe *probe, CUstream stream, struct memlens_reading *reading)
{
    return probe_read_part(probe, 0, SIZE_MAX, stream, reading);
}

/* The addresses are in ascending order. */
int probe_read_part(struct probe *probe, CUdeviceptr start, size_t bytes, CUstream stream,
                    struct memlens_reading *reading)
{
    struct gpu_tools *tools = probe->tools;
    struct probe_plan plan = probe->plan;

    while (plan.skipped < plan.samples && probe->addresses[plan.skipped] < start)
        plan.skipped++;
    while (plan.samples > plan.skipped && probe->addresses[plan.samples - 1] - start >= bytes)
        plan.samples--;
    if (!TOOLS_CALL(tools, cuStreamSynchronize, stream) || !time_plan(probe, plan))
        return MEMLENS_CUDA_FAILED;
    if (abs((int)probe->record.megahertz - (int)probe->megahertz) > CLOCK_DRIFT_MOST * probe->megahertz)
        gpu_tools_fail(tools, "the GPU runs at %u MHz and was calibrated at %u; calibrate again",
                       probe->record.megahertz, probe->megahertz);
    else if (!calibration_read(&probe->calibration, probe->record.cycles, plan.skipped, plan.samples, reading))
        gpu_tools_fail(tools, "the multiprocessors that were calibrated are busy");
    else
        return MEMLENS_OK;
    return MEMLENS_UNCLEAR;
}

void probe_close(struct probe *probe)
{
    if (probe->device_record)
        probe->tools->driver->cuMemFree(probe->device_record);
    probe->device_record = 0;
}

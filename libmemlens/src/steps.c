#include "libmemlens/src/steps.h"

#include <math.h>

#include "libmemlens/src/timer.h"

/* The probe's own loads displace lines that do not persist. This many of them displace only about 1% of a large L2. */
enum { READING_SAMPLES = 2048, READING_ATTEMPTS = 3 };

bool steps_run(struct steps *steps, const struct memlens_setting *setting, int count)
{
    for (int i = 0; i < count; i++)
        if (!APPLIER_CALL(steps->applier, reset, setting) || !APPLIER_CALL(steps->applier, step, setting))
            return false;
    return true;
}

bool steps_time(struct steps *steps, const struct memlens_setting *setting, int count, double *seconds)
{
    const struct memlens_program *program = &steps->applier->program;
    struct gpu_tools *tools = &steps->applier->tools;
    int together = program->reset ? 1 : count;

    *seconds = 0;
    for (int done = 0; done < count; done += together) {
        bool fine = APPLIER_CALL(steps->applier, reset, setting) && timer_start(tools, program->stream);
        double part;

        for (int i = 0; fine && i < together; i++)
            fine = APPLIER_CALL(steps->applier, step, setting);
        if (!fine || !timer_stop(tools, program->stream, &part))
            return false;
        *seconds += part / count;
    }
    return true;
}

/* A heavy step can lower the GPU's clock and so spoil the calibration, which is then made again. */
bool steps_read_residency(struct steps *steps, const struct shape *buffers, size_t count, l2_filler *fill,
                          const void *context, struct memlens_share *share)
{
    struct gpu_tools *tools = &steps->applier->tools;
    CUstream stream = steps->applier->program.stream;
    struct memlens_reading reading;
    int status = MEMLENS_UNCLEAR;

    *share = (struct memlens_share){NAN, NAN};
    for (int attempt = 0; status == MEMLENS_UNCLEAR && attempt < READING_ATTEMPTS; attempt++) {
        tools->failure[0] = '\0';
        status = probe_calibrate_shapes(&steps->probe, tools, buffers, count, READING_SAMPLES, stream);
        if (status == MEMLENS_OK)
            status = fill(steps, context) ? probe_read(&steps->probe, stream, &reading) : MEMLENS_CUDA_FAILED;
    }
    if (status == MEMLENS_OK)
        *share = (struct memlens_share){reading.resident, reading.error};
    return status == MEMLENS_OK || status == MEMLENS_UNCLEAR;
}

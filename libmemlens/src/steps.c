#include "libmemlens/src/steps.h"

#include <math.h>

#include "libmemlens/src/clock.h"
#include "libmemlens/src/timer.h"

/* The probe's own loads displace lines that do not persist. This many of them displace only about 1% of a large L2. */
enum { READING_SAMPLES = 2048, READING_ATTEMPTS = 3 };

enum { TIMED_STEPS_MOST = 256, IDLE_SAMPLES = 3, GUARD_BACK_OFF = 4 };

static bool run_one(struct steps *steps, size_t which, const struct memlens_setting *setting)
{
    steps->made++;
    return applier_call(steps->applier, steps->applier->steps[which].run, "step", setting);
}

static bool repeat(struct steps *steps, size_t which, const struct memlens_setting *setting, int count)
{
    for (int i = 0; i < count; i++)
        if (!APPLIER_CALL(steps->applier, reset, setting) || !run_one(steps, which, setting))
            return false;
    return true;
}

bool steps_run(struct steps *steps, const struct memlens_setting *setting, int count)
{
    for (size_t which = 0; which < steps->applier->step_count; which++)
        if (!repeat(steps, which, setting, count))
            return false;
    return true;
}

bool steps_guard_now(struct steps *steps, const struct memlens_setting *setting)
{
    steps->guarded = steps->made;
    return guard_check(&steps->guard, steps->applier, setting);
}

/* A capture may run the step once, to warm it up. */
bool steps_begin(struct steps *steps, const struct memlens_setting *setting)
{
    return steps_guard_now(steps, setting) &&
           (!steps->applier->program.capture ||
            (APPLIER_CALL(steps->applier, capture, setting) && steps_guard_now(steps, setting))) &&
           steps_run(steps, setting, 1) && steps_guard_now(steps, setting);
}

/* An optimizer may skip its first steps, or act on only one in several. */
bool steps_guard(struct steps *steps, const struct memlens_setting *setting)
{
    return steps->made < steps->guarded * GUARD_BACK_OFF || steps_guard_now(steps, setting);
}

void steps_close(struct steps *steps)
{
    guard_close(&steps->guard, steps->applier);
    probe_close(&steps->probe);
}

static int count_in(double sample_seconds, double step_seconds)
{
    return (int)fmin(TIMED_STEPS_MOST, ceil(sample_seconds / step_seconds));
}

static void note(const struct steps *steps, size_t which, double seconds, struct timing *timing)
{
    timing->each[which] = fmax(seconds, 1e-9);
    timing->mean += timing->each[which] * steps->applier->steps[which].weight;
}

/* One sample may be spoilt by a busy host, so the stream counts as idle only after several. */
static bool find_pace(struct steps *steps, size_t which, const struct memlens_setting *setting)
{
    struct gpu_tools *tools = &steps->applier->tools;
    CUstream stream = steps->applier->program.stream;

    for (int count = 1, idle = 0; idle < IDLE_SAMPLES;) {
        double in_stream, in_all;

        if (!timer_start(tools, stream) || !repeat(steps, which, setting, count) ||
            !timer_stop(tools, stream, &in_stream) || !gpu_tools_wait(tools) || !timer_stop(tools, stream, &in_all))
            return false;

        int next = count_in(LONG_SAMPLE_SECONDS, in_all / count);

        if (in_all - in_stream > fmax(in_stream, SHORT_SAMPLE_SECONDS)) {
            idle++;
        } else if (count > 1 || next == 1) {
            note(steps, which, in_all / count, &steps->pace);
            return true;
        }
        count = next;
    }
    return applier_refuse(steps->applier,
                          "the timed stream is idle while the GPU works: pass the step's own `stream`, or let the step "
                          "wait for its work",
                          NO_BUFFER);
}

bool steps_find_pace(struct steps *steps, const struct memlens_setting *setting)
{
    for (size_t which = 0; which < steps->applier->step_count; which++)
        if (!find_pace(steps, which, setting))
            return false;
    return true;
}

static bool time_one(struct steps *steps, size_t which, const struct memlens_setting *setting, int count,
                     struct timing *timing)
{
    const struct memlens_program *program = &steps->applier->program;
    struct gpu_tools *tools = &steps->applier->tools;
    int together = program->reset ? 1 : count;
    double total = 0;

    for (int done = 0; done < count; done += together) {
        bool fine = APPLIER_CALL(steps->applier, reset, setting) && timer_start(tools, program->stream);
        double start = clock_seconds(), part;

        for (int i = 0; fine && i < together; i++)
            fine = run_one(steps, which, setting);
        steps->host_seconds += fmax(0, clock_seconds() - start - TIMER_HOLD_NS * 1e-9);
        if (!fine || !timer_stop(tools, program->stream, &part))
            return false;
        total += part;
    }
    steps->gpu_seconds += total;
    note(steps, which, total / count, timing);
    return true;
}

bool steps_time(struct steps *steps, const struct memlens_setting *setting, double sample_seconds, bool fill_first,
                struct timing *timing)
{
    *timing = (struct timing){0};
    for (size_t which = 0; which < steps->applier->step_count; which++) {
        int count = count_in(sample_seconds, steps->pace.each[which]);

        if (!repeat(steps, which, setting, fill_first ? UNTIMED_STEPS + count / 4 : 0) ||
            !time_one(steps, which, setting, count, timing))
            return false;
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

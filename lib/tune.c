/* memlens_tune: runs the caller's work under each candidate. candidates.c decides what is tried and advised. */
#include "lib/tune.h"

#include <math.h>
#include <stdlib.h>

#include "lib/apply.h"
#include "lib/arguments.h"
#include "lib/candidates.h"
#include "lib/l2.h"
#include "lib/probe.h"
#include "lib/statistics.h"
#include "lib/timer.h"

enum { CONFIRMATIONS = 15, UNTIMED_STEPS = 2, TIMED_STEPS_MOST = 8, COPIES = 4, COPY_SAMPLES = 5 };

/* Short steps are repeated until a sample takes this long. */
#define SAMPLE_SECONDS 0.0005

struct tuner {
    const struct memlens_workload *workload;
    hot_mover *move;
    struct gpu_tools tools;
    struct l2_policy found; /* the baseline, which may have a window that no setting can describe */
    struct search_space space;
    int timed_steps, status;
    bool has_probe;
    struct probe probe;
    struct candidate candidates[CANDIDATES_MOST];
};

static bool call(struct tuner *tuner, memlens_callback *callback, const char *name,
                 const struct memlens_setting *setting)
{
    int answer = callback ? callback(tuner->workload->user, setting, tuner->workload->stream) : 0;

    if (answer == 0)
        return true;
    tuner->status = MEMLENS_CALLBACK_FAILED;
    return gpu_tools_fail(&tuner->tools, "the %s callback returned %d", name, answer);
}

static bool run_step(struct tuner *tuner, const struct memlens_setting *setting, double *seconds)
{
    const struct memlens_workload *workload = tuner->workload;

    return call(tuner, workload->reset, "reset", setting) && timer_start(&tuner->tools, workload->stream) &&
           call(tuner, workload->step, "step", setting) && timer_stop(&tuner->tools, workload->stream, seconds);
}

static bool switch_to(struct tuner *tuner, const struct memlens_setting *setting)
{
    struct l2_policy policy = setting->index ? policy_of_setting(setting, tuner->found.stream) : tuner->found;

    return policy_set(&tuner->tools, &policy) && l2_empty(&tuner->tools, policy.stream);
}

/* From an empty cache, so that no candidate inherits another's lines; untimed steps then fill it. */
static double time_setting(void *context, const struct memlens_setting *candidate, size_t repetition)
{
    struct tuner *tuner = context;
    struct memlens_setting setting = *candidate;
    double total = 0, seconds;

    if (tuner->move)
        setting.window_base = tuner->move(tuner->workload->user, repetition);
    if (!switch_to(tuner, &setting))
        return -1;
    for (int step = -UNTIMED_STEPS; step < tuner->timed_steps; step++) {
        if (!run_step(tuner, &setting, &seconds))
            return -1;
        total += step < 0 ? 0 : seconds;
    }
    return total / tuner->timed_steps;
}

static bool residency_with(struct tuner *tuner, const struct memlens_setting *setting, double *share)
{
    struct memlens_reading reading;

    *share = NAN;
    if (!tuner->has_probe)
        return true;
    if (time_setting(tuner, setting, 0) < 0)
        return false;

    int status = probe_read(&tuner->probe, tuner->found.stream, &reading);

    if (status == MEMLENS_OK)
        *share = reading.resident;
    if (status == MEMLENS_UNCLEAR)
        tuner->tools.failure[0] = '\0';
    return status != MEMLENS_CUDA_FAILED;
}

static bool time_copy(struct tuner *tuner, const struct memlens_setting *setting, double *seconds)
{
    struct gpu_tools *tools = &tuner->tools;
    size_t half = tools->scratch_bytes / 2;
    bool fine = switch_to(tuner, setting) && timer_start(tools, tools->stream);

    for (int i = 0; fine && i < COPIES; i++)
        fine = TOOLS_CALL(tools, cuMemcpyDtoDAsync, tools->scratch + half, tools->scratch, half, tools->stream);
    return fine && timer_stop(tools, tools->stream, seconds);
}

static bool measure_copy_speed(struct tuner *tuner, struct memlens_tuning *tuning)
{
    double ratios[COPY_SAMPLES], before, after;

    for (size_t i = 0; i < COPY_SAMPLES; i++) {
        if (!time_copy(tuner, &tuner->space.baseline, &before) || !time_copy(tuner, &tuning->setting, &after))
            return false;
        ratios[i] = before / after;
    }
    tuning->copy_speed = median_in_place(ratios, COPY_SAMPLES);
    return true;
}

/* The search picks the luckiest of many, so its own figure is too good. These runs are new. */
static bool confirm(struct tuner *tuner, const struct memlens_setting *winner, struct summary *speedup)
{
    const struct memlens_setting *pair[] = {&tuner->space.baseline, winner};
    double ratios[CONFIRMATIONS], seconds[2];

    for (size_t i = 0; i < CONFIRMATIONS; i++) {
        for (size_t place = 0; place < 2; place++) {
            size_t side = (i + place) % 2;

            seconds[side] = time_setting(tuner, pair[side], i);
            if (seconds[side] < 0)
                return false;
        }
        ratios[i] = seconds[0] / seconds[1];
    }
    *speedup = summarise(ratios, CONFIRMATIONS);
    return true;
}

static void hand_over_ranking(const struct tuner *tuner, size_t count, struct memlens_tuning *tuning)
{
    const struct memlens_workload *workload = tuner->workload;

    for (size_t i = 0; i < count; i++)
        if (tuner->candidates[i].setting.index == 0)
            tuning->baseline_seconds = tuner->candidates[i].seconds;
    for (size_t i = 0; workload->ranking && i < count && i < workload->ranking_capacity; i++)
        workload->ranking[tuning->ranked++] = (struct memlens_candidate){
            tuner->candidates[i].setting, tuning->baseline_seconds / tuner->candidates[i].seconds};
}

static bool advise_no_change(struct tuner *tuner, struct memlens_tuning *tuning)
{
    const struct search_space *space = &tuner->space;
    const struct memlens_setting widest = {space->set_aside_max, space->hot,
                                           space->hot_bytes < space->window_max ? space->hot_bytes : space->window_max,
                                           1, .index = CANDIDATES_MOST};
    double with_window = NAN;

    if (space->set_aside_step && !residency_with(tuner, &widest, &with_window))
        return false;
    tuning->resident_after = tuning->resident_before;
    tuning->advice = explain_no_change(space, tuning->resident_before, with_window);
    return true;
}

static bool search(struct tuner *tuner, struct memlens_tuning *tuning)
{
    const struct memlens_setting *baseline = &tuner->space.baseline;
    size_t count = candidates_list(&tuner->space, tuner->candidates);
    struct summary speedup = {1, 1, 1};

    tuner->timed_steps = 1;

    double first = time_setting(tuner, baseline, 0);

    if (first < 0)
        return false;
    tuner->timed_steps = (int)fmin(TIMED_STEPS_MOST, ceil(SAMPLE_SECONDS / fmax(first, 1e-9)));

    const struct candidate *winner = candidates_race(tuner->candidates, count, time_setting, tuner);

    *tuning = (struct memlens_tuning){.setting = *baseline, .speedup = 1, .low = 1, .high = 1, .copy_speed = 1};
    if (!winner || (winner->setting.index && !confirm(tuner, &winner->setting, &speedup)) ||
        !residency_with(tuner, baseline, &tuning->resident_before))
        return false;
    hand_over_ranking(tuner, count, tuning);
    if (!worth_applying(speedup.median, speedup.low))
        return advise_no_change(tuner, tuning);
    tuning->setting = winner->setting;
    tuning->speedup = speedup.median;
    tuning->low = speedup.low;
    tuning->high = speedup.high;
    return residency_with(tuner, &winner->setting, &tuning->resident_after) && measure_copy_speed(tuner, tuning);
}

static bool describe_space(struct tuner *tuner, CUdeviceptr hot)
{
    struct gpu_tools *tools = &tuner->tools;
    const CUaccessPolicyWindow *window = &tuner->found.window;
    struct search_space *space = &tuner->space;

    *space = (struct search_space){
        .hot = (const void *)hot,
        .hot_bytes = tuner->workload->hot_bytes,
        .window_max = tools->window_max,
        .variants = tuner->workload->variants ? tuner->workload->variants : 1,
    };
    /* Under MIG the driver may announce a set-aside and then refuse or ignore it. */
    if (!l2_set_aside_step(tools, &space->set_aside_step) || !space->set_aside_step) {
        space->set_aside_step = tools->set_aside_max = 0;
        tools->failure[0] = '\0';
    }
    space->set_aside_max = tools->set_aside_max;
    if (!policy_get(tools, tuner->workload->stream, &tuner->found))
        return false;
    space->baseline = (struct memlens_setting){tuner->found.set_aside,
                                               window->base_ptr,
                                               window->num_bytes,
                                               window->hitRatio,
                                               window->missProp == CU_ACCESS_PROPERTY_STREAMING,
                                               .index = 0};
    return true;
}

static int tune(struct tuner *tuner, struct memlens_tuning *tuning)
{
    const struct memlens_workload *workload = tuner->workload;
    struct gpu_tools *tools = &tuner->tools;
    CUdeviceptr hot = 0;
    int status = gpu_tools_attach(tools) ? check_stream(tools, workload->stream) : MEMLENS_CUDA_FAILED;

    if (status == MEMLENS_OK)
        status = check_buffer(tools, workload->hot, workload->hot_bytes, &hot);
    if (status != MEMLENS_OK)
        return status;
    if (!gpu_tools_open(tools) || !describe_space(tuner, hot))
        return MEMLENS_CUDA_FAILED;

    status = probe_calibrate(&tuner->probe, tools, hot, workload->hot_bytes, workload->stream);
    if (status == MEMLENS_CUDA_FAILED)
        return status;
    tuner->has_probe = status == MEMLENS_OK; /* the search needs only timing */
    tools->failure[0] = '\0';

    tuner->status = MEMLENS_CUDA_FAILED;

    bool searched = search(tuner, tuning);

    if (!policy_restore(tools, &tuner->found) || !searched)
        return tuner->status;
    tuning->reason = advice_in_words(tuning->advice);
    return MEMLENS_OK;
}

int tune_over_copies(const struct memlens_workload *workload, hot_mover *move, struct memlens_tuning *tuning,
                     struct memlens_error *error)
{
    if (!workload || !workload->step || !tuning)
        return refuse(MEMLENS_INVALID_ARGUMENT, "`workload`, its `step` or `tuning` is NULL", error);
    if (workload->variants < 0 || workload->variants > MEMLENS_VARIANTS_MOST)
        return refuse(MEMLENS_INVALID_ARGUMENT, "`variants` must be from 0 to MEMLENS_VARIANTS_MOST", error);

    struct tuner *tuner = calloc(1, sizeof *tuner);

    if (!tuner)
        return refuse(MEMLENS_OUT_OF_MEMORY, "out of host memory", error);
    tuner->workload = workload;
    tuner->move = move;

    int status = conclude(tune(tuner, tuning), &tuner->tools, error);

    probe_close(&tuner->probe);
    gpu_tools_close(&tuner->tools);
    free(tuner);
    return status;
}

int memlens_tune(const struct memlens_workload *workload, struct memlens_tuning *tuning, struct memlens_error *error)
{
    return tune_over_copies(workload, NULL, tuning, error);
}

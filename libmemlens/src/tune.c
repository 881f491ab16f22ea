#include "libmemlens/src/tune.h"

#include <math.h>
#include <stdlib.h>

#include "libmemlens/src/clock.h"
#include "libmemlens/src/l2.h"
#include "libmemlens/src/tuner.h"

#define DEFAULT_SECONDS 10

enum {
    SET_ASIDES_LEAST = 3,
    TIMINGS_LEAST = 60,      /* with fewer, the parts of the search get too few each to tell anything */
    TIMINGS_A_CANDIDATE = 3, /* on average, in a race that is run to its end */
};

static bool fill(struct steps *steps, const void *choice)
{
    return applier_enforce(steps->applier, choice) &&
           steps_run(steps, &((const struct choice *)choice)->setting, FILLING_STEPS);
}

static bool fill_and_displace(struct steps *steps, const void *choice)
{
    struct gpu_tools *tools = &steps->applier->tools;

    return fill(steps, choice) && TOOLS_CALL(tools, cuStreamSynchronize, steps->applier->program.stream) &&
           l2_displace(tools);
}

/* The search needs only timings, so an unclear reading gives NAN and is no failure. */
static bool read_residency(struct tuner *tuner, const struct shape *buffers, size_t count, l2_filler *filler,
                           const struct choice *choice, double *resident)
{
    struct memlens_share share;

    if (tuner->task->move)
        tuner->task->move(tuner->task->program->user, 0);
    if (!applier_restore(tuner->applier) ||
        !steps_read_residency(&tuner->steps, buffers, count, filler, choice, &share))
        return false;
    tuner->applier->tools.failure[0] = '\0';
    *resident = share.resident;
    return true;
}

static bool look_at_all(struct tuner *tuner, const struct choice *choice, double *resident)
{
    return read_residency(tuner, tuner->applier->hot.buffers, tuner->applier->hot.count, fill, choice, resident);
}

/* Only persisting lines outlast other traffic, so those that do show whether the method reached the step. */
static bool try_method(struct tuner *tuner, struct choice choice, const struct shape *part, enum memlens_access *works)
{
    struct choice control = {{.set_aside = choice.setting.set_aside}, .method = MEMLENS_METHOD_SET_ASIDE};
    double with, without;

    choice = tuner_renumber(tuner, choice);
    control = tuner_renumber(tuner, control);
    if (!read_residency(tuner, part, 1, fill_and_displace, &choice, &with) ||
        !read_residency(tuner, part, 1, fill_and_displace, &control, &without))
        return false;
    *works = made_lines_persist(with, without);
    return true;
}

/* Tries the methods on one buffer, with the largest set-aside. */
static bool try_methods(struct tuner *tuner, size_t place)
{
    struct evidence *evidence = &tuner->evidence;
    const struct search_space *space = &tuner->space;
    const struct extent *extent = &space->extents[0];
    const struct shape *buffer = &tuner->applier->hot.buffers[tuner->applier->hot.order[place]];
    size_t span = extent->span < space->window_max ? extent->span : space->window_max;
    struct shape covered = shape_leading(buffer, (double)span / (double)extent->span);
    struct shape marked = shape_leading(buffer, (double)space->set_aside_max / 2 / (double)buffer->bytes);
    struct choice window = {{space->set_aside_max, extent->base, span, .hit_ratio = 1},
                            .method = MEMLENS_METHOD_WINDOW};
    struct choice marks = {{.set_aside = space->set_aside_max}, MEMLENS_METHOD_MARKS, marked.bytes, place};

    return (!span || try_method(tuner, window, &covered, &evidence->window)) &&
           (!space->marks || try_method(tuner, marks, &marked, &evidence->marks));
}

/* Whether the program has a graph in which some kernel is handed a hot buffer. */
static bool find_nodes(struct tuner *tuner)
{
    struct applier *applier = tuner->applier;
    struct choice all = {tuner->baseline.setting, MEMLENS_METHOD_NODE_WINDOWS, .kept_bytes = tuner->space.hot_bytes};
    double start = clock_seconds();

    if (!applier_enforce(applier, &all))
        return false;
    tuner->space.node_windows = applier->node_windows.count > 0;
    if (!applier_restore(applier))
        return false;
    tuner->graph_seconds = clock_seconds() - start;
    return true;
}

/* Finds out which buffers matter and which methods reach them, so that the race is spared the rest. */
static bool narrow_space(struct tuner *tuner)
{
    const struct hot_set *hot = &tuner->applier->hot;
    struct search_space *space = &tuner->space;
    struct extent hull = hot_set_hull(hot);
    size_t best = 0;

    if (hot->count > 1 && !order_by_worth(tuner, &best))
        return false;
    space->extents[0] = hot_set_extent(hot, hot->order[best]);
    /* A window is only a range of addresses, and allocations often lie side by side. */
    if (hot->count > 1 && hull.span <= space->window_max)
        space->extents[1] = hull;
    space->marks = tuner->task->every_method;
    if (!find_nodes(tuner) || !try_methods(tuner, best))
        return false;
    if (tuner->evidence.window == MEMLENS_ACCESS_NO && space->marks && space->variants == 1)
        space->extents[0] = space->extents[1] = (struct extent){0};
    return true;
}

/*
 * Where there is no time for everything, it cuts the greater expense: the node windows, for which a large graph is slow
 * to change, or the number of sizes of the set-aside.
 */
static size_t list_candidates(struct tuner *tuner)
{
    struct search_space *space = &tuner->space;

    for (;;) {
        size_t count = candidates_list(space, tuner->candidates);
        double timing = (double)count * tuner_timing_seconds(tuner), changing = 0;

        for (size_t i = 0; i < count; i++)
            changing += tuner->candidates[i].choice.method == MEMLENS_METHOD_NODE_WINDOWS ? tuner->graph_seconds : 0;
        if ((timing + changing) * TIMINGS_A_CANDIDATE <= tuner_seconds_left(tuner, RACE_ENDS) ||
            space->set_asides == SET_ASIDES_LEAST)
            return count;
        if (changing > timing)
            space->node_windows = false;
        else
            space->set_asides--;
    }
}

static bool time_untouched(struct tuner *tuner)
{
    struct timing timing;

    if (!tuner_time_afresh(tuner, &tuner->baseline, 0, &timing))
        return false;
    tuner->steps.pace = timing;
    return true;
}

static double worst_slowdown(const struct tuner *tuner, const struct timing *timing)
{
    double worst = 0;

    for (size_t i = 0; i < tuner->applier->step_count; i++)
        worst = fmax(worst, timing->each[i] / tuner->steps.pace.each[i]);
    return worst;
}

/*
 * A choice that slows one of several steps counts as if it slowed all of them that much. The GPU's clock drifts, so the
 * untouched steps are timed anew before that is believed.
 */
static double time_candidate(void *context, const struct choice *choice, size_t repetition)
{
    struct tuner *tuner = context;
    struct timing timing;

    if (tuner_timings_left(tuner, RACE_ENDS) < 1)
        return TIME_IS_UP;
    if (!tuner_time_afresh(tuner, choice, repetition, &timing))
        return -1;
    if (tuner->applier->step_count == 1 || worst_slowdown(tuner, &timing) <= LEAST_SPEEDUP)
        return timing.mean;
    if (!time_untouched(tuner))
        return -1;

    double worst = worst_slowdown(tuner, &timing), untouched = tuner->steps.pace.mean;

    if (worst <= LEAST_SPEEDUP)
        return timing.mean;
    tuner->evidence.slows_a_step |= timing.mean * LEAST_SPEEDUP <= untouched;
    return untouched * worst;
}

static void hand_over_ranking(const struct tuner *tuner, size_t count, struct memlens_tuning *tuning)
{
    const struct tuning_task *task = tuner->task;

    for (size_t i = 0; i < count && tuner->candidates[i].sample_count; i++)
        if (tuner->candidates[i].choice.setting.index == 0)
            tuning->baseline_seconds = tuner->candidates[i].seconds;
    for (size_t i = 0; task->ranking && i < count && i < task->ranking_capacity && tuner->candidates[i].sample_count;
         i++)
        task->ranking[tuning->ranked++] = (struct memlens_candidate){
            tuner->candidates[i].choice.setting, tuning->baseline_seconds / tuner->candidates[i].seconds};
}

/* Leaves the plan's choice at the baseline, unless a gain is confirmed. */
static bool find_winner(struct tuner *tuner, struct memlens_plan *plan, struct memlens_tuning *tuning)
{
    struct evidence *evidence = &tuner->evidence;

    if (!time_untouched(tuner) || !look_at_all(tuner, &tuner->baseline, &evidence->resident) ||
        (tuner->space.set_aside_step && !narrow_space(tuner)))
        return false;

    size_t count = list_candidates(tuner);
    const struct candidate *winner = candidates_race(tuner->candidates, count, time_candidate, tuner);

    if (!winner)
        return false;
    evidence->out_of_time = !tuner->candidates[count - 1].sample_count;
    hand_over_ranking(tuner, count, tuning);
    if (winner->choice.method && !confirm(tuner, &winner->choice, plan->step_speedups))
        return false;
    if (worth_applying(&evidence->confirmation))
        plan->choice = winner->choice;
    evidence->host_share = tuner->steps.host_seconds / tuner->steps.gpu_seconds;
    return true;
}

/* The time counts from the end of the first step, which may compile or load something. */
static bool search(struct tuner *tuner, struct memlens_plan *plan, struct memlens_plan_summary *summary)
{
    struct memlens_tuning *tuning = &summary->tuning;
    struct evidence *evidence = &tuner->evidence;
    const struct memlens_setting *untouched = &tuner->baseline.setting;

    *evidence = (struct evidence){.confirmation.speedup = {1, 1, 1}, .resident = NAN};
    *tuning = (struct memlens_tuning){.copy_speed = 1};
    plan->choice = tuner->baseline;
    for (size_t i = 0; i < tuner->applier->step_count; i++)
        plan->step_speedups[i] = 1;
    if (!steps_begin(&tuner->steps, untouched))
        return false;
    tuner->started = clock_seconds();
    if (!steps_find_pace(&tuner->steps, untouched))
        return false;
    tuning->baseline_seconds = tuner->steps.pace.mean;
    evidence->out_of_time = tuner_timings_left(tuner, 1) < TIMINGS_LEAST;
    if (!evidence->out_of_time && !find_winner(tuner, plan, tuning))
        return false;

    struct summary speedup = plan->choice.method ? evidence->confirmation.speedup : (struct summary){1, 1, 1};

    tuning->setting = plan->choice.setting;
    tuning->speedup = speedup.median;
    tuning->low = speedup.low;
    tuning->high = speedup.high;
    tuning->resident_before = tuning->resident_after = evidence->resident;
    advise(&tuner->space, evidence, tuning);
    *summary = (struct memlens_plan_summary){*tuning,
                                             plan->choice.method,
                                             evidence->window,
                                             evidence->confirmation.scatter,
                                             plan->applier.hot.kept,
                                             .step_speedups = plan->step_speedups};
    return !plan->choice.method || (look_at_all(tuner, &plan->choice, &tuning->resident_after) &&
                                    measure_copy_speed(tuner, &plan->choice, &tuning->copy_speed) &&
                                    watch_fading(tuner, &plan->choice, &summary->renew_seconds));
}

static bool describe_space(struct tuner *tuner)
{
    const struct memlens_program *program = tuner->task->program;
    struct applier *applier = tuner->applier;
    struct gpu_tools *tools = &applier->tools;
    const CUaccessPolicyWindow *window = &applier->found.window;
    struct search_space *space = &tuner->space;

    *space = (struct search_space){
        .hot_bytes = hot_set_bytes(&applier->hot, 0, applier->hot.count),
        .window_max = widest_window(tools->window_max),
        .variants = program->variants ? program->variants : 1,
        .set_asides = SET_ASIDES_MOST,
    };
    /* A MIG slice behind a virtual GPU has another name, and may refuse or ignore the set-aside that it announces. */
    if (!l2_set_aside_step(tools, &space->set_aside_step) || !space->set_aside_step) {
        space->set_aside_step = tools->set_aside_max = 0;
        tools->failure[0] = '\0';
    }
    space->set_aside_max = tools->set_aside_max;
    if (!policy_get(tools, program->stream, &applier->found))
        return false;
    space->baseline = (struct memlens_setting){applier->found.set_aside,
                                               window->base_ptr,
                                               window->num_bytes,
                                               window->hitRatio,
                                               window->missProp == CU_ACCESS_PROPERTY_STREAMING,
                                               .index = 0};
    tuner->baseline.setting = space->baseline;
    tuner->last_index = space->variants * VARIANT_CANDIDATES_MOST;
    return true;
}

int tune(const struct tuning_task *task, struct memlens_plan *plan, struct memlens_plan_summary *summary)
{
    struct applier *applier = &plan->applier;
    struct tuner *tuner = calloc(1, sizeof *tuner);
    int status = MEMLENS_CUDA_FAILED;

    if (!tuner) {
        gpu_tools_fail(&applier->tools, "out of host memory");
        return MEMLENS_OUT_OF_MEMORY;
    }
    tuner->task = task;
    tuner->applier = tuner->steps.applier = applier;
    tuner->seconds = task->program->seconds > 0 ? task->program->seconds : DEFAULT_SECONDS;
    if (describe_space(tuner)) {
        bool searched = search(tuner, plan, summary);
        bool done = applier_restore(applier) && searched && steps_guard_now(&tuner->steps, &tuner->baseline.setting);

        status = done ? MEMLENS_OK : applier_failure(applier);
        hot_set_share_out(&applier->hot, &plan->choice);
    }
    steps_close(&tuner->steps);
    free(tuner);
    return status;
}

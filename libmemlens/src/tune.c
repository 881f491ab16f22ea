#include "libmemlens/src/tune.h"

#include <math.h>
#include <stdlib.h>

#include "libmemlens/src/advice.h"
#include "libmemlens/src/l2.h"
#include "libmemlens/src/steps.h"
#include "libmemlens/src/timer.h"

enum {
    UNTIMED_STEPS = 2,
    TIMED_STEPS_MOST = 256,
    GROUPS_MOST = 16, /* of buffers, whose worth is measured together */
    WORTH_SAMPLES = 5,
    ROUNDS_A_CAPTURE = 3,
    COPIES = 4,
    COPY_SAMPLES = 5,
};

/* Short steps are repeated until a sample takes this long. */
#define SEARCH_SAMPLE_SECONDS 0.0005
#define CONFIRMATION_SAMPLE_SECONDS 0.005
/* For longer steps a plan tries fewer set-asides, down to this many. */
#define FULL_SEARCH_STEP_SECONDS 0.003
enum { SET_ASIDES_LEAST = 6 };

struct tuner {
    const struct tuning_task *task;
    struct applier *applier;
    struct steps steps;
    struct search_space space;
    struct choice baseline;
    double step_seconds;
    int last_index;
    struct candidate candidates[CANDIDATES_MOST];
};

/* Gives the choice a new index, which tells a step that captures its own graph to capture it again. */
static struct choice renumbered(struct tuner *tuner, struct choice choice)
{
    choice.setting.index = ++tuner->last_index;
    return choice;
}

/* Untimed steps fill the cache first. Negative after a failure. */
static double time_choice(struct tuner *tuner, struct choice choice, size_t repetition, double sample_seconds)
{
    int count = (int)fmin(TIMED_STEPS_MOST, ceil(sample_seconds / tuner->step_seconds));
    double seconds;

    if (tuner->task->move)
        choice.setting.window_base = tuner->task->move(tuner->task->program->user, repetition);
    if (!applier_enforce(tuner->applier, &choice) ||
        !steps_run(&tuner->steps, &choice.setting, UNTIMED_STEPS + count / 4) ||
        !steps_time(&tuner->steps, &choice.setting, count, &seconds))
        return -1;
    return fmax(seconds, 1e-9);
}

/* Each candidate starts from an empty cache, so that it inherits no lines from the one before. */
static double time_candidate(void *context, const struct choice *choice, size_t repetition)
{
    struct tuner *tuner = context;

    return l2_empty(&tuner->applier->tools, tuner->applier->found.stream)
               ? time_choice(tuner, *choice, repetition, SEARCH_SAMPLE_SECONDS)
               : -1;
}

static bool fill(struct steps *steps, const void *choice)
{
    return applier_enforce(steps->applier, choice) &&
           steps_run(steps, &((const struct choice *)choice)->setting, UNTIMED_STEPS + 1);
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

    choice = renumbered(tuner, choice);
    control = renumbered(tuner, control);
    if (!read_residency(tuner, part, 1, fill_and_displace, &choice, &with) ||
        !read_residency(tuner, part, 1, fill_and_displace, &control, &without))
        return false;
    *works = made_lines_persist(with, without);
    return true;
}

/* Tries the methods on one buffer, with the largest set-aside. */
static bool try_methods(struct tuner *tuner, size_t place, struct evidence *evidence)
{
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

/* Buffers that are next to each other in the caller's list, and whose worth is measured together. */
struct group {
    size_t from, to;
    double saved, worth; /* the seconds that keeping the group saves in a step, and those for each byte kept */
};

static int by_worth(const void *left, const void *right)
{
    const struct group *a = left, *b = right;

    return a->worth != b->worth ? (a->worth < b->worth) - (a->worth > b->worth)
                                : (a->from > b->from) - (a->from < b->from);
}

/* Marks the group alone, in half of the largest set-aside, against the same set-aside without marks. */
static bool measure_worth(struct tuner *tuner, struct group *group)
{
    const struct search_space *space = &tuner->space;
    size_t set_aside = (space->set_aside_max / space->set_aside_step + 1) / 2 * space->set_aside_step;
    size_t room = set_aside / 8 * 7, bytes = hot_set_bytes(&tuner->applier->hot, group->from, group->to);
    struct choice plain =
        renumbered(tuner, (struct choice){{.set_aside = set_aside}, .method = MEMLENS_METHOD_SET_ASIDE});
    struct choice marks = {plain.setting, MEMLENS_METHOD_MARKS, bytes < room ? bytes : room, .first_kept = group->from};
    double saved[WORTH_SAMPLES];

    marks = renumbered(tuner, marks);
    for (size_t i = 0; i < WORTH_SAMPLES; i++) {
        double without = time_candidate(tuner, &plain, i), with = without < 0 ? -1 : time_candidate(tuner, &marks, i);

        if (with < 0)
            return false;
        saved[i] = without - with;
    }
    group->saved = median_in_place(saved, WORTH_SAMPLES);
    group->worth = group->saved / (double)marks.kept_bytes;
    return true;
}

/* Orders the buffers by their worth. `best` gets the place of the one for a window: a large one that saves most. */
static bool order_buffers(struct tuner *tuner, size_t *best)
{
    struct hot_set *hot = &tuner->applier->hot;
    size_t count = hot->count < GROUPS_MOST ? hot->count : GROUPS_MOST, place = 0;
    struct group groups[GROUPS_MOST];
    double most_saved = -INFINITY;

    for (size_t i = 0; i < count; i++) {
        groups[i] = (struct group){hot->count * i / count, .to = hot->count * (i + 1) / count};
        if (!measure_worth(tuner, &groups[i]))
            return false;
    }
    qsort(groups, count, sizeof *groups, by_worth);
    for (const struct group *group = groups; group < groups + count; group++) {
        double bytes = 0;

        for (size_t i = group->from; i < group->to; i++)
            bytes += (double)hot->buffers[i].bytes;
        for (size_t i = group->from; i < group->to; i++, place++) {
            double saved = group->saved * (double)hot->buffers[i].bytes / bytes;

            hot->order[place] = i;
            if (saved > most_saved) {
                most_saved = saved;
                *best = place;
            }
        }
    }
    return true;
}

/* Whether the program has a graph in which some kernel is handed a hot buffer. */
static bool find_nodes(struct tuner *tuner)
{
    struct applier *applier = tuner->applier;
    struct choice all = {tuner->baseline.setting, MEMLENS_METHOD_NODE_WINDOWS, .kept_bytes = tuner->space.hot_bytes};

    if (!applier_enforce(applier, &all))
        return false;
    tuner->space.node_windows = applier->node_windows.count > 0;
    return true;
}

/* Finds out which buffers matter and which methods reach them, so that the race is spared the rest. */
static bool narrow_space(struct tuner *tuner, struct evidence *evidence)
{
    const struct hot_set *hot = &tuner->applier->hot;
    struct search_space *space = &tuner->space;
    struct extent hull = hot_set_hull(hot);
    size_t best = 0;

    if (hot->count > 1 && !order_buffers(tuner, &best))
        return false;
    space->extents[0] = hot_set_extent(hot, hot->order[best]);
    /* A window is only a range of addresses, and allocations often lie side by side. */
    if (hot->count > 1 && hull.span <= space->window_max)
        space->extents[1] = hull;
    if (tuner->task->every_method) {
        space->marks = true;
        space->set_asides =
            (size_t)fmax(SET_ASIDES_LEAST, SET_ASIDES_MOST * fmin(1, FULL_SEARCH_STEP_SECONDS / tuner->step_seconds));
    }
    if (!find_nodes(tuner) || !try_methods(tuner, best, evidence))
        return false;
    if (evidence->window == MEMLENS_ACCESS_NO && space->marks && space->variants == 1)
        space->extents[0] = space->extents[1] = (struct extent){0};
    return true;
}

/*
 * The race picks the luckiest of many, so its own figure is too good. These runs are new, longer, on fresh captures,
 * and switch as a user does, without emptying L2.
 */
static bool confirm(struct tuner *tuner, const struct choice *winner, struct confirmation *confirmation)
{
    double seconds[CONFIRMATION_ROUNDS][ARMS];
    struct choice arms[ARMS];

    for (size_t round = 0; round < CONFIRMATION_ROUNDS; round++) {
        if (round % ROUNDS_A_CAPTURE == 0) {
            if (!applier_restore(tuner->applier) || !APPLIER_CALL(tuner->applier, capture, &tuner->baseline.setting))
                return false;
            for (size_t arm = 0; arm < ARMS; arm++)
                arms[arm] = renumbered(tuner, arm == ARM_WINNER ? *winner : tuner->baseline);
        }
        for (size_t turn = 0; turn < ARMS; turn++) {
            size_t arm = (round + turn) % ARMS;

            seconds[round][arm] = time_choice(tuner, arms[arm], round, CONFIRMATION_SAMPLE_SECONDS);
            if (seconds[round][arm] < 0)
                return false;
        }
    }
    *confirmation = confirmation_of(seconds);
    return true;
}

static bool time_copy(struct tuner *tuner, const struct choice *choice, double *seconds)
{
    struct gpu_tools *tools = &tuner->applier->tools;
    CUstream stream = tuner->applier->found.stream;
    size_t half = tools->scratch_bytes / 2;
    bool fine = l2_empty(tools, stream) && applier_enforce(tuner->applier, choice) &&
                TOOLS_CALL(tools, cuStreamSynchronize, stream) && timer_start(tools, tools->stream);

    for (int i = 0; fine && i < COPIES; i++)
        fine = TOOLS_CALL(tools, cuMemcpyDtoDAsync, tools->scratch + half, tools->scratch, half, tools->stream);
    return fine && timer_stop(tools, tools->stream, seconds);
}

static bool measure_copy_speed(struct tuner *tuner, const struct choice *choice, double *speed)
{
    double ratios[COPY_SAMPLES], before, after;

    for (size_t i = 0; i < COPY_SAMPLES; i++) {
        if (!time_copy(tuner, &tuner->baseline, &before) || !time_copy(tuner, choice, &after))
            return false;
        ratios[i] = before / after;
    }
    *speed = median_in_place(ratios, COPY_SAMPLES);
    return true;
}

static void hand_over_ranking(const struct tuner *tuner, size_t count, struct memlens_tuning *tuning)
{
    const struct tuning_task *task = tuner->task;

    for (size_t i = 0; i < count; i++)
        if (tuner->candidates[i].choice.setting.index == 0)
            tuning->baseline_seconds = tuner->candidates[i].seconds;
    for (size_t i = 0; task->ranking && i < count && i < task->ranking_capacity; i++)
        task->ranking[tuning->ranked++] = (struct memlens_candidate){
            tuner->candidates[i].choice.setting, tuning->baseline_seconds / tuner->candidates[i].seconds};
}

static bool search(struct tuner *tuner, struct choice *advised, struct memlens_plan_summary *summary)
{
    struct memlens_tuning *tuning = &summary->tuning;
    struct evidence evidence = {.confirmation.speedup = {1, 1, 1}};

    tuner->step_seconds = 1; /* so that the first sample is one step */
    if (!APPLIER_CALL(tuner->applier, capture, &tuner->baseline.setting) ||
        (tuner->step_seconds = time_candidate(tuner, &tuner->baseline, 0)) < 0 ||
        (tuner->space.set_aside_step && !narrow_space(tuner, &evidence)))
        return false;

    size_t count = candidates_list(&tuner->space, tuner->candidates);
    const struct candidate *winner = candidates_race(tuner->candidates, count, time_candidate, tuner);

    if (!winner || (winner->choice.method && !confirm(tuner, &winner->choice, &evidence.confirmation)) ||
        !look_at_all(tuner, &tuner->baseline, &evidence.resident))
        return false;

    bool gains = worth_applying(&evidence.confirmation);
    struct summary speedup = gains ? evidence.confirmation.speedup : (struct summary){1, 1, 1};

    *advised = gains ? winner->choice : tuner->baseline;
    *summary = (struct memlens_plan_summary){{.setting = advised->setting,
                                              speedup.median,
                                              speedup.low,
                                              speedup.high,
                                              .resident_before = evidence.resident,
                                              .resident_after = evidence.resident,
                                              .copy_speed = 1},
                                             advised->method,
                                             evidence.window,
                                             evidence.confirmation.scatter,
                                             .kept = tuner->applier->hot.kept};
    advise(&tuner->space, &evidence, tuning);
    hand_over_ranking(tuner, count, tuning);
    return !gains || (look_at_all(tuner, advised, &tuning->resident_after) &&
                      measure_copy_speed(tuner, advised, &tuning->copy_speed));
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

int tune(const struct tuning_task *task, struct applier *applier, struct choice *advised,
         struct memlens_plan_summary *summary)
{
    struct tuner *tuner = calloc(1, sizeof *tuner);
    int status = MEMLENS_CUDA_FAILED;

    if (!tuner) {
        gpu_tools_fail(&applier->tools, "out of host memory");
        return MEMLENS_OUT_OF_MEMORY;
    }
    tuner->task = task;
    tuner->applier = tuner->steps.applier = applier;
    if (describe_space(tuner)) {
        bool searched = search(tuner, advised, summary);

        status = applier_restore(applier) && searched ? MEMLENS_OK : applier_failure(applier);
        hot_set_share_out(&applier->hot, advised);
    }
    probe_close(&tuner->steps.probe);
    free(tuner);
    return status;
}

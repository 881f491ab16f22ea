#include "suite/persistence/tuning.h"

#include "lib/tune.h"
#include "suite/persistence/experiment.h"

/* Beyond this many sizes of L2, too little of a hot set can be kept for its pages to matter. */
enum { COPIED_MOST_IN_L2 = 2, PAGE_BYTES = 2 << 20 };

struct work {
    struct experiment *experiment;
    void *copies[FINAL_SAMPLES]; /* of the hot set */
    size_t copy_count;
};

static const void *move(void *user, size_t repetition)
{
    struct work *work = user;

    return work->experiment->lanes[0].job.hot = work->copies[repetition % work->copy_count];
}

static bool copy_hot_set(struct work *work)
{
    struct experiment *experiment = work->experiment;
    size_t stride = (experiment->hot_bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;

    work->copies[work->copy_count++] = experiment->lanes[0].job.hot;
    if (experiment->hot_bytes > COPIED_MOST_IN_L2 * experiment->t->machine->gpu.l2_bytes)
        return true;

    const struct buffer *room = trial_array(experiment->t, "device", (FINAL_SAMPLES - 1) * stride);

    for (size_t i = 0; !experiment->t->ended && i < FINAL_SAMPLES - 1; i++) {
        void *copy = work->copies[work->copy_count++] = (char *)room->device + i * stride;

        RUNTIME_OK(experiment->t, cudaMemcpyAsync, copy, work->copies[0], experiment->hot_bytes,
                   cudaMemcpyDeviceToDevice, experiment_stream(experiment));
    }
    return !experiment->t->ended;
}

/* The library sets the set-aside and the stream's window, so a step only chooses its kernel. */
static int step(void *user, const struct memlens_setting *candidate, void *stream)
{
    struct experiment *experiment = ((struct work *)user)->experiment;
    struct reuse_launch *launch = &experiment->lanes[0].launch;

    (void)stream;
    launch->traffic.hint = candidate->variant & VARIANT_STREAMING_TRAFFIC ? HINT_STREAMING : HINT_NONE;
    launch->hot.hint = candidate->variant & VARIANT_PERSISTING_HOT_SET ? HINT_PERSISTING : HINT_NONE;
    return experiment_step(experiment) ? 0 : 1;
}

static bool verify(struct work *work, const struct memlens_setting *setting)
{
    struct experiment *experiment = work->experiment;
    struct memlens_error error;

    if (!experiment_begin(experiment, &(struct arm){.set_aside = setting->set_aside}))
        return false;
    if (setting->window_bytes && memlens_apply(setting, experiment_stream(experiment), NULL, &error) != MEMLENS_OK)
        return trial_error(experiment->t, "%s", error.message);
    return step(work, setting, NULL) == 0 && experiment_verify(experiment);
}

void run_tuning(struct trial *t)
{
    const struct tuning_request *request = trial_input(t);
    const struct gpu *gpu = &t->machine->gpu;
    struct tuning_answer *answer = request->answer;
    size_t traffic_bytes = quantity_bytes(request->traffic, gpu);
    struct experiment *experiment =
        experiment_open(t, request->gather ? WORKLOAD_GATHER : WORKLOAD_MIXED, "device",
                        quantity_bytes(request->hot, gpu), traffic_bytes ? traffic_bytes : 1);
    struct work work = {.experiment = experiment};
    struct memlens_error error;

    if (!experiment || !copy_hot_set(&work))
        return;

    const struct memlens_workload workload = {
        .hot = experiment->lanes[0].job.hot,
        .hot_bytes = experiment->hot_bytes,
        .stream = experiment_stream(experiment),
        .step = step,
        .user = &work,
        .variants = machine_lacks(t->machine, NEEDS_CACHE_HINTS) ? 1 : VARIANT_COUNT,
        .ranking = answer->ranking,
        .ranking_capacity = CANDIDATES_MOST,
    };

    answer->hot_bytes = experiment->hot_bytes;
    answer->traffic_bytes = experiment->lanes[0].job.traffic_bytes;
    answer->copies = work.copy_count;
    if (tune_over_copies(&workload, move, &answer->tuning, &error) != MEMLENS_OK) {
        trial_error(t, "%s", error.message);
        return;
    }
    for (size_t copy = 0; copy < work.copy_count; copy++) {
        struct memlens_setting setting = answer->tuning.setting;

        setting.window_base = move(&work, copy);
        for (setting.variant = 0; setting.variant < workload.variants; setting.variant++)
            if (!verify(&work, &setting))
                return;
    }
    trial_report(t, "result", STATUS_PASS, "%s", "");
}

#include "suite/persistence/tuning.h"

#include <math.h>

#include "libmemlens/src/tune.h"
#include "suite/persistence/experiment.h"

static const void *move(void *experiment, size_t repetition)
{
    return experiment_place(experiment, repetition);
}

/* The library sets the set-aside and the stream's window, so a step only chooses its kernel. */
static int step(void *user, const struct memlens_setting *candidate, void *stream)
{
    struct experiment *experiment = user;
    struct reuse_launch *launch = &experiment->lanes[0].launch;

    (void)stream;
    launch->traffic.hint = candidate->variant & VARIANT_STREAMING_TRAFFIC ? HINT_STREAMING : HINT_NONE;
    launch->hot =
        (struct access){.hint = candidate->variant & VARIANT_PERSISTING_HOT_SET ? HINT_PERSISTING : HINT_NONE};
    if (candidate->variant == VARIANT_STREAMING_REST)
        launch->hot = (struct access){.hint = HINT_STREAMING, .route = ROUTE_OPERATOR};
    return experiment_step(experiment) ? 0 : 1;
}

static bool verify(struct experiment *experiment, const struct memlens_setting *setting)
{
    struct memlens_error error;

    if (!experiment_begin(experiment, &(struct arm){.set_aside = setting->set_aside}))
        return false;
    if (setting->window_bytes && memlens_apply(setting, experiment_stream(experiment), NULL, &error) != MEMLENS_OK)
        return trial_error(experiment->t, "%s", error.message);
    return step(experiment, setting, NULL) == 0 && experiment_verify(experiment);
}

void run_tuning(struct trial *t)
{
    const struct tuning_request *request = trial_input(t);
    const struct gpu *gpu = &t->machine->gpu;
    struct tuning_answer *answer = request->answer;
    size_t traffic_bytes = quantity_bytes(request->traffic, gpu);
    struct experiment *experiment =
        experiment_open(t, request->gather ? WORKLOAD_GATHER : WORKLOAD_MIXED, "device",
                        quantity_bytes(request->hot, gpu), traffic_bytes ? traffic_bytes : 1, FINAL_SAMPLES);
    struct memlens_error error;

    if (!experiment)
        return;

    const struct memlens_workload workload = {
        .hot = experiment->lanes[0].job.hot,
        .hot_bytes = experiment->hot_bytes,
        .stream = experiment_stream(experiment),
        .step = step,
        .user = experiment,
        .variants = machine_lacks(t->machine, NEEDS_CACHE_HINTS) ? 1 : VARIANT_COUNT,
        .ranking = answer->ranking,
        .ranking_capacity = CANDIDATES_MOST,
        .seconds = INFINITY, /* the command ranks every candidate */
    };

    answer->hot_bytes = experiment->hot_bytes;
    answer->traffic_bytes = experiment->traffic_bytes;
    answer->placements = experiment->placements;
    if (tune_over_copies(&workload, move, &answer->tuning, &error) != MEMLENS_OK) {
        trial_error(t, "%s", error.message);
        return;
    }
    for (size_t placement = 0; placement < experiment->placements; placement++) {
        struct memlens_setting setting = answer->tuning.setting;

        setting.window_base = move(experiment, placement);
        for (setting.variant = 0; setting.variant < workload.variants; setting.variant++)
            if (!verify(experiment, &setting))
                return;
    }
    trial_report(t, "result", STATUS_PASS, "%s", "");
}

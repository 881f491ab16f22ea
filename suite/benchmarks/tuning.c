#include "suite/benchmarks/tuning.h"

#include "suite/benchmarks/rig.h"

/* The library sets the set-aside and the stream's window, so a step only chooses its kernel. */
static int step(void *user, const struct memlens_setting *candidate, void *stream)
{
    struct rig *rig = user;
    struct reuse_launch *launch = &rig->lanes[0].launch;

    (void)stream;
    launch->traffic.hint = candidate->variant & VARIANT_STREAMING_TRAFFIC ? HINT_STREAMING : HINT_NONE;
    launch->hot.hint = candidate->variant & VARIANT_PERSISTING_HOT_SET ? HINT_PERSISTING : HINT_NONE;
    return rig_step(rig) ? 0 : 1;
}

static bool verify(struct rig *rig, const struct memlens_setting *setting)
{
    struct memlens_error error;

    if (!rig_begin(rig, &(struct arm){.set_aside = setting->set_aside}))
        return false;
    if (setting->window_bytes && memlens_apply(setting, rig_stream(rig), NULL, &error) != MEMLENS_OK)
        return trial_error(rig->t, "%s", error.message);
    return step(rig, setting, NULL) == 0 && rig_verify(rig);
}

void run_tuning(struct trial *t)
{
    const struct tuning_request *request = trial_input(t);
    const struct gpu *gpu = &t->machine->gpu;
    struct tuning_answer *answer = request->answer;
    size_t traffic_bytes = quantity_bytes(request->traffic, gpu);
    struct rig *rig = rig_open(t, request->gather ? WORKLOAD_GATHER : WORKLOAD_MIXED, "device",
                               quantity_bytes(request->hot, gpu), traffic_bytes ? traffic_bytes : 1);
    struct memlens_error error;

    if (!rig)
        return;

    const struct memlens_workload workload = {
        .hot = rig->lanes[0].job.hot,
        .hot_bytes = rig->hot_bytes,
        .stream = rig_stream(rig),
        .step = step,
        .user = rig,
        .variants = machine_lacks(t->machine, NEEDS_CACHE_HINTS) ? 1 : VARIANT_COUNT,
        .ranking = answer->ranking,
        .ranking_capacity = CANDIDATES_MOST,
    };

    answer->hot_bytes = rig->hot_bytes;
    answer->traffic_bytes = rig->lanes[0].job.traffic_bytes;
    if (memlens_tune(&workload, &answer->tuning, &error) != MEMLENS_OK) {
        trial_error(t, "%s", error.message);
        return;
    }
    for (int variant = 0; variant < workload.variants; variant++) {
        struct memlens_setting setting = answer->tuning.setting;

        setting.variant = variant;
        if (!verify(rig, &setting))
            return;
    }
    trial_report(t, "result", STATUS_PASS, "%s", "");
}

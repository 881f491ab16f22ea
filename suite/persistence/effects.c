/* Expectations that hints have their effect, by what the probe finds after traffic has passed. */
#include <math.h>

#include "libmemlens/src/l2.h"
#include "suite/common/defects.h"
#include "suite/persistence/experiment.h"

enum { ATTEMPTS = 3, NO_DEFECT = -1 };

/* Shares of the hot set. The control must keep this much more than no hint does, or nothing is judged. */
#define LEAST_EFFECT 0.5
#define TOLERANCE 0.15

enum afterwards { THEN_NOTHING, THEN_REHINT, THEN_RESET };

struct effect {
    struct input input;
    struct access first;
    enum afterwards afterwards;
    struct access second;
    double expected; /* as a share of what the control keeps */
    int defect;      /* the one that an unmet expectation shows */
};

static bool residency_after(struct experiment *experiment, const struct effect *effect, double *share)
{
    struct trial *t = experiment->t;
    struct arm arm = {.set_aside = t->machine->gpu.set_aside_max, .hot = effect->first};
    struct memlens_reading reading = {0};

    if (!experiment_begin(experiment, &arm) || !experiment_step(experiment))
        return false;
    if (effect->afterwards == THEN_RESET && !(RUNTIME_OK(t, cudaStreamSynchronize, experiment_stream(experiment)) &&
                                              RUNTIME_OK(t, cudaCtxResetPersistingL2Cache, )))
        return false;
    arm.hot = effect->second;
    if (effect->afterwards != THEN_NOTHING && !experiment_rehint(experiment, &arm))
        return false;
    if (!experiment_step(experiment) || !experiment_read_residency(experiment, &reading) ||
        !experiment_verify(experiment))
        return false;
    *share = reading.resident;
    return true;
}

#define PERSISTING(route_)                                                                                             \
    {                                                                                                                  \
        HINT_PERSISTING, route_, .share = 1                                                                            \
    }

struct shares {
    double unhinted, control, got;
};

/* The controls are taken again at each attempt, and a hint is judged only where they show a clear effect. */
static bool attempt(struct experiment *experiment, const struct effect *effect, struct shares *shares)
{
    static const struct effect unhinted = {.expected = 0}, control = {.first = PERSISTING(ROUTE_PTX)};

    return experiment_calibrate(experiment) && residency_after(experiment, &unhinted, &shares->unhinted) &&
           residency_after(experiment, &control, &shares->control) && residency_after(experiment, effect, &shares->got);
}

static void judge_effect(struct trial *t)
{
    const struct effect *effect = trial_input(t);
    const struct gpu *gpu = &t->machine->gpu;
    if (!access_is_safe(t, effect->first))
        return;

    struct experiment *experiment = experiment_open(t, WORKLOAD_ALTERNATE, "device", gpu->set_aside_max * 2 / 5, 0, 1);
    struct shares shares = {0};
    bool judged = false, met = false;
    double expected = 0;

    for (int i = 0; i < ATTEMPTS && !met; i++) {
        if (!experiment || !attempt(experiment, effect, &shares))
            return;
        judged = !experiment->unclear[0] && shares.control - shares.unhinted >= LEAST_EFFECT;
        expected = shares.unhinted + effect->expected * (shares.control - shares.unhinted);
        met = judged && fabs(shares.got - expected) <= TOLERANCE;
    }
    if (experiment->unclear[0]) {
        trial_skip(t, "%s", experiment->unclear);
        return;
    }
    if (!judged) {
        trial_skip(t, "the PTX control shows no effect here: %.2f resident, against %.2f without a hint",
                   shares.control, shares.unhinted);
        return;
    }
    t->outcome->conditions.bytes = (double)experiment->hot_bytes;
    t->outcome->conditions.set_aside = (double)gpu->set_aside_max;

    char evidence[200];

    FORMAT_STRING(evidence, "expected about %.2f resident, got %.2f (PTX control %.2f, no hint %.2f)", expected,
                  shares.got, shares.control, shares.unhinted);
    if (t->cell->row_class == CLASS_OBSERVATION)
        observe_text(t, "effect", "%s", met ? "released" : "not released");
    else if (effect->defect != NO_DEFECT && (met || shares.got < expected)) /* both keep too little */
        report_defect(t, "effect", (enum defect)effect->defect, !met, "%s", evidence);
    else
        expect_that(t, "effect", met, "%s", evidence);
}

#define EFFECT_CHECK(name, table, claim_, source_)                                                                     \
    {                                                                                                                  \
        .id = "persistence/" name, .claim = (claim_), .source = (source_), .strength = CLASS_EXPECTATION,              \
        .needs = NEEDS_SET_ASIDE | NEEDS_CACHE_HINTS, .run = judge_effect, INPUTS(table)                               \
    }

#define KEEPS(name, needs_, route_)                                                                                    \
    {                                                                                                                  \
        {name, needs_}, PERSISTING(route_), .expected = 1, .defect = NO_DEFECT                                         \
    }

/* A bulk prefetch is left out: on a sound GPU, the share that it keeps varies by more than the tolerance. */
static const struct effect keeping[] = {
    KEEPS("associate", 0, ROUTE_ASSOCIATE),
    KEEPS("annotated", 0, ROUTE_ANNOTATED),
    KEEPS("apply", 0, ROUTE_APPLY),
    KEEPS("stream", NEEDS_WINDOW, ROUTE_STREAM),
    KEEPS("launch", NEEDS_WINDOW, ROUTE_LAUNCH),
    KEEPS("graph", NEEDS_WINDOW, ROUTE_GRAPH),
    KEEPS("bulk", NEEDS_BULK, ROUTE_BULK),
    KEEPS("bulk-tensor", NEEDS_BULK, ROUTE_BULK_TENSOR),
    KEEPS("async", 0, ROUTE_ASYNC),
    KEEPS("prefetch", 0, ROUTE_PREFETCH),
    KEEPS("mark", 0, ROUTE_MARK),
    {{"host-built", 0},
     {HINT_PERSISTING, ROUTE_ANNOTATED, PROPERTY_HOST_INTERLEAVED, .share = 1},
     .expected = 1,
     .defect = DEFECT_HOST_PROPERTY_LOST},
    {{"after-global", 0}, PERSISTING(ROUTE_PTX), THEN_REHINT, {HINT_GLOBAL, ROUTE_ASSOCIATE, .share = 1}, 1, NO_DEFECT},
};

const struct check persisting_keeps_lines = EFFECT_CHECK(
    "keeps", keeping, "Lines touched as persisting, by any route, outlast other traffic.", "cudaAccessProperty");

#define RELEASES(name, needs_, route_)                                                                                 \
    {                                                                                                                  \
        {name, needs_}, PERSISTING(ROUTE_PTX), THEN_REHINT, {HINT_NORMAL, route_, .share = 1}, 0, NO_DEFECT            \
    }

static const struct effect releasing[] = {
    RELEASES("normal-associate", 0, ROUTE_ASSOCIATE),
    RELEASES("normal-annotated", 0, ROUTE_ANNOTATED),
    RELEASES("normal-ptx", 0, ROUTE_PTX),
    RELEASES("normal-stream", NEEDS_WINDOW, ROUTE_STREAM),
    {{"reset", 0}, PERSISTING(ROUTE_PTX), THEN_RESET, .expected = 0, .defect = NO_DEFECT},
};

const struct check normal_releases_lines =
    EFFECT_CHECK("releases", releasing, "The normal property and a reset end persistence.",
                 "cudaAccessProperty, cudaCtxResetPersistingL2Cache");

static const struct effect prefetching[] = {RELEASES("normal-apply", 0, ROUTE_APPLY)};

/* It is documented as a prefetch, which does not have to demote a line that is already there. */
const struct check normal_prefetch = {
    .id = "persistence/releases",
    .claim = "Whether apply_access_property with the normal property ends persistence.",
    .source = "cuda::apply_access_property",
    .strength = CLASS_OBSERVATION,
    .needs = NEEDS_SET_ASIDE | NEEDS_CACHE_HINTS,
    .run = judge_effect,
    INPUTS(prefetching),
};

#define SHARE(name, needs_, route_, property_, share_, defect_)                                                        \
    {                                                                                                                  \
        {name "-" #share_, needs_}, {HINT_PERSISTING, route_, property_, .share = (float)(share_)},                    \
            .expected = (share_), .defect = (defect_)                                                                  \
    }

static const struct effect sharing[] = {
    SHARE("ptx", 0, ROUTE_PTX, PROPERTY_INTERLEAVED, 0.5, NO_DEFECT),
    SHARE("ptx", 0, ROUTE_PTX, PROPERTY_INTERLEAVED, 0.75, NO_DEFECT),
    SHARE("associate", 0, ROUTE_ASSOCIATE, PROPERTY_INTERLEAVED, 0.5, DEFECT_FRACTION_IGNORED),
    SHARE("annotated", 0, ROUTE_ANNOTATED, PROPERTY_INTERLEAVED, 0.75, DEFECT_FRACTION_IGNORED),
    SHARE("range-ptx", 0, ROUTE_PTX, PROPERTY_RANGE, 0.5, NO_DEFECT),
    SHARE("range-annotated", 0, ROUTE_ANNOTATED, PROPERTY_RANGE, 0.5, NO_DEFECT),
    SHARE("window", NEEDS_WINDOW, ROUTE_STREAM, PROPERTY_WHOLE, 0.25, NO_DEFECT),
    SHARE("window", NEEDS_WINDOW, ROUTE_STREAM, PROPERTY_WHOLE, 0.75, NO_DEFECT),
};

const struct check share_keeps_that_share =
    EFFECT_CHECK("share", sharing, "A fraction, a range or a hitRatio keeps about that share of the lines.",
                 "cuda::access_property, cudaAccessPolicyWindow");

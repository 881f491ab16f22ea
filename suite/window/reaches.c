/* Which sorts of access a window reaches, and which hints in a kernel override it. Neither is documented. */
#include "kernels/gpu_bandwidth.h"
#include "libmemlens/src/l2.h"
#include "suite/common/check_support.h"
#include "suite/persistence/experiment.h"

/* A multiprocessor may find a line in its own half of L2, and then leaves it unmarked, so one pass is too few. */
enum { PASSES = 8, ATTEMPTS = 3 };

/* Shares of the buffer. Between them there is no answer. */
#define KEPT_LEAST 0.6
#define LOST_MOST 0.25

struct sort {
    struct input input;
    enum kernel kernel; /* KERNEL_COUNT for atomics */
    struct access unhinted;
    const char *routes; /* that can put `streaming` on it */
};

static const struct sort sorts[] = {
    {{"load", 0}, KERNEL_READ, .routes = "associate ptx operator operator-l1 operator-no-allocate"},
    {{"load-bypassing-l1", 0}, KERNEL_READ, {.bypass_l1 = true}, ""},
    {{"store", 0}, KERNEL_WRITE, .routes = "associate ptx operator operator-l1 operator-no-allocate"},
    {{"atomic", 0}, KERNEL_COUNT, .routes = "associate ptx"},
    {{"async-load", 0}, KERNEL_READ, {.route = ROUTE_ASYNC}, "async"},
    {{"bulk-load", NEEDS_BULK}, KERNEL_READ, {.route = ROUTE_BULK}, "bulk"},
    {{"bulk-store", NEEDS_BULK}, KERNEL_WRITE, {.route = ROUTE_BULK}, "bulk"},
    {{"bulk-tensor-load", NEEDS_BULK}, KERNEL_READ, {.route = ROUTE_BULK_TENSOR}, "bulk-tensor"},
    {{"bulk-tensor-store", NEEDS_BULK}, KERNEL_WRITE, {.route = ROUTE_BULK_TENSOR}, "bulk-tensor"},
    {{"memcpy", 0}, KERNEL_MEMCPY, .routes = ""},
    {{"memset", 0}, KERNEL_MEMSET, .routes = ""},
};

static bool set_window(struct experiment *experiment, bool on)
{
    const CUaccessPolicyWindow window = {experiment->hot.base, experiment->hot_bytes, 1, CU_ACCESS_PROPERTY_PERSISTING,
                                         CU_ACCESS_PROPERTY_STREAMING};

    return trial_tools_ok(
        experiment->t, l2_set_window(trial_tools(experiment->t), experiment_stream(experiment), on ? &window : NULL));
}

static bool displace_and_read(struct experiment *experiment, struct memlens_reading *reading)
{
    struct trial *t = experiment->t;

    return RUNTIME_OK(t, cudaStreamSynchronize, experiment_stream(experiment)) && set_window(experiment, false) &&
           trial_tools_ok(t, l2_displace(trial_tools(t))) && experiment_read_residency(experiment, reading);
}

static bool try_atomics(struct experiment *experiment, struct access access, bool window,
                        struct memlens_reading *reading)
{
    return experiment_begin(experiment, &(struct arm){experiment->t->machine->gpu.set_aside_max, .hot = access}) &&
           set_window(experiment, window) && experiment_step(experiment) && displace_and_read(experiment, reading) &&
           experiment_verify(experiment);
}

/* The hot set is the kernel's input if it has one, and else its output. */
static bool try_kernel(struct experiment *experiment, enum kernel kernel, struct access access, bool window,
                       struct memlens_reading *reading)
{
    struct trial *t = experiment->t;
    bool reads = kernel_inputs(kernel);
    struct kernel_job job = {kernel, reads ? experiment->hot.base : NULL, NULL,
                             reads ? experiment->out.base : experiment->hot.base, .bytes = experiment->hot_bytes};
    struct kernel_launch launch = {access, .passes = PASSES, .sums = &device_evidence(t)->sums,
                                   .stream = experiment_stream(experiment),
                                   .encode = driver_open()->cuTensorMapEncodeTiled};

    return RUNTIME_OK(t, gpu_kernel_prepare, &job, launch.stream) &&
           experiment_begin(experiment, &(struct arm){.set_aside = t->machine->gpu.set_aside_max}) &&
           set_window(experiment, window) && RUNTIME_OK(t, gpu_kernel_launch, &job, &launch) &&
           displace_and_read(experiment, reading) && gpu_kernel_verified(t, &job, launch.passes, launch.stream);
}

enum answer { LOST, KEPT, UNCLEAR };

static enum answer answer_of(struct experiment *experiment, struct access access, bool window)
{
    const struct sort *sort = trial_input(experiment->t);
    struct memlens_reading reading = {0};

    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if ((attempt && !experiment_calibrate(experiment)) ||
            !(sort->kernel == KERNEL_COUNT ? try_atomics(experiment, access, window, &reading)
                                           : try_kernel(experiment, sort->kernel, access, window, &reading)))
            break;
        if (!experiment->unclear[0] && (reading.resident >= KEPT_LEAST || reading.resident <= LOST_MOST))
            return reading.resident >= KEPT_LEAST ? KEPT : LOST;
    }
    if (experiment->unclear[0])
        trial_skip(experiment->t, "%s", experiment->unclear);
    trial_skip(experiment->t, "%.2f of the buffer stayed in L2, which is neither most nor little", reading.resident);
    return UNCLEAR;
}

/* "No" says something only if a hint can keep these lines, and "yes" only if they are lost without the window. */
static bool controls_hold(struct experiment *experiment, const struct sort *sort)
{
    struct access persisting = {HINT_PERSISTING, access_is_staged(sort->unhinted) ? sort->unhinted.route : ROUTE_PTX,
                                .share = 1};

    if (answer_of(experiment, sort->unhinted, false) != LOST)
        return trial_skip(experiment->t, "the buffer stays in L2 without any hint");
    return !*sort->routes || answer_of(experiment, persisting, false) == KEPT ||
           trial_skip(experiment->t, "a persisting hint in the kernel keeps nothing either");
}

static void reaches(struct trial *t)
{
    const struct sort *sort = trial_input(t);
    char route[AXIS_VALUE_BYTES], what[64];

    if (!access_is_safe(t, sort->unhinted))
        return;

    struct experiment *experiment =
        experiment_open(t, WORKLOAD_HISTOGRAM, "device", t->machine->gpu.set_aside_max * 2 / 5, 0, 1);

    if (!experiment || !experiment_calibrate(experiment) || !controls_hold(experiment, sort))
        return;

    bool reached = answer_of(experiment, sort->unhinted, true) == KEPT;

    observe_text(t, "takes effect", "%s", yes_or_no(reached));
    for (const char *names = sort->routes; !t->ended && list_next(&names, ' ', route, sizeof route) && *route;) {
        struct access streaming = {HINT_STREAMING, (enum route)term_index(&all_routes, route), .share = 1};

        FORMAT_STRING(what, "overridden by %s", route);
        observe_text(t, what, "%s",
                     reached ? yes_or_no(answer_of(experiment, streaming, true) == LOST) : "nothing to override");
    }
}

const struct check window_reaches = {
    .id = "window/reaches",
    .claim =
        "Whether a persisting window keeps the lines of each sort of access, and does so against a streaming hint.",
    .source = "cudaAccessPolicyWindow",
    .strength = CLASS_OBSERVATION,
    .needs = NEEDS_WINDOW | NEEDS_SET_ASIDE | NEEDS_CACHE_HINTS,
    .run = reaches,
    INPUTS(sorts),
};

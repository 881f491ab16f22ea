#include "suite/persistence/experiment.h"

#include <sys/param.h>

#include "libmemlens/src/candidates.h"
#include "libmemlens/src/l2.h"
#include "suite/common/gpu_cases.h"
#include "suite/common/kernel_job.h"
#include "suite/common/sides.h"

/* In sizes of L2, for each of `in` and `out`. Between kernels the traffic only has to displace the hot set. */
enum { TRAFFIC_BETWEEN = 2, TRAFFIC_WITHIN = 4 };

/* All rooms are of one size where they can be, so that any buffer of the previous case serves. */
enum { ROOM_IN_L2_SIZES = 10 };
#define MANAGED_ROOM_MOST (256 * MIB)
#define PAGE_BYTES (2 * MIB)

static void drop_graphs(struct experiment *experiment)
{
    for (size_t i = 0; i < experiment->lane_count; i++) {
        if (experiment->lanes[i].graph)
            cudaGraphExecDestroy(experiment->lanes[i].graph);
        experiment->lanes[i].graph = NULL;
    }
}

static void close_experiment(void *resource)
{
    struct experiment *experiment = resource;

    drop_graphs(experiment);
    probe_close(&experiment->probe);
    if (experiment->fork)
        cudaEventDestroy(experiment->fork);
    if (experiment->join)
        cudaEventDestroy(experiment->join);
}

static struct room open_room(struct experiment *experiment, const char *memory, size_t bytes)
{
    size_t moves = experiment->placements - 1, apart = (bytes + PAGE_BYTES - 1) / PAGE_BYTES;
    size_t room =
        moves ? MAX(bytes + moves * PAGE_BYTES, ROOM_IN_L2_SIZES * experiment->t->machine->gpu.l2_bytes) : bytes;

    if (memory_kind_named(memory)->type == TYPE_MANAGED)
        room = MAX(bytes, MIN(room, MANAGED_ROOM_MOST));

    const struct buffer *buffer = trial_array(experiment->t, memory, room);

    return (struct room){buffer ? buffer->device : NULL,
                         moves ? MIN(apart, (room - bytes) / moves / PAGE_BYTES) * PAGE_BYTES : 0};
}

/* What all placements of an array cover. */
static struct span span_of(const struct experiment *experiment, struct room room, size_t bytes)
{
    return (struct span){room.base, bytes + (experiment->placements - 1) * room.stride};
}

static bool fill_room(struct experiment *experiment, struct room room, size_t bytes, uint32_t seed)
{
    return RUNTIME_OK(experiment->t, reuse_fill, room.base, span_of(experiment, room, bytes).bytes, seed,
                      experiment_stream(experiment));
}

void *experiment_place(struct experiment *experiment, size_t repetition)
{
    static const enum reuse_pattern patterns[] = {
        [WORKLOAD_ALTERNATE] = REUSE_NOTHING, [WORKLOAD_MIXED] = REUSE_SWEEP,     [WORKLOAD_GATHER] = REUSE_GATHER,
        [WORKLOAD_COMPETE] = REUSE_SWEEP,     [WORKLOAD_HISTOGRAM] = REUSE_COUNT,
    };
    size_t placement = repetition % experiment->placements;

    for (size_t i = 0, count = experiment->lane_count; i < count; i++) {
        size_t hot_part = experiment->hot_bytes / count, traffic_part = experiment->traffic_bytes / count;
        size_t hot = placement * experiment->hot.stride + i * hot_part,
               traffic = placement * experiment->in.stride + i * traffic_part;

        experiment->lanes[i].job = (struct reuse_job){patterns[experiment->workload],
                                                      experiment->hot.base + hot,
                                                      experiment->in.base + traffic,
                                                      experiment->out.base + traffic,
                                                      hot_part,
                                                      traffic_part,
                                                      hot / sizeof(uint32_t),
                                                      traffic / sizeof(uint32_t),
                                                      .sides = NULL};
    }
    return experiment->lanes[0].job.hot;
}

static bool open_lanes(struct experiment *experiment, const char *hot_memory)
{
    struct trial *t = experiment->t;
    const struct gpu *gpu = &t->machine->gpu;

    experiment->in = open_room(experiment, "device", experiment->traffic_bytes);
    experiment->out = open_room(experiment, "device", experiment->traffic_bytes);
    experiment->hot = open_room(experiment, hot_memory, experiment->hot_bytes);
    if (!experiment->hot.stride)
        experiment->placements = 1;
    for (size_t i = 0; i < experiment->lane_count && !t->ended; i++) {
        struct reuse_launch *launch = &experiment->lanes[i].launch;

        *launch = (struct reuse_launch){.stream = trial_stream(t), .encode = driver_open()->cuTensorMapEncodeTiled};
        if (experiment->lane_count > 1) /* a grid that fills the GPU would make the other stream wait */
            launch->threads = (unsigned)(gpu->multiprocessors * gpu->threads_per_multiprocessor / LANES_MOST);
    }
    if (t->ended)
        return false;
    experiment_place(experiment, 0);
    return fill_room(experiment, experiment->in, experiment->traffic_bytes, SEED_A) &&
           fill_room(experiment, experiment->hot, experiment->hot_bytes, SEED_B) &&
           RUNTIME_OK(t, cudaEventCreateWithFlags, &experiment->fork, cudaEventDisableTiming) &&
           RUNTIME_OK(t, cudaEventCreateWithFlags, &experiment->join, cudaEventDisableTiming);
}

struct experiment *experiment_open(struct trial *t, enum workload workload, const char *hot_memory, size_t hot_bytes,
                                   size_t traffic_bytes, size_t placements)
{
    struct experiment *experiment = trial_allocate(t, sizeof *experiment);
    size_t lane_count = workload == WORKLOAD_COMPETE ? 2 : 1, unit = lane_count * REUSE_ROW_BYTES;
    bool only_displaces = workload == WORKLOAD_ALTERNATE || workload == WORKLOAD_HISTOGRAM;

    if (!traffic_bytes)
        traffic_bytes = t->machine->gpu.l2_bytes * (only_displaces ? TRAFFIC_BETWEEN : TRAFFIC_WITHIN);
    if (hot_bytes < HOT_BYTES_LEAST || hot_bytes >= HOT_BYTES_LIMIT)
        trial_skip(t, "a hot set is at least 64 KiB and under 4 GiB");
    if (traffic_bytes < TRAFFIC_BYTES_LEAST || traffic_bytes >= TRAFFIC_BYTES_LIMIT)
        trial_skip(t, "the traffic is at least 1 MiB and under 32 GiB");
    if (t->ended)
        return NULL;
    experiment->t = t;
    experiment->workload = workload;
    experiment->hot_bytes = hot_bytes / unit * unit;
    experiment->traffic_bytes = traffic_bytes / unit * unit;
    experiment->lane_count = lane_count;
    experiment->placements = memory_kind_named(hot_memory)->place == PLACE_DEVICE ? placements : 1;
    trial_defer(t, close_experiment, experiment);
    return open_lanes(experiment, hot_memory) ? experiment : NULL;
}

cudaStream_t experiment_stream(const struct experiment *experiment)
{
    return experiment->lanes[0].launch.stream;
}

double experiment_bytes_moved(const struct experiment *experiment)
{
    double traffic = (double)experiment->traffic_bytes;

    if (experiment->workload == WORKLOAD_HISTOGRAM) /* for each 16 bytes, a word is read and written */
        return 1.5 * traffic;
    return 2 * traffic + (experiment->workload == WORKLOAD_ALTERNATE ? (double)experiment->hot_bytes : traffic);
}

const struct side_plan *experiment_side_plan(struct experiment *experiment)
{
    experiment->traffic_bytes -= experiment->traffic_bytes % SIDE_PAIR_BYTES;
    return trial_side_plan(experiment->t, span_of(experiment, experiment->in, experiment->traffic_bytes),
                           span_of(experiment, experiment->hot, experiment->hot_bytes),
                           span_of(experiment, experiment->out, experiment->traffic_bytes));
}

/* An unclear probe costs the residency, not the case. */
static bool probe_went(struct experiment *experiment, int status)
{
    struct gpu_tools *tools = trial_tools(experiment->t);

    if (status != MEMLENS_UNCLEAR)
        return trial_tools_ok(experiment->t, status == MEMLENS_OK);
    SET_STRING(experiment->unclear, tools->failure);
    tools->failure[0] = '\0';
    return true;
}

bool experiment_calibrate(struct experiment *experiment)
{
    const struct memlens_buffer all = {experiment->hot.base,
                                       experiment->hot_bytes / PROBE_UNIT_BYTES * PROBE_UNIT_BYTES,
                                       .axes = {{experiment->placements, (ptrdiff_t)experiment->hot.stride}}};
    struct shape shape;

    experiment->unclear[0] = '\0';
    shape_of(&all, &shape);
    return probe_went(experiment, probe_calibrate_shapes(&experiment->probe, trial_tools(experiment->t), &shape, 1,
                                                         PROBE_SAMPLES, experiment_stream(experiment)));
}

bool experiment_read_residency(struct experiment *experiment, struct memlens_reading *reading)
{
    return experiment->unclear[0] ||
           probe_went(experiment, probe_read_part(&experiment->probe, (CUdeviceptr)experiment->lanes[0].job.hot,
                                                  experiment->hot_bytes, experiment_stream(experiment), reading));
}

static bool enqueue(struct experiment *experiment, const struct lane *lane)
{
    struct trial *t = experiment->t;

    if (lane->graph)
        return RUNTIME_OK(t, cudaGraphLaunch, lane->graph, lane->launch.stream);
    return (experiment->workload != WORKLOAD_ALTERNATE ||
            RUNTIME_OK(t, reuse_read_hot, &lane->job, &lane->launch, &device_evidence(t)->sums)) &&
           RUNTIME_OK(t, reuse_combine, &lane->job, &lane->launch);
}

static bool set_window(struct experiment *experiment, const struct lane *lane, bool on)
{
    cudaStreamAttrValue value = {0};

    if (on)
        value.accessPolicyWindow = lane->window;
    return !experiment->t->machine->gpu.window_max ||
           RUNTIME_OK(experiment->t, cudaStreamSetAttribute, lane->launch.stream, cudaStreamAttributeAccessPolicyWindow,
                      &value);
}

/* The nodes take the stream's window, which is then turned off, so that only the graph can have an effect. */
static bool capture(struct experiment *experiment, struct lane *lane)
{
    struct trial *t = experiment->t;
    cudaGraph_t graph = NULL;

    if (!set_window(experiment, lane, true) ||
        !RUNTIME_OK(t, cudaStreamBeginCapture, lane->launch.stream, cudaStreamCaptureModeThreadLocal))
        return false;
    enqueue(experiment, lane);
    if (RUNTIME_OK(t, cudaStreamEndCapture, lane->launch.stream, &graph)) {
        RUNTIME_OK(t, cudaGraphInstantiateWithFlags, &lane->graph, graph, 0);
        cudaGraphDestroy(graph);
    }
    return !t->ended && set_window(experiment, lane, false);
}

/* A window covers one array: the hot set if that has a hint, and otherwise as much of `in` or `out` as it can. */
static struct cudaAccessPolicyWindow window_for(const struct experiment *experiment, const struct lane *lane,
                                                const struct arm *arm)
{
    bool on_hot = arm->hot.hint != HINT_NONE;
    const struct access *access = on_hot ? &arm->hot : &arm->traffic;
    size_t bytes = on_hot ? lane->job.hot_bytes : lane->job.traffic_bytes,
           most = widest_window(experiment->t->machine->gpu.window_max);

    return (struct cudaAccessPolicyWindow){
        .base_ptr = on_hot                      ? lane->job.hot
                    : access->on == ONLY_STORES ? lane->job.out
                                                : lane->job.in,
        .num_bytes = bytes < most ? bytes : most,
        .hitRatio = access->share,
        .hitProp = access->hint == HINT_PERSISTING  ? cudaAccessPropertyPersisting
                   : access->hint == HINT_STREAMING ? cudaAccessPropertyStreaming
                                                    : cudaAccessPropertyNormal,
        .missProp = cudaAccessPropertyStreaming,
    };
}

static bool hint_lane(struct experiment *experiment, struct lane *lane, const struct arm *arm)
{
    const struct access *hinted = arm->hot.hint != HINT_NONE ? &arm->hot : &arm->traffic;
    bool in_kernel = hinted->hint == HINT_NONE || term_has_tag(&all_routes, hinted->route, "kernel");
    const struct access plain = {0};

    lane->window = window_for(experiment, lane, arm);
    lane->launch.hot = in_kernel ? arm->hot : plain;
    lane->launch.traffic = in_kernel ? arm->traffic : plain;
    lane->launch.window = !in_kernel && hinted->route == ROUTE_LAUNCH ? &lane->window : NULL;
    if (!set_window(experiment, lane, !in_kernel && hinted->route == ROUTE_STREAM))
        return false;
    if (!in_kernel && hinted->route == ROUTE_APPLY)
        return RUNTIME_OK(experiment->t, reuse_apply, &lane->job, hinted->hint, lane->launch.stream);
    if (!in_kernel && hinted->route == ROUTE_MARK)
        return mark_array(experiment->t, lane->job.hot, lane->job.hot_bytes, lane->launch.stream);
    return in_kernel || hinted->route != ROUTE_GRAPH || capture(experiment, lane);
}

bool experiment_rehint(struct experiment *experiment, const struct arm *arm)
{
    drop_graphs(experiment);
    for (size_t i = 0; i < experiment->lane_count; i++)
        if (!hint_lane(experiment, &experiment->lanes[i], arm))
            return false;
    return true;
}

bool experiment_begin(struct experiment *experiment, const struct arm *arm)
{
    struct trial *t = experiment->t;
    struct gpu_tools *tools = trial_tools(t);

    for (size_t i = 0; i < experiment->lane_count; i++) {
        experiment->lanes[i].job.sides = arm->sides;
        RUNTIME_OK(t, reuse_poison_output, &experiment->lanes[i].job, experiment_stream(experiment));
    }
    experiment->steps = 0;
    return !t->ended && clear_evidence(t, experiment_stream(experiment)) &&
           trial_tools_ok(t, l2_set_set_aside(tools, arm->set_aside, NULL) &&
                                 l2_empty(tools, experiment_stream(experiment))) &&
           experiment_rehint(experiment, arm);
}

bool experiment_step(struct experiment *experiment)
{
    struct trial *t = experiment->t;
    cudaStream_t first = experiment_stream(experiment), second = experiment->lanes[1].launch.stream;

    experiment->steps++;
    if (experiment->lane_count == 1)
        return enqueue(experiment, &experiment->lanes[0]);
    return RUNTIME_OK(t, cudaEventRecord, experiment->fork, first) &&
           RUNTIME_OK(t, cudaStreamWaitEvent, second, experiment->fork, 0) &&
           enqueue(experiment, &experiment->lanes[0]) && enqueue(experiment, &experiment->lanes[1]) &&
           RUNTIME_OK(t, cudaEventRecord, experiment->join, second) &&
           RUNTIME_OK(t, cudaStreamWaitEvent, first, experiment->join, 0);
}

bool experiment_verify(struct experiment *experiment)
{
    struct trial *t = experiment->t;
    struct audit audit;
    uint32_t sum;

    for (size_t i = 0; i < experiment->lane_count; i++)
        RUNTIME_OK(t, reuse_audit, &experiment->lanes[i].job, experiment->steps, &device_evidence(t)->audit,
                   experiment_stream(experiment));
    return !t->ended && fetch_evidence(t, experiment_stream(experiment), &audit, &sum) &&
           audit_is_clean(t, audit,
                          experiment->workload == WORKLOAD_HISTOGRAM ? experiment->hot_bytes
                                                                     : experiment->traffic_bytes) &&
           (experiment->workload != WORKLOAD_ALTERNATE || sum_is_right(t, sum, audit.expected_sum * experiment->steps));
}

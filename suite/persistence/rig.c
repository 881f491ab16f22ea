#include "suite/persistence/rig.h"

#include "lib/l2.h"
#include "suite/common/gpu_cases.h"
#include "suite/common/streams.h"

/* In sizes of L2, for each of `in` and `out`. Between kernels the traffic only has to displace the hot set. */
enum { TRAFFIC_BETWEEN = 3, TRAFFIC_WITHIN = 10 };

static void drop_graphs(struct rig *rig)
{
    for (size_t i = 0; i < rig->lane_count; i++) {
        if (rig->lanes[i].graph)
            cudaGraphExecDestroy(rig->lanes[i].graph);
        rig->lanes[i].graph = NULL;
    }
}

static void close_rig(void *resource)
{
    struct rig *rig = resource;

    drop_graphs(rig);
    probe_close(&rig->probe);
    if (rig->fork)
        cudaEventDestroy(rig->fork);
    if (rig->join)
        cudaEventDestroy(rig->join);
}

static bool open_lanes(struct rig *rig, const char *hot_memory, size_t traffic_bytes)
{
    struct trial *t = rig->t;
    const struct gpu *gpu = &t->machine->gpu;
    const struct buffer *in = trial_array(t, "device", traffic_bytes), *out = trial_array(t, "device", traffic_bytes);
    const struct buffer *hot = trial_array(t, hot_memory, rig->hot_bytes);
    size_t hot_part = rig->hot_bytes / rig->lane_count, traffic_part = traffic_bytes / rig->lane_count;
    enum reuse_pattern pattern = rig->workload == WORKLOAD_ALTERNATE ? REUSE_NOTHING
                                 : rig->workload == WORKLOAD_GATHER  ? REUSE_GATHER
                                                                     : REUSE_SWEEP;

    for (size_t i = 0; i < rig->lane_count && !t->ended; i++) {
        struct lane *lane = &rig->lanes[i];

        lane->job = (struct reuse_job){pattern,
                                       (char *)hot->device + i * hot_part,
                                       (char *)in->device + i * traffic_part,
                                       (char *)out->device + i * traffic_part,
                                       hot_part,
                                       traffic_part};
        lane->launch.stream = trial_stream(t);
        if (rig->lane_count > 1) /* a grid that fills the GPU would make the other stream wait */
            lane->launch.threads = (unsigned)(gpu->multiprocessors * gpu->threads_per_multiprocessor / LANES_MOST);
        RUNTIME_OK(t, reuse_fill_inputs, &lane->job, rig_stream(rig));
    }
    return !t->ended && RUNTIME_OK(t, cudaEventCreateWithFlags, &rig->fork, cudaEventDisableTiming) &&
           RUNTIME_OK(t, cudaEventCreateWithFlags, &rig->join, cudaEventDisableTiming);
}

struct rig *rig_open(struct trial *t, enum workload workload, const char *hot_memory, size_t hot_bytes,
                     size_t traffic_bytes)
{
    struct rig *rig = trial_allocate(t, sizeof *rig);
    size_t lane_count = workload == WORKLOAD_COMPETE ? 2 : 1, unit = lane_count * REUSE_ROW_BYTES;

    if (!traffic_bytes)
        traffic_bytes = t->machine->gpu.l2_bytes * (workload == WORKLOAD_ALTERNATE ? TRAFFIC_BETWEEN : TRAFFIC_WITHIN);
    if (hot_bytes < HOT_BYTES_LEAST || hot_bytes >= HOT_BYTES_LIMIT)
        trial_skip(t, "a hot set is at least 64 KiB and under 4 GiB");
    if (traffic_bytes < TRAFFIC_BYTES_LEAST || traffic_bytes >= TRAFFIC_BYTES_LIMIT)
        trial_skip(t, "the traffic is at least 1 MiB and under 32 GiB");
    if (t->ended)
        return NULL;
    rig->t = t;
    rig->workload = workload;
    rig->hot_bytes = hot_bytes / unit * unit;
    rig->lane_count = lane_count;
    trial_defer(t, close_rig, rig);
    return open_lanes(rig, hot_memory, traffic_bytes / unit * unit) ? rig : NULL;
}

cudaStream_t rig_stream(const struct rig *rig)
{
    return rig->lanes[0].launch.stream;
}

double rig_bytes_moved(const struct rig *rig)
{
    double traffic = (double)(rig->lanes[0].job.traffic_bytes * rig->lane_count);

    return 2 * traffic + (rig->workload == WORKLOAD_ALTERNATE ? (double)rig->hot_bytes : traffic);
}

/* An unclear probe costs the residency, not the case. */
static bool probe_went(struct rig *rig, int status)
{
    struct workbench *bench = trial_workbench(rig->t);

    if (status != MEMLENS_UNCLEAR)
        return trial_workbench_ok(rig->t, status == MEMLENS_OK);
    SET_STRING(rig->unclear, bench->failure);
    bench->failure[0] = '\0';
    return true;
}

bool rig_calibrate(struct rig *rig)
{
    rig->unclear[0] = '\0';
    return probe_went(rig, probe_calibrate(&rig->probe, trial_workbench(rig->t), (CUdeviceptr)rig->lanes[0].job.hot,
                                           rig->hot_bytes, rig_stream(rig)));
}

bool rig_read_residency(struct rig *rig, struct memlens_reading *reading)
{
    return rig->unclear[0] || probe_went(rig, probe_read(&rig->probe, rig_stream(rig), reading));
}

static bool enqueue(struct rig *rig, const struct lane *lane)
{
    struct trial *t = rig->t;

    if (lane->graph)
        return RUNTIME_OK(t, cudaGraphLaunch, lane->graph, lane->launch.stream);
    return (rig->workload != WORKLOAD_ALTERNATE ||
            RUNTIME_OK(t, reuse_read_hot, &lane->job, &lane->launch, &device_evidence(t)->sums)) &&
           RUNTIME_OK(t, reuse_combine, &lane->job, &lane->launch);
}

static bool set_window(struct rig *rig, const struct lane *lane, bool on)
{
    cudaStreamAttrValue value = {0};

    if (on)
        value.accessPolicyWindow = lane->window;
    return !rig->t->machine->gpu.window_max || RUNTIME_OK(rig->t, cudaStreamSetAttribute, lane->launch.stream,
                                                          cudaStreamAttributeAccessPolicyWindow, &value);
}

/* The nodes take the stream's window, which is then turned off, so that only the graph can have an effect. */
static bool capture(struct rig *rig, struct lane *lane)
{
    struct trial *t = rig->t;
    cudaGraph_t graph = NULL;

    if (!set_window(rig, lane, true) ||
        !RUNTIME_OK(t, cudaStreamBeginCapture, lane->launch.stream, cudaStreamCaptureModeThreadLocal))
        return false;
    enqueue(rig, lane);
    if (RUNTIME_OK(t, cudaStreamEndCapture, lane->launch.stream, &graph)) {
        RUNTIME_OK(t, cudaGraphInstantiateWithFlags, &lane->graph, graph, 0);
        cudaGraphDestroy(graph);
    }
    return !t->ended && set_window(rig, lane, false);
}

/* A window covers one array: the hot set if that has a hint, and otherwise as much of the input as it can. */
static struct cudaAccessPolicyWindow window_for(const struct rig *rig, const struct lane *lane, const struct arm *arm)
{
    bool on_hot = arm->hot.hint != HINT_NONE;
    const struct access *access = on_hot ? &arm->hot : &arm->traffic;
    size_t bytes = on_hot ? lane->job.hot_bytes : lane->job.traffic_bytes, most = rig->t->machine->gpu.window_max;

    return (struct cudaAccessPolicyWindow){
        .base_ptr = on_hot ? lane->job.hot : lane->job.in,
        .num_bytes = bytes < most ? bytes : most,
        .hitRatio = access->share,
        .hitProp = access->hint == HINT_PERSISTING  ? cudaAccessPropertyPersisting
                   : access->hint == HINT_STREAMING ? cudaAccessPropertyStreaming
                                                    : cudaAccessPropertyNormal,
        .missProp = cudaAccessPropertyStreaming,
    };
}

static bool hint_lane(struct rig *rig, struct lane *lane, const struct arm *arm)
{
    const struct access *hinted = arm->hot.hint != HINT_NONE ? &arm->hot : &arm->traffic;
    bool in_kernel = hinted->hint == HINT_NONE || hinted->route <= ROUTE_PTX;
    const struct access plain = {0};

    lane->window = window_for(rig, lane, arm);
    lane->launch.hot = in_kernel ? arm->hot : plain;
    lane->launch.traffic = in_kernel ? arm->traffic : plain;
    lane->launch.window = !in_kernel && hinted->route == ROUTE_LAUNCH ? &lane->window : NULL;
    if (!set_window(rig, lane, !in_kernel && hinted->route == ROUTE_STREAM))
        return false;
    if (!in_kernel && hinted->route == ROUTE_APPLY)
        return RUNTIME_OK(rig->t, reuse_apply, &lane->job, hinted->hint, lane->launch.stream);
    return in_kernel || hinted->route != ROUTE_GRAPH || capture(rig, lane);
}

bool rig_rehint(struct rig *rig, const struct arm *arm)
{
    drop_graphs(rig);
    for (size_t i = 0; i < rig->lane_count; i++)
        if (!hint_lane(rig, &rig->lanes[i], arm))
            return false;
    return true;
}

bool rig_begin(struct rig *rig, const struct arm *arm)
{
    struct trial *t = rig->t;
    struct workbench *bench = trial_workbench(t);

    for (size_t i = 0; i < rig->lane_count; i++)
        RUNTIME_OK(t, reuse_poison_output, &rig->lanes[i].job, rig_stream(rig));
    rig->steps = 0;
    return !t->ended && clear_evidence(t, rig_stream(rig)) &&
           trial_workbench_ok(t, l2_set_set_aside(bench, arm->set_aside, NULL) && l2_empty(bench, rig_stream(rig))) &&
           rig_rehint(rig, arm);
}

bool rig_step(struct rig *rig)
{
    struct trial *t = rig->t;
    cudaStream_t first = rig_stream(rig), second = rig->lanes[1].launch.stream;

    rig->steps++;
    if (rig->lane_count == 1)
        return enqueue(rig, &rig->lanes[0]);
    return RUNTIME_OK(t, cudaEventRecord, rig->fork, first) &&
           RUNTIME_OK(t, cudaStreamWaitEvent, second, rig->fork, 0) && enqueue(rig, &rig->lanes[0]) &&
           enqueue(rig, &rig->lanes[1]) && RUNTIME_OK(t, cudaEventRecord, rig->join, second) &&
           RUNTIME_OK(t, cudaStreamWaitEvent, first, rig->join, 0);
}

bool rig_verify(struct rig *rig)
{
    struct trial *t = rig->t;
    struct audit audit;
    uint32_t sum;

    for (size_t i = 0; i < rig->lane_count; i++)
        RUNTIME_OK(t, reuse_audit, &rig->lanes[i].job, &device_evidence(t)->audit, rig_stream(rig));
    return !t->ended && fetch_evidence(t, rig_stream(rig), &audit, &sum) &&
           audit_is_clean(t, audit, rig->lanes[0].job.traffic_bytes * rig->lane_count) &&
           (rig->workload != WORKLOAD_ALTERNATE || sum_is_right(t, sum, audit.expected_sum * rig->steps));
}

/* A reused hot set against streaming traffic: the experiment behind the persistence cases and `tune`. */
#ifndef SUITE_PERSISTENCE_EXPERIMENT_H
#define SUITE_PERSISTENCE_EXPERIMENT_H

#include "kernels/reuse.h"
#include "libmemlens/src/probe.h"
#include "suite/common/gpu_support.h"

enum workload {
    WORKLOAD_ALTERNATE, /* one kernel reads the hot set, and the next copies the traffic */
    WORKLOAD_MIXED,     /* one kernel: out[i] = in[i] + hot[i % n] */
    WORKLOAD_GATHER,    /* one kernel: each row of `out` is that of `in` plus a random row of the hot set */
    WORKLOAD_COMPETE,   /* two streams run the mixed kernel, each on its own half of everything */
    WORKLOAD_HISTOGRAM, /* one kernel counts the values of `in` in the hot set, with atomics */
};

/* One way to run a workload. With only `set_aside` set, it is a control. */
struct arm {
    size_t set_aside;
    struct access hot, traffic;    /* for a window route, the hot set's share is its hitRatio */
    const struct side_plan *sides; /* from experiment_side_plan, or NULL */
};

enum { LANES_MOST = 2 };

/* A buffer in which an array has its placements, one stride apart. They may overlap. */
struct room {
    char *base;
    size_t stride;
};

/* Functions that return false or NULL have ended the case. The trial releases the experiment. */
struct experiment {
    struct trial *t;
    enum workload workload;
    size_t hot_bytes, traffic_bytes, lane_count, placements;
    struct room hot, in, out;
    struct lane {
        struct reuse_job job;
        struct reuse_launch launch;
        struct cudaAccessPolicyWindow window;
        cudaGraphExec_t graph;
    } lanes[LANES_MOST];
    cudaEvent_t fork, join;
    uint32_t steps; /* since the output was poisoned */
    struct probe probe;
    char unclear[200]; /* why the probe gives no figure; empty while it does */
};

/*
 * `traffic_bytes` is for each of `in` and `out`; 0 scales it with L2. Sizes are rounded down to whole rows.
 * What stays in L2 depends on the pages that the arrays have, so they can be moved between `placements`. Memory that
 * this L2 does not keep gets one.
 */
struct experiment *experiment_open(struct trial *t, enum workload workload, const char *hot_memory, size_t hot_bytes,
                                   size_t traffic_bytes, size_t placements);

/* Moves the arrays, and returns the hot set. Graphs and windows follow at the next experiment_begin. */
void *experiment_place(struct experiment *experiment, size_t repetition);

/* Steps are ordered in this stream, and the others join it. */
cudaStream_t experiment_stream(const struct experiment *experiment);
double experiment_bytes_moved(const struct experiment *experiment);

/* For the cell's side, and all placements. The hot set must be whole pairs of chunks, and the traffic is cut to them.
 */
const struct side_plan *experiment_side_plan(struct experiment *experiment);

/* For all placements at once, which share the samples. */
bool experiment_calibrate(struct experiment *experiment);

/* Poisons the output, empties L2, and sets the arm's set-aside, windows and graphs up. */
bool experiment_begin(struct experiment *experiment, const struct arm *arm);

/* Changes the hints, and leaves L2 and the set-aside as they are. */
bool experiment_rehint(struct experiment *experiment, const struct arm *arm);

bool experiment_step(struct experiment *experiment);

/* Leaves `reading` alone if the probe is unclear. */
bool experiment_read_residency(struct experiment *experiment, struct memlens_reading *reading);

/* Checks everything that the steps since experiment_begin computed. */
bool experiment_verify(struct experiment *experiment);

#endif

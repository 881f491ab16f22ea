/*
 * Machines that the tests have never met, made up after their makers' descriptions. The topologies in this folder keep
 * each machine's shape, with fewer cores.
 */
#ifndef TESTS_MACHINES_DESCRIBED_H
#define TESTS_MACHINES_DESCRIBED_H

#include "harness/machine/topology.h"

struct gpu grace_hopper_gpu(void);
struct gpu server_gpu(int ordinal); /* of eight, four on each socket of two-sockets.xml */
struct gpu mig_slice(void);
struct gpu tesla_t4(void);
struct gpu jetson_orin(void);

/* What a control group leaves to a job, as bit masks of processors and of nodes. 0 leaves all. */
struct confinement {
    unsigned processors, nodes;
};

/* Fails the test if the file cannot be loaded. */
struct topology *described_topology(const char *file, struct confinement confinement);

#endif

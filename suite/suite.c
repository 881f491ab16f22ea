#include "suite/suite.h"

/* The checks, in the order in which they run. */
#define HOST_CHECKS(X)

#if MEMLENS_HAVE_CUDA
#define CUDA_CHECKS(X) X(persisting_keeps_lines) X(normal_releases_lines) X(share_keeps_that_share)
#else
#define CUDA_CHECKS(X)
#endif

/* A host-only build lists these too, and skips the cells that need a GPU. */
#define BENCHMARKS(X)                                                                                                  \
    X(gpu_bandwidth)                                                                                                   \
    X(cpu_bandwidth)                                                                                                   \
    X(gpu_latency) X(alternate_workload) X(mixed_workload) X(gather_workload) X(compete_workload) X(set_aside_cost)

#define DECLARE_CHECK(name) extern const struct check name;
#define DECLARE_BENCHMARK(name) extern const struct benchmark name;
#define ADDRESS(name) &(name),

HOST_CHECKS(DECLARE_CHECK)
CUDA_CHECKS(DECLARE_CHECK)
BENCHMARKS(DECLARE_BENCHMARK)

static const struct check *const checks[] = {HOST_CHECKS(ADDRESS) CUDA_CHECKS(ADDRESS) NULL};
static const struct benchmark *const benchmarks[] = {BENCHMARKS(ADDRESS) NULL};

const struct suite memlens_suite = {checks, benchmarks};

#include "suite/suite.h"

/* The checks, in the order in which they run. */
#define HOST_CHECKS(X) X(abi_layout_c) X(abi_host_round_trip)

#define ABI_CHECKS(X)                                                                                                  \
    X(abi_layout_cpp)                                                                                                  \
    X(abi_layout_kernel)                                                                                               \
    X(abi_types)                                                                                                       \
    X(abi_values)                                                                                                      \
    X(abi_driver_version)                                                                                              \
    X(abi_device_round_trip) X(abi_alignment) X(abi_zero_bytes) X(abi_large_buffer) X(abi_atomic_list) X(abi_untorn)
#define STREAM_CHECKS(X)                                                                                               \
    X(stream_void_pointer) X(stream_special) X(stream_unique_ids) X(stream_attributes) X(stream_ordering)
#define CLASSIFY_CHECKS(X)                                                                                             \
    X(classify_memory_kinds)                                                                                           \
    X(classify_other_places)                                                                                           \
    X(classify_widths)                                                                                                 \
    X(classify_buffer_ids)                                                                                             \
    X(classify_sync_memops)                                                                                            \
    X(classify_last_error)                                                                                             \
    X(classify_address_range)                                                                                          \
    X(classify_two_mappings)                                                                                           \
    X(classify_host_mapping) X(classify_host_pool) X(classify_other_device) X(classify_after_fork)
#define SPACE_CHECKS(X) X(space_objects) X(space_memory_kinds) X(space_null) X(space_cluster)
#define HINT_CHECKS(X)                                                                                                 \
    X(hint_on_host)                                                                                                    \
    X(hint_annotated_ptr) X(hint_encoding) X(hint_fraction) X(hint_run_time) X(hint_shapes) X(hint_results)
#define WINDOW_CHECKS(X)                                                                                               \
    X(window_on_stream)                                                                                                \
    X(window_on_launch)                                                                                                \
    X(window_on_node) X(window_captured) X(window_bounds) X(window_reset) X(window_limit_bounds) X(window_limit_control)
/* Each of these ends the worker before it, so together they cost only one new context. */
#define FRESH_PROCESS_CHECKS(X) X(classify_before_init) X(classify_before_context)
#define CONFORMANCE_CHECKS(X)                                                                                          \
    ABI_CHECKS(X)                                                                                                      \
    STREAM_CHECKS(X) CLASSIFY_CHECKS(X) SPACE_CHECKS(X) HINT_CHECKS(X) WINDOW_CHECKS(X) FRESH_PROCESS_CHECKS(X)

#if MEMLENS_HAVE_CUDA
#define CUDA_CHECKS(X)                                                                                                 \
    CONFORMANCE_CHECKS(X)                                                                                              \
    X(persisting_keeps_lines) X(normal_releases_lines) X(normal_prefetch) X(share_keeps_that_share)
#else
#define CUDA_CHECKS(X)
#endif

#if MEMLENS_HAVE_CUDA
#define QUERY_BENCHMARKS(X)                                                                                            \
    X(classify_latency)                                                                                                \
    X(runtime_query_latency)                                                                                           \
    X(singular_query_latency) X(plural_query_latency) X(inspect_latency) X(crowded_classify_latency)
#else
#define QUERY_BENCHMARKS(X)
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
QUERY_BENCHMARKS(DECLARE_BENCHMARK)

static const struct check *const checks[] = {HOST_CHECKS(ADDRESS) CUDA_CHECKS(ADDRESS) NULL};
static const struct benchmark *const benchmarks[] = {BENCHMARKS(ADDRESS) QUERY_BENCHMARKS(ADDRESS) NULL};

const struct suite memlens_suite = {checks, benchmarks};

/*
 * Every case, in the order in which it runs. suite.c includes this table several times, with its own CHECK and
 * BENCHMARK.
 */
CHECK(abi_layout_c)
CHECK(abi_host_round_trip)

#if MEMLENS_HAVE_CUDA
CHECK(abi_layout_cpp)
CHECK(abi_layout_kernel)
CHECK(abi_types)
CHECK(abi_values)
CHECK(abi_driver_version)
CHECK(abi_device_round_trip)
CHECK(abi_alignment)
CHECK(abi_zero_bytes)
CHECK(abi_large_buffer)
CHECK(abi_atomic_list)
CHECK(abi_untorn)

CHECK(stream_void_pointer)
CHECK(stream_special)
CHECK(stream_unique_ids)
CHECK(stream_attributes)
CHECK(stream_ordering)

CHECK(classify_memory_kinds)
CHECK(classify_other_places)
CHECK(classify_widths)
CHECK(classify_buffer_ids)
CHECK(classify_sync_memops)
CHECK(classify_last_error)
CHECK(classify_address_range)
CHECK(classify_two_mappings)
CHECK(classify_host_mapping)
CHECK(classify_host_pool)
CHECK(classify_other_device)
CHECK(classify_after_fork)

CHECK(space_objects)
CHECK(space_memory_kinds)
CHECK(space_null)
CHECK(space_cluster)

CHECK(hint_on_host)
CHECK(hint_annotated_ptr)
CHECK(hint_encoding)
CHECK(hint_fraction)
CHECK(hint_run_time)
CHECK(hint_host_range)
CHECK(hint_shapes)
CHECK(hint_results)

CHECK(window_on_stream)
CHECK(window_on_launch)
CHECK(window_on_node)
CHECK(window_captured)
CHECK(window_bounds)
CHECK(window_reset)
CHECK(window_limit_bounds)
CHECK(window_limit_control)

CHECK(copy_staged)
CHECK(copy_small)
CHECK(copy_large)
CHECK(copy_memset)
CHECK(copy_repeated)

CHECK(ipc_import)

CHECK(order_across_processes)
CHECK(order_waits)
CHECK(order_returns)
CHECK(order_first_launch)
CHECK(order_clock)

CHECK(pool_reuse)
CHECK(pool_threshold)
CHECK(pool_release_at_wait)
CHECK(pool_trim)
CHECK(pool_counters)
CHECK(pool_current)
CHECK(pool_expandable)

CHECK(graph_memory)
CHECK(graph_copies)
CHECK(graph_branches)
CHECK(graph_update)
CHECK(graph_nodes)
CHECK(graph_relaxed)

CHECK(multicast_store)

CHECK(managed_advice)
CHECK(managed_node_advice)
CHECK(managed_prefetch)
CHECK(managed_effects)

CHECK(allocation_pitched)
CHECK(allocation_too_large)
CHECK(allocation_free_memory)
CHECK(allocation_module_variable)
CHECK(allocation_compression)
CHECK(allocation_backing)
CHECK(allocation_leaks)

/* Each of these needs a fresh process, so `run` keeps them for last. */
CHECK(classify_before_init)
CHECK(classify_before_context)
CHECK(allocation_lifetime)
CHECK(integrity_pattern)

CHECK(persisting_keeps_lines)
CHECK(normal_releases_lines)
CHECK(normal_prefetch)
CHECK(share_keeps_that_share)
CHECK(window_reaches)

CHECK(sides_refused)
CHECK(sides_contents)
CHECK(sides_map)
#endif

/* A host-only build lists these too, and skips the cells that need a GPU. */
BENCHMARK(gpu_bandwidth)
BENCHMARK(cpu_bandwidth)
BENCHMARK(gpu_latency)
BENCHMARK(alternate_workload)
BENCHMARK(mixed_workload)
BENCHMARK(gather_workload)
BENCHMARK(compete_workload)
BENCHMARK(histogram_workload)
BENCHMARK(set_aside_cost)

#if MEMLENS_HAVE_CUDA
BENCHMARK(classify_latency)
BENCHMARK(runtime_query_latency)
BENCHMARK(singular_query_latency)
BENCHMARK(plural_query_latency)
BENCHMARK(inspect_latency)
BENCHMARK(crowded_classify_latency)
#endif

/* These come last: the driver clears what they free in the background, which would slow a kernel's figure. */
BENCHMARK(transfer)
BENCHMARK(migration)
BENCHMARK(allocation)

#undef CHECK
#undef BENCHMARK

if(NOT MEMLENS_HAVE_CUDA)
    return()
endif()

# Its objects come first in a link, so they take the place of the CUDA runtime and of kernels/. A program that calls
# something they lack pulls the real runtime in beside them, and fails to link.
add_library(simulated_objects OBJECT
    allocators.c blocks.c bytes.c check_kernels.c clock.c copies.c description.c devices.c driver.c faults.c host.c
    kernels.c managed.c mappings.c modules.c nvml.c pointers.c registration.c shared.c streams.c work.c
    events.c graphs.c multicast.c pools.c producer.c sharing.c
    ../driver/answers.c ../driver/copies.c ../driver/graphs.c ../driver/memory.c ../driver/order.c ../driver/pools.c)
target_link_libraries(simulated_objects PRIVATE memlens_harness)
target_compile_options(simulated_objects PRIVATE -O3 -Wall -Wextra -Wno-unused-parameter -Wno-format-truncation
    -Wno-missing-field-initializers $<$<C_COMPILER_ID:Clang>:-Wno-unknown-warning-option>)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/locks)
set_source_files_properties(host.c PROPERTIES COMPILE_DEFINITIONS IDLE_LOCKS="${CMAKE_CURRENT_BINARY_DIR}/locks")

# A test that links this runs on the simulated node.
add_library(simulated_node INTERFACE)
target_sources(simulated_node INTERFACE $<TARGET_OBJECTS:simulated_objects>)
target_link_libraries(simulated_node INTERFACE memlens_harness)
set(wrapped clock_gettime cpu_issue_no_ops cpu_kernel_audit cpu_kernel_pass cpu_kernel_prepare dlclose dlinfo dlopen dlsym
    file_field flock gpu_count_device_files layout_in_kernel memset mmap munmap pages_check_on_host pages_huge_share poll
    pthread_create pthread_join realpath time toolkit_nvcc_version topology_bind_thread topology_describe
    topology_share_core topology_this_core uname usleep)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(simulated_node INTERFACE ${wrapped})

add_executable(memlens-simulated)
target_link_libraries(memlens-simulated PRIVATE simulated_node memlens_cli)
set_target_properties(memlens-simulated PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

memlens_simulated_test(simulated.description description.sh)
memlens_simulated_test(simulated.one-gpu one_gpu.sh)
memlens_simulated_test(simulated.eight-gpus eight_gpus.sh)
memlens_simulated_test(simulated.coherent coherent.sh)
memlens_simulated_test(simulated.restless restless.sh)
memlens_simulated_test(simulated.shared-cores shared_cores.sh)
memlens_simulated_test(simulated.start-up start_up.sh)

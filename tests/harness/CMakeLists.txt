memlens_unit_test(cpu_codes SOURCES cpu_codes.c)
memlens_unit_test(presence SOURCES presence.c)
memlens_unit_test(room SOURCES room.c)
memlens_unit_test(quantity SOURCES quantity.c)

add_executable(memlens_faulty faulty_suite.c)
target_link_libraries(memlens_faulty PRIVATE memlens_cli)
add_executable(memlens_scripted scripted_suite.c)
target_link_libraries(memlens_scripted PRIVATE memlens_cli)
add_executable(memlens_short short_kernels.c)
target_link_libraries(memlens_short PRIVATE memlens_cli)
target_link_options(memlens_short PRIVATE "LINKER:--wrap=cpu_kernel_pass,--wrap=gpu_kernel_launch,--wrap=reuse_combine"
    "LINKER:--wrap=integrity_fill")

set(on_described_node "LINKER:--wrap=gpu_identify,--wrap=gpu_describe,--wrap=gpu_watch")
add_executable(memlens_node described_node.c ../catalogue/declared_suite.c)
target_link_libraries(memlens_node PRIVATE memlens_cli)
target_link_options(memlens_node PRIVATE ${on_described_node})
add_executable(memlens_neighbours described_node.c neighbours.c)
target_link_libraries(memlens_neighbours PRIVATE memlens_cli)
target_link_options(memlens_neighbours PRIVATE ${on_described_node} LINKER:--wrap=gpu_session_begin_case)

memlens_script_test(run.devices devices.sh $<TARGET_FILE:memlens_node>)
memlens_script_test(run.neighbours neighbours.sh $<TARGET_FILE:memlens_neighbours>)
memlens_script_test(run.locks locks.sh)
memlens_script_test(run.denied denied.sh)
memlens_script_test(run.junit junit.sh $<TARGET_FILE:memlens_faulty>)
memlens_script_test(run.faults faults.sh $<TARGET_FILE:memlens_faulty>)
memlens_script_test(run.rounds rounds.sh $<TARGET_FILE:memlens_scripted>)
memlens_simulated_test(run.baseline baseline.sh)
memlens_simulated_test(run.physics physics.sh)
memlens_script_test(run.messages messages.sh)
memlens_script_test(run.output output.sh)
memlens_script_test(run.selection selection.sh)
memlens_script_test(run.stored stored_runs.sh)
memlens_script_test(run.archives archives.sh)
memlens_script_test(run.verification.cpu verification.sh cpu $<TARGET_FILE:memlens_short>)
if(NOT MEMLENS_HAVE_CUDA)
    memlens_script_test(run.no-gpu no_gpu.sh)
    return()
endif()

memlens_unit_test(launch_plan SOURCES launch_plan.c LIBRARIES memlens_suite)
memlens_unit_test(traits SOURCES traits.c LIBRARIES memlens_suite)
memlens_fake_test(peer SOURCES peer.c ../machines/described.c)
memlens_fake_test(mappings SOURCES mappings.c ../machines/described.c LIBRARIES fake_driver memlens_suite)
memlens_unit_test(whereabouts SOURCES whereabouts.c)
if(NOT CMAKE_CROSSCOMPILING_EMULATOR) # /proc describes the emulator and its pages
    memlens_unit_test(partner SOURCES partner.c)
    memlens_fake_test(held_pages SOURCES held_pages.c ../machines/described.c)
endif()

add_library(broken_driver MODULE broken_driver.c)
set_target_properties(broken_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY broken)
memlens_script_test(run.no-gpu no_gpu.sh $<TARGET_FILE_DIR:broken_driver>)
memlens_gpu_test(run.shared-gpu shared_gpu.sh $<TARGET_FILE:memlens_faulty>)
memlens_gpu_test(run.verification.gpu verification.sh gpu $<TARGET_FILE:memlens_short>)

memlens_gpu_test(health.gpu health_gpu.sh $<TARGET_FILE:memlens_short> $<TARGET_FILE:occupy>)

memlens_unit_test(nvml SOURCES nvml.c LIBRARIES simulated_node)

add_library(benchmark_ptx OBJECT ${PROJECT_SOURCE_DIR}/kernels/gpu_bandwidth.cu ${PROJECT_SOURCE_DIR}/kernels/reuse.cu)
target_link_libraries(benchmark_ptx PRIVATE memlens_kernel_headers)
set_target_properties(benchmark_ptx PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)
add_test(NAME kernels.hinted-ptx COMMAND_EXPAND_LISTS
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/hinted_ptx.sh $<TARGET_OBJECTS:benchmark_ptx>)
set_tests_properties(kernels.hinted-ptx PROPERTIES LABELS self)

set(with_async_copies $<FILTER:$<TARGET_OBJECTS:memlens_kernels>,INCLUDE,staged_>
    $<TARGET_OBJECTS:memlens_hinted_machine_code>)
add_test(NAME kernels.async-code COMMAND_EXPAND_LISTS
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/async_code.sh ${with_async_copies})
set_tests_properties(kernels.async-code PROPERTIES LABELS self SKIP_RETURN_CODE 77)

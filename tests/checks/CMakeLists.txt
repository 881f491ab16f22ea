if(NOT MEMLENS_HAVE_CUDA)
    return()
endif()

add_executable(classify_kinds classify_kinds.c)
target_link_libraries(classify_kinds PRIVATE memlens_harness)
memlens_gpu_test(checks.sanitizer sanitizer.sh $<TARGET_FILE:classify_kinds>)

foreach(defect fraction_ignored host_property_lost host_range_garbled)
    add_executable(${defect} ${PROJECT_SOURCE_DIR}/docs/defects/${defect}.cu)
    target_link_libraries(${defect} PRIVATE ${MEMLENS_CUDART})
    set_target_properties(${defect} PROPERTIES CUDA_ARCHITECTURES 80-virtual)
endforeach()
memlens_script_test(checks.defects defects.sh $<TARGET_FILE:fraction_ignored> $<TARGET_FILE:host_property_lost>
                    $<TARGET_FILE:host_range_garbled>)

memlens_fake_test(checks_device_code SOURCES device_code.c stage.c ../machines/described.c LIBRARIES memlens_suite)

function(checks_test_on_node name)
    memlens_fake_test(${name} SOURCES ${ARGN} stage.c stage_node.c LIBRARIES simulated_node memlens_suite)
endfunction()

checks_test_on_node(checks_pointers pointers.c ../machines/described.c)
checks_test_on_node(checks_ranges ranges.c)
checks_test_on_node(checks_streams streams.c)
checks_test_on_node(classifier classifier.c)

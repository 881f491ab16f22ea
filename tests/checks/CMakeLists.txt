if(NOT MEMLENS_HAVE_CUDA)
    return()
endif()

add_executable(classify_kinds classify_kinds.c)
target_link_libraries(classify_kinds PRIVATE memlens_harness)
memlens_script_test(checks.sanitizer sanitizer.sh $<TARGET_FILE:classify_kinds>)
set_tests_properties(checks.sanitizer PROPERTIES LABELS "self;gpu" RESOURCE_LOCK gpu)

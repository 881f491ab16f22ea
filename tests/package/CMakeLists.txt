memlens_script_test(package.version version.sh ${PROJECT_VERSION} ${CMAKE_COMMAND})
if(TARGET memlens_shared)
    memlens_script_test(package.library library.sh $<TARGET_FILE:memlens_shared> $<TARGET_FILE:memlens_static>)
endif()
# Without bundling, whether an installed program starts depends on the machine.
if(MEMLENS_BUNDLE)
    memlens_script_test(package.archive archive.sh ${PROJECT_BINARY_DIR})
    memlens_script_test(package.debian debian.sh ${PROJECT_BINARY_DIR})
    # They install from the same build folder, and run benchmarks.
    set_tests_properties(package.archive package.debian PROPERTIES RUN_SERIAL ON)
endif()

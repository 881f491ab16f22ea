add_executable(memlens_declared declared_suite.c)
target_link_libraries(memlens_declared PRIVATE memlens_cli)
memlens_script_test(catalogue.declared declared.sh $<TARGET_FILE:memlens_declared>)
memlens_fake_test(ends SOURCES ends.c declared_suite.c ../machines/described.c LIBRARIES memlens_suite)

if(NOT CMAKE_CROSSCOMPILING)
    memlens_script_test(catalogue.extend extend.sh ${CMAKE_COMMAND} -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
        -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH}")
endif()

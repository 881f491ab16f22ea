# The suite as CTest tests, for the build tree and the installed tree alike. ctest reads this file, not cmake.
# The file that includes it sets memlens_program, memlens_groups (the catalogue's table), memlens_host_only and, in a
# cross build, memlens_emulator.
set(environment "MEMLENS=${memlens_program}" "MEMLENS_HOST_ONLY=${memlens_host_only}")
if(memlens_emulator)
    list(APPEND environment "MEMLENS_EMULATOR=${memlens_emulator}")
endif()
set(common SKIP_RETURN_CODE 77 TIMEOUT 1800)

file(STRINGS "${memlens_groups}" rows REGEX "^GROUP\\(")
foreach(row IN LISTS rows)
    string(REGEX MATCH [["([^"]+)", "([^"]+)", "([^"]+)"]] matched "${row}")
    set(group ${CMAKE_MATCH_1})
    set(label ${CMAKE_MATCH_2})
    add_test(suite.${group} bash ${CMAKE_CURRENT_LIST_DIR}/run-group.sh ${group} ${CMAKE_MATCH_3})
    set_tests_properties(suite.${group} PROPERTIES ${common} ENVIRONMENT "${environment}"
        LABELS "suite;${label};${group}")
    if(NOT label STREQUAL deterministic)
        set_tests_properties(suite.${group} PROPERTIES RUN_SERIAL ON)
    endif()
endforeach()

# Emulated timings are never compared.
if(NOT memlens_emulator)
    add_test(gate bash ${CMAKE_CURRENT_LIST_DIR}/verdict.sh gate ${memlens_program})
    set_tests_properties(gate PROPERTIES ${common} LABELS gate RUN_SERIAL ON)
    add_test(drivers bash ${CMAKE_CURRENT_LIST_DIR}/verdict.sh drivers ${memlens_program})
    set_tests_properties(drivers PROPERTIES ${common} LABELS drivers RUN_SERIAL ON)
endif()

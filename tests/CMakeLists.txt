# Tests of memlens itself. Each subfolder registers its own with the functions below.
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
    message(STATUS "memlens: cmocka not found, so the unit tests are left out")
endif()

# memlens_unit_test(NAME SOURCES file... [LIBRARIES target...]): a cmocka program, as the test unit.NAME.
function(memlens_unit_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
        return()
    endif()
    add_executable(test_${name} ${test_SOURCES})
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${CMOCKA_INCLUDE_DIR})
    target_compile_definitions(test_${name} PRIVATE TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(test_${name} PRIVATE ${test_LIBRARIES} memlens_harness memlens_verdicts ${CMOCKA_LIBRARY})
    add_test(NAME unit.${name} COMMAND test_${name})
    set_tests_properties(unit.${name} PROPERTIES LABELS "self;unit" TIMEOUT 300)
endfunction()

# memlens_script_test(NAME SCRIPT [argument...]): a bash script that drives the real program; see script.sh.
function(memlens_script_test name script)
    add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
    set_tests_properties(${name} PROPERTIES LABELS self SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT "MEMLENS=$<TARGET_FILE:memlens>;MEMLENS_EMULATOR=${emulator}")
    if(NOT MEMLENS_HAVE_CUDA) # such a build refuses to pass over a GPU unless it is told to
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT CUDA_VISIBLE_DEVICES= MEMLENS_REQUIRE_GPU=0)
    endif()
endfunction()

# The same for a script that calls need_gpu. It has the machine to itself.
function(memlens_gpu_test name)
    memlens_script_test(${name} ${ARGN})
    set_tests_properties(${name} PROPERTIES LABELS "self;gpu" RUN_SERIAL ON)
endfunction()

# The same for a script that calls on_simulated_node. A build without CUDA has no such node, and no such test.
# Nor has a cross build: a run under an emulator gets no verdict.
function(memlens_simulated_test name)
    if(TARGET memlens-simulated AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
        memlens_script_test(${name} ${ARGN})
        set_tests_properties(${name} PROPERTIES LABELS "self;simulated"
            ENVIRONMENT_MODIFICATION
            "CUDA_VISIBLE_DEVICES=unset:;MEMLENS_REQUIRE_GPU=unset:;MEMLENS_LOCK_DIR=unset:;MEMLENS_SIMULATE=unset:")
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT "MEMLENS_SIMULATED=$<TARGET_FILE:memlens-simulated>")
    endif()
endfunction()

# memlens_fake_test(NAME SOURCES file... [LIBRARIES target...]): a unit test in which each function that the sources
# mark with FAKE(name) takes the real one's place.
function(memlens_fake_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    memlens_unit_test(${name} ${ARGN})
    if(NOT TARGET test_${name})
        return()
    endif()
    foreach(source ${test_SOURCES})
        file(STRINGS ${source} fakes REGEX "^FAKE\\(")
        if(fakes)
            set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
        endif()
        string(REGEX MATCHALL "\\([A-Za-z0-9_]+" fakes "${fakes}")
        list(TRANSFORM fakes REPLACE "\\(" "LINKER:--wrap=")
        target_link_options(test_${name} PRIVATE ${fakes})
    endforeach()
endfunction()

add_subdirectory(simulated)
add_subdirectory(tools)
add_subdirectory(catalogue)
add_subdirectory(harness)
add_subdirectory(library)
add_subdirectory(machines)
add_subdirectory(package)
add_subdirectory(scripts)
add_subdirectory(unit)
add_subdirectory(compare)
add_subdirectory(report)
add_subdirectory(hints)
add_subdirectory(docs)
add_subdirectory(driver)
add_subdirectory(fuzz)
add_subdirectory(checks)

# Registers cmake/ctest/suite.cmake in the build tree. Install.cmake does so for the installed one.
if(MEMLENS_HAVE_CUDA)
    set(MEMLENS_HOST_ONLY OFF)
else()
    set(MEMLENS_HOST_ONLY ON)
endif()

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/suite-tests.cmake CONTENT "\
set(memlens_program [[$<TARGET_FILE:memlens>]])
set(memlens_groups [[${PROJECT_SOURCE_DIR}/base/catalogue/groups.def]])
set(memlens_host_only ${MEMLENS_HOST_ONLY})
set(memlens_emulator [[${emulator}]])
include([[${PROJECT_SOURCE_DIR}/cmake/ctest/suite.cmake]])
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${PROJECT_BINARY_DIR}/suite-tests.cmake)

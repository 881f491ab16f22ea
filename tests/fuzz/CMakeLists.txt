# Compiling the targets in every build keeps them in step with the code they call. Only run.sh links them, with clang.
add_library(fuzz_targets OBJECT code.c results.c)
target_link_libraries(fuzz_targets PRIVATE memlens_cli)

if(CMAKE_C_FLAGS MATCHES fuzzer-no-link)
    foreach(target code results)
        add_executable(fuzz_${target} ${target}.c "$<FILTER:$<TARGET_OBJECTS:memlens_cli>,EXCLUDE,/cli/.*/main\\.c>")
        # Objects come only with a direct link, so this passes on the commands' libraries without their main.
        target_link_libraries(fuzz_${target} PRIVATE fuzz_libraries)
        target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
    endforeach()
    add_library(fuzz_libraries INTERFACE)
    target_link_libraries(fuzz_libraries INTERFACE memlens_cli)
endif()

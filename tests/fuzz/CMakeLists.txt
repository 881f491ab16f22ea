# Only run.sh links the target, with clang. Compiling it in every build keeps it in step with the code it calls.
add_library(fuzz_results OBJECT results.c)
target_link_libraries(fuzz_results PRIVATE memlens_cli)

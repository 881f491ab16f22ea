# Only run.sh links the targets, with clang. Compiling them in every build keeps them in step with the code they call.
add_library(fuzz_targets OBJECT code.c results.c)
target_link_libraries(fuzz_targets PRIVATE memlens_cli)

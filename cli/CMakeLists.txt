# Objects, so that tests can link the real commands to a suite of their own.
add_library(memlens_cli OBJECT
    compare.c
    compare_csv.c
    compare_print.c
    complain.c
    fleet.c
    fleet_print.c
    help.c
    info.c
    judging.c
    list.c
    machine.c
    main.c
    options.c
    page.c
    progress.c
    report.c
    run.c
    tune.c
    tune_print.c
    worker.c
)
memlens_layer(memlens_cli)
target_compile_definitions(memlens_cli PRIVATE MEMLENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(memlens_cli PUBLIC memlens_report memlens_suite)

add_executable(memlens)
target_link_libraries(memlens PRIVATE memlens_cli)
set_target_properties(memlens PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

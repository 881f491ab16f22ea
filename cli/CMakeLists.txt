# Objects, so that tests can link the real commands to a suite of their own.
add_library(memlens_cli OBJECT
    compare.c
    complain.c
    fleet.c
    health.c
    help.c
    hints.c
    info.c
    judging.c
    list.c
    machine.c
    main.c
    measuring.c
    options.c
    print/compare.c
    print/compare_csv.c
    print/decision.c
    print/fleet.c
    print/format.c
    print/health.c
    print/hints.c
    print/hints_for_programs.c
    print/json.c
    print/junit.c
    print/page.c
    print/prometheus.c
    print/tune.c
    progress.c
    report.c
    run.c
    tune.c
    worker.c
)
memlens_layer(memlens_cli)
target_compile_definitions(memlens_cli PRIVATE MEMLENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(memlens_cli PUBLIC memlens_binaries memlens_report memlens_suite)

add_executable(memlens)
target_link_libraries(memlens PRIVATE memlens_cli)
set_target_properties(memlens PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Objects, so that tests can link the real commands to a suite of their own.
add_library(memlens_cli OBJECT
    baseline.c
    compare.c
    complain.c
    drivers.c
    explain.c
    fleet.c
    health.c
    help.c
    hints.c
    info.c
    interim.c
    judging.c
    list.c
    machine.c
    main.c
    measuring.c
    options.c
    print/comparisons.c
    print/format.c
    print/health.c
    print/hints.c
    print/hints_for_programs.c
    print/json.c
    print/junit.c
    print/measurements.c
    print/prometheus.c
    print/tune.c
    progress.c
    recording.c
    report.c
    run.c
    show.c
    tune.c
    turns.c
    worker.c
)
memlens_layer(memlens_cli)
target_link_libraries(memlens_cli PUBLIC memlens_binaries memlens_report memlens_suite)

set(version_file ${CMAKE_CURRENT_BINARY_DIR}/version.c)
add_custom_target(memlens_version BYPRODUCTS ${version_file} COMMENT "Asking git for the commit" VERBATIM
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DRELEASE=${PROJECT_VERSION} -DOUTPUT=${version_file}
            -P ${PROJECT_SOURCE_DIR}/cmake/Version.cmake)
target_sources(memlens_cli PRIVATE ${version_file})
add_dependencies(memlens_cli memlens_version)

add_executable(memlens)
target_link_libraries(memlens PRIVATE memlens_cli)
set_target_properties(memlens PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

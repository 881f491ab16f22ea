add_library(memlens_verdicts STATIC
    accept.c
    busy_host.c
    cards.c
    cohorts.c
    compare.c
    conclude.c
    decision.c
    differences.c
    digest.c
    facts.c
    faults.c
    fleet.c
    fleet_answers.c
    fleet_slow.c
    health.c
    inference.c
    judge_measurement.c
    judge_status.c
    noise.c
    pairing.c
    series.c
    series_answers.c
    series_figures.c
    settle.c
    shifts.c
    sharing.c
    summarise.c
    together.c
)
memlens_layer(memlens_verdicts)
target_link_libraries(memlens_verdicts PUBLIC memlens_document memlens_table memlens_internal)

# health's references: the facts and the large unhinted cells of each run in results/.
file(GLOB references CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/results/*.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${references})
set(plain "bandwidth/[a-z]+/agent=gpu/memory=[a-z-]+/hint=none/size=(64MiB/node=near|256MiB|512MiB|2GiB)")
set(extract "")
foreach(reference IN LISTS references)
    file(STRINGS ${reference} rows REGEX "^schema,|,(fact/(gpu|ecc|pci_link|multiprocessors|memory_clock)|${plain}),")
    list(JOIN rows "\n" rows)
    string(APPEND extract "${rows}\n")
endforeach()
file(GENERATE OUTPUT references.csv CONTENT "${extract}")
memlens_embed(memlens_verdicts embedded_references ${CMAKE_CURRENT_BINARY_DIR}/references.csv)

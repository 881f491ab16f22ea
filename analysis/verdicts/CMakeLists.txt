add_library(memlens_verdicts STATIC
    accept.c
    answers.c
    best_of.c
    blame.c
    cards.c
    causes.c
    compare.c
    counters.c
    decision.c
    describe.c
    equipment.c
    evidence.c
    facts.c
    families.c
    figure.c
    figures.c
    fleet.c
    health.c
    level_changes.c
    models.c
    moves.c
    pairing.c
    pairs.c
    physics.c
    remedy.c
    row_key.c
    run_set.c
    scatter.c
    series.c
    series_answers.c
    series_figures.c
    signed_ranks.c
    speeds.c
    summary.c
    trial_summary.c
    trust.c
    yardstick.c
)
memlens_layer(memlens_verdicts)
target_link_libraries(memlens_verdicts PUBLIC memlens_document memlens_table memlens_internal)

# health's references: the facts, the large unhinted cells and the on-chip latencies of each run in results/.
file(GLOB references CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/results/*.csv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${references})
set(plain "bandwidth/[a-z]+/agent=gpu/memory=[a-z-]+/hint=none/size=(64MiB/node=near|256MiB|512MiB|2GiB)")
set(chip "latency/chase/agent=gpu/memory=(device|shared)/size=16KiB")
set(facts "gpu|ecc|pci_link|addressing_mode|multiprocessors|gpu_memory_bytes|l2_bytes|memory_clock|sm_clock|power_limit")
set(extract "")
foreach(reference IN LISTS references)
    file(STRINGS ${reference} rows REGEX "^schema,|,(fact/(${facts})|${plain}|${chip}),")
    list(JOIN rows "\n" rows)
    string(APPEND extract "${rows}\n")
endforeach()
file(GENERATE OUTPUT references.csv CONTENT "${extract}")
memlens_embed(memlens_verdicts embedded_references ${CMAKE_CURRENT_BINARY_DIR}/references.csv)

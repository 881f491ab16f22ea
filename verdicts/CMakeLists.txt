add_library(memlens_verdicts STATIC
    accept.c
    cards.c
    compare.c
    digest.c
    fleet.c
    fleet_answers.c
    fleet_slow.c
    inference.c
    judge_measurement.c
    judge_status.c
    noise.c
    pairing.c
    summarise.c
)
memlens_layer(memlens_verdicts)
target_link_libraries(memlens_verdicts PUBLIC memlens_table memlens_internal)

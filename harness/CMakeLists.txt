add_library(memlens_harness STATIC
    results/format.c
    results/row.c
    support/error.c
    support/text.c
)
memlens_layer(memlens_harness)
target_link_libraries(memlens_harness PUBLIC memlens_internal m)

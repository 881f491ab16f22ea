add_library(memlens_harness STATIC
    compare/accept.c
    results/format.c
    results/read.c
    results/read_fields.c
    results/read_lines.c
    results/read_table.c
    results/row.c
    results/runs.c
    support/error.c
    support/store.c
    support/text.c
    support/utf8.c
)
memlens_layer(memlens_harness)
target_link_libraries(memlens_harness PUBLIC memlens_internal m)

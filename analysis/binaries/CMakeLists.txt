add_library(memlens_binaries STATIC
    code.c
    cubin.c
    expectation.c
    files.c
    flow.c
    images.c
    inventory.c
    machine_code.c
    machine_instructions.c
    module.c
    origins.c
    policy.c
    ptx.c
    ptx_instructions.c
    sorts.c
    values.c
    words.c
)
memlens_layer(memlens_binaries)
target_link_libraries(memlens_binaries PUBLIC memlens_table)

add_library(memlens_binaries STATIC
    code.c
    expectation.c
    files.c
    images.c
    inventory.c
    machine_code.c
    module.c
    policy.c
    ptx.c
    ptx_instructions.c
    values.c
    words.c
)
memlens_layer(memlens_binaries)
target_link_libraries(memlens_binaries PUBLIC memlens_table)

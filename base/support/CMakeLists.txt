add_library(memlens_support STATIC
    error.c
    files.c
    filter.c
    hash_table.c
    json.c
    markup.c
    program.c
    store.c
    text.c
    utf8.c
)
memlens_layer(memlens_support)
target_link_libraries(memlens_support PUBLIC jansson::jansson)

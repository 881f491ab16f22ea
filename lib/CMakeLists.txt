# The library's objects, private parts included, for the layers above.
add_library(memlens_internal STATIC statistics.c)
memlens_layer(memlens_internal)
target_link_libraries(memlens_internal PUBLIC m)

add_library(memlens_catalogue STATIC catalogue.c defects.c)
memlens_layer(memlens_catalogue)
target_link_libraries(memlens_catalogue PUBLIC memlens_support)

add_library(memlens_table STATIC
    csv.c
    junit.c
    migrate.c
    output.c
    read.c
    read_fields.c
    read_lines.c
    read_table.c
    recorder.c
    row.c
    runs.c
    traits.c
    unpack.c
    write_benchmark_json.c
    write_cdash.c
    write_csv.c
    write_junit.c
    writers.c
)
memlens_layer(memlens_table)
target_link_libraries(memlens_table PUBLIC memlens_catalogue ZLIB::ZLIB m)
if(ICONV_LIBRARY)
    target_link_libraries(memlens_table PUBLIC ${ICONV_LIBRARY})
endif()

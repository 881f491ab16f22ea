#include "base/table/writer.h"

extern const struct writer csv_writer, benchmark_json_writer, junit_writer, cdash_writer;

const struct writer *const writers[WRITER_COUNT] = {
    [WRITER_CSV] = &csv_writer,
    [WRITER_BENCHMARK_JSON] = &benchmark_json_writer,
    [WRITER_JUNIT] = &junit_writer,
    [WRITER_CDASH] = &cdash_writer,
};

/* The formats that a run can be written in. A new one is a file with a struct writer, and a line in writers.c. */
#ifndef TABLE_WRITER_H
#define TABLE_WRITER_H

#include "support/text.h"
#include "table/row.h"

/* What is known of a run before its first row. The strings are the caller's. */
struct heading {
    struct origin origin;
    const char *started;
    int cores;
};

/* One file while it is written. A writer appends to `piece`, which goes to the file after each case. */
struct writing {
    const struct heading *heading;
    struct text piece;
    size_t items; /* the writer's own count */
};

/* Each function may be NULL. */
struct writer {
    const char *option; /* the flag of `run` that names its file */
    void (*begin)(struct writing *writing);
    void (*row)(struct writing *writing, const struct row *row);
    /* After a case's rows. `timings` are Google Benchmark's JSON objects for it, separated by commas, or "". */
    void (*end_case)(struct writing *writing, const char *timings);
    /* Also after an interruption. */
    void (*end)(struct writing *writing);
};

enum { WRITER_CSV, WRITER_BENCHMARK_JSON, WRITER_COUNT };

extern const struct writer *const writers[WRITER_COUNT];

#endif

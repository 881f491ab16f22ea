/* The formats that a run can be written in. A new one is a file with a struct writer, and a line in writers.c. */
#ifndef TABLE_WRITER_H
#define TABLE_WRITER_H

#include "base/support/text.h"
#include "base/table/row.h"

/* What is known of a run before its first row. The strings are the caller's. */
struct heading {
    struct origin origin;
    const char *started;
    int cores;
    bool strict; /* warnings and known defects fail it */
};

/* One file while it is written. A writer appends to `piece`, which goes to the file after each case. */
struct writing {
    const struct heading *heading;
    struct text piece;
    size_t items; /* the writer's own count */
    void *state;  /* and whatever else it keeps, until its end */
};

/* Each function may be NULL. */
struct writer {
    const char *option; /* the flag of `run` that names its file */
    bool one_run;       /* a file cannot hold the runs of several GPUs */
    void (*begin)(struct writing *writing);
    /* `accepted` is an accept file's reason for the row's status, or NULL. */
    void (*row)(struct writing *writing, const struct row *row, const char *accepted);
    /* After a case's rows. `timings` are Google Benchmark's JSON objects for it, separated by commas, or "". */
    void (*end_case)(struct writing *writing, const char *timings);
    /* These two come after an interruption too: for each run, and for the file. */
    void (*end_run)(struct writing *writing, bool complete);
    void (*end)(struct writing *writing);
};

enum { WRITER_CSV, WRITER_BENCHMARK_JSON, WRITER_JUNIT, WRITER_CDASH, WRITER_COUNT };

extern const struct writer *const writers[WRITER_COUNT];

#endif

/* What verdicts need from many runs, at a fifth of the memory of their rows. */
#ifndef VERDICTS_DIGEST_H
#define VERDICTS_DIGEST_H

#include "analysis/verdicts/noise.h"
#include "base/support/filter.h"
#include "base/table/runs.h"

/* One metric of one case. */
struct digest_cell {
    const char *case_id, *metric, *unit;
    enum row_class row_class;
    enum better better;
    enum noise_class noise;
    const char *ends;  /* its kind of memory, or "FROM to TO" */
    bool on_peer;      /* an end is on another GPU, or this GPU stands in for one */
    bool unsteady;     /* its kernel does not repeat well enough to gate */
    bool crosses_link; /* it is the rate of a transfer between the host and a GPU */
    /* Set if a kernel makes plain passes over arrays whose size is the same on every GPU, uncompressed. */
    const struct kernel_row *kernel;
    const struct memory_kind *memory;
    double bytes;
    size_t case_start, case_end; /* the cells of its case */
};

enum mark {
    MARK_THROTTLED = 1,
    MARK_SHARED = 2,
    MARK_EMULATED = 4,
    MARK_OTHER_UNIT = 8,
    MARK_OUT_OF_RANGE = 16,
    MARK_BUSY_HOST = 32,  /* it depends on the host's memory or CPUs, and the run's samples show others using them */
    MARK_TWO_LEVELS = 64, /* in its samples; only until the digest is sealed */
};

/* One run's row for a cell. */
struct entry {
    uint32_t cell;
    int revision;
    double level;     /* of a measurement; NAN without a figure */
    float error;      /* the standard error of that level */
    uint16_t samples; /* how many the error comes from; 0 if it is taken as known */
    uint8_t status, marks;
    const char *answer; /* a fact or observation in words */
    const char *detail;
};

struct digest_run {
    struct origin origin;
    const char *path;
    int side;
    const char *damage; /* why its file cannot be read, in which case it has no entries; or NULL */
    size_t row_count;   /* before any filter */
    size_t throttled_rows, shared_rows;
    double promised_rows; /* by fact/complete; NAN without it */
    struct entry *entries;
    size_t entry_count;
};

/* Starts as {0}, or with a filter that case ids must match; facts always pass. Add to it, seal it, then read it. */
struct digest {
    const struct filter *filter;
    void (*listen)(void *listener, const struct row *row,
                   size_t run); /* if set, hears each row that digest_read takes */
    void *listener;
    struct digest_cell *cells; /* once sealed, sorted by case id and metric, as each run's entries are */
    size_t cell_count;
    struct digest_run *runs;
    size_t run_count;
    struct names cell_names, strings;
    bool *wanted; /* by cell, until sealed */
    bool is_view;
};

/* `side` labels the runs. Among several files, one that cannot be read becomes a damaged run. */
int digest_read(struct digest *digest, const char *const *paths, size_t path_count, int side, struct error *error);
int digest_add_run(struct digest *digest, const struct run *run, int side, struct error *error);
/* For rows as they are measured, one run after the other. False when out of memory. */
bool digest_add_row(struct digest *digest, const struct row *row, const char *path, int side);
int digest_seal(struct digest *digest, struct error *error);
/*
 * A sealed digest of some runs of a sealed one, which must outlive it. The runs are copied, each with the side that it
 * has. It holds none when out of memory.
 */
struct digest digest_view(const struct digest *whole, const struct digest_run *runs, size_t count);
void digest_free(struct digest *digest);

/* NULL if the run has no row for the cell. */
const struct entry *digest_entry(const struct digest_run *run, size_t cell);

/* NO_NAME if no run has the cell. */
size_t digest_find(const struct digest *digest, const char *case_id, const char *metric);

/* Writes why a run's rows cannot be taken for all of it, or returns false. */
bool digest_run_is_partial(const struct digest_run *run, struct error *why);

/* Equal, or the same number or truth value as a spreadsheet respells it. */
bool same_answer(const char *left, const char *right);

#endif

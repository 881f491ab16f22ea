/* Writes runs as they happen, in each format that was asked for. */
#ifndef TABLE_RECORDER_H
#define TABLE_RECORDER_H

#include "base/table/output.h"
#include "base/table/writer.h"

/* Zeroed; the caller then opens the outputs that it wants. Must not move after recorder_begin. */
struct recorder {
    struct output outputs[WRITER_COUNT];
    void (*listen)(void *listener, const struct row *row); /* optional: hears every row too */
    void *listener;
    struct writing writings[WRITER_COUNT];
    struct heading heading;
    size_t rows;
};

/* Begins a run. An output that is still open from an earlier one takes this one too. */
void recorder_begin(struct recorder *recorder, struct heading heading);
/* Rows are held back until recorder_commit, so that a file has all of a case or none of it. */
void recorder_add(struct recorder *recorder, const struct row *row, const char *accepted);
int recorder_commit(struct recorder *recorder, const char *timings, struct error *error);
/* Only a `complete` run gets fact/complete. */
int recorder_end_run(struct recorder *recorder, bool complete, struct error *error);
/* Says that the open outputs are no match for the files that they replace. An incomplete run implies EARLIER_KEPT. */
void recorder_leave_unfinished(struct recorder *recorder, enum earlier_fate fate);
/* Ends and closes one output, if it is open. */
int recorder_close(struct recorder *recorder, size_t format, struct error *error);

#endif

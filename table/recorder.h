/* Writes a run as it happens, in each format that was asked for. */
#ifndef TABLE_RECORDER_H
#define TABLE_RECORDER_H

#include "table/output.h"
#include "table/writer.h"

/* Zeroed; the caller then opens the outputs that it wants. Must not move after recorder_begin. */
struct recorder {
    struct output outputs[WRITER_COUNT];
    struct writing writings[WRITER_COUNT];
    struct heading heading;
    size_t rows;
};

void recorder_begin(struct recorder *recorder, struct heading heading);

/* Rows are held back until recorder_commit, so that a file has all of a case or none of it. */
void recorder_add(struct recorder *recorder, const struct row *row);
int recorder_commit(struct recorder *recorder, const char *timings, struct error *error);

/* Closes the files. Only a `complete` run gets fact/complete. */
int recorder_end(struct recorder *recorder, bool complete, struct error *error);

#endif

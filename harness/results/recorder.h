/* Writes a run as it happens: the CSV and, if asked for, Google Benchmark's JSON. */
#ifndef HARNESS_RESULTS_RECORDER_H
#define HARNESS_RESULTS_RECORDER_H

#include "harness/machine/facts.h"
#include "harness/results/output.h"

/* Zeroed; the caller then opens `csv`, and `json` if it wants one. */
struct recorder {
    struct output csv, json;
    struct origin origin;
    struct text pending;
    size_t rows, json_pieces;
};

/* Writes the header and the facts. Both arguments must outlive the recorder. */
int recorder_begin(struct recorder *recorder, const struct run_identity *identity, const struct machine *machine,
                   struct error *error);

/* Rows are held back until recorder_commit, so that the file has all of a case or none of it. */
void recorder_add(struct recorder *recorder, const struct row *row);
int recorder_commit(struct recorder *recorder, const char *benchmark_json, struct error *error);

/* Closes both files. Only a `complete` run gets fact/complete. */
int recorder_end(struct recorder *recorder, bool complete, struct error *error);

#endif

/* What `tune` found, for people and as rows. */
#ifndef CLI_PRINT_TUNE_H
#define CLI_PRINT_TUNE_H

#include "base/table/recorder.h"
#include "suite/persistence/tuning.h"

/* The ranked table, the advice, and the code that follows it. */
void print_tuning(FILE *out, const struct tuning_answer *answer, const struct gpu *gpu);

/* A row for each candidate, and the advice. `id` is the start of their case ids. */
void record_tuning(struct recorder *recorder, const char *id, const struct tuning_answer *answer, const char *flags);

#endif

/* This process as one task of a Slurm or MPI job. */
#ifndef HARNESS_WORKER_TASK_H
#define HARNESS_WORKER_TASK_H

#include "harness/machine/machine.h"
#include "support/error.h"
#include "support/text.h"

/* 0 outside a job. */
int task_local_rank(void);

/* Replaces %h with the host, %u with the GPU's UUID, %r with the rank and %% with %. */
int task_expand_path(const char *pattern, const struct machine *machine, struct text *path, struct error *error);

#endif

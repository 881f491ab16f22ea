/* This process as one task of a Slurm or MPI job. */
#ifndef HARNESS_WORKER_TASK_H
#define HARNESS_WORKER_TASK_H

#include "base/support/error.h"
#include "base/support/text.h"
#include "harness/machine/machine.h"

/* 0 outside a job. */
int task_local_rank(void);

/* Replaces %h with the host, %u with the GPU's UUID, %r with the rank and %% with %. */
int task_expand_path(const char *pattern, const struct machine *machine, struct text *path, struct error *error);

#endif

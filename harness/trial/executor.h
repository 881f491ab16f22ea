/* Runs cases in this process, one after another. */
#ifndef HARNESS_TRIAL_EXECUTOR_H
#define HARNESS_TRIAL_EXECUTOR_H

#include "harness/trial/executor_state.h"

int executor_open(struct executor *executor, const struct executor_setup *setup, struct error *error);
void executor_close(struct executor *executor);

/* For a cell whose needs the machine meets. The caller frees the outcome. */
void executor_execute(struct executor *executor, const struct cell *cell, struct outcome *outcome);

#endif

/*
 * A worker's partner: a second process, for memory that two share. The first job starts it, and it stays until
 * partner_stop, because making its context takes longer than any case.
 */
#ifndef HARNESS_WORKER_PARTNER_H
#define HARNESS_WORKER_PARTNER_H

#include <stdbool.h>
#include <stddef.h>

#include "base/support/error.h"
#include "harness/machine/topology.h"

/* A function of this program. `data` holds no pointer that the other process follows. `descriptor` may be -1. */
typedef void partner_job(void *data, int descriptor);

/* Runs the job there, on copies of the data and the descriptor, and brings the data back. -1 if the partner died. */
int partner_run(partner_job *job, void *data, size_t bytes, int descriptor, struct error *error);

/* Binds the calling thread to its core, until it is unbound, and the running partner to the same one for good. */
void partner_share_core(const struct topology *topology);

bool partner_is_running(void);
void partner_stop(void);

/* The partner's side of REQUEST_JOB. */
bool partner_serve_job(void);

#endif

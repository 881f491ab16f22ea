/* Tells from a run's samples whether neighbours on its host disturbed it. */
#ifndef VERDICTS_BUSY_HOST_H
#define VERDICTS_BUSY_HOST_H

#include "analysis/verdicts/digest.h"

/* The factor between two levels in the samples of a call. Another thread on the same core makes it 1.8. */
#define BUSY_CPU_FACTOR 1.3

/* Gives MARK_BUSY_HOST to the entries that may have suffered. */
void mark_busy_host(const struct digest *digest, struct digest_run *run);

/* Whether a busy host may have caused that loss in one cell, in levels. */
bool busy_host_explains(enum noise_class noise, double loss);

#endif

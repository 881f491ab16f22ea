/* The copies between a run's host and its GPU. */
#ifndef REPORT_TRANSFERS_H
#define REPORT_TRANSFERS_H

#include "analysis/report/figure_data.h"

/* As queries. Only an end on a GPU has an ordinal. */
#define TO_GPU "from-gpu="
#define TO_HOST "to-gpu="

/* Those of rows_measured, with the host's end on the GPU's near node. */
struct rows host_transfers(struct report *report, const struct run *run, const char *metric);

/* Of those, the ones between the two kinds of memory, in either direction. */
struct rows transfers_between(struct report *report, struct rows rows, const char *host, const char *device);

/* The rate of the link in one direction, and its name. It has no value if the link is unknown or not PCIe. */
struct rule link_rule(struct report *report, const struct subject *subject);

#endif

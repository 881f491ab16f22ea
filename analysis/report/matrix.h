/* The rates between the GPUs of a host. A run has those of its own GPU, so several runs may fill one matrix. */
#ifndef REPORT_MATRIX_H
#define REPORT_MATRIX_H

#include "analysis/report/report.h"

enum { MATRIX_GPUS_MOST = 16 };

/* What a run's own GPU does to another's memory. */
enum gpu_copy { COPY_WRITES, COPY_READS, COPY_BOTH_WAYS, COPY_COUNT };

struct matrix {
    const char *host, *machine;
    const struct packed_run *newest, *runs[MATRIX_GPUS_MOST]; /* by their GPU's ordinal, or NULL */
    size_t gpu_count, left_out;                               /* left out are cards whose run does not fit the rest */
    double bytes;
    const struct result *rates[COPY_COUNT][MATRIX_GPUS_MOST][MATRIX_GPUS_MOST]; /* by own GPU and the other; or NULL */
    bool has_rates[COPY_COUNT];
    /* Of the sound rates between two GPUs. */
    struct pairs {
        size_t count;
        double median;
        const struct result *slowest;
    } pairs[COPY_COUNT];
};

/* Sets the report's matrices, for the hosts that have several GPUs. */
void find_matrices(struct report *report);

/* Whether a sound rate between two GPUs is further from the median than a link moves between runs. */
bool matrix_stands_out(const struct pairs *pairs, const struct result *rate);

#endif

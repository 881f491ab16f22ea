/* What the bandwidth benchmarks of both agents share. */
#ifndef SUITE_COMMON_KERNEL_JOB_H
#define SUITE_COMMON_KERNEL_JOB_H

#include "harness/trial/trial.h"
#include "kernels/bandwidth.h"
#include "suite/common/axes.h"

enum kernel cell_kernel(const struct cell *cell);

/* Whether that kernel can keep to one side of L2. */
bool has_kernel_by_side(const struct cell *cell);

/* What the cell's kernel asks of the GPU. */
void add_kernel_needs(struct cell *cell);

/* Takes the arrays that the cell's kernel needs, as its agent addresses them. False after ending the case. */
bool kernel_job_allocate(struct trial *t, const char *memory, size_t bytes, struct kernel_job *job);

/* `sum` is over all `passes`. False after failing the case. */
bool kernel_verified(struct trial *t, const struct kernel_job *job, struct audit audit, uint32_t sum, uint64_t passes);

/* False after failing the case. */
bool audit_is_clean(struct trial *t, struct audit audit, uint64_t bytes);
bool sum_is_right(struct trial *t, uint32_t sum, uint32_t expected);

#endif

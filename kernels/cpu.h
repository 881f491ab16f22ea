/* The bandwidth kernels for the CPU: read, write and copy in vector code, and the C library's baselines. */
#ifndef KERNELS_CPU_H
#define KERNELS_CPU_H

#include "kernels/bandwidth.h"

enum { CPU_BLOCK_BYTES = 256 };

/* One instruction set. The functions take whole blocks; `streaming` asks for non-temporal accesses. */
struct cpu_code {
    const char *name;
    bool (*runs_here)(void); /* NULL for the baseline */
    uint32_t (*read)(const void *from, size_t bytes, bool streaming);
    void (*write)(void *to, size_t bytes, uint32_t first_word, bool streaming);
    void (*copy)(void *to, const void *from, size_t bytes, bool streaming);
};

/* Best first, ending with NULL. The last one runs everywhere. */
extern const struct cpu_code *const cpu_codes[];
const struct cpu_code *cpu_best_code(void);

/* memlens's other kernels go word by word, and have no non-temporal form. */
bool cpu_has_vector_code(enum kernel kernel);

/* Bytes `begin`, a multiple of CPU_BLOCK_BYTES, to `end` of a job's arrays. */
struct cpu_part {
    size_t begin, end;
};

/* Returns the part's sum. */
uint32_t cpu_kernel_pass(const struct cpu_code *code, const struct kernel_job *job, struct cpu_part part,
                         bool streaming);

void cpu_kernel_prepare(const struct kernel_job *job, struct cpu_part part);
struct audit cpu_kernel_audit(const struct kernel_job *job, struct cpu_part part);

/* Some microseconds of no-ops. They need only a core's slots for issuing instructions, which its threads share. */
void cpu_issue_no_ops(void);

#endif

#include "kernels/cpu.h"

#include <string.h>

enum { NO_OP_STEPS = 4000 };

const struct cpu_code *cpu_best_code(void)
{
    const struct cpu_code *const *code = cpu_codes;

    while ((*code)->runs_here && !(*code)->runs_here())
        code++;
    return *code;
}

bool cpu_has_vector_code(enum kernel kernel)
{
    return kernel == KERNEL_READ || kernel == KERNEL_WRITE || kernel == KERNEL_COPY;
}

/* The written value skips a step at every 2^32nd word, which the vector loop does not know. */
static void write_blocks(const struct cpu_code *code, const struct kernel_job *job, struct cpu_part part,
                         bool streaming)
{
    const size_t period = (size_t)4 << 32;

    for (size_t begin = part.begin, end; begin < part.end; begin = end) {
        end = (begin / period + 1) * period < part.end ? (begin / period + 1) * period : part.end;
        code->write((char *)job->out + begin, end - begin, kernel_result(KERNEL_WRITE, 0, 0, begin / 4), streaming);
    }
}

uint32_t cpu_kernel_pass(const struct cpu_code *code, const struct kernel_job *job, struct cpu_part part,
                         bool streaming)
{
    size_t bytes = part.end - part.begin, in_blocks = bytes / CPU_BLOCK_BYTES * CPU_BLOCK_BYTES;
    uint32_t sum = 0;

    switch (job->kernel) {
    case KERNEL_MEMCPY:
        memcpy((char *)job->out + part.begin, (char *)job->a + part.begin, bytes);
        return 0;
    case KERNEL_MEMSET:
        memset((char *)job->out + part.begin, MEMSET_BYTE, bytes);
        return 0;
    case KERNEL_WRITE:
        write_blocks(code, job, (struct cpu_part){part.begin, part.begin + in_blocks}, streaming);
        break;
    case KERNEL_COPY:
        code->copy((char *)job->out + part.begin, (char *)job->a + part.begin, in_blocks, streaming);
        break;
    case KERNEL_READ:
        sum = code->read((char *)job->a + part.begin, in_blocks, streaming);
        break;
    default:
        in_blocks = 0;
    }
    for (uint64_t index = (part.begin + in_blocks) / 4; index < word_count(part.end); index++) {
        uint32_t a = kernel_inputs(job->kernel) > 0 ? word_load(job->a, job->bytes, index) : 0;
        uint32_t b = kernel_inputs(job->kernel) > 1 ? word_load(job->b, job->bytes, index) : 0;

        if (kernel_writes(job->kernel))
            word_store(job->out, job->bytes, index, kernel_result(job->kernel, a, b, index));
        else
            sum += kernel_result(job->kernel, a, b, index);
    }
    return sum;
}

/*
 * Filling and checking take longer than measuring. With the kernel a constant and the words known to be whole, the
 * shared definitions fold into plain loops. Those multiply words, which takes SSE2 three times as long as AVX2.
 */
#define FOLDED static inline __attribute__((always_inline))
#if defined(__x86_64__) && !defined(__clang__) /* clang 14 exports clones under another name */
#define WIDE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE
#endif

FOLDED void visit_word(const struct kernel_job *job, uint64_t index, struct audit *audit)
{
    if (!audit) {
        kernel_prepare_word(job, index);
    } else if (!kernel_writes(job->kernel)) {
        audit->expected_sum += kernel_expected(job, index);
    } else if (kernel_word_is_wrong(job, index)) {
        audit->wrong_words++;
        audit->last_wrong_word = index;
    }
}

FOLDED void visit_as(enum kernel kernel, struct kernel_job job, struct cpu_part part, struct audit *audit)
{
    struct kernel_job whole = {kernel, job.a, job.b, job.out, .bytes = part.end};

    for (uint64_t index = part.begin / 4; index < whole.bytes / 4; index++)
        visit_word(&whole, index, audit);
    if (part.end % 4)
        visit_word(&job, part.end / 4, audit);
}

/* Prepares if `audit` is NULL. */
FOLDED void visit(const struct kernel_job *job, struct cpu_part part, struct audit *audit)
{
#define KERNEL(id, ...)                                                                                                \
    if (job->kernel == KERNEL_##id)                                                                                    \
        visit_as(KERNEL_##id, *job, part, audit);
#include "base/catalogue/kernels.def"
#undef KERNEL
}

WIDE void cpu_kernel_prepare(const struct kernel_job *job, struct cpu_part part)
{
    visit(job, part, NULL);
}

WIDE struct audit cpu_kernel_audit(const struct kernel_job *job, struct cpu_part part)
{
    struct audit audit = {0};

    visit(job, part, &audit);
    return audit;
}

void cpu_issue_no_ops(void)
{
    for (int step = 0; step < NO_OP_STEPS; step++)
        __asm__ volatile(".rept 22\n nop\n .endr");
}

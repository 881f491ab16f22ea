#include "suite/common/kernel_job.h"

enum kernel cell_kernel(const struct cell *cell)
{
    return cell_choice(cell, &axis_kernel);
}

bool has_kernel_by_side(const struct cell *cell)
{
    enum kernel kernel = cell_kernel(cell);

    return kernel == KERNEL_READ || kernel == KERNEL_WRITE || kernel == KERNEL_COPY || kernel == KERNEL_TRIAD ||
           kernel == KERNEL_PHASED_COPY;
}

void add_kernel_needs(struct cell *cell)
{
    if (cell_has_tag(cell, &axis_kernel, "phased"))
        cell->needs |= NEEDS_WHOLE_HOPPER | NEEDS_BULK;
}

bool kernel_job_allocate(struct trial *t, const char *memory, size_t bytes, struct kernel_job *job)
{
    *job = (struct kernel_job){.kernel = cell_kernel(t->cell), .bytes = bytes};

    void **arrays[] = {kernel_inputs(job->kernel) > 0 ? &job->a : NULL, kernel_inputs(job->kernel) > 1 ? &job->b : NULL,
                       kernel_writes(job->kernel) ? &job->out : NULL};

    for (size_t i = 0; i < COUNT_OF(arrays) && !t->ended; i++) {
        const struct buffer *buffer = arrays[i] ? trial_array(t, memory, bytes) : NULL;

        if (buffer)
            *arrays[i] = cell_is(t->cell, &axis_agent, "cpu") ? buffer->host : buffer->device;
    }
    return !t->ended;
}

bool audit_is_clean(struct trial *t, struct audit audit, uint64_t bytes)
{
    return !audit.wrong_words ||
           trial_wrong_output(t,
                              "wrong output: %llu of %llu words differ from what was expected, the last at byte %llu",
                              audit.wrong_words, (unsigned long long)word_count(bytes), audit.last_wrong_word * 4);
}

bool sum_is_right(struct trial *t, uint32_t sum, uint32_t expected)
{
    return sum == expected || trial_wrong_output(t, "wrong output: expected the sum %u, got %u", expected, sum);
}

bool kernel_verified(struct trial *t, const struct kernel_job *job, struct audit audit, uint32_t sum, uint64_t passes)
{
    if (kernel_writes(job->kernel))
        return audit_is_clean(t, audit, job->bytes);
    return sum_is_right(t, sum, audit.expected_sum * (uint32_t)passes);
}

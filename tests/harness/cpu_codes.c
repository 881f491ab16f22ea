/* Every instruction set that this CPU has, not only the best. */
#include <stdlib.h>
#include <string.h>

#include "kernels/cpu.h"
#include "unit.h"

enum { MOST = 70000, GUARD = 64, ALLOCATED = (MOST + GUARD + 63) / 64 * 64 };

static void check_job(const struct cpu_code *code, struct kernel_job job, size_t split, bool streaming)
{
    const struct cpu_part whole = {0, job.bytes}, first = {0, split}, second = {split, job.bytes};
    const uint8_t *a = job.a, *out = job.out;
    uint32_t sum = 0;

    memset(job.out, 0xEE, job.bytes + GUARD);
    cpu_kernel_prepare(&job, whole);
    if (kernel_writes(job.kernel))
        assert_int_equal(cpu_kernel_audit(&job, whole).wrong_words, (job.bytes + 3) / 4);

    uint32_t got = cpu_kernel_pass(code, &job, first, streaming) + cpu_kernel_pass(code, &job, second, streaming);
    struct audit audit = cpu_kernel_audit(&job, whole);

    assert_int_equal(audit.wrong_words, 0);
    for (size_t i = 0; i < GUARD; i++)
        assert_int_equal(out[job.bytes + i], 0xEE);
    if (job.kernel == KERNEL_COPY)
        assert_memory_equal(out, a, job.bytes);
    if (job.kernel == KERNEL_READ) {
        for (size_t i = 0; i < job.bytes; i++)
            sum += (uint32_t)a[i] << i % 4 * 8;
        assert_int_equal(got, sum);
        assert_int_equal(audit.expected_sum, sum);
    }
}

static void every_code_is_right_at_any_size(void **state)
{
    struct kernel_job job = {.a = aligned_alloc(64, ALLOCATED), .out = aligned_alloc(64, ALLOCATED)};
    uint64_t seed = 1;

    (void)state;
    for (const struct cpu_code *const *code = cpu_codes; *code; code++) {
        for (int trial = 0; trial < 120 && (!(*code)->runs_here || (*code)->runs_here()); trial++) {
            job.kernel = (enum kernel)(trial % 3);
            job.bytes = 1 + random_next(&seed) % (trial < 30 ? 600 : MOST);
            check_job(*code, job, random_next(&seed) % job.bytes / CPU_BLOCK_BYTES * CPU_BLOCK_BYTES, trial % 2);
        }
    }
    free(job.a);
    free(job.out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_code_is_right_at_any_size)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}

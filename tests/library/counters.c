/*
 * One experiment at four hot-set sizes, for counters.sh. It prints each size and its residency, repeats the experiment,
 * and reads the hot set in a kernel whose DRAM traffic a profiler can count. One process does both, because the
 * share that stays differs between a plain process and a profiled one by almost the tolerance.
 */
#include "kernels/gpu_bandwidth.h"
#include "tests/tools/hot_set_fixture.h"

/* With the streaming hint, because any other read would displace what it is about to count. */
static void count(const struct fixture *fixture)
{
    struct kernel_job job = {KERNEL_READ, fixture->job.hot, .bytes = fixture->job.hot_bytes};
    struct kernel_launch launch = {{HINT_STREAMING}, .passes = 1, .sums = fixture->sums, .stream = fixture->stream};

    MUST(gpu_kernel_launch(&job, &launch));
    MUST(cudaStreamSynchronize(fixture->stream));
}

static void experiment(struct fixture *fixture)
{
    MUST(cudaCtxResetPersistingL2Cache());
    for (int step = 0; step < 3; step++)
        MUST(fixture_step(fixture, &(struct memlens_setting){.variant = 2}, fixture->stream));
}

int main(void)
{
    static const double sizes_in_l2[] = {0.2, 0.4, 0.67, 1};
    size_t l2_bytes = device_attribute(cudaDevAttrL2CacheSize);

    for (size_t i = 0; i < sizeof sizes_in_l2 / sizeof *sizes_in_l2; i++) {
        struct fixture fixture = fixture_open(REUSE_NOTHING, (size_t)(sizes_in_l2[i] * (double)l2_bytes), 5 * l2_bytes);
        struct memlens_residency *residency = NULL;
        struct memlens_reading reading;

        MUST(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, fixture.set_aside_max / 2));
        count(&fixture); /* a throwaway: the first profiled launch can find a cold cache */
        MUST(memlens_residency_create(fixture.job.hot, fixture.job.hot_bytes, fixture.stream, &residency, NULL));
        experiment(&fixture);
        MUST(memlens_residency_read(residency, &reading, NULL));
        printf("%llu %.4f %.4f\n", (unsigned long long)fixture.job.hot_bytes, reading.resident, reading.error);
        experiment(&fixture);
        count(&fixture);
        memlens_residency_destroy(residency);
        fixture_close(&fixture);
    }
    return 0;
}

// Tunes L2 persistence for a kernel that adds a reused table to data that passes through once.
//
//     nvcc -O3 -arch=native tune_kernel.cu -lmemlens
#include <cuda_runtime.h>
#include <memlens.h>
#include <stdio.h>
#include <stdlib.h>

struct work {
    float4 *table, *in, *out;
    unsigned table_count, count;
};

__global__ void add_table(work job)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < job.count) {
        const float4 a = job.in[i], b = job.table[i % job.table_count];
        job.out[i] = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
    }
}

// One whole step. The stream already has the candidate's window.
static int step(void *user, const memlens_setting *, void *stream)
{
    const work *job = (const work *)user;

    add_table<<<(job->count + 255) / 256, 256, 0, (cudaStream_t)stream>>>(*job);
    return cudaGetLastError();
}

static void check(int status, const char *cause)
{
    if (status != 0) {
        fprintf(stderr, "failed with %d: %s\n", status, cause);
        exit(1);
    }
}

static float4 *allocate(unsigned count)
{
    float4 *array;

    check(cudaMalloc(&array, count * sizeof *array), "cudaMalloc");
    check(cudaMemset(array, 0x3C, count * sizeof *array), "cudaMemset");
    return array;
}

static void show_residency(const char *when, memlens_residency *residency, work *job, cudaStream_t stream)
{
    memlens_reading reading;
    memlens_error error;

    for (int i = 0; i < 2; i++)
        check(step(job, NULL, stream), "add_table");
    if (memlens_residency_read(residency, &reading, &error) == MEMLENS_OK)
        printf("%s: %.2f (+-%.2f) of the table is in L2\n", when, reading.resident, reading.error);
    else
        printf("%s: %s\n", when, error.message);
}

int main()
{
    int l2_bytes;
    cudaStream_t stream;
    memlens_error error;

    check(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, 0), "no GPU");
    check(cudaStreamCreate(&stream), "cudaStreamCreate");

    const unsigned table_count = l2_bytes / 3 / 4096 * 256, count = 16 * table_count;
    work job = {allocate(table_count), allocate(count), allocate(count), table_count, count};
    memlens_workload workload = {};
    memlens_tuning tuning;

    workload.hot = job.table;
    workload.hot_bytes = table_count * sizeof(float4);
    workload.stream = stream;
    workload.step = step;
    workload.user = &job;
    check(memlens_tune(&workload, &tuning, &error), error.message);
    printf("%s: %.3f times as fast with %zu bytes set aside\n", tuning.reason, tuning.speedup,
           tuning.setting.set_aside);

    memlens_residency *residency;
    memlens_undo undo;

    check(memlens_residency_create(job.table, workload.hot_bytes, stream, &residency, &error), error.message);
    show_residency("before", residency, &job, stream);
    if (tuning.advice == MEMLENS_ADVICE_APPLY) {
        check(memlens_apply(&tuning.setting, stream, &undo, &error), error.message);
        show_residency("after", residency, &job, stream);
        check(memlens_restore(&undo, &error), error.message);
    }
    memlens_residency_destroy(residency);

    cudaFree(job.table);
    cudaFree(job.in);
    cudaFree(job.out);
    cudaStreamDestroy(stream);
    return 0;
}

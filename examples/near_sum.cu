// Adds up a table of 0.9 of L2, again and again. An ordinary kernel keeps most lines on both of L2's sides, so the
// table does not fit. With each multiprocessor reading its own side, it does.
//
//     nvcc -O3 -arch=native near_sum.cu -lmemlens
#include <cuda_runtime.h>
#include <memlens.h>
#include <stdio.h>
#include <stdlib.h>

// A block reads a chunk at a time, and a ticket stands for several.
enum { THREADS = MEMLENS_CHUNK_BYTES / sizeof(uint4), TICKET_CHUNKS = 4, PASSES = 100 };

struct tally {
    unsigned tickets[2][32]; // for each side, in a line of its own
    unsigned sum;
};

__device__ unsigned sum_of(uint4 v)
{
    return v.x + v.y + v.z + v.w;
}

// Of each aligned pair of chunks, each side has one. Without `near`, the side is only a half of the work.
__global__ void add_up(const uint4 *table, unsigned pairs, memlens_side_map map, bool near, tally *tally)
{
    __shared__ unsigned own_side, ticket;
    const unsigned tickets_a_pass = pairs / TICKET_CHUNKS;
    unsigned sum = 0;

    if (threadIdx.x == 0)
        own_side = near ? memlens_sides_here(map) : blockIdx.x % 2;
    __syncthreads();

    // Blocks cannot be placed, so they stay and draw tickets. Then they help the other side, so that the sum is right
    // wherever they ran.
    for (unsigned helping = 0; helping < 2;) {
        const unsigned side = own_side ^ helping;

        if (threadIdx.x == 0)
            ticket = atomicAdd(tally->tickets[side], 1);
        __syncthreads();

        const unsigned drawn = ticket;

        __syncthreads();
        if (drawn >= PASSES * tickets_a_pass) {
            helping++;
            continue;
        }
        for (unsigned i = 0; i < TICKET_CHUNKS; i++) {
            const uint4 *pair = table + size_t{drawn % tickets_a_pass * TICKET_CHUNKS + i} * 2 * THREADS;
            const unsigned chunk = side ^ (near ? memlens_sides_at(map, pair) : 0);

            sum += sum_of(__ldcg(pair + chunk * THREADS + threadIdx.x));
        }
    }
    atomicAdd(&tally->sum, sum);
}

__global__ void number(uint4 *table)
{
    const unsigned i = blockIdx.x * THREADS + threadIdx.x;

    table[i] = make_uint4(i, i * i, 1, 0);
}

static void check(int status, const char *cause)
{
    if (status != 0) {
        fprintf(stderr, "failed with %d: %s\n", status, cause);
        exit(1);
    }
}

static void time_sum(const uint4 *table, unsigned pairs, memlens_side_map map, bool near)
{
    tally *on_device, found;
    cudaEvent_t start, stop;
    float milliseconds = 0;

    check(cudaMalloc(&on_device, sizeof found), "cudaMalloc");
    check(cudaEventCreate(&start), "cudaEventCreate");
    check(cudaEventCreate(&stop), "cudaEventCreate");
    for (int run = 0; run < 2; run++) {
        cudaMemset(on_device, 0, sizeof found);
        cudaEventRecord(start);
        add_up<<<8 * map.multiprocessor_count, THREADS>>>(table, pairs, map, near, on_device);
        cudaEventRecord(stop);
    }
    check(cudaMemcpy(&found, on_device, sizeof found, cudaMemcpyDeviceToHost), "add_up");
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%s: %.0f GB/s, sum %u\n", near ? "near" : "ordinary",
           2e-6 * MEMLENS_CHUNK_BYTES * pairs * PASSES / milliseconds, found.sum);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    cudaFree(on_device);
}

int main()
{
    int l2_bytes;
    uint4 *table;
    memlens_sides *sides;
    memlens_error error;

    check(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, 0), "no GPU");

    const unsigned pairs = l2_bytes / 10 * 9 / (2 * MEMLENS_CHUNK_BYTES) / TICKET_CHUNKS * TICKET_CHUNKS;
    const size_t bytes = size_t{pairs} * 2 * MEMLENS_CHUNK_BYTES;

    // An allocation of a page or more begins with a page, and so with a pair.
    check(cudaMalloc(&table, bytes), "cudaMalloc");
    number<<<2 * pairs, THREADS>>>(table);

    const int status = memlens_sides_create(table, bytes, NULL, &sides, &error);

    if (status == MEMLENS_ONE_SIDE || status == MEMLENS_UNCLEAR) {
        printf("no map: %s\n", error.message);
    } else {
        check(status, error.message);
        time_sum(table, pairs, memlens_sides_for_kernel(sides), false);
        time_sum(table, pairs, memlens_sides_for_kernel(sides), true);
    }
    memlens_sides_destroy(sides);
    cudaFree(table);
    return 0;
}

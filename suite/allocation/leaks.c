/*
 * Free memory also moves when caches fill, and with other processes. So a leak is a loss in every one of many batches
 * of cycles, beyond what a pause of the same length loses.
 */
#include <math.h>
#include <unistd.h>

#include "harness/machine/host.h"
#include "harness/trial/gpu.h"
#include "libmemlens/src/clock.h"
#include "suite/allocation/allocation.h"

/*
 * A leak in one free of twenty, at random, misses one batch in 470. A batch that has lost much, or has taken long, ends
 * after a part.
 */
enum { BYTES = 4 << 20, BATCHES = 12, CYCLES = 120, CYCLES_A_PART = 20 };
#define BATCH_SECONDS_MOST 0.4
enum { LOSS_LEAST = BYTES / 2, LOSS_ENOUGH = 16 * BYTES };

/* The process's own pages show a leak at once. What the kernel driver keeps shows only in the host's free memory. */
enum gauge { GAUGE_DEVICE, GAUGE_PROCESS, GAUGE_HOST, GAUGE_COUNT };

struct levels {
    double left[GAUGE_COUNT];
};

/* Of the GPU that holds the buffers. */
static struct levels read_levels(struct trial *t)
{
    const struct memory_kind *kind = cell_memory(t->cell);
    const struct gpu *gpu = &t->machine->gpu;
    size_t free_bytes = 0, total;
    struct error error;

    if (trial_memory_ok(t, memory_use_device(kind->place == PLACE_PEER ? gpu->peer : gpu->ordinal, &error), kind, BYTES,
                        &error))
        RUNTIME_OK(t, cudaMemGetInfo, &free_bytes, &total);
    RUNTIME_OK(t, cudaSetDevice, gpu->ordinal);
    return (struct levels){{(double)free_bytes, -(double)host_resident_bytes(), (double)host_available_bytes("")}};
}

/* The most that any gauge has lost, of those that have lost in every batch so far. */
static double worst_loss(struct levels before, struct levels after, const double least[GAUGE_COUNT])
{
    double worst = 0;

    for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
        worst = least[gauge] > 0 ? fmax(worst, before.left[gauge] - after.left[gauge]) : worst;
    return worst;
}

/* Takes the cycles' loss into `least`, in bytes a cycle, with 0 for too little. Returns whether any has always lost. */
static bool run_batch(struct trial *t, struct cycle *cycle, double least[GAUGE_COUNT])
{
    struct levels before = read_levels(t), after;
    double start = clock_seconds();
    int cycles = 0;
    bool lost = false;

    do {
        for (int i = 0; i < CYCLES_A_PART; i++, cycles++)
            if (!cycle_once(t, cycle))
                return false;
        after = read_levels(t);
    } while (cycles < CYCLES && worst_loss(before, after, least) < LOSS_ENOUGH &&
             clock_seconds() < start + BATCH_SECONDS_MOST);

    struct levels rested = after;

    if (worst_loss(before, after, least) >= LOSS_LEAST) {
        usleep((useconds_t)((clock_seconds() - start) * 1e6));
        rested = read_levels(t);
    }
    for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        double loss = before.left[gauge] - after.left[gauge] - fabs(after.left[gauge] - rested.left[gauge]);

        least[gauge] = loss < LOSS_LEAST ? 0 : fmin(least[gauge], loss / cycles);
        lost |= least[gauge] > 0;
    }
    return lost && !t->ended;
}

static void gives_memory_back(struct trial *t)
{
    double least[GAUGE_COUNT] = {INFINITY, INFINITY, INFINITY};
    struct cycle cycle = {0};

    if (!trial_describe_buffer(t, cell_memory(t->cell), BYTES, &cycle.wanted))
        return;
    for (int batch = 0; batch < BATCHES && run_batch(t, &cycle, least);)
        batch++;

    double on_host = fmax(least[GAUGE_PROCESS], least[GAUGE_HOST]);

    expect_that(t, "device memory", least[GAUGE_DEVICE] == 0, "%.0f bytes or more stay taken by each of %u cycles",
                least[GAUGE_DEVICE], cycle.count);
    expect_that(t, "host memory", on_host == 0, "%.0f bytes or more stay taken by each of %u cycles", on_host,
                cycle.count);
}

const struct check allocation_leaks = {
    .id = "allocation/leak",
    .claim = "Allocating and freeing, over and over, leaves free device and host memory as they were.",
    .source = "cudaMemGetInfo; proc(5)",
    .strength = CLASS_EXPECTATION,
    .from = PRESET_DEFAULT,
    .needs = NEEDS_GPU,
    .run = gives_memory_back,
    .each_memory_kind = true,
};

/* Calls that programs expect to return while the GPU is busy. CUDA reserves the right to block in any of them. */
#include "suite/common/race.h"

enum { BYTES = 1 << 20 };

struct arrays {
    void *pinned, *device;
};

static bool copy_to_device(struct race *race)
{
    const struct arrays *arrays = race->context;

    return RUNTIME_OK(race->t, cudaMemcpyAsync, arrays->device, arrays->pinned, BYTES, cudaMemcpyHostToDevice,
                      race->stream) &&
           host_finds_mark(race);
}

static bool copy_to_host(struct race *race)
{
    const struct arrays *arrays = race->context;

    return RUNTIME_OK(race->t, cudaMemcpyAsync, arrays->pinned, arrays->device, BYTES, cudaMemcpyDeviceToHost,
                      race->stream) &&
           host_finds_mark(race);
}

static bool set_memory(struct race *race)
{
    const struct arrays *arrays = race->context;

    return RUNTIME_OK(race->t, cudaMemsetAsync, arrays->device, 0, BYTES, race->stream) && host_finds_mark(race);
}

static bool allocate_and_free(struct race *race)
{
    void *memory;

    return RUNTIME_OK(race->t, cudaMallocAsync, &memory, BYTES, race->stream) &&
           RUNTIME_OK(race->t, cudaFreeAsync, memory, race->stream) && host_finds_mark(race);
}

static bool join_streams(struct race *race)
{
    return race_follow(race, race->other, race->stream) && host_finds_mark(race);
}

static bool query(struct race *race)
{
    if (!RUNTIME_OK(race->t, cudaEventRecord, race->event, race->stream))
        return false;
    cudaEventQuery(race->event);
    cudaStreamQuery(race->stream);
    return host_finds_mark(race);
}

static const struct call {
    struct input input;
    consumer *consume;
} calls[] = {
    {{"copy-to-device", 0}, copy_to_device},
    {{"copy-to-host", 0}, copy_to_host},
    {{"memset", 0}, set_memory},
    {{"allocate-and-free", NEEDS_POOLS}, allocate_and_free},
    {{"stream-wait", 0}, join_streams},
    {{"queries", 0}, query},
};

static void returns_at_once(struct trial *t)
{
    const struct call *call = trial_input(t);
    const struct buffer *pinned = trial_array(t, "pinned", BYTES), *device = trial_array(t, "device", BYTES);
    struct race race;
    bool waits;

    if (t->ended || !race_open(&race, t, cudaEventDisableTiming))
        return;
    race.context = &(struct arrays){pinned->host, device->device};
    if (race_decide(&race, call->consume, false, &waits))
        expect_that(t, "returns while the kernel runs", !waits, "it returned only when the kernel had ended");
}

const struct check order_returns = {
    .id = "order/returns",
    .claim = "This asynchronous call returns while an earlier kernel in its stream still runs.",
    .source = "CUDA Runtime API, API synchronization behavior; cudaFreeAsync",
    .strength = CLASS_EXPECTATION,
    .needs = NEEDS_GPU,
    .run = returns_at_once,
    INPUTS(calls),
};

static bool launch_new_kernel(struct race *race)
{
    return RUNTIME_OK(race->t, producer_launch_unused, race->attempt, race->other) &&
           RUNTIME_OK(race->t, cudaStreamSynchronize, race->other) && host_finds_mark(race);
}

static void first_launch(struct trial *t)
{
    struct race race;
    bool waits;

    if (race_open(&race, t, 0) && race_decide(&race, launch_new_kernel, true, &waits))
        observe_text(t, "waits for a running kernel", "%s", yes_or_no(waits));
}

const struct check order_first_launch = {
    .id = "order/first-launch",
    .claim = "Whether a kernel's first launch waits for one in another stream. If so, two that need each other hang.",
    .source = "CUDA C++ Programming Guide, lazy loading",
    .strength = CLASS_OBSERVATION,
    .needs = NEEDS_GPU,
    .run = first_launch,
};

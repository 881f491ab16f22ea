/* What a stream remembers, and what it waits for. */
#include "suite/common/race.h"

static cudaStream_t create(struct trial *t, unsigned flags, int priority)
{
    cudaStream_t stream;

    if (!RUNTIME_OK(t, cudaStreamCreateWithPriority, &stream, flags, priority))
        return NULL;
    trial_adopt_stream(t, stream);
    return stream;
}

static void expect_device(struct trial *t, cudaStream_t stream)
{
#if CUDART_VERSION >= 12080
    int ordinal = -1;

    if (t->machine->gpu.driver_cuda >= 12080) {
        if (RUNTIME_OK(t, cudaStreamGetDevice, stream, &ordinal))
            expect_equal(t, "device", ordinal, t->machine->gpu.ordinal);
        return;
    }
#else
    (void)stream;
#endif
    trial_report(t, "device", STATUS_SKIP, "cudaStreamGetDevice needs CUDA 12.8");
}

static void read_back(struct trial *t)
{
    int least, greatest;

    if (!RUNTIME_OK(t, cudaDeviceGetStreamPriorityRange, &least, &greatest))
        return;

    /* A lower number is a higher priority. */
    const struct {
        const char *what;
        unsigned flags;
        int asked, clamped;
    } streams[] = {
        {"least priority", cudaStreamDefault, least, least},
        {"greatest priority", cudaStreamNonBlocking, greatest, greatest},
        {"priority below the range", cudaStreamNonBlocking, least + 100, least},
        {"priority above the range", cudaStreamDefault, greatest - 100, greatest},
    };

    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        cudaStream_t stream = create(t, streams[i].flags, streams[i].asked);
        unsigned flags;
        int priority;

        if (!stream || !RUNTIME_OK(t, cudaStreamGetFlags, stream, &flags) ||
            !RUNTIME_OK(t, cudaStreamGetPriority, stream, &priority))
            return;
        expect_equal(t, "flags", flags, streams[i].flags);
        expect_equal(t, streams[i].what, priority, streams[i].clamped);
        expect_device(t, stream);
    }
}

const struct check stream_attributes = {
    .id = "stream/attributes",
    .claim = "A stream's flags, device and clamped priority can be read back.",
    .source = "cudaStreamGetFlags; cudaStreamGetDevice; cudaStreamGetPriority",
    .needs = NEEDS_GPU,
    .run = read_back,
};

static void expect_order(struct trial *t, const char *what, cudaStream_t first, cudaStream_t second)
{
    struct race race;

    if (!race_open(&race, t, 0))
        return;
    race.stream = first;
    race.other = second;
    expect_waits(&race, what, other_looks);
}

/*
 * Streams that are free to overlap need not do so, so timing cannot show that two are independent. Capture can: the
 * legacy stream is out of use exactly while a stream that it would wait for is being captured.
 */
static void expect_tied(struct trial *t, cudaStream_t stream, bool tied)
{
    enum cudaStreamCaptureStatus status;
    cudaGraph_t graph;

    if (!RUNTIME_OK(t, cudaStreamBeginCapture, stream, cudaStreamCaptureModeRelaxed))
        return;

    cudaError_t result = cudaStreamIsCapturing(cudaStreamLegacy, &status);

    if (RUNTIME_OK(t, cudaStreamEndCapture, stream, &graph))
        cudaGraphDestroy(graph);
    expect_text(t, "legacy stream during its capture", runtime_word(result),
                runtime_word(tied ? cudaErrorStreamCaptureImplicit : cudaSuccess));
}

static const struct partner {
    struct input input;
    cudaStream_t special; /* NULL for a new stream with these flags */
    unsigned flags;
} partners[] = {
    {{"blocking", 0}, NULL, cudaStreamDefault},
    {{"per-thread", 0}, cudaStreamPerThread, cudaStreamDefault},
    {{"non-blocking", 0}, NULL, cudaStreamNonBlocking},
};

static void ordering(struct trial *t)
{
    const struct partner *partner = trial_input(t);
    cudaStream_t stream = partner->special ? partner->special : create(t, partner->flags, 0);
    bool tied = partner->flags != cudaStreamNonBlocking;

    if (!stream)
        return;
    if (tied) {
        expect_order(t, "waits for the legacy stream", cudaStreamLegacy, stream);
        expect_order(t, "the legacy stream waits for it", stream, cudaStreamLegacy);
    }
    expect_tied(t, stream, tied);
}

const struct check stream_ordering = {
    .id = "stream/legacy-order",
    .claim = "The legacy stream is ordered with blocking and per-thread streams, and not with non-blocking ones.",
    .source = "CUDA Runtime API, stream synchronization behavior; cudaStreamIsCapturing",
    .needs = NEEDS_GPU,
    .run = ordering,
    INPUTS(partners),
};

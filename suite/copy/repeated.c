/* A fault in one copy of a hundred shows only in many. Each trip has new data, and a kernel checks all of it. */
#include "suite/common/check_support.h"
#include "suite/common/contents.h"

/* Such a fault escapes so many trips, if it strikes at random, once in 170 runs. */
enum { TRIPS = 512 };

static const struct stop {
    struct input input;
    size_t bytes;
} stops[] = {
    {{"pinned", 0}, 64 << 20}, {{"pageable", 0}, 2 << 20}, /* the CPU stages these, at a sixth of the pace */
};

/* The driver has a call of its own for each of the four manners. */
static bool copy(struct trial *t, uint32_t trip, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    enum cudaMemcpyKind named = trip & 2 ? cudaMemcpyDefault : kind;

    return (trip & 1 ? RUNTIME_OK(t, cudaMemcpy, to, from, bytes, named)
                     : RUNTIME_OK(t, cudaMemcpyAsync, to, from, bytes, named, cudaStreamLegacy)) &&
           RUNTIME_OK(t, cudaStreamSynchronize, cudaStreamLegacy);
}

static void stay_right(struct trial *t)
{
    const struct stop *stop = trial_input(t);
    const size_t bytes = stop->bytes;
    const struct buffer *source = trial_array(t, "device", bytes), *host = trial_array(t, stop->input.name, bytes);
    const struct buffer *end = trial_array(t, "device", bytes);
    const struct contents poison = {.poison = true};
    uint64_t wrong = 0, wrong_on_host = 0;
    uint32_t trip = 0;

    if (t->ended || !buffer_write(t, host, bytes, poison) || !buffer_write(t, end, bytes, poison))
        return;
    while (!t->ended && !wrong && trip < TRIPS) {
        const struct contents contents = {.seed = ++trip};

        if (buffer_write(t, source, bytes, contents) &&
            copy(t, trip, host->host, source->device, bytes, cudaMemcpyDeviceToHost) &&
            copy(t, trip, end->device, host->host, bytes, cudaMemcpyHostToDevice) &&
            buffer_check(t, end, bytes, contents, &wrong) && wrong)
            buffer_check(t, host, bytes, contents, &wrong_on_host);
    }
    expect_that(t, "every byte arrives", !wrong, "copy %u to the %s leaves a wrong word at byte %ju of %zu", trip,
                wrong_on_host ? "host" : "device", (uintmax_t)(wrong - 1) * 4, bytes);
}

const struct check copy_repeated = {
    .id = "copy/repeated",
    .claim = "Of 512 large copies to this memory and as many back, none has a wrong byte.",
    .source = "cudaMemcpy; cudaMemcpyAsync",
    .from = PRESET_DEFAULT,
    .needs = NEEDS_GPU,
    .run = stay_right,
    INPUTS(stops),
};

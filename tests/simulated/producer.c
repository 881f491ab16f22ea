/*
 * The producer of the checks of order, and the kernel that looks for its mark. The mark is in device memory at once,
 * where another process finds it too, and is hidden from work that starts too early. The producer is never released.
 */
#include "kernels/checks/producer.h"

#include <math.h>
#include <string.h>

#include "clock.h"
#include "kernels/checks/work.h"
#include "shared.h"
#include "streams.h"

/* What the latest producer's stream is like. */
static bool in_legacy, in_blocking;

static bool is_legacy(CUstream stream)
{
    return stream == stream_of(CU_STREAM_LEGACY);
}

static bool is_blocking(CUstream stream)
{
    return !(stream->flags & CU_STREAM_NON_BLOCKING);
}

bool is_held_back(const void *word, CUstream stream)
{
    bool tied = (in_legacy && is_blocking(stream)) || (in_blocking && is_legacy(stream));

    return !stream->capture && !tied && fmax(stream->busy_until, clock_now()) < shared->held_until &&
           memcmp(word, &shared->held_mark, sizeof shared->held_mark) == 0;
}

static void run_producer(const void *arguments)
{
    const struct held_write *write = arguments;

    *write->on_device = write->mark;
    if (write->mark != shared->held_mark || clock_now() >= shared->held_until) /* any wait runs all that is queued */
        *write->on_host = write->mark;
}

cudaError_t producer_launch(struct held_write write, cudaStream_t stream)
{
    struct work work = kernel_in(stream);

    write.on_device = work_reach(&work, write.on_device, sizeof write.mark, WRITES);
    write.on_host = work_reach(&work, write.on_host, sizeof write.mark, WRITES);
    work.gpu_seconds = (double)write.nanoseconds * 1e-9;

    cudaError_t result = LAUNCH(&work, run_producer, write);
    if (!result && !work.stream->capture) {
        *write.on_device = shared->held_mark = write.mark;
        in_legacy = is_legacy(work.stream);
        in_blocking = is_blocking(work.stream);
        shared->held_until = work.stream->busy_until;
    }
    return result;
}

cudaError_t producer_launch_unused(unsigned which, cudaStream_t stream)
{
    struct work work = kernel_in(stream);

    if (described[current_gpu()].lazy_loading)
        work_wait_for_all();
    return LAUNCH(&work, NULL, which);
}

struct look {
    uint32_t *to;
    const uint32_t *from;
};

static void run_look(const void *arguments)
{
    const struct look *look = arguments;

    *look->to = *look->from;
}

bool comes_too_early(const struct work *work)
{
    return work->run == run_look && is_held_back(((const struct look *)work->arguments)->from, work->stream);
}

cudaError_t work_copy_word(uint32_t *to, const uint32_t *from, cudaStream_t stream)
{
    struct work work = kernel_in(stream);
    struct look look = {work_reach(&work, to, sizeof *to, WRITES), work_reach(&work, from, sizeof *from, READS)};

    return LAUNCH(&work, !work.result && is_held_back(look.from, work.stream) ? NULL : run_look, look);
}

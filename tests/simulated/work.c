#include "work.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "managed.h"
#include "shared.h"

#define START_SECONDS 2e-6
#define SECONDS_TO_READ_CLOCK 1e-7

static _Thread_local struct {
    struct work items[64];
    size_t count;
    double busy_until;
} queue;

/* Copies within a card that a thread without a clock has queued, and that no timed one has met yet. */
static atomic_int copies_beside;

unsigned long long new_stream_id(void)
{
    static atomic_ullong last;

    return ++last;
}

CUstream stream_of(CUstream handle)
{
    static struct CUstream_st legacy[GPUS_MOST];
    static _Thread_local struct CUstream_st per_thread[GPUS_MOST];

    if (handle && handle != CU_STREAM_LEGACY && handle != CU_STREAM_PER_THREAD)
        return handle;
    if (!current_context())
        return NULL;

    CUstream stream = &(handle == CU_STREAM_PER_THREAD ? per_thread : legacy)[current_gpu()];
    if (!stream->id)
        *stream = (struct CUstream_st){new_stream_id(), .gpu = current_gpu()};
    return stream;
}

struct work work_in(CUstream stream)
{
    stream = stream_of(stream);
    return (struct work){stream, stream ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT, .passes = 1};
}

struct work kernel_in(CUstream stream)
{
    CUresult entered = runtime_enter();
    struct work work = work_in(stream);

    work.is_kernel = true;
    if (entered)
        work.result = entered;
    else if (work.stream && work.stream->gpu != current_gpu())
        work.result = CUDA_ERROR_INVALID_HANDLE;
    else if (work.stream)
        work.window = work.stream->window;
    return work;
}

/* The driver finds a way for a copy, by staging it if need be, except into addresses that have no memory. */
static bool may_reach(const struct work *work, const struct block *block, const void *address, size_t bytes)
{
    if (!block)
        return address && !reservation_at(address) && (!work->is_kernel || reaches_pageable(work->stream->gpu));
    return block_holds(block, address, bytes) && (!work->is_kernel || block_is_open_to(block, work->stream->gpu));
}

void *work_reach(struct work *work, const void *address, size_t bytes, enum direction direction)
{
    struct block *block = block_at(address);

    if (!work->result && bytes && !may_reach(work, block, address, bytes))
        work->result = work->is_kernel ? CUDA_ERROR_ILLEGAL_ADDRESS : CUDA_ERROR_INVALID_VALUE;
    if (work->result || !bytes)
        return NULL;

    int gpu = work->stream->gpu;
    if (block && block->managed && work->is_kernel)
        work->fault_seconds += managed_touch(block, address, bytes, gpu);

    int place = block && block->managed ? managed_place(block, address) : block_place(block);
    enum path path = place == gpu ? PATH_DEVICE : (place == HOST ? PATH_FROM_HOST : PATH_FROM_PEER) + direction;
    work->bytes[path] += work->passes * (double)bytes;
    if (place != gpu && place != HOST)
        work->peer = place;
    work->device_footprint += path == PATH_DEVICE && work->passes > 0 ? (double)bytes : 0;
    return block ? block->view + ((const char *)address - block->address) : (void *)address;
}

/* Each of those halves the rate of one timed copy. So a program that lets that thread fall behind measures too much. */
static double sharers_of(const struct work *work)
{
    for (enum path path = 0; path < PATH_COUNT; path++)
        if ((work->bytes[path] > 0) != (path == PATH_DEVICE))
            return 1;
    if (clock_thread_is_left_out()) {
        copies_beside++;
        return 1;
    }
    if (!copies_beside)
        return 1;
    copies_beside--;
    return 2;
}

void work_end_copies_beside(void)
{
    copies_beside = 0;
}

static double duration_of(const struct work *work)
{
    int ordinal = work->stream->gpu;
    const struct description *gpu = &described[ordinal];
    double dram = work->is_kernel ? gpu->dram : gpu->dram_copy, peer = fmin(gpu->peer, described[work->peer].peer);
    const struct {
        enum pace pace;
        double rate;
    } paths[PATH_COUNT] = {
        [PATH_DEVICE] = {PACE_GPU, work->device_footprint <= gpu->l2_mib * MIB ? gpu->l2 : dram},
        [PATH_FROM_PEER] = {PACE_PEER, peer},
        [PATH_TO_PEER] = {PACE_PEER, peer},
        [PATH_FROM_HOST] = {PACE_LINK, work->is_kernel ? gpu->kernel_read : gpu->copy_in},
        [PATH_TO_HOST] = {PACE_LINK, work->is_kernel ? gpu->kernel_write : gpu->copy_out},
    };
    double moving = 0;

    for (enum path path = 0; path < PATH_COUNT; path++)
        if (work->bytes[path] > 0)
            moving = fmax(moving, noisy(paths[path].pace, ordinal, work->bytes[path] / (paths[path].rate * 1e9)));
    return moving * sharers_of(work) + noisy(PACE_GPU, ordinal, START_SECONDS + work->gpu_seconds) +
           noisy(PACE_DRIVER, ordinal, work->fault_seconds);
}

static void run_queue(void)
{
    FOR_EACH (const struct work, work, queue.items, queue.count)
        work->run(work->arguments);
    queue.count = 0;
}

CUresult work_submit(struct work *work, work_function *run, const void *arguments, size_t bytes)
{
    CUstream stream = work->stream;

    if (bytes > sizeof work->arguments)
        abort();
    if (work->result)
        return work->result;
    if (shared->fallen[stream->gpu])
        return CUDA_ERROR_UNKNOWN;
    work->run = run;
    memmove(work->arguments, arguments, bytes);
    if (stream->capture) {
        if (stream->capture->count == NODES_MOST)
            return CUDA_ERROR_OUT_OF_MEMORY;
        stream->capture->latest = &stream->capture->nodes[stream->capture->count++];
        stream->capture->latest->work = *work;
        return CUDA_SUCCESS;
    }

    spend(PACE_DRIVER, stream->gpu, described[stream->gpu].call_us * 1e-6);
    stream->busy_until = fmax(stream->busy_until, clock_now()) + duration_of(work);
    queue.busy_until = fmax(queue.busy_until, stream->busy_until);
    if (queue.count == COUNT_OF(queue.items))
        run_queue();
    if (run)
        queue.items[queue.count++] = *work;
    return CUDA_SUCCESS;
}

void work_wait_until(double time)
{
    clock_wait_until(time);
    run_queue();
}

void work_wait_for_all(void)
{
    work_wait_until(queue.busy_until);
}

void work_make_progress(void)
{
    if (!queue.count)
        return;
    clock_wait_until(clock_now() + SECONDS_TO_READ_CLOCK);
    if (clock_now() >= queue.busy_until)
        run_queue();
}

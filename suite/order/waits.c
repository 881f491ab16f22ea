/* Each way to wait for a kernel. */
#include <unistd.h>

#include "kernels/checks/work.h"
#include "suite/common/capture.h"
#include "suite/common/race.h"

static bool record(struct race *race)
{
    return RUNTIME_OK(race->t, cudaEventRecord, race->event, race->stream);
}

static bool wait_for_event(struct race *race)
{
    return record(race) && RUNTIME_OK(race->t, cudaEventSynchronize, race->event) && host_finds_mark(race);
}

static bool poll_event(struct race *race)
{
    return record(race) && trial_runtime_ok(race->t, "cudaEventQuery", event_poll(race->event)) &&
           host_finds_mark(race);
}

static bool wait_for_stream(struct race *race)
{
    return RUNTIME_OK(race->t, cudaStreamSynchronize, race->stream) && host_finds_mark(race);
}

static bool poll_stream(struct race *race)
{
    cudaError_t result;

    while ((result = cudaStreamQuery(race->stream)) == cudaErrorNotReady)
        continue;
    return trial_runtime_ok(race->t, "cudaStreamQuery", result) && host_finds_mark(race);
}

static bool wait_for_device(struct race *race)
{
    return RUNTIME_OK(race->t, cudaDeviceSynchronize, ) && host_finds_mark(race);
}

static bool join_other(struct race *race, cudaEvent_t event)
{
    return RUNTIME_OK(race->t, cudaStreamWaitEvent, race->other, event, 0);
}

static bool wait_in_stream(struct race *race)
{
    return race_follow(race, race->other, race->stream) && other_looks(race);
}

static bool record_with_flags(struct race *race)
{
    return RUNTIME_OK(race->t, cudaEventRecordWithFlags, race->event, race->stream, cudaEventRecordDefault) &&
           join_other(race, race->event) && other_looks(race);
}

/* Frameworks take their events from a pool, and use one again as soon as the wait for it is queued. */
static bool record_again(struct race *race)
{
    cudaStream_t idle = trial_stream(race->t);

    return idle && race_follow(race, race->other, race->stream) &&
           RUNTIME_OK(race->t, cudaEventRecord, race->event, idle) && other_looks(race);
}

static bool destroy_event(struct race *race)
{
    cudaEvent_t event;

    if (!RUNTIME_OK(race->t, cudaEventCreateWithFlags, &event, cudaEventDisableTiming))
        return false;

    bool joined = RUNTIME_OK(race->t, cudaEventRecord, event, race->stream) && join_other(race, event);

    return RUNTIME_OK(race->t, cudaEventDestroy, event) && joined && other_looks(race);
}

static bool copy_behind(struct race *race)
{
    return RUNTIME_OK(race->t, cudaMemcpyAsync, &race->host->seen, race->on_device, sizeof race->mark,
                      cudaMemcpyDeviceToHost, race->stream) &&
           was_seen(race, race->stream);
}

static bool graph_behind(struct race *race)
{
    cudaGraphExec_t graph = NULL;

    if (capture_begin(race->t, race->other)) {
        queue_look(race, race->other);
        graph = capture_end(race->t, race->other);
    }
    return graph && RUNTIME_OK(race->t, cudaGraphLaunch, graph, race->stream) && was_seen(race, race->stream);
}

/* It reads first and writes late, so that it shows both a start that is early and later work that does not wait. */
static void relay(void *argument)
{
    volatile struct marks *marks = argument;
    uint32_t written = marks->written;

    usleep(300);
    marks->relayed = written;
}

static void relay_as_callback(cudaStream_t stream, cudaError_t status, void *argument)
{
    (void)stream;
    if (status == cudaSuccess)
        relay(argument);
}

static bool was_relayed(struct race *race)
{
    return RUNTIME_OK(race->t, work_copy_word, &race->host->seen, &race->host->relayed, race->stream) &&
           was_seen(race, race->stream);
}

static bool through_host_function(struct race *race)
{
    return RUNTIME_OK(race->t, cudaLaunchHostFunc, race->stream, relay, race->host) && was_relayed(race);
}

static bool through_callback(struct race *race)
{
    return RUNTIME_OK(race->t, cudaStreamAddCallback, race->stream, relay_as_callback, race->host, 0) &&
           was_relayed(race);
}

static const struct wait {
    struct input input;
    consumer *consume;
    unsigned event_flags;
} waits[] = {
    {{"event", 0}, .consume = wait_for_event, .event_flags = cudaEventDefault},
    {{"blocking-event", 0}, .consume = wait_for_event, .event_flags = cudaEventBlockingSync | cudaEventDisableTiming},
    {{"event-query", 0}, .consume = poll_event, .event_flags = cudaEventDisableTiming},
    {{"stream", 0}, .consume = wait_for_stream},
    {{"stream-query", 0}, .consume = poll_stream},
    {{"device", 0}, .consume = wait_for_device},
    {{"other-stream", 0}, .consume = wait_in_stream, .event_flags = cudaEventDisableTiming},
    {{"record-with-flags", 0}, .consume = record_with_flags, .event_flags = cudaEventDisableTiming},
    {{"event-reused", 0}, .consume = record_again, .event_flags = cudaEventDisableTiming},
    {{"event-destroyed", 0}, .consume = destroy_event},
    {{"copy", 0}, .consume = copy_behind},
    {{"graph", 0}, .consume = graph_behind},
    {{"host-function", 0}, .consume = through_host_function},
    {{"callback", 0}, .consume = through_callback},
};

static void sees_earlier_write(struct trial *t)
{
    const struct wait *wait = trial_input(t);
    struct race race;

    if (race_open(&race, t, wait->event_flags))
        expect_waits(&race, "sees the write", wait->consume);
}

const struct check order_waits = {
    .id = "order/waits",
    .claim = "What follows this wait, query or stream operation sees what a kernel that was queued before it writes.",
    .source = "CUDA Runtime API, event and stream management; cudaLaunchHostFunc",
    .needs = NEEDS_GPU,
    .run = sees_earlier_write,
    INPUTS(waits),
};

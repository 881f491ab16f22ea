/* This process records an event behind its producer, and its partner waits for that event and looks for the mark. */
#include "harness/memory/cuda/common.h"
#include "harness/worker/partner.h"
#include "suite/common/race.h"

enum manner { BY_WAIT, BY_QUERY, BY_STREAM };
enum errand { ERRAND_OPEN, ERRAND_LOOK, ERRAND_CLOSE };

/* What travels to the partner and back. */
struct parcel {
    enum errand errand;
    enum manner manner;
    int ordinal;
    cudaIpcEventHandle_t event_handle;
    cudaIpcMemHandle_t memory_handle;

    cudaEvent_t event; /* these three are the partner's */
    void *memory;
    uint32_t *pinned;

    uint32_t seen;
    int status;
    struct error error;
};

static int open_handles(struct parcel *parcel, struct error *error)
{
    RUNTIME_STEP(cudaSetDevice, parcel->ordinal);
    RUNTIME_STEP(cudaMallocHost, (void **)&parcel->pinned, sizeof *parcel->pinned);
    RUNTIME_STEP(cudaIpcOpenMemHandle, &parcel->memory, parcel->memory_handle, cudaIpcMemLazyEnablePeerAccess);
    RUNTIME_STEP(cudaIpcOpenEventHandle, &parcel->event, parcel->event_handle);
    return 0;
}

/* By a copy, because a kernel would have to wait for this process's turn on the GPU. */
static int look(struct parcel *parcel, struct error *error)
{
    if (parcel->manner == BY_WAIT)
        RUNTIME_STEP(cudaEventSynchronize, parcel->event);
    else if (parcel->manner == BY_QUERY)
        RETURN_IF_FAILED(memory_status(error, "cudaEventQuery", event_poll(parcel->event)));
    else
        RUNTIME_STEP(cudaStreamWaitEvent, cudaStreamPerThread, parcel->event, 0);
    RUNTIME_STEP(cudaMemcpyAsync, parcel->pinned, parcel->memory, sizeof parcel->seen, cudaMemcpyDeviceToHost,
                 cudaStreamPerThread);
    RUNTIME_STEP(cudaStreamSynchronize, cudaStreamPerThread);
    parcel->seen = *parcel->pinned;
    return 0;
}

static void close_handles(const struct parcel *parcel)
{
    if (parcel->event)
        cudaEventDestroy(parcel->event);
    if (parcel->memory)
        cudaIpcCloseMemHandle(parcel->memory);
    cudaFreeHost(parcel->pinned);
    cudaGetLastError();
}

static void run_errand(void *data, int descriptor)
{
    struct parcel *parcel = data;

    (void)descriptor;
    if (parcel->errand == ERRAND_CLOSE)
        close_handles(parcel);
    else
        parcel->status = (parcel->errand == ERRAND_OPEN ? open_handles : look)(parcel, &parcel->error);
}

static bool send_partner(struct race *race, enum errand errand)
{
    struct parcel *parcel = race->context;
    struct error error;

    parcel->errand = errand;
    if (partner_run(run_errand, parcel, sizeof *parcel, -1, &error) != 0)
        return trial_error(race->t, "%s", error.message);
    return trial_memory_ok(race->t, parcel->status, memory_kind_named("ipc"), sizeof parcel->seen, &parcel->error);
}

static bool partner_looks(struct race *race)
{
    const struct parcel *parcel = race->context;

    return RUNTIME_OK(race->t, cudaEventRecord, race->event, race->stream) && send_partner(race, ERRAND_LOOK) &&
           parcel->seen == race->mark;
}

static void across_processes(struct trial *t)
{
    static const char *const rows[] = {
        [BY_WAIT] = "cudaEventSynchronize", [BY_QUERY] = "cudaEventQuery", [BY_STREAM] = "cudaStreamWaitEvent"};
    const struct buffer *shared = trial_buffer(t, "device", 2 * MIB);
    struct parcel parcel = {.ordinal = t->machine->gpu.ordinal};
    struct race race;

    if (!shared || !race_open(&race, t, cudaEventInterprocess | cudaEventDisableTiming) ||
        !RUNTIME_OK(t, cudaIpcGetEventHandle, &parcel.event_handle, race.event) ||
        !RUNTIME_OK(t, cudaIpcGetMemHandle, &parcel.memory_handle, shared->device))
        return;
    race.on_device = shared->device;
    race.context = &parcel;
    send_partner(&race, ERRAND_OPEN);
    for (; parcel.manner < COUNT_OF(rows) && !t->ended; parcel.manner++)
        expect_waits(&race, rows[parcel.manner], partner_looks);
    if (partner_is_running())
        send_partner(&race, ERRAND_CLOSE);
}

const struct check order_across_processes = {
    .id = "order/ipc-event",
    .claim = "Another process that waits for an imported event sees what was written before the event.",
    .source = "cudaIpcGetEventHandle; cudaIpcOpenEventHandle",
    .needs = NEEDS_IPC,
    .run = across_processes,
};

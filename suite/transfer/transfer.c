/* Times one copy and the wait for it, while a thread for each other flow keeps that one going. */
#include "suite/transfer/transfer.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "harness/timing/measure.h"
#include "libmemlens/src/clock.h"
#include "suite/common/contents.h"

enum { REPETITIONS = 7, ROWS_A_SLICE = 64 };

/* A busy host wakes a thread milliseconds late, in which time a card makes many copies within itself. */
enum { COPIES_A_TURN_IN_CARD = 32 };

/* The buffers are cut into pitches, and the leading row of each is copied. */
static const struct geometry {
    size_t row, pitch, unit;
} geometries[] = {
    [METHOD_MEMCPY] = {.unit = 1},
    [METHOD_2D] = {100, 128, 128},
    [METHOD_3D] = {1000, KIB, ROWS_A_SLICE *KIB},
    [METHOD_BATCH] = {60 * KIB, 64 * KIB, 64 * KIB},
    [METHOD_KERNEL] = {.unit = 1},
};

struct copier {
    struct transfer *transfer;
    const struct buffer *ends[END_COUNT];
    int ordinal;
    cudaStream_t stream;
    void **pieces[END_COUNT]; /* of a batch */
    pthread_t thread;
    bool has_thread;
    atomic_int unmet;   /* copies of its last turn that no timed one has run beside yet */
    cudaError_t result; /* of its thread */
};

struct transfer {
    struct trial *t;
    enum method method;
    size_t bytes, rows;
    size_t *piece_bytes;
    struct copier copiers[FLOWS_MOST];
    size_t count;
    atomic_bool over;
};

static cudaError_t enqueue(const struct copier *copier)
{
    const struct transfer *transfer = copier->transfer;
    const struct geometry *cut = &geometries[transfer->method];
    char *from = copy_address(copier->ends[END_FROM]), *to = copy_address(copier->ends[END_TO]);

    switch (transfer->method) {
    case METHOD_2D:
        return cudaMemcpy2DAsync(to, cut->pitch, from, cut->pitch, cut->row, transfer->rows, cudaMemcpyDefault,
                                 copier->stream);
    case METHOD_3D:
        return cudaMemcpy3DAsync(
            &(struct cudaMemcpy3DParms){.srcPtr = {from, cut->pitch, cut->row, ROWS_A_SLICE},
                                        .dstPtr = {to, cut->pitch, cut->row, ROWS_A_SLICE},
                                        .extent = {cut->row, ROWS_A_SLICE, transfer->rows / ROWS_A_SLICE},
                                        .kind = cudaMemcpyDefault},
            copier->stream);
    case METHOD_BATCH:
        return copy_batch(copier->pieces[END_TO], copier->pieces[END_FROM], transfer->piece_bytes, transfer->rows,
                          copier->stream);
    case METHOD_KERNEL:
        return contents_move(copier->ends[END_TO]->device, copier->ends[END_FROM]->device, transfer->bytes,
                             (unsigned)transfer->t->machine->gpu.multiprocessors, copier->stream);
    default:
        return cudaMemcpyAsync(to, from, transfer->bytes, cudaMemcpyDefault, copier->stream);
    }
}

/* The next turn is queued before the last is waited for, so the link never idles. The wait takes no CPU. */
static void *keep_going(void *argument)
{
    struct copier *copier = argument;
    int copies = depends_on_host(copier->transfer->t->cell->traits.bound) ? 1 : COPIES_A_TURN_IN_CARD;
    cudaEvent_t done[2] = {0};
    cudaError_t result = cudaSetDevice(copier->ordinal);

    for (size_t i = 0; i < COUNT_OF(done) && !result; i++)
        result = cudaEventCreateWithFlags(&done[i], cudaEventBlockingSync | cudaEventDisableTiming);
    for (size_t turn = 0; !result && !copier->transfer->over; turn ^= 1) {
        for (int copy = 0; copy < copies && !result; copy++)
            result = enqueue(copier);
        result = result ? result : cudaEventRecord(done[turn], copier->stream);
        copier->unmet = copies;
        result = result ? result : cudaEventSynchronize(done[turn ^ 1]);
    }
    copier->result = result ? result : cudaStreamSynchronize(copier->stream);
    copier->transfer->over = true;
    for (size_t i = 0; i < COUNT_OF(done) && done[i]; i++)
        cudaEventDestroy(done[i]);
    return NULL;
}

static bool start_others(struct transfer *transfer)
{
    for (struct copier *copier = transfer->copiers + 1; copier < transfer->copiers + transfer->count; copier++) {
        copier->has_thread = pthread_create(&copier->thread, NULL, keep_going, copier) == 0;
        if (!copier->has_thread)
            return trial_error(transfer->t, "cannot start a thread");
    }
    return true;
}

static bool stop_others(struct transfer *transfer)
{
    transfer->over = true;
    FOR_EACH (struct copier, copier, transfer->copiers, transfer->count)
        if (copier->has_thread && pthread_join(copier->thread, NULL) == 0)
            trial_runtime_ok(transfer->t, "a copy beside the timed one", copier->result);
    return !transfer->t->ended;
}

/* A flow runs dry if its thread wakes after all that it queued, which would leave the timed copy the way to itself. */
static void wait_for_others(struct transfer *transfer)
{
    for (size_t i = 1; i < transfer->count; i++) {
        while (transfer->copiers[i].unmet <= 0 && !transfer->over)
            sched_yield();
        transfer->copiers[i].unmet--;
    }
}

static bool copy_and_wait(void *context, size_t repetition, double *seconds)
{
    const struct copier *copier = context;
    struct trial *t = copier->transfer->t;

    wait_for_others(copier->transfer);

    double start = clock_seconds();
    bool done =
        trial_runtime_ok(t, "the copy", enqueue(copier)) && RUNTIME_OK(t, cudaStreamSynchronize, copier->stream);

    (void)repetition;
    *seconds = clock_seconds() - start;
    return done;
}

/* The copier's GPU is the current one. */
static bool open_end(struct trial *t, const struct buffer *end, int ordinal)
{
    const struct memory_operations *operations = operations_of(end->kind);
    int reachable = end->ordinal == ordinal;
    struct error error;

    if (!reachable && !RUNTIME_OK(t, cudaDeviceCanAccessPeer, &reachable, ordinal, end->ordinal))
        return false;
    if (end->ordinal != ordinal && (!reachable || !operations->open_to))
        return trial_skip(t, "device %d has no peer access to %s memory on device %d", ordinal, end->kind->term.name,
                          end->ordinal);
    return !operations->open_to ||
           trial_memory_ok(t, operations->open_to(end, ordinal, &error), end->kind, end->bytes, &error);
}

/* The driver may have either GPU make the copy, and pools and mappings are open only to the one named. */
static bool open_to_other_end(struct trial *t, const struct buffer *end, const struct buffer *other)
{
    return end->ordinal == other->ordinal || !(end->kind->needs & (NEEDS_POOLS | NEEDS_VMM)) ||
           (RUNTIME_OK(t, cudaSetDevice, other->ordinal) && open_end(t, end, other->ordinal));
}

static bool cut_into_pieces(struct transfer *transfer, struct copier *copier)
{
    if (!transfer->piece_bytes)
        transfer->piece_bytes = trial_allocate(transfer->t, transfer->rows * sizeof *transfer->piece_bytes);

    void **pieces = trial_allocate(transfer->t, END_COUNT * transfer->rows * sizeof *pieces);

    for (enum which_end which = 0; which < END_COUNT && !transfer->t->ended; which++) {
        copier->pieces[which] = pieces + which * transfer->rows;
        for (size_t i = 0; i < transfer->rows; i++) {
            copier->pieces[which][i] = copy_address(copier->ends[which]) + i * geometries[METHOD_BATCH].pitch;
            transfer->piece_bytes[i] = geometries[METHOD_BATCH].row;
        }
    }
    return !transfer->t->ended;
}

/* The far ends come first, so that the cache keeps them when a near one is new. */
static void take_far_ends(struct transfer *transfer, const struct flow *flows)
{
    for (size_t i = 0; i < transfer->count; i++) {
        enum which_end far = far_end_of(flows[i].ends);

        transfer->copiers[i].ends[far] = trial_array_at(transfer->t, flows[i].ends[far], transfer->bytes);
    }
}

static struct contents contents_of(const struct copier *copier)
{
    return (struct contents){.seed = (uint32_t)(copier - copier->transfer->copiers) + 1};
}

static bool prepare(struct transfer *transfer, struct copier *copier, const struct flow *flow)
{
    struct trial *t = transfer->t;
    const struct gpu *gpu = &t->machine->gpu;
    enum which_end near = copier->ends[END_FROM] ? END_TO : END_FROM;

    copier->ends[near] = trial_array_at(t, flow->ends[near], transfer->bytes);

    const struct buffer *from = copier->ends[END_FROM], *to = copier->ends[END_TO];

    if (!from || !to)
        return false;

    bool between_gpus = from->kind->place != PLACE_HOST && to->kind->place != PLACE_HOST;

    copier->transfer = transfer;
    copier->ordinal = (gpu->ordinal + flow->device_step) % gpu->count;
    if (!RUNTIME_OK(t, cudaSetDevice, copier->ordinal))
        return false;
    copier->stream = trial_stream(t);
    return copier->stream &&
           (!between_gpus || (open_end(t, from, copier->ordinal) && open_end(t, to, copier->ordinal) &&
                              open_to_other_end(t, from, to) && open_to_other_end(t, to, from))) &&
           RUNTIME_OK(t, cudaSetDevice, gpu->ordinal) &&
           (transfer->method != METHOD_BATCH || cut_into_pieces(transfer, copier)) &&
           buffer_write(t, from, transfer->bytes, contents_of(copier)) &&
           buffer_write(t, to, transfer->bytes, (struct contents){contents_of(copier).seed, .poison = true});
}

static bool verify(const struct transfer *transfer)
{
    FOR_EACH (const struct copier, copier, transfer->copiers, transfer->count) {
        struct contents expected = contents_of(copier);

        expected.row_words = (uint32_t)geometries[transfer->method].row / 4;
        expected.pitch_words = (uint32_t)geometries[transfer->method].pitch / 4;
        if (!buffer_verified(transfer->t, copier->ends[END_TO], transfer->bytes, expected))
            return false;
    }
    return true;
}

static void note_conditions(const struct transfer *transfer)
{
    const struct copier *timed = transfer->copiers;
    struct conditions *conditions = &transfer->t->outcome->conditions;

    conditions_add_count(conditions, "flows", transfer->count);
    for (enum which_end which = 0; which < END_COUNT; which++)
        if (timed->ends[which]->kind->place != PLACE_HOST)
            conditions_add_count(conditions, which == END_FROM ? "from-gpu" : "to-gpu",
                                 (size_t)timed->ends[which]->ordinal);
}

void measure_transfer(struct trial *t)
{
    struct transfer transfer = {t, cell_choice(t->cell, &axis_method), .bytes = trial_size(t)};
    const struct geometry *cut = &geometries[transfer.method];
    struct flow flows[FLOWS_MOST];
    struct samples seconds;

    transfer.bytes -= transfer.bytes % cut->unit;
    transfer.rows = cut->pitch ? transfer.bytes / cut->pitch : 0;
    transfer.count = transfer_flows(t->cell, t->machine->gpu.count, flows);
    if (!transfer.bytes)
        trial_skip(t, "this method copies %zu bytes or more", cut->unit);
    if (transfer.count > FLOWS_MOST)
        trial_skip(t, "at most %d GPUs can copy at once", FLOWS_MOST);
    if (t->ended)
        return;
    take_far_ends(&transfer, flows);
    if (!prepare(&transfer, transfer.copiers, flows))
        return;
    for (size_t i = 1; i < transfer.count; i++)
        if (!prepare(&transfer, &transfer.copiers[i], &flows[i]))
            return;
    note_conditions(&transfer);
    t->pages_may_move = true; /* they cannot be located until the link is idle again */

    bool timed = start_others(&transfer) && trial_time_calls(t, copy_and_wait, transfer.copiers, REPETITIONS, &seconds);

    t->pages_may_move = false;
    if (!stop_others(&transfer) || !timed || !trial_arrays_stayed(t) || !verify(&transfer))
        return;
    if (transfer.bytes < TRANSFER_RATE_FROM)
        report_latency(t, &seconds);
    else
        report_bandwidth(t, (double)(cut->pitch ? transfer.rows * cut->row : transfer.bytes), &seconds);
}

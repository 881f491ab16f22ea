#include "suite/copy/bench.h"

#include <string.h>

#include "harness/memory/cuda/common.h"
#include "suite/common/capture.h"
#include "suite/common/check_support.h"
#include "suite/common/contents.h"

/* The driver sends up to 64 KiB along with the command, and stages more through buffers of a few MiB. */
static const struct cudaExtent small_extents[] = {
    {1, 1, 1},    {4099, 1, 1},  {65535, 1, 1}, {65536, 1, 1}, {65537, 1, 1},
    {101, 37, 1}, {4099, 17, 1}, {33, 7, 5},    {1021, 13, 6},
};
static const struct cudaExtent large_extents[] = {
    {MIB - 1, 1, 1},     {MIB + 1, 1, 1},     {2 * MIB - 1, 1, 1}, {2 * MIB + 1, 1, 1},
    {4 * MIB - 1, 1, 1}, {4 * MIB + 1, 1, 1}, {4099, 1031, 1},     {1021, 67, 63},
};

enum {
    SMALL_BYTES = 256 << 10,
    LARGE_BYTES = 5 << 20,
    GUARD_BYTES = 512,
    ARRAY_WIDTH = 4608,
    ARRAY_ROWS = 2 * 1031 + 1
};

static void free_array(void *array)
{
    cudaFreeArray(array);
}

bool bench_open(struct bench *bench, struct trial *t, unsigned sizes)
{
    const struct cudaChannelFormatDesc of_bytes = {.x = 8, .f = cudaChannelFormatKindUnsigned};

    *bench = (struct bench){t, sizes, sizes & LARGE ? LARGE_BYTES : SMALL_BYTES, .operation.stream = trial_stream(t)};
    bench->data = trial_array(t, "pinned", bench->bytes);
    bench->poison = trial_array(t, "pinned", bench->bytes);
    bench->fetched = trial_array(t, "pinned", bench->bytes);
    if (t->ended || !RUNTIME_OK(t, cudaMallocArray, &bench->operation.array, &of_bytes, ARRAY_WIDTH, ARRAY_ROWS, 0))
        return false;
    trial_defer(t, free_array, bench->operation.array);
    return buffer_write(t, bench->data, bench->bytes, (struct contents){.seed = SEED_A}) &&
           buffer_write(t, bench->poison, bench->bytes, (struct contents){SEED_B, .poison = true});
}

/* Waits. */
static bool move(struct bench *bench, const struct buffer *to, const struct buffer *from, size_t bytes,
                 cudaStream_t stream)
{
    struct trial *t = bench->t;
    bool by_cpu = to->kind->type == TYPE_PAGEABLE || from->kind->type == TYPE_PAGEABLE;

    if ((!by_cpu && !RUNTIME_OK(t, contents_move, to->device, from->device, bytes,
                                (unsigned)t->machine->gpu.multiprocessors, stream)) ||
        !RUNTIME_OK(t, cudaStreamSynchronize, stream))
        return false;
    if (by_cpu)
        memcpy(to->host, from->host, bytes);
    return true;
}

/* Odd offsets and pitches, as far as the elements allow. */
static struct box box_in(const struct buffer *buffer, const struct form *form, struct cudaExtent extent, size_t turn)
{
    struct cudaPos at = {(33 + turn % 31 * 2) * form->element_bytes, form->dimensions > 1 ? 1 + turn % 3 : 0,
                         form->dimensions > 2 ? 1 + turn % 2 : 0};
    size_t elements = (at.x + extent.width) / form->element_bytes + 2;

    return (struct box){copy_address(buffer),
                        at,
                        (elements | 1) * form->element_bytes,
                        at.y + extent.height + turn % 2,
                        buffer->kind->place == PLACE_HOST,
                        buffer->ordinal};
}

static size_t first_difference(const char *got, const char *expected, size_t bytes)
{
    size_t at = memcmp(got, expected, bytes) == 0 ? bytes : 0;

    while (at < bytes && got[at] == expected[at])
        at++;
    return at;
}

static size_t first_not_set(const char *got, size_t bytes, size_t element_bytes)
{
    size_t at = 0;

    while (at < element_bytes && got[at] == (char)(MEMSET_WORD >> 8 * at))
        at++;
    return at < element_bytes ? at : at + first_difference(got + at, got, bytes - at);
}

/* `span` if every byte is right. */
static size_t first_wrong_byte(const struct bench *bench, size_t span, bool *inside)
{
    const struct operation *op = &bench->operation;
    const char *got = bench->fetched->host, *data = bench->data->host, *poison = bench->poison->host;
    size_t width = op->extent.width, done = 0;

    for (size_t row = 0; row < op->extent.height * op->extent.depth; row++) {
        size_t y = row % op->extent.height, z = row / op->extent.height, start = box_offset(&op->to, y, z);

        done += first_difference(got + done, poison + done, start - done);
        *inside = done == start;
        if (*inside)
            done += op->from.buffer ? first_difference(got + start, data + box_offset(&op->from, y, z), width)
                                    : first_not_set(got + start, width, op->element_bytes);
        if (done != start + width)
            return done;
    }
    *inside = false;
    return done + first_difference(got + done, poison + done, span - done);
}

/* 0, or the first error. A call that is refused spoils the capture, which must still be ended. */
static int capture(struct bench *bench, const struct form *form, cudaGraphExec_t *executable)
{
    cudaGraph_t graph = NULL;

    if (!capture_begin(bench->t, bench->operation.stream))
        return 0;

    int result = form->call(&bench->operation), ended = (int)cudaStreamEndCapture(bench->operation.stream, &graph);

    result = result ? result : ended ? ended : (int)cudaGraphInstantiateWithFlags(executable, graph, 0);
    if (graph)
        cudaGraphDestroy(graph);
    return result;
}

/* The source gets its data, and the destination its poison, only after the capture. */
static int capture_and_launch(struct bench *bench, const struct form *form, const struct buffer *from,
                              const struct buffer *to, size_t span)
{
    cudaStream_t stream = bench->operation.stream;
    cudaGraphExec_t executable = NULL;

    if (from && !move(bench, from, bench->poison, bench->bytes, stream))
        return 0;

    int result = capture(bench, form, &executable);

    cudaGetLastError();
    if ((!from || move(bench, from, bench->data, bench->bytes, stream)) &&
        move(bench, to, bench->poison, span, stream) && executable)
        result = (int)cudaGraphLaunch(executable, stream);
    if (executable)
        cudaGraphExecDestroy(executable);
    return result;
}

/* `from` is NULL for a memset. False once `what` has failed, or the case has ended. */
static bool try_once(struct bench *bench, const char *what, const struct form *form, const struct buffer *from,
                     const struct buffer *to)
{
    struct operation *op = &bench->operation;
    cudaStream_t stream = op->async ? op->stream : cudaStreamLegacy;
    char call[160];
    bool inside = false;

    op->from = from ? box_in(from, form, op->extent, bench->turn++) : (struct box){0};
    op->to = box_in(to, form, op->extent, 7 * bench->turn++);

    size_t span = box_offset(&op->to, op->extent.height - 1, op->extent.depth - 1) + op->extent.width + GUARD_BYTES;

    if (span > bench->bytes || (from && box_offset(&op->from, op->extent.height, op->extent.depth - 1) > bench->bytes))
        bug("%s reaches beyond the buffers", form->name);
    if (!bench->captured && !move(bench, to, bench->poison, span, stream))
        return false;

    int result = bench->captured ? capture_and_launch(bench, form, from, to, span) : form->call(op);

    cudaGetLastError();
    if (bench->captured && (form->traits & (FORM_BATCH | FORM_PEER))) { /* nothing promises that these are captured */
        observe_text(bench->t, form->name, "%s", runtime_word((cudaError_t)result));
        if (result && call_was_refused(result))
            return true;
    }
    if (!move(bench, bench->fetched, to, span, stream))
        return false;

    size_t wrong = result ? 0 : first_wrong_byte(bench, span, &inside);

    if (wrong == span)
        return true;
    FORMAT_STRING(call, "%s%s%s of %zu x %zu x %zu bytes to offset %zu", form->name, op->async ? ", asynchronous," : "",
                  op->by_default ? " by cudaMemcpyDefault" : "", op->extent.width, op->extent.height, op->extent.depth,
                  box_offset(&op->to, 0, 0));
    if (result)
        return expect_that(bench->t, what, false, "%s gives %s", call, cudaGetErrorName((cudaError_t)result));
    return expect_that(bench->t, what, false, "%s %s byte %zu", call,
                       inside ? "leaves a wrong value in" : "also changes", wrong);
}

static bool applies(const struct bench *bench, const struct form *form, const struct buffer *from,
                    const struct buffer *to, struct cudaExtent extent)
{
    const struct gpu *gpu = &bench->t->machine->gpu;
    bool between_gpus = from && from->kind->type == TYPE_DEVICE && to->kind->type == TYPE_DEVICE;

    return form->dimensions == (extent.depth > 1    ? 3
                                : extent.height > 1 ? 2
                                                    : 1) &&
           (!(form->traits & FORM_PEER) || between_gpus) && (!(form->traits & FORM_BATCH) || gpu->batches) &&
           (!(form->traits & FORM_GRAPH) || (gpu->concurrent_managed && !bench->captured)) &&
           (!(form->traits & FORM_SYMBOL) || extent.width < CONTENTS_SYMBOL_BYTES - GUARD_BYTES);
}

static bool try_extent(struct bench *bench, const char *what, const struct buffer *from, const struct buffer *to,
                       struct cudaExtent extent)
{
    struct operation *op = &bench->operation;

    for (const struct form *form = from ? copy_forms : memset_forms; form->name; form++) {
        for (unsigned manner = 0; manner < 4 && applies(bench, form, from, to, extent); manner++) {
            op->async = manner & 1;
            op->by_default = manner < 2 && from;
            op->element_bytes = form->element_bytes;
            op->extent = extent;
            op->extent.width += -extent.width % form->element_bytes;
            if ((form->traits & (op->async ? FORM_ASYNC : FORM_SYNC)) && (op->async || !bench->captured) &&
                (manner < 2 || (form->traits & FORM_DIRECTION)) && !try_once(bench, what, form, from, to))
                return false;
        }
    }
    return true;
}

void try_pair(struct bench *bench, const struct buffer *from, const struct buffer *to)
{
    char what[PAIR_NAME_BYTES];
    bool right = !bench->t->ended && (!from || move(bench, from, bench->data, bench->bytes, cudaStreamLegacy));

    if (!right)
        return;
    FORMAT_STRING(what, PAIR_NAME, from ? from->kind->term.name : "a value", to->kind->term.name);
    for (size_t i = 0; right && (bench->sizes & SMALL) && i < COUNT_OF(small_extents); i++)
        right = try_extent(bench, what, from, to, small_extents[i]);
    for (size_t i = 0; right && (bench->sizes & LARGE) && i < COUNT_OF(large_extents); i++)
        right = try_extent(bench, what, from, to, large_extents[i]);
    if (right)
        trial_report(bench->t, what, STATUS_PASS, "%s", "");
}

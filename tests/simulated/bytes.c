#include "bytes.h"

#include <string.h>
#include <sys/param.h>

#include "clock.h"
#include "streams.h"

/* What is stored at each end of a large array. */
#define END_BYTES (8 * KIB)
/* From this size on, a copy that was just made is not made again. */
#define REPEAT_BYTES (64 * KIB)

/* Layers as the simulation sees them. */
struct side {
    char *start;
    size_t pitch, slice_pitch;
    struct block *block; /* NULL for pageable memory */
};

struct copy {
    struct side to, from;
    struct cudaExtent extent;
    size_t is_large; /* as wide as the rest, so that memcmp meets no padding */
};

static size_t bytes_of(struct cudaExtent extent)
{
    return extent.width * extent.height * extent.depth;
}

static char *row_of(const struct side *side, size_t y, size_t z)
{
    return side->start + z * side->slice_pitch + y * side->pitch;
}

static size_t span_of(const struct side *side, struct cudaExtent extent)
{
    return (extent.depth - 1) * side->slice_pitch + (extent.height - 1) * side->pitch + extent.width;
}

static struct side reach(struct work *work, struct layers layers, struct cudaExtent extent, enum direction direction)
{
    struct side side = {NULL, layers.pitch, layers.pitch * layers.rows, block_at(layers.start)};
    size_t span = span_of(&side, extent);

    if (!work->result && extent.height > 1 && extent.width > layers.pitch)
        work->result = CUDA_ERROR_INVALID_VALUE;
    work->passes = (double)bytes_of(extent) / (double)span;
    side.start = work_reach(work, layers.start, span, direction);
    return side;
}

/* Cuts `bytes` short where they enter or leave the block's hollow. Returns whether they start in it. */
static bool is_hollow(const struct block *block, const char *at, size_t *bytes)
{
    if (!block || at >= block->hollow.end)
        return false;

    bool inside = at >= block->hollow.start;
    *bytes = MIN(*bytes, (size_t)((inside ? block->hollow.end : block->hollow.start) - at));
    return inside;
}

/* Small work stores all that it writes, so a hollow in its way, which an earlier case left, is given up. */
static void make_solid(struct block *block, const char *start, size_t bytes)
{
    if (block && start < block->hollow.end && start + bytes > block->hollow.start)
        block->hollow = (struct hollow){0};
}

/* A run makes gigabytes of these. The compiler turns the first loop into vector code. */
#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
static void
make_words(char *to, struct contents contents, size_t first, size_t count)
{
    if (!contents.pitch_words && !contents.poison && first + count <= UINT32_MAX) {
        for (size_t i = 0; i < count; i++)
            memcpy(to + 4 * i,
                   &(uint32_t){contents_word((struct contents){contents.seed}, (uint32_t)first + (uint32_t)i)}, 4);
        return;
    }
    for (size_t i = 0; i < count; i++)
        memcpy(to + 4 * i, &(uint32_t){contents_word(contents, first + i)}, 4);
}

/* Those bytes of an array of contents, from `offset` on. */
static void make_contents(char *to, struct contents contents, size_t offset, size_t bytes)
{
    while (bytes) {
        size_t words = offset % 4 ? 0 : bytes / 4, done = words ? 4 * words : 1;

        make_words(to, contents, offset / 4, words);
        if (!words)
            *to = (char)(contents_word(contents, offset / 4) >> offset % 4 * 8);
        to += done;
        offset += done;
        bytes -= done;
    }
}

static void copy_row(const struct copy *copy, char *to, const char *from, size_t left)
{
    struct block *source = copy->from.block;

    for (size_t bytes; (bytes = left); to += bytes, from += bytes, left -= bytes) {
        bool dropped = is_hollow(copy->to.block, to, &bytes), unstored = is_hollow(source, from, &bytes);

        if (dropped && unstored)
            copy->to.block->hollow.contents = source->hollow.contents;
        else if (unstored)
            make_contents(to, source->hollow.contents, (size_t)(from - source->hollow.array), bytes);
        else if (!dropped)
            memmove(to, from, bytes);
    }
}

/* A benchmark makes one copy over and over. */
static bool is_repeat(const struct copy *copy)
{
    static _Thread_local struct copy last;
    size_t bytes = MIN(copy->extent.width, 64);
    bool same = bytes_of(copy->extent) >= REPEAT_BYTES && memcmp(copy, &last, sizeof last) == 0;

    last = *copy;
    return same && memcmp(copy->to.start, copy->from.start, bytes) == 0 &&
           memcmp(copy->to.start + span_of(&copy->to, copy->extent) - bytes,
                  copy->from.start + span_of(&copy->from, copy->extent) - bytes, bytes) == 0;
}

static void run_copy(const void *arguments)
{
    const struct copy *copy = arguments;

    if (is_repeat(copy))
        return;
    if (!copy->is_large)
        make_solid(copy->to.block, copy->to.start, span_of(&copy->to, copy->extent));
    for (size_t z = 0; z < copy->extent.depth; z++)
        for (size_t y = 0; y < copy->extent.height; y++)
            copy_row(copy, row_of(&copy->to, y, z), row_of(&copy->from, y, z), copy->extent.width);
}

/* The driver may have either GPU make a copy, and pools and mappings are open only to those that were named. */
static bool is_closed_to_other_end(const struct block *block, const struct block *other)
{
    return block && (block->pool || block->handle) && block_place(other) != HOST &&
           !block_is_open_to(block, other->gpu);
}

static int slot_of(const struct block *block)
{
    return block_place(block) == HOST ? -1 : described[block->gpu].slot;
}

CUresult submit_copy(struct work work, struct layers to, struct layers from, struct cudaExtent extent, bool in_large)
{
    if (!bytes_of(extent))
        return work.result;

    struct copy copy = {reach(&work, to, extent, WRITES), reach(&work, from, extent, READS), extent, in_large};
    copy.is_large |= span_of(&copy.to, extent) >= LARGE_BYTES;
    if (!work.is_kernel && (is_closed_to_other_end(copy.to.block, copy.from.block) ||
                            is_closed_to_other_end(copy.from.block, copy.to.block)))
        return CUDA_ERROR_INVALID_VALUE;

    bool is_lost = slot_of(copy.from.block) == NODE.broken_from && slot_of(copy.to.block) == NODE.broken_to;
    is_lost |= !work.result && bytes_of(extent) == sizeof(uint32_t) && is_held_back(copy.from.start, work.stream);
    CUresult result = SUBMIT(&work, is_lost ? NULL : run_copy, copy);
    if (!result && !work.is_kernel && !work.stream->capture && (!copy.to.block || !copy.from.block)) {
        spend(PACE_CPU, 0, (double)bytes_of(extent) / (NODE.cpu * 1e9)); /* the CPU stages it, during the call */
        work_wait_until(work.stream->busy_until);
    }
    return result;
}

struct fill {
    struct side to;
    struct cudaExtent extent;
    uint32_t word;
};

static void fill_row(char *to, uint32_t word, size_t bytes)
{
    for (size_t at = 0; at + 4 <= bytes; at += 4)
        memcpy(to + at, &word, 4);
    memcpy(to + bytes / 4 * 4, &word, bytes % 4);
}

static void run_memset(const void *arguments)
{
    const struct fill *fill = arguments;
    size_t width = fill->extent.width;

    if (width >= LARGE_BYTES) {
        fill_row(fill->to.start, fill->word, END_BYTES);
        fill_row(fill->to.start + width - END_BYTES, fill->word, END_BYTES);
        return;
    }
    make_solid(fill->to.block, fill->to.start, span_of(&fill->to, fill->extent));
    for (size_t z = 0; z < fill->extent.depth; z++)
        for (size_t y = 0; y < fill->extent.height; y++)
            fill_row(row_of(&fill->to, y, z), fill->word, width);
}

CUresult submit_memset(struct work work, struct layers to, uint32_t value, size_t element_bytes,
                       struct cudaExtent extent)
{
    uint32_t word = element_bytes == 1 ? (uint8_t)value * 0x01010101u : element_bytes == 2 ? value * 0x10001u : value;

    extent.width *= element_bytes;
    if (!bytes_of(extent))
        return work.result;
    if (!block_at(to.start) || (uintptr_t)to.start % element_bytes)
        return CUDA_ERROR_INVALID_VALUE;

    struct fill fill = {reach(&work, to, extent, WRITES), extent, word};
    return SUBMIT(&work, run_memset, fill);
}

struct array_job {
    struct contents contents;
    struct block *block;
    char *array;
    size_t bytes;
    uint64_t *wrong;
};

static void write_contents(const void *arguments)
{
    const struct array_job *job = arguments;

    make_solid(job->block, job->array, job->bytes);
    if (job->block && job->bytes >= LARGE_BYTES)
        job->block->hollow = (struct hollow){job->array, job->array + END_BYTES,
                                             job->array + (job->bytes - END_BYTES) / 4 * 4, job->contents};
    for (size_t at = 0, bytes; (bytes = job->bytes - at); at += bytes)
        if (!is_hollow(job->block, job->array + at, &bytes))
            make_contents(job->array + at, job->contents, at, bytes);
}

static void check_contents(const void *arguments)
{
    const struct array_job *job = arguments;
    char right[4 * KIB];

    for (size_t at = 0, bytes; (bytes = job->bytes - at); at += bytes) {
        if (is_hollow(job->block, job->array + at, &bytes))
            continue;
        bytes = MIN(bytes, sizeof right);
        make_contents(right, job->contents, at, bytes);
        if (memcmp(right, job->array + at, bytes) != 0)
            for (size_t i = 0; i < bytes; i++)
                *job->wrong = right[i] != job->array[at + i] ? (at + i) / 4 + 1 : *job->wrong;
    }
}

cudaError_t contents_write(struct contents contents, void *array, uint64_t bytes, cudaStream_t stream)
{
    struct work work = kernel_in(stream);
    struct array_job job = {contents, block_at(array), work_reach(&work, array, bytes, WRITES), bytes, NULL};

    return LAUNCH(&work, write_contents, job);
}

cudaError_t contents_check(struct contents contents, const void *array, uint64_t bytes, uint64_t *wrong,
                           cudaStream_t stream)
{
    struct work work = kernel_in(stream);
    struct array_job job = {contents, block_at(array), work_reach(&work, array, bytes, READS), bytes,
                            work_reach(&work, wrong, sizeof *wrong, WRITES)};

    return LAUNCH(&work, check_contents, job);
}

cudaError_t contents_move(void *to, const void *from, uint64_t bytes, unsigned multiprocessors, cudaStream_t stream)
{
    if (((uintptr_t)to | (uintptr_t)from) % 16)
        return runtime_answer(CUDA_ERROR_ILLEGAL_ADDRESS);
    return runtime_answer(submit_copy(kernel_in(stream), (struct layers){.start = to}, (struct layers){.start = from},
                                      (struct cudaExtent){bytes, 1, 1}, false));
}

void *module_variable(void *on_each_gpu[GPUS_MOST], size_t bytes, enum block_type type)
{
    void **variable = &on_each_gpu[current_gpu()];

    if (!*variable && type == BLOCK_MANAGED)
        cudaMallocManaged(variable, bytes, cudaMemAttachGlobal);
    else if (!*variable)
        (void)RUNTIME(cuMemAlloc((CUdeviceptr *)variable, bytes)); /* which a capture allows */
    return *variable;
}

/* Its address on the current GPU stands for the symbol. */
const void *contents_symbol(void)
{
    static void *symbol[GPUS_MOST];

    return module_variable(symbol, CONTENTS_SYMBOL_BYTES, BLOCK_DEVICE);
}

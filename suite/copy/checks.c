/* The cases of the copy group, each a choice of memories and sizes for the bench. */
#include "suite/copy/bench.h"

static void staged(struct trial *t)
{
    struct bench bench;

    if (!bench_open(&bench, t, SMALL | LARGE))
        return;

    const struct buffer *device = trial_array(t, "device", bench.bytes);
    const struct buffer *host = trial_array(t, t->cell->input->name, bench.bytes);

    try_pair(&bench, host, device);
    try_pair(&bench, device, host);
}

static void skip_pairs_with(struct trial *t, const struct memory_kind *other, const struct error *why)
{
    const struct memory_kind *ends[] = {cell_memory(t->cell), other};
    char what[PAIR_NAME_BYTES];

    for (int from = 0; from <= (ends[0]->place == PLACE_PEER); from++) {
        FORMAT_STRING(what, PAIR_NAME, ends[from]->term.name, ends[!from]->term.name);
        trial_report(t, what, STATUS_SKIP, "%s", why->message);
    }
}

/* The driver may have either GPU make a copy between the two, and pools and mappings are open only to the one named. */
static bool open_to_peer(struct trial *t, const struct buffer *buffer)
{
    const struct memory_operations *operations = operations_of(buffer->kind);
    const struct gpu *gpu = &t->machine->gpu;
    struct error error;

    if (!operations->open_to)
        return true;

    bool open = RUNTIME_OK(t, cudaSetDevice, gpu->peer);

    if (open && operations->open_to(buffer, gpu->peer, &error) != 0) {
        skip_pairs_with(t, buffer->kind, &error);
        open = false;
    }
    return RUNTIME_OK(t, cudaSetDevice, gpu->ordinal) && open;
}

/* Only the peer's own case may touch it, so that one goes both ways. The case's kind is taken last, as the new one. */
static void to_every_kind(struct trial *t, unsigned sizes)
{
    const struct buffer *others[CACHED_BUFFERS_MOST];
    size_t count = 0;
    struct bench bench;

    if (!bench_open(&bench, t, sizes))
        return;
    FOR_EACH (const struct memory_kind, kind, memory_kinds, all_kinds.count) {
        struct error denial = {0};

        if ((kind->place != PLACE_DEVICE && kind->place != PLACE_HOST) || machine_lacks(t->machine, kind->needs))
            continue;
        others[count] = trial_array_if_granted(t, kind, bench.bytes, &denial);
        if (others[count])
            count++;
        else
            skip_pairs_with(t, kind, &denial);
    }

    const struct buffer *own = trial_array(t, cell_value(t->cell, &axis_memory), bench.bytes);

    for (size_t i = 0; i < count && !t->ended; i++) {
        if (own->kind->place != PLACE_PEER) {
            try_pair(&bench, own, others[i]);
        } else if (open_to_peer(t, others[i])) {
            try_pair(&bench, own, others[i]);
            try_pair(&bench, others[i], own);
        }
    }
}

static void small_copies(struct trial *t)
{
    to_every_kind(t, SMALL);
}

static void large_copies(struct trial *t)
{
    to_every_kind(t, LARGE);
}

static void memsets(struct trial *t)
{
    struct bench bench;

    if (cell_memory(t->cell)->type == TYPE_PAGEABLE)
        trial_skip(t, "a memset is for memory that CUDA knows");
    else if (bench_open(&bench, t, SMALL | LARGE))
        try_pair(&bench, NULL, trial_array(t, cell_value(t->cell, &axis_memory), bench.bytes));
}

#define COPIES "cudaMemcpy and its forms"
#define WRITES_ITS_RANGE " writes its range, and nothing outside it."

static const struct input staged_kinds[] = {{"pageable", 0}, {"pinned", 0}};

const struct check copy_staged = {
    .id = "copy/staged",
    .claim = "Between this memory and the device, every form of copy, small or large," WRITES_ITS_RANGE,
    .source = COPIES,
    .needs = NEEDS_GPU,
    .run = staged,
    .inputs = staged_kinds,
    .input_count = COUNT_OF(staged_kinds),
    .input_bytes = sizeof *staged_kinds,
};

const struct check copy_small = {
    .id = "copy/small",
    .claim = "From this memory to every kind, every form of copy, on both sides of 64 KiB," WRITES_ITS_RANGE,
    .source = COPIES,
    .from = PRESET_DEFAULT,
    .needs = NEEDS_GPU,
    .run = small_copies,
    .each_memory_kind = true,
};

const struct check copy_large = {
    .id = "copy/large",
    .claim = "From this memory to every kind, every form of copy, on both sides of 1, 2 and 4 MiB," WRITES_ITS_RANGE,
    .source = COPIES,
    .from = PRESET_FULL,
    .needs = NEEDS_GPU,
    .run = large_copies,
    .each_memory_kind = true,
};

const struct check copy_memset = {
    .id = "copy/memset",
    .claim = "Every form of memset, small or large," WRITES_ITS_RANGE,
    .source = "cudaMemset and its forms",
    .from = PRESET_DEFAULT,
    .needs = NEEDS_GPU,
    .run = memsets,
    .each_memory_kind = true,
};

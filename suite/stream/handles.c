/* What a stream handle names, however it is kept. */
#include <string.h>

#include "kernels/checks/work.h"
#include "suite/common/check_support.h"
#include "suite/stream/per_thread.h"

static intmax_t runtime_id(struct trial *t, cudaStream_t stream)
{
    unsigned long long id = 0;

    RUNTIME_OK(t, cudaStreamGetId, stream, &id);
    return (intmax_t)id;
}

/* Both APIs must accept the handle, and a kernel must run in it. */
static void expect_usable(struct trial *t, cudaStream_t stream)
{
    const uint32_t seed = 7;
    unsigned long long by_driver = 0;
    CUcontext current = NULL, owner = NULL;
    uint32_t *words = poisoned_words(t);

    if (!words || !DRIVER_OK(t, cuCtxGetCurrent, &current))
        return;
    if (expect_text(t, "cuStreamGetId", driver_word(driver_open()->cuStreamGetId(stream, &by_driver)), "success"))
        expect_equal(t, "same id in both APIs", (intmax_t)by_driver, runtime_id(t, stream));
    if (expect_text(t, "cuStreamGetCtx", driver_word(driver_open()->cuStreamGetCtx(stream, &owner)), "success"))
        expect_text(t, "context", address_word(owner, current), "same");
    if (expect_text(t, "launch", runtime_word(work_fill(words, FILL_WORDS, seed, stream, NULL)), "success"))
        expect_filled(t, "output", stream, words, seed);
}

static bool assigned(struct trial *t, cudaStream_t *original, void **erased)
{
    *erased = *original = trial_stream(t);
    return *original != NULL;
}

static bool through_integer(struct trial *t, cudaStream_t *original, void **erased)
{
    *original = trial_stream(t);

    volatile uintptr_t integer = (uintptr_t)*original;

    *erased = (void *)integer;
    return *original != NULL;
}

/* The bytes that CUDA wrote, as the handle that it meant. */
static bool adopt(struct trial *t, cudaStream_t *original, void **erased)
{
    memcpy(original, erased, sizeof *erased);
    trial_adopt_stream(t, *original);
    return true;
}

static bool created_by_runtime(struct trial *t, cudaStream_t *original, void **erased)
{
    return RUNTIME_OK(t, cudaStreamCreate, (cudaStream_t *)erased) && adopt(t, original, erased);
}

static bool created_by_driver(struct trial *t, cudaStream_t *original, void **erased)
{
    return DRIVER_OK(t, cuStreamCreate, (CUstream *)erased, CU_STREAM_DEFAULT) && adopt(t, original, erased);
}

static const struct erasure {
    struct input input;
    bool (*make)(struct trial *t, cudaStream_t *original, void **erased);
} erasures[] = {
    {{"assigned", 0}, assigned},
    {{"through-integer", 0}, through_integer},
    {{"created-by-runtime", 0}, created_by_runtime},
    {{"created-by-driver", 0}, created_by_driver},
};

static void void_pointer(struct trial *t)
{
    const struct erasure *erasure = trial_input(t);
    void *slots[] = {t, NULL, t};
    cudaStream_t original, other = trial_stream(t);

    if (!other || !erasure->make(t, &original, &slots[1]))
        return;
    expect_text(t, "neighbouring bytes untouched", yes_or_no(slots[0] == t && slots[2] == t), "yes");
    expect_equal(t, "same stream", runtime_id(t, slots[1]), runtime_id(t, original));
    expect_text(t, "differs from another stream", yes_or_no(runtime_id(t, slots[1]) != runtime_id(t, other)), "yes");
    expect_usable(t, slots[1]);
    observe_text(t, "handle fits 32 bits", "%s", yes_or_no((uintptr_t)original <= UINT32_MAX));
}

const struct check stream_void_pointer = {
    .id = "stream/void-pointer",
    .claim = "A stream kept in a void *, or created into one, is the same stream and runs work.",
    .source = "cudaStream_t; cudaStreamGetId; cuStreamGetCtx",
    .needs = NEEDS_GPU,
    .run = void_pointer,
    INPUTS(erasures),
};

static const struct special {
    struct input input;
    cudaStream_t handle;
    bool per_thread;
} specials[] = {
    {{"zero", 0}, NULL, false},
    {{"legacy", 0}, cudaStreamLegacy, false},
    {{"per-thread", 0}, cudaStreamPerThread, true},
};

struct elsewhere {
    cudaStream_t handle;
    int ordinal;
    CUresult without_context;
    cudaError_t status;
    unsigned long long id;
};

static void *ask_elsewhere(void *argument)
{
    struct elsewhere *asked = argument;
    CUcontext context;

    asked->without_context = driver_open()->cuStreamGetCtx(asked->handle, &context);
    asked->status = cudaSetDevice(asked->ordinal);
    if (asked->status == cudaSuccess)
        asked->status = cudaStreamGetId(asked->handle, &asked->id);
    return NULL;
}

static void special_handle(struct trial *t)
{
    const struct special *special = trial_input(t);
    struct elsewhere elsewhere = {.handle = special->handle, .ordinal = t->machine->gpu.ordinal};
    intmax_t id = runtime_id(t, special->handle);
    unsigned long long per_thread_zero;

    expect_usable(t, special->handle);
    if (!on_new_thread(t, ask_elsewhere, &elsewhere) || !trial_runtime_ok(t, "cudaStreamGetId", elsewhere.status) ||
        !RUNTIME_OK(t, per_thread_default_id, &per_thread_zero))
        return;
    expect_text(t, "cuStreamGetCtx without a context", driver_word(elsewhere.without_context), "invalid-context");
    expect_text(t, "same stream on another thread", yes_or_no((intmax_t)elsewhere.id == id),
                yes_or_no(!special->per_thread));
    expect_text(t, "is stream 0 in an ordinary file", yes_or_no(runtime_id(t, NULL) == id),
                yes_or_no(!special->per_thread));
    expect_text(t, "is stream 0 in a per-thread file", yes_or_no((intmax_t)per_thread_zero == id),
                yes_or_no(special->per_thread));
}

const struct check stream_special = {
    .id = "stream/special",
    .claim = "A special handle names the current context's legacy stream, or the calling thread's own.",
    .source = "cuStreamGetCtx; cudaStreamGetId; CUDA Runtime API, stream synchronization behavior",
    .needs = NEEDS_GPU,
    .run = special_handle,
    INPUTS(specials),
};

static void unique_ids(struct trial *t)
{
    enum { STREAMS = 1000 };
    intmax_t ids[STREAMS], repeats = 0;
    uintptr_t handles[STREAMS];
    bool handle_reused = false;

    for (size_t i = 0; i < STREAMS; i++) {
        cudaStream_t stream;

        if (!RUNTIME_OK(t, cudaStreamCreate, &stream))
            return;
        ids[i] = runtime_id(t, stream);
        handles[i] = (uintptr_t)stream;
        cudaStreamDestroy(stream);
        for (size_t earlier = 0; earlier < i; earlier++) {
            repeats += ids[earlier] == ids[i];
            handle_reused |= handles[earlier] == handles[i];
        }
    }
    expect_equal(t, "repeated ids", repeats, 0);
    observe_text(t, "handles are reused", "%s", yes_or_no(handle_reused));
}

const struct check stream_unique_ids = {
    .id = "stream/unique-ids",
    .claim = "A stream's id is never given again, even if its handle is.",
    .source = "cudaStreamGetId",
    .needs = NEEDS_GPU,
    .run = unique_ids,
};

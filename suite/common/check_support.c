#include "suite/common/check_support.h"

#include <pthread.h>
#include <unistd.h>

#include "kernels/pattern.h"
#include "suite/common/contents.h"

static const struct {
    cudaError_t runtime;
    CUresult driver;
    const char *word;
} results[] = {
    {cudaSuccess, CUDA_SUCCESS, "success"},
    {cudaErrorInvalidValue, CUDA_ERROR_INVALID_VALUE, "invalid-value"},
    {cudaErrorInitializationError, CUDA_ERROR_NOT_INITIALIZED, "not-initialized"},
    {cudaErrorDeviceUninitialized, CUDA_ERROR_INVALID_CONTEXT, "invalid-context"},
    {cudaErrorInvalidDevice, CUDA_ERROR_INVALID_DEVICE, "invalid-device"},
    {cudaErrorSymbolNotFound, CUDA_ERROR_NOT_FOUND, "not-found"},
    {cudaErrorNotSupported, CUDA_ERROR_NOT_SUPPORTED, "not-supported"},
};

const char *runtime_word(cudaError_t result)
{
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (results[i].runtime == result)
            return results[i].word;
    return cudaGetErrorName(result);
}

const char *driver_word(CUresult result)
{
    for (size_t i = 0; i < COUNT_OF(results); i++)
        if (results[i].driver == result)
            return results[i].word;
    return driver_error_name(result);
}

const char *address_word(const void *address, const void *reference)
{
    return !address ? "zero" : address == reference ? "same" : "other";
}

const char *yes_or_no(bool answer)
{
    return answer ? "yes" : "no";
}

bool on_new_thread(struct trial *t, void *(*function)(void *argument), void *argument)
{
    pthread_t thread;

    return (pthread_create(&thread, NULL, function, argument) == 0 && pthread_join(thread, NULL) == 0) ||
           trial_error(t, "cannot start a thread");
}

bool host_can_read(const void *address, unsigned char *byte)
{
    int ends[2];

    if (pipe(ends) != 0)
        return false;

    bool readable = write(ends[1], address, 1) == 1 && read(ends[0], byte, 1) == 1;

    close(ends[0]);
    close(ends[1]);
    return readable;
}

static void destroy_event(void *event)
{
    cudaEventDestroy(event);
}

cudaEvent_t trial_event(struct trial *t, unsigned flags)
{
    cudaEvent_t event;

    if (!RUNTIME_OK(t, cudaEventCreateWithFlags, &event, flags))
        return NULL;
    trial_defer(t, destroy_event, event);
    return event;
}

cudaError_t event_poll(cudaEvent_t event)
{
    cudaError_t result;

    while ((result = cudaEventQuery(event)) == cudaErrorNotReady)
        continue;
    return result;
}

bool expect_contents(struct trial *t, const char *what, const struct buffer *buffer, size_t bytes,
                     struct contents contents)
{
    uint64_t wrong;

    return !t->ended && buffer_check(t, buffer, bytes, contents, &wrong) &&
           expect_that(t, what, !wrong, "the word at byte %ju is wrong", (uintmax_t)(wrong - 1) * 4);
}

/* The pattern is odd, so zero is poison. */
uint32_t *poisoned_words(struct trial *t)
{
    uint32_t *words = trial_scratch(t);

    if (!RUNTIME_OK(t, cudaMemset, words, 0, FILL_WORDS * sizeof *words) || !RUNTIME_OK(t, cudaDeviceSynchronize, ))
        return NULL;
    return words;
}

void expect_filled(struct trial *t, const char *what, cudaStream_t stream, const uint32_t *words, uint32_t seed)
{
    uint32_t *copy = trial_allocate(t, FILL_WORDS * sizeof *copy);
    size_t wrong = 0;

    if (!copy || !RUNTIME_OK(t, cudaStreamSynchronize, stream) ||
        !RUNTIME_OK(t, cudaMemcpy, copy, words, FILL_WORDS * sizeof *copy, cudaMemcpyDeviceToHost))
        return;
    for (size_t i = 0; i < FILL_WORDS; i++)
        wrong += copy[i] != pattern(seed, i);
    expect_that(t, what, wrong == 0, "expected the kernel's output, got %zu wrong words of %d", wrong, FILL_WORDS);
}

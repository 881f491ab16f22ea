/* What the checks that use CUDA share. Functions that return false or NULL have ended the case. */
#ifndef SUITE_COMMON_CHECK_SUPPORT_H
#define SUITE_COMMON_CHECK_SUPPORT_H

#include "harness/trial/gpu.h"
#include "kernels/contents.h"

/* A short word for a call's result, such as "success" or "invalid-value"; the same in the runtime and the driver. */
const char *runtime_word(cudaError_t result);
const char *driver_word(CUresult result);

/* "zero", "same" or "other": rows hold no raw address. */
const char *address_word(const void *address, const void *reference);

const char *yes_or_no(bool answer);

/* Runs function(argument) on a new thread, which has no current context, and waits for it. */
bool on_new_thread(struct trial *t, void *(*function)(void *argument), void *argument);

/* True if the CPU can read the byte, which it then gives. The kernel does the reading, so any address is safe. */
bool host_can_read(const void *address, unsigned char *byte);

/* A new event, which the trial destroys. */
cudaEvent_t trial_event(struct trial *t, unsigned flags);

/* Asks cudaEventQuery until it answers anything but "not ready". */
cudaError_t event_poll(cudaEvent_t event);

/* States that the buffer holds these contents, and returns whether it does. */
bool expect_contents(struct trial *t, const char *what, const struct buffer *buffer, size_t bytes,
                     struct contents contents);

enum { FILL_WORDS = 1 << 14 };

/* The trial's scratch memory, with FILL_WORDS words poisoned and the GPU idle. */
uint32_t *poisoned_words(struct trial *t);

/* Waits for the stream, and states that the words are what work_fill writes for this seed. */
void expect_filled(struct trial *t, const char *what, cudaStream_t stream, const uint32_t *words, uint32_t seed);

#endif

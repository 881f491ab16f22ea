/* Why a call failed, in words for the user. A function that takes one returns 0, or -1 after filling it in. */
#ifndef SUPPORT_ERROR_H
#define SUPPORT_ERROR_H

#include <stdbool.h>

#include "base/support/common.h"

struct error {
    char message[1024];
    bool no_memory; /* the machine is the cause, and not the input */
};

/* All return -1. The second appends the text of errno. */
int error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);
int error_from_errno(struct error *error, const char *format, ...) PRINTF_LIKE(2);

int error_no_memory(struct error *error);

/* For a mistake in memlens's own declarations, which no input can cause and any test of them shows. It aborts. */
_Noreturn void bug(const char *format, ...) PRINTF_LIKE(1);

#endif

#include "base/support/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int error_set(struct error *error, const char *format, ...)
{
    struct error fresh = {.no_memory = false}; /* the arguments may quote the old message */
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
    return -1;
}

int error_from_errno(struct error *error, const char *format, ...)
{
    int code = errno;
    struct error context;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(context.message, sizeof context.message, format, arguments);
    va_end(arguments);
    error_set(error, "%s: %s", context.message, strerror(code));
    error->no_memory = code == ENOMEM;
    return -1;
}

int error_no_memory(struct error *error)
{
    *error = (struct error){"out of memory", true};
    return -1;
}

void bug(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fputs("memlens: a bug: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

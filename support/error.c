#include "support/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int error_set(struct error *error, const char *format, ...)
{
    struct error fresh; /* the arguments may quote the old message */
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
    return -1;
}

int error_from_errno(struct error *error, const char *format, ...)
{
    const char *cause = strerror(errno);
    struct error context;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(context.message, sizeof context.message, format, arguments);
    va_end(arguments);
    return error_set(error, "%s: %s", context.message, cause);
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

#ifndef LIB_CLOCK_H
#define LIB_CLOCK_H

#include <time.h>

/* Seconds on the host's monotonic clock. */
static inline double clock_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif

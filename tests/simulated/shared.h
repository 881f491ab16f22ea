/* One sparse file that the processes of a run inherit. It holds what they have in common, and then the node's memory.
 */
#ifndef TESTS_SIMULATED_SHARED_H
#define TESTS_SIMULATED_SHARED_H

#include <stdatomic.h>
#include <stdbool.h>
#include <sys/types.h>

#include "description.h"

enum { USERS_MOST = 8 };

extern struct shared {
    double now; /* the clock of each process's first thread; the processes take turns */
    _Atomic uint64_t processes, file_used;
    bool measured[GPUS_MOST];           /* a run has begun there, so its counters have risen */
    pid_t users[GPUS_MOST][USERS_MOST]; /* that have had a context there, and may have ended */
    bool fallen[GPUS_MOST];             /* off the bus */
    double event_time;                  /* of the one event that processes can share */
    uint32_t held_mark;                 /* the latest producer's, and when it is written */
    double held_until;
    pid_t guest; /* the process that was bound to another's core, and that core */
    int guest_core;
} * shared;

extern int shared_file;

/* Opens the inherited file, or makes one. */
int shared_open(struct error *error);

/* This process has a context on the GPU until it ends. */
void shared_add_user(int gpu);
int shared_count_users(int gpu);

#endif

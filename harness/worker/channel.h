/* Messages between the parent and a worker. Both are the same program, so structs travel as they are. */
#ifndef HARNESS_WORKER_CHANNEL_H
#define HARNESS_WORKER_CHANNEL_H

#include <signal.h>

#include "harness/trial/outcome.h"

/* The worker's end. */
enum { CHANNEL_DESCRIPTOR = 3 };

enum request {
    REQUEST_IDENTIFY, /* then a gpu_choice; answered by a gpu */
    REQUEST_DESCRIBE, /* then a gpu; answered by a gpu */
    REQUEST_WATCH,    /* the same */
    REQUEST_SETUP,    /* then a executor_setup */
    REQUEST_CASE,     /* then a case_request; answered by an outcome */
    REQUEST_JOB,      /* from a worker to its partner; see partner.c */
};

struct case_request {
    char id[CASE_ID_BYTES];
    bool in_round;
};

enum receipt { RECEIVED, RECEIPT_CLOSED, RECEIPT_LATE, RECEIPT_INTERRUPTED };

/* The signal that asked the parent to stop, or 0. The command that installs the handler sets it. */
extern volatile sig_atomic_t stop_signal;

bool channel_send(int channel, const void *bytes, size_t length);
bool channel_request(int channel, enum request request, const void *bytes, size_t length);

/* `patience` is in seconds, and may be INFINITY. The time for which this process was suspended does not count. */
enum receipt channel_receive(int channel, void *bytes, size_t length, double patience);

/* A case may send outcomes before its final one. After a failure, `outcome` is the last that came whole. */
bool channel_send_outcome(int channel, const struct outcome *outcome, bool final);
enum receipt channel_receive_outcome(int channel, struct outcome *outcome, double patience);

#endif

/*
 * Work for a GPU: a kernel, a copy or a memset. As it is submitted its accesses are checked and its time is reckoned.
 * It runs on the CPU, in the order of submission, and only once the thread waits or its time has come. So a program
 * that forgets to wait reads old data.
 */
#ifndef TESTS_SIMULATED_WORK_H
#define TESTS_SIMULATED_WORK_H

#include "blocks.h"

struct CUstream_st {
    unsigned long long id;
    int gpu, priority;
    unsigned flags;
    double busy_until;
    CUaccessPolicyWindow window;
    CUgraph capture; /* that takes its work */
};

/* A special handle names one of the current context's. NULL if there is no such context. */
CUstream stream_of(CUstream handle);
unsigned long long new_stream_id(void);

/* Work goes as fast as its busiest path. */
enum path { PATH_DEVICE, PATH_FROM_PEER, PATH_TO_PEER, PATH_FROM_HOST, PATH_TO_HOST, PATH_COUNT };
enum direction { READS, WRITES };

typedef void work_function(const void *arguments);

struct work {
    CUstream stream;
    CUresult result; /* the first objection */
    bool is_kernel;
    double passes; /* over the arrays that are reached from now on; 0 for one that costs no time */
    double bytes[PATH_COUNT], device_footprint;
    int peer;                          /* the other GPU, if it reaches one */
    double gpu_seconds, fault_seconds; /* besides moving those bytes */
    CUaccessPolicyWindow window;
    work_function *run;
    _Alignas(max_align_t) char arguments[160];
};

enum { NODES_MOST = 8 };

struct CUgraph_st {
    struct CUgraphNode_st {
        struct work work;
    } nodes[NODES_MOST];
    size_t count;
    CUgraphNode latest;
};

/* One of the copy engines. */
struct work work_in(CUstream stream);
/* A kernel, as the runtime launches it. */
struct work kernel_in(CUstream stream);

/* Returns where the work finds those bytes. If it may not, the work fails, and never runs. */
void *work_reach(struct work *work, const void *address, size_t bytes, enum direction direction);

/* `run` may be NULL. */
CUresult work_submit(struct work *work, work_function *run, const void *arguments, size_t bytes);
#define SUBMIT(work, run, arguments) work_submit(work, run, &(arguments), sizeof(arguments))
#define LAUNCH(work, run, arguments) runtime_answer(SUBMIT(work, run, arguments))

/* Once the thread that kept a copy going beside the timed one has stopped. */
void work_end_copies_beside(void);

/* Each runs all that this thread has submitted. */
void work_wait_until(double time);
void work_wait_for_all(void);
/* For a thread that reads the clock, and may be spinning until a kernel writes. */
void work_make_progress(void);

#endif

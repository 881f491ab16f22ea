/* Runs the caller's steps, to time them or to see what they leave in L2. */
#ifndef LIB_STEPS_H
#define LIB_STEPS_H

#include "libmemlens/src/guard.h"
#include "libmemlens/src/probe.h"

/* Short steps are repeated until a sample takes this long. */
#define SHORT_SAMPLE_SECONDS 0.0005
#define LONG_SAMPLE_SECONDS 0.005

/* The fewest steps that fill the cache before a timing, and before a reading. */
enum { UNTIMED_STEPS = 2, FILLING_STEPS = 3 };

/* The seconds of each of the program's steps, and their weighted mean. */
struct timing {
    double each[MEMLENS_STEPS_MOST], mean;
};

/* Large: allocate it. Its functions return false after noting the cause in the tools; see applier_failure. */
struct steps {
    struct applier *applier;
    struct probe probe;
    struct guard guard;
    size_t made, guarded; /* how many steps have run, and how many had when the guard last looked */
    struct timing pace;   /* of the untouched steps */
    double gpu_seconds;   /* of the steps in all timings */
    double host_seconds;  /* for which the host was inside those steps */
};

/*
 * The first three let the guard look. Beginning captures the steps and runs each once. steps_guard looks ever more
 * rarely, and disturbs L2 when it does.
 */
bool steps_begin(struct steps *steps, const struct memlens_setting *setting);
bool steps_guard(struct steps *steps, const struct memlens_setting *setting);
bool steps_guard_now(struct steps *steps, const struct memlens_setting *setting);
void steps_close(struct steps *steps);

/* Each step in turn, `count` times. */
bool steps_run(struct steps *steps, const struct memlens_setting *setting, int count);

/* Sets a rough pace, and refuses a step most of whose work the stream does not wait for. */
bool steps_find_pace(struct steps *steps, const struct memlens_setting *setting);

/* Steps run back to back, as users run them, unless the program has a reset between them. */
bool steps_time(struct steps *steps, const struct memlens_setting *setting, double sample_seconds, bool fill_first,
                struct timing *timing);

/* Starts with an empty L2, and runs whatever leaves it in the state that is to be read. */
typedef bool l2_filler(struct steps *steps, const void *context);

/* The share of some buffers in L2 after `fill`. NAN if it is unclear, whose cause is then left in the tools. */
bool steps_read_residency(struct steps *steps, const struct shape *buffers, size_t count, l2_filler *fill,
                          const void *context, struct memlens_share *share);

#endif

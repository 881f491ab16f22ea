/* One case while it runs: what it may ask for, and how it reports. trial/gpu.h adds the CUDA side. */
#ifndef HARNESS_TRIAL_TRIAL_H
#define HARNESS_TRIAL_TRIAL_H

#include <stdint.h>

#include "harness/trial/executor_state.h"

enum { TRIAL_CLEANUPS = 64 };

struct trial {
    const struct cell *cell;
    const struct machine *machine;
    struct executor *executor;
    struct outcome *outcome;

    bool ended;          /* by a skip or an error, after which reports are ignored */
    bool pages_may_move; /* set while managed memory is not to be held to its place */
    struct {
        void (*release)(void *resource);
        void *resource;
    } cleanups[TRIAL_CLEANUPS];
    size_t cleanup_count;
};

/* The element of the check's table that this case stands for. */
static inline const void *trial_input(const struct trial *t)
{
    return t->cell->input;
}

/* These end the case with one row, in place of anything reported so far but failures. They return false. */
bool trial_skip(struct trial *t, const char *format, ...) PRINTF_LIKE(2);
bool trial_error(struct trial *t, const char *format, ...) PRINTF_LIKE(2);

/* A skip that leaves the run without a verdict: memory is taken or misplaced, or a permission is missing. */
bool trial_deny(struct trial *t, const char *format, ...) PRINTF_LIKE(2);

/* The same for output that did not verify: the case fails and gives no figure. */
bool trial_wrong_output(struct trial *t, const char *format, ...) PRINTF_LIKE(2);

/* The same for a documented call that the driver turns down: a measurement has an error, and any other case fails. */
bool trial_refused(struct trial *t, const char *format, ...) PRINTF_LIKE(2);

/*
 * Statements, each a row with `what` as its metric. Of several with the same `what`, the first of the worst is kept.
 * Unmet, they fail, or warn in a case whose strength is an expectation. They return whether they were met.
 * expect_that's message says what was expected and what came instead.
 */
bool expect_that(struct trial *t, const char *what, bool met, const char *format, ...) PRINTF_LIKE(4);
bool expect_equal(struct trial *t, const char *what, intmax_t got, intmax_t expected);
bool expect_text(struct trial *t, const char *what, const char *got, const char *expected);

/* A row with any status, such as a skip of one part or a known defect. NULL if it was not the one kept. */
struct finding *trial_report(struct trial *t, const char *what, enum status status, const char *format, ...)
    PRINTF_LIKE(4);

/* Rows of class `observation`, in a case of any strength. They must be the same in every run on one machine. */
void observe_text(struct trial *t, const char *what, const char *format, ...) PRINTF_LIKE(3);
void observe_number(struct trial *t, const char *what, double value, const char *unit);

/* Hands on what a case that has failed has found so far, in case it then crashes. The harness calls it. */
void trial_publish_failures(const struct trial *t);

/* Calls release(resource) when the case is over, latest first. */
void trial_defer(struct trial *t, void (*release)(void *resource), void *resource);

/* Zeroed host memory that the trial frees. NULL after ending the case. */
void *trial_allocate(struct trial *t, size_t bytes);

/*
 * Buffers of a memory kind, which the trial releases; NULL after ending the case. trial_buffer is a new allocation
 * of exactly this size. trial_array may be an earlier, larger one, and is where the cell's agent should find it.
 */
const struct buffer *trial_buffer(struct trial *t, const char *kind, size_t bytes);
const struct buffer *trial_array(struct trial *t, const char *kind, size_t bytes);
/* Such an array at an end, such as one of cell_end's. */
const struct buffer *trial_array_at(struct trial *t, struct end end, size_t bytes);
/* One that the case can do without. For want of room or permission it is NULL, and the case goes on to skip a row. */
const struct buffer *trial_array_if_granted(struct trial *t, const struct memory_kind *kind, size_t bytes,
                                            struct error *denial);

/*
 * For a case that calls a kind's operations itself. The first fills in what `allocate` expects, if there is room; the
 * second takes what an operation returned. False after ending the case.
 */
bool trial_describe_buffer(struct trial *t, const struct memory_kind *kind, size_t bytes, struct buffer *buffer);
bool trial_memory_ok(struct trial *t, int status, const struct memory_kind *kind, size_t bytes,
                     const struct error *error);

/* False after skipping the case, if the driver has an array elsewhere than its kind says. trial_time asks this. */
bool trial_arrays_stayed(struct trial *t);

/* The cell's size in bytes, which goes to the `bytes` column. 0 after ending the case. */
size_t trial_size(struct trial *t);

/* The NUMA node that the cell asks for, by default the near one. -1 after ending the case. */
int trial_node(struct trial *t);
int trial_node_of(struct trial *t, const struct axis *axis);

#endif

/*
 * Puts a choice in force, and takes it back. The search and a plan both use this, so a plan applies exactly what was
 * timed.
 */
#ifndef LIB_APPLIER_H
#define LIB_APPLIER_H

#include "libmemlens/src/apply.h"
#include "libmemlens/src/node_windows.h"

struct applier {
    struct gpu_tools tools;
    struct hot_set hot;
    struct memlens_program program; /* without its buffers and its steps, which are in `hot` and `steps` */
    struct memlens_step steps[MEMLENS_STEPS_MOST]; /* their weights add up to 1 */
    size_t step_count;
    /* the policy before any choice; its window may be one that no setting can describe */
    struct l2_policy found;
    struct node_windows node_windows;
    bool executable_is_changed;
    int callers_fault; /* a memlens_status, set when a failure was the caller's doing and not CUDA's */
};

/* Checks a caller's program, and takes over its buffers. Returns a memlens_status; close it anyway. */
int applier_attach(struct applier *applier, const struct memlens_program *program);

/* The same for running the program: it also takes over the steps, and opens the tools. */
int applier_open(struct applier *applier, const struct memlens_program *program);
void applier_close(struct applier *applier);

/* Calls one of the program's callbacks, which may be NULL. */
#define APPLIER_CALL(applier, name, setting) applier_call(applier, (applier)->program.name, #name, setting)
bool applier_call(struct applier *applier, memlens_callback *callback, const char *name,
                  const struct memlens_setting *setting);

/* Notes why the caller's program cannot be used, and returns false. `buffer` is the one at fault, or NO_BUFFER. */
#define NO_BUFFER SIZE_MAX
bool applier_refuse(struct applier *applier, const char *cause, size_t buffer);

/* The memlens_status for a function that took the applier and returned false. */
int applier_failure(const struct applier *applier);

/* Whether the buffers are still there, as a memlens_status. */
int applier_check_buffers(struct applier *applier);

/* Waits for the stream of `found`, demotes all persisting lines, and replaces the last choice with this one. */
bool applier_enforce(struct applier *applier, const struct choice *choice);

/* Enqueues the marking of the choice in force, if it has any. */
bool applier_mark(struct applier *applier, const struct choice *choice, CUstream stream);

/* Restores the policy that was found. A step that fails does not stop the others. */
bool applier_restore(struct applier *applier);

#endif

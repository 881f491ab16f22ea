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
    struct memlens_program program; /* without its buffers, which are in `hot` */
    /* the policy before any choice; its window may be one that no setting can describe */
    struct l2_policy found;
    struct node_windows node_windows;
    bool executable_is_changed, callback_failed;
};

/* Checks a caller's program, takes over its buffers and opens the tools. Returns a memlens_status; close it anyway. */
int applier_open(struct applier *applier, const struct memlens_program *program);
void applier_close(struct applier *applier);

/* Calls one of the program's callbacks, which may be NULL. */
#define APPLIER_CALL(applier, name, setting) applier_call(applier, (applier)->program.name, #name, setting)
bool applier_call(struct applier *applier, memlens_callback *callback, const char *name,
                  const struct memlens_setting *setting);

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

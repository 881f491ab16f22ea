/* Puts a choice in force, and takes it back. The search and a plan share it, so what is applied is what was timed. */
#ifndef LIB_KEEPER_H
#define LIB_KEEPER_H

#include "libmemlens/src/apply.h"
#include "libmemlens/src/node_windows.h"

struct keeper {
    struct gpu_tools tools;
    struct hot_set hot;
    struct memlens_program program; /* without its buffers, which are in `hot` */
    struct l2_policy found;         /* which may have a window that no setting can describe */
    struct node_windows node_windows;
    bool executable_is_changed, callback_failed;
};

/* Checks a caller's program, takes over its buffers and opens the tools. Returns a memlens_status; close it anyway. */
int keeper_open(struct keeper *keeper, const struct memlens_program *program);
void keeper_close(struct keeper *keeper);

/* Calls one of the program's callbacks, which may be NULL. */
#define KEEPER_CALL(keeper, name, setting) keeper_call(keeper, (keeper)->program.name, #name, setting)
bool keeper_call(struct keeper *keeper, memlens_callback *callback, const char *name,
                 const struct memlens_setting *setting);

/* The memlens_status for a function that took the keeper and returned false. */
int keeper_failure(const struct keeper *keeper);

/* Whether the buffers are still there, as a memlens_status. */
int keeper_check_buffers(struct keeper *keeper);

/* Waits for the stream of `found`, demotes all persisting lines, and replaces the last choice with this one. */
bool keeper_enforce(struct keeper *keeper, const struct choice *choice);

/* Enqueues the marking of the choice in force, if it has any. */
bool keeper_mark(struct keeper *keeper, const struct choice *choice, CUstream stream);

/* Back to what was found. Does all that it can, even after a failure. */
bool keeper_restore(struct keeper *keeper);

#endif

/* Runs another program, without a shell, in a temporary folder. */
#ifndef SUPPORT_PROGRAM_H
#define SUPPORT_PROGRAM_H

#include <limits.h>
#include <sys/types.h>

#include "base/support/error.h"

/* Makes a folder named memlens-PURPOSE-XXXXXX in TMPDIR or /tmp. */
int scratch_make(char folder[PATH_MAX], const char *purpose, struct error *error);
void scratch_remove(const char *folder);

struct program {
    const char *const *words; /* the first is looked for on PATH; ends with NULL */
    const char *folder;
    const char *output, *log; /* files in the folder, for stdout and stderr */
    unsigned seconds_most;    /* after which it gets SIGALRM */
};

/* The exit status if there is no such program. The loader uses it too, but logs which library it lacks. */
enum { PROGRAM_NOT_FOUND = 127 };

/* Returns the child's process id, or -1. */
pid_t program_start(const struct program *program);
/* Returns the status as waitpid gives it. If SIGCHLD is ignored the status is lost, and this is 0. */
int program_wait(pid_t child);

#endif

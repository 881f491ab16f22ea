#include "base/support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int scratch_make(char folder[PATH_MAX], const char *purpose, struct error *error)
{
    const char *setting = getenv("TMPDIR"), *parent = setting && *setting ? setting : "/tmp";

    snprintf(folder, PATH_MAX, "%s/memlens-%s-XXXXXX", parent, purpose);
    return mkdtemp(folder) ? 0 : error_from_errno(error, "cannot create a temporary folder in %s", parent);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

void scratch_remove(const char *folder)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static bool redirect(int descriptor, const char *path, int flags)
{
    int opened = open(path, flags, 0600);

    return opened >= 0 && dup2(opened, descriptor) >= 0;
}

/* Uses fork, because posix_spawn cannot set an alarm, and can change the folder only in newer C libraries. */
pid_t program_start(const struct program *program)
{
    enum { NOT_STARTED = 126, FRESH = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND };
    pid_t child = fork();
    sigset_t none;

    if (child != 0)
        return child;
    if (chdir(program->folder) != 0 || !redirect(STDIN_FILENO, "/dev/null", O_RDONLY) ||
        !redirect(STDOUT_FILENO, program->output, FRESH) || !redirect(STDERR_FILENO, program->log, FRESH))
        _exit(NOT_STARTED);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    alarm(program->seconds_most);
    execvp(program->words[0], (char *const *)program->words);
    /* A folder of PATH that may not be searched gives EACCES. */
    _exit(errno == ENOENT || errno == EACCES ? PROGRAM_NOT_FOUND : NOT_STARTED);
}

int program_wait(pid_t child)
{
    int status = 0;

    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

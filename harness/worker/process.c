#include "harness/worker/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/worker/channel.h"

enum { EMULATOR_WORDS_MOST = 16, LAST_WORDS_BYTES = 400, SECONDS_TO_DIE = 10, SECONDS_TO_DIE_IN_HASTE = 1 };

/* This process's, with the worker's libraries first on the loader's path. To be freed; NULL when out of memory. */
static char **environment_for(const struct worker *worker, struct text *path)
{
    const char *usual = getenv("LD_LIBRARY_PATH");
    size_t count = 0, kept = 0;

    while (environ[count])
        count++;
    if (worker->libraries)
        text_printf(path, "LD_LIBRARY_PATH=%s%s%s", worker->libraries, usual && *usual ? ":" : "", usual ? usual : "");

    char **settings = path->failed ? NULL : (char **)calloc(count + 2, sizeof *settings);

    for (size_t i = 0; settings && i < count; i++)
        if (!worker->libraries || !starts_with(environ[i], "LD_LIBRARY_PATH="))
            settings[kept++] = environ[i];
    if (settings)
        settings[kept] = path->data;
    return settings;
}

/* Its own process group keeps the terminal's Ctrl-C from it, which would look like a crash. */
static int spawn(struct worker *worker, char **arguments, int channel)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    struct text path = {0};
    char **settings = environment_for(worker, &path);

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, worker->log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, worker->log, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, channel, CHANNEL_DESCRIPTOR);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    int code = settings ? posix_spawnp(&worker->pid, arguments[0], &actions, &attributes, arguments, settings) : ENOMEM;

    free((void *)settings);
    text_free(&path);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

int worker_start(struct worker *worker, struct error *error)
{
    char self[PATH_MAX] = "", emulator[PATH_MAX], command[] = "worker", *rest;
    char *arguments[EMULATOR_WORDS_MOST + 3] = {0};
    const char *setting = getenv("MEMLENS_EMULATOR");
    size_t count = 0;
    int ends[2];

    SET_STRING(emulator, setting ? setting : "");
    for (char *word = strtok_r(emulator, " ", &rest); word && count < EMULATOR_WORDS_MOST;
         word = strtok_r(NULL, " ", &rest))
        arguments[count++] = word;
    arguments[count++] = self;
    arguments[count] = command;
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return error_from_errno(error, "cannot find this program through /proc/self/exe");
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_from_errno(error, "socketpair");

    worker->channel = ends[0];
    worker->log = memfd_create("memlens-worker", MFD_CLOEXEC);

    int code = worker->log < 0 ? errno : spawn(worker, arguments, ends[1]);

    close(ends[1]);
    if (code == 0)
        return 0;
    close(worker->channel);
    close(worker->log);
    *worker = (struct worker){.libraries = worker->libraries};
    return error_set(error, "cannot start a worker, %s: %s", arguments[0], strerror(code));
}

/* The worker shares the file offset. */
void worker_clear_log(const struct worker *worker)
{
    if (ftruncate(worker->log, 0) == 0)
        lseek(worker->log, 0, SEEK_SET);
}

static bool reap(pid_t pid, double seconds, int *status)
{
    long naps_since_signal = 0;

    /* Naps are counted, since a clock would run on while the job is suspended. */
    for (long naps = (long)(1000 * seconds); waitpid(pid, status, WNOHANG) == 0; usleep(1000))
        if (naps-- <= 0 || (stop_signal && ++naps_since_signal > 1000L * SECONDS_TO_DIE_IN_HASTE))
            return false;
    return true;
}

/* The end of the log, on one line. */
static void read_last_words(int log, char words[LAST_WORDS_BYTES])
{
    off_t end = lseek(log, 0, SEEK_END);
    ssize_t length = pread(log, words, LAST_WORDS_BYTES - 1, end < LAST_WORDS_BYTES ? 0 : end - LAST_WORDS_BYTES + 1);

    for (ssize_t i = 0; i < length; i++)
        if ((unsigned char)words[i] < ' ')
            words[i] = ' ';
    while (length > 0 && words[length - 1] == ' ')
        length--;
    words[length > 0 ? length : 0] = '\0';
}

void worker_stop(struct worker *worker, double patience, struct error *fate)
{
    char words[LAST_WORDS_BYTES];
    int status = 0;

    if (!worker->pid)
        return;
    close(worker->channel);

    bool ended = reap(worker->pid, patience, &status);

    kill(-worker->pid, SIGKILL); /* and anything that it forked */
    if (!ended)                  /* one stuck in the driver may never go */
        reap(worker->pid, worker->has_no_successor ? SECONDS_TO_DIE_IN_HASTE : SECONDS_TO_DIE, &status);
    if (fate) {
        if (!ended)
            error_set(fate, "was killed");
        else if (WIFSIGNALED(status))
            error_set(fate, "died of signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
        else
            error_set(fate, "exited with status %d", WEXITSTATUS(status));
        read_last_words(worker->log, words);
        if (*words)
            error_set(fate, "%s; its last words: %s", fate->message, words);
    }
    close(worker->log);
    *worker = (struct worker){.libraries = worker->libraries};
}

#include "harness/worker/locks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pwd.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/support/files.h"
#include "base/support/utf8.h"
#include "harness/worker/channel.h"

enum { POLLS_A_SECOND = 20 };

static bool is_usable(const struct lock *lock)
{
    return lock->opened && lock->descriptor >= 0;
}

/* Says why, by errno. */
static void go_without(const struct locks *locks, struct lock *lock, const char *subject)
{
    struct error error;

    error_from_errno(
        &error, "going on without taking turns with other runs; set MEMLENS_LOCK_DIR to a local folder. %s", subject);
    locks->notify(error.message);
    if (lock->descriptor >= 0)
        close(lock->descriptor);
    lock->descriptor = -1;
}

/*
 * NFS gives an exclusive lock only to a writer. Elsewhere it is enough to read the file, which may be all that another
 * user allows. In /tmp, such a file cannot be opened with O_CREAT.
 */
static void open_lock(const struct locks *locks, struct lock *lock, const char *name)
{
    const char *folder = getenv("MEMLENS_LOCK_DIR");
    const int flags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    char path[PATH_MAX];

    FORMAT_STRING(path, "%s/memlens-%s.lock", folder && *folder ? folder : "/tmp", name);
    lock->opened = true;
    lock->descriptor = open(path, flags | O_RDWR | O_CREAT | O_EXCL, 0666);
    if (lock->descriptor >= 0)
        fchmod(lock->descriptor, 0666); /* whatever the umask */
    else if (errno == EEXIST)
        lock->descriptor = open(path, flags | O_RDWR);
    if (lock->descriptor < 0 && access(path, F_OK) == 0)
        lock->descriptor = open(path, flags | O_RDONLY);
    if (lock->descriptor < 0)
        go_without(locks, lock, path);
}

/* 0 if the kernel does not tell, as for a process in another container. A line is "1: FLOCK ... PID 08:01:INODE 0 EOF".
 */
static long holder_of(const struct lock *lock)
{
    FILE *table = fopen("/proc/locks", "re");
    struct stat file = {0};
    char line[256], process[16], inode[24], ours[24];
    long holder = 0;

    fstat(lock->descriptor, &file);
    FORMAT_STRING(ours, "%ju", (uintmax_t)file.st_ino);
    while (table && holder <= 0 && fgets(line, sizeof line, table))
        if (sscanf(line, "%*s FLOCK %*s %*s %15s %*[^:]:%*[^:]:%23s", process, inode) == 2 && same_string(inode, ours))
            holder = strtol(process, NULL, 10);
    if (table)
        fclose(table);
    return holder;
}

static void name_holder(const struct lock *lock, char *name, size_t capacity)
{
    long holder = holder_of(lock);
    char path[64], program[32], number[16];
    struct stat process;

    FORMAT_STRING(path, "/proc/%ld/comm", holder);
    if (!file_field(path, "", program, sizeof program) || stat(path, &process) != 0) {
        snprintf(name, capacity, "a process that cannot be seen from here (try lslocks on the host)");
        return;
    }

    const struct passwd *user = getpwuid(process.st_uid);

    FORMAT_STRING(number, "%u", process.st_uid);
    snprintf(name, capacity, "process %ld (%s) of user %s", holder, program, user ? user->pw_name : number);
    utf8_make_printable(name);
}

/* A lock file's date is the last time that a holder was seen to be at work. */
static void show_progress(const struct locks *locks)
{
    const struct lock *all[] = {&locks->gpu, &locks->host, &locks->fabric};

    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (is_usable(all[i]) && all[i]->held)
            futimens(all[i]->descriptor, NULL);
}

static bool holder_made_progress(const struct lock *lock, struct timespec *last_seen)
{
    struct stat file;

    if (fstat(lock->descriptor, &file) != 0 || memcmp(&file.st_mtim, last_seen, sizeof *last_seen) == 0)
        return false;
    *last_seen = file.st_mtim;
    return true;
}

static void tell_of_wait(const struct locks *locks, const struct lock *lock, const char *subject)
{
    char holder[160], message[320];

    name_holder(lock, holder, sizeof holder);
    if (locks->gave_up)
        FORMAT_STRING(message, "gave up waiting for %s: %s has made no progress in %g s", subject, holder,
                      locks->patience);
    else
        FORMAT_STRING(message, "waiting for another run that is using %s: %s", subject, holder);
    locks->notify(message);
}

/*
 * `mode` 0 gives the lock up. The runs of a node may rightly keep each other waiting for many minutes, so only time
 * without progress counts. That time is counted in polls, which leaves out any for which this process was suspended.
 */
static bool hold(struct locks *locks, struct lock *lock, const char *name, int mode, const char *subject)
{
    struct timespec last_seen = {0};
    double idle = 0;

    if (lock->held == mode)
        return true;
    if (!lock->opened)
        open_lock(locks, lock, name);
    lock->held = 0; /* flock drops the old mode before it tries for the new one */
    while (is_usable(lock) && flock(lock->descriptor, (mode ? mode : LOCK_UN) | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK && errno != EINTR) {
            go_without(locks, lock, "flock");
            break;
        }
        idle = holder_made_progress(lock, &last_seen) ? 0 : idle + 1.0 / POLLS_A_SECOND;
        locks->gave_up = idle > locks->patience;
        if (!lock->announced || locks->gave_up)
            tell_of_wait(locks, lock, subject);
        lock->announced = true;
        if (stop_signal || locks->gave_up)
            return false;
        show_progress(locks); /* whoever waits for this run's other locks should wait as long as it does */
        poll(NULL, 0, 1000 / POLLS_A_SECOND);
    }
    lock->held = mode;
    show_progress(locks);
    return true;
}

bool locks_take_gpu(struct locks *locks, const struct gpu *gpu)
{
    return hold(locks, &locks->gpu, gpu->uuid, LOCK_EX, "this GPU");
}

/*
 * A peer cell loads another run's GPU, so it excludes every GPU cell on the node. No run waits for the host while it
 * holds the fabric, so the two locks cannot deadlock.
 */
bool locks_prepare_for(struct locks *locks, const struct cell *cell)
{
    bool peer = cell->exclusive & EXCLUSIVE_PEER_LINK;
    bool host = peer || (cell->exclusive & (EXCLUSIVE_CPU | EXCLUSIVE_HOST_LINK));
    int fabric = peer ? LOCK_EX : needs_gpu(cell->needs) ? LOCK_SH : 0;

    show_progress(locks);
    if (host && !locks->host.held && !hold(locks, &locks->fabric, "fabric", 0, ""))
        return false;
    return hold(locks, &locks->host, "host", host ? LOCK_EX : 0, "host memory") &&
           hold(locks, &locks->fabric, "fabric", fabric, "another GPU's memory");
}

void locks_stand_aside(struct locks *locks)
{
    hold(locks, &locks->fabric, "fabric", 0, "");
    hold(locks, &locks->host, "host", 0, "");
}

bool locks_are_missing(const struct locks *locks)
{
    const struct lock *all[] = {&locks->gpu, &locks->host, &locks->fabric};

    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i]->held && !is_usable(all[i]))
            return true;
    return false;
}

void locks_release(struct locks *locks)
{
    struct lock *all[] = {&locks->gpu, &locks->host, &locks->fabric};

    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (is_usable(all[i]))
            close(all[i]->descriptor);
        *all[i] = (struct lock){0};
    }
}

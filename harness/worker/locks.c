#include "harness/worker/locks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/worker/channel.h"

/* Says why, by errno. */
static void go_without(const struct locks *locks, struct lock *lock, const char *subject)
{
    struct error error;

    error_from_errno(&error, "not taking turns with other runs; set MEMLENS_LOCK_DIR to a local folder. %s", subject);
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

/* `mode` 0 gives the lock up. */
static bool hold(const struct locks *locks, struct lock *lock, const char *name, int mode, const char *subject)
{
    char message[128];

    if (lock->held == mode)
        return true;
    if (!lock->opened)
        open_lock(locks, lock, name);
    lock->held = mode;
    if (lock->descriptor < 0 || flock(lock->descriptor, (mode ? mode : LOCK_UN) | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK && !lock->announced) {
        FORMAT_STRING(message, "waiting for another run that is using %s", subject);
        locks->notify(message);
        lock->announced = true;
    }
    while (!stop_signal && lock->descriptor >= 0 && flock(lock->descriptor, mode ? mode : LOCK_UN) != 0) {
        if (errno != EINTR)
            go_without(locks, lock, "flock");
    }
    return !stop_signal;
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

    if (host && !locks->host.held && !hold(locks, &locks->fabric, "fabric", 0, ""))
        return false;
    return hold(locks, &locks->host, "host", host ? LOCK_EX : 0, "host memory") &&
           hold(locks, &locks->fabric, "fabric", fabric, "another GPU's memory");
}

void locks_release(struct locks *locks)
{
    struct lock *all[] = {&locks->gpu, &locks->host, &locks->fabric};

    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i]->opened && all[i]->descriptor >= 0)
            close(all[i]->descriptor);
        *all[i] = (struct lock){0};
    }
}

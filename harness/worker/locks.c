#include "harness/worker/locks.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/worker/channel.h"

/* Another user's file in /tmp can be opened for reading, which is enough to lock it, but not with O_CREAT. */
static void open_lock(const struct locks *locks, struct lock *lock, const char *name)
{
    const char *folder = getenv("MEMLENS_LOCK_DIR");
    const int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    char path[PATH_MAX];
    struct error error;

    FORMAT_STRING(path, "%s/memlens-%s.lock", folder && *folder ? folder : "/tmp", name);
    lock->opened = true;
    lock->descriptor = open(path, flags | O_CREAT | O_EXCL, 0444);
    if (lock->descriptor >= 0)
        fchmod(lock->descriptor, 0444); /* whatever the umask */
    else if (errno == EEXIST)
        lock->descriptor = open(path, flags);
    if (lock->descriptor < 0) {
        error_from_errno(&error, "not taking turns with other runs; set MEMLENS_LOCK_DIR. %s", path);
        locks->notify(error.message);
    }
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
    if (!lock->announced) {
        FORMAT_STRING(message, "waiting for another run that is using %s", subject);
        locks->notify(message);
        lock->announced = true;
    }
    while (!stop_signal && flock(lock->descriptor, mode) != 0 && errno == EINTR) {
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

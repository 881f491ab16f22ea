#include "harness/worker/turns.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/worker/channel.h"

/* Another user's file in /tmp can be opened for reading, which is enough to lock it, but not with O_CREAT. */
static void open_lock(const struct turns *turns, struct turn *turn, const char *name)
{
    const char *folder = getenv("MEMLENS_LOCK_DIR");
    const int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
    char path[PATH_MAX];
    struct error error;

    FORMAT_STRING(path, "%s/memlens-%s.lock", folder && *folder ? folder : "/tmp", name);
    turn->opened = true;
    turn->descriptor = open(path, flags | O_CREAT | O_EXCL, 0444);
    if (turn->descriptor >= 0)
        fchmod(turn->descriptor, 0444); /* whatever the umask */
    else if (errno == EEXIST)
        turn->descriptor = open(path, flags);
    if (turn->descriptor < 0) {
        error_from_errno(&error, "not taking turns with other runs; set MEMLENS_LOCK_DIR. %s", path);
        turns->notify(error.message);
    }
}

/* `mode` 0 gives the lock up. */
static bool hold(const struct turns *turns, struct turn *turn, const char *name, int mode, const char *subject)
{
    char message[128];

    if (turn->held == mode)
        return true;
    if (!turn->opened)
        open_lock(turns, turn, name);
    turn->held = mode;
    if (turn->descriptor < 0 || flock(turn->descriptor, (mode ? mode : LOCK_UN) | LOCK_NB) == 0)
        return true;
    if (!turn->announced) {
        FORMAT_STRING(message, "waiting for another run that is using %s", subject);
        turns->notify(message);
        turn->announced = true;
    }
    while (!stop_signal && flock(turn->descriptor, mode) != 0 && errno == EINTR) {
    }
    return !stop_signal;
}

bool turns_take_gpu(struct turns *turns, const struct gpu *gpu)
{
    return hold(turns, &turns->gpu, gpu->uuid, LOCK_EX, "this GPU");
}

/*
 * A peer cell loads another run's GPU, so it excludes every GPU cell on the node. No run waits for the host while it
 * holds the fabric, so the two locks cannot deadlock.
 */
bool turns_prepare_for(struct turns *turns, const struct cell *cell)
{
    const struct memory_kind *memory = cell_memory(cell);
    bool timed = cell->row_class == CLASS_MEASUREMENT;
    bool peer = timed && memory && memory->place == PLACE_PEER;
    bool host = peer || (timed && (cell_is(cell, AXIS_AGENT, "cpu") || (memory && memory->place == PLACE_HOST)));
    int fabric = peer ? LOCK_EX : needs_gpu(cell->needs) ? LOCK_SH : 0;

    if (host && !turns->host.held && !hold(turns, &turns->fabric, "fabric", 0, ""))
        return false;
    return hold(turns, &turns->host, "host", host ? LOCK_EX : 0, "host memory") &&
           hold(turns, &turns->fabric, "fabric", fabric, "another GPU's memory");
}

void turns_release(struct turns *turns)
{
    struct turn *all[] = {&turns->gpu, &turns->host, &turns->fabric};

    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i]->opened && all[i]->descriptor >= 0)
            close(all[i]->descriptor);
        *all[i] = (struct turn){0};
    }
}

#include "shared.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/support/common.h"
#include "base/support/text.h"

#define SETTING "MEMLENS_SIMULATED_FILE"
#define FILE_BYTES ((off_t)1 << 60)
enum { DESCRIPTOR_LEAST = 100 }; /* clear of those that a worker is given */

struct shared *shared;
int shared_file;

static bool inherit(void)
{
    const char *setting = getenv(SETTING);
    struct stat file;

    shared_file = setting ? (int)strtol(setting, NULL, 10) : -1;
    return fstat(shared_file, &file) == 0 && file.st_size == FILE_BYTES;
}

static bool create(void)
{
    int made = memfd_create("memlens-simulated", 0);
    char number[16];

    shared_file = fcntl(made, F_DUPFD, DESCRIPTOR_LEAST);
    close(made);
    FORMAT_STRING(number, "%d", shared_file);
    return ftruncate(shared_file, FILE_BYTES) == 0 && setenv(SETTING, number, 1) == 0;
}

int shared_open(struct error *error)
{
    bool inherited = inherit();

    if (!inherited && !create())
        return error_from_errno(error, "cannot make the node's memory");
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, shared_file, 0);
    if (shared == MAP_FAILED)
        return error_from_errno(error, "cannot map the node's memory");
    if (!inherited)
        *shared = (struct shared){.now = 1, .file_used = 2 * MIB};
    return 0;
}

static bool is_running(pid_t process)
{
    return process && kill(process, 0) == 0;
}

void shared_add_user(int gpu)
{
    pid_t *vacant = NULL;

    FOR_EACH (pid_t, user, shared->users[gpu], USERS_MOST) {
        if (*user == getpid())
            return;
        if (!is_running(*user))
            vacant = user;
    }
    if (vacant)
        *vacant = getpid();
}

int shared_count_users(int gpu)
{
    int count = 0;

    FOR_EACH (const pid_t, user, shared->users[gpu], USERS_MOST)
        count += is_running(*user);
    return count;
}

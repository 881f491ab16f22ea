/* A user-mode driver that lies in a folder, which workers can load in place of the installed one. */
#ifndef HARNESS_WORKER_DRIVER_FOLDER_H
#define HARNESS_WORKER_DRIVER_FOLDER_H

#include <limits.h>

#include "base/support/error.h"
#include "harness/machine/release.h"

/* Starts as {0}. */
struct driver_folder {
    char library[PATH_MAX]; /* libcuda's real path */
    struct release release;
    /*
     * A temporary folder for the loader's path, with links to the driver's libraries alone. The user's own may lack
     * the names that the loader asks for, and may hold other libraries, such as an NVML that the kernel module refuses.
     */
    char links[PATH_MAX];
};

/* Finds the driver, and refuses one that cannot work here. The message does not name the folder. */
int driver_folder_open(struct driver_folder *driver, const char *folder, struct error *error);

/* Removes the links. It is due whatever opening returned. */
void driver_folder_close(struct driver_folder *driver);

#endif

#include "harness/machine/release.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/support/text.h"

/* Its first number is above 100, unlike the 1 of libcuda.so.1. */
static struct release release_at(const char *start, size_t bytes)
{
    struct release release = {""};

    FORMAT_STRING(release.name, "%.*s", (int)(bytes < sizeof release.name ? bytes : sizeof release.name - 1), start);
    release.name[strspn(release.name, "0123456789.")] = '\0';
    return strtol(release.name, NULL, 10) > 100 ? release : (struct release){""};
}

struct release release_in_name(const char *path)
{
    const char *suffix = strstr(basename(path), ".so.");

    return suffix ? release_at(suffix + strlen(".so."), strlen(suffix) - strlen(".so.")) : (struct release){""};
}

/* The driver reads application profiles from a file that is named after its release. */
static struct release release_in_bytes(const char *next, const char *end)
{
    static const char stem[] = "nvidia-application-profiles-";
    struct release release = {""};

    while (!*release.name && (next = memmem(next, (size_t)(end - next), stem, strlen(stem)))) {
        next += strlen(stem);
        release = release_at(next, (size_t)(end - next));
    }
    return release;
}

struct release release_of_library(const char *path)
{
    struct release release = release_in_name(path);
    int descriptor = *release.name ? -1 : open(path, O_RDONLY | O_CLOEXEC);
    struct stat file = {0};

    if (descriptor < 0)
        return release;
    fstat(descriptor, &file);

    char *bytes = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);

    if (bytes != MAP_FAILED) {
        release = release_in_bytes(bytes, bytes + file.st_size);
        munmap(bytes, (size_t)file.st_size);
    }
    close(descriptor);
    return release;
}

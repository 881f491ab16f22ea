#include "base/support/files.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_field(const char *path, const char *key, char *value, size_t capacity)
{
    FILE *file = fopen(path, "re");
    char line[1024];
    bool found = false;

    value[0] = '\0';
    if (!file)
        return false;
    while (!found && fgets(line, sizeof line, file))
        found = starts_with(line, key);
    fclose(file);
    if (found) {
        const char *rest = line + strlen(key);

        rest += strspn(rest, " \t:=\"");
        snprintf(value, capacity, "%.*s", (int)strcspn(rest, "\"\n"), rest);
    }
    return found;
}

bool file_read(const char *path, size_t most, struct text *contents)
{
    FILE *file = fopen(path, "re");
    char block[4096];

    if (!file)
        return false;
    while (most && !feof(file) && !ferror(file)) {
        size_t length = fread(block, 1, most < sizeof block ? most : sizeof block, file);

        text_append_bytes(contents, block, length);
        most -= length;
    }

    bool whole = !ferror(file) && !contents->failed;

    fclose(file);
    return whole;
}

void make_folders_for(const char *path)
{
    char folder[PATH_MAX];

    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        FORMAT_STRING(folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0777);
    }
}

bool write_all(int descriptor, const void *bytes, size_t length)
{
    const char *next = bytes;

    while (length) {
        ssize_t written = write(descriptor, next, length);

        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            next += written;
            length -= (size_t)written;
        }
    }
    return true;
}

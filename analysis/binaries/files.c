/* Tells what sort a file is, and finds those with device code in a folder. */
#include <elf.h>
#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/binaries/images.h"
#include "analysis/binaries/module.h"

static bool is_binary(const Elf64_Ehdr *start)
{
    static const char *const magics[] = {ELFMAG, "!<arch>\n", "\x50\xED\x55\xBA"}; /* the last is a fatbin's */

    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (memcmp(start, magics[i], strlen(magics[i])) == 0)
            return true;
    return false;
}

/* cuobjdump would say of such a file that it has no device code. */
static bool is_cut_short(const Elf64_Ehdr *start, size_t size)
{
    if (memcmp(start, ELFMAG "\2\1", SELFMAG + 2) != 0)
        return false;
    return size < sizeof *start || start->e_shoff > size ||
           size - start->e_shoff < (size_t)start->e_shnum * start->e_shentsize;
}

static bool is_named_ptx(const char *path)
{
    const char *dot = strrchr(path, '.');

    return dot && strcasecmp(dot, ".ptx") == 0;
}

/* A file that the user named, and that is no binary, has to be PTX. It may be a pipe. */
static int read_file(struct inventory *inventory, const char *path, const struct stat *status, bool named,
                     struct error *error)
{
    FILE *file = fopen(path, "re");
    Elf64_Ehdr start = {0};
    size_t size = (size_t)status->st_size;
    int result = 0;

    if (!file)
        return error_from_errno(error, "cannot read %s", path);

    bool binary = pread(fileno(file), &start, sizeof start, 0) > 0 && is_binary(&start);

    if (!binary && !named && !is_named_ptx(path))
        result = 0;
    else if (size > CODE_FILE_MOST)
        result = error_set(error, "%s is over the limit of %zu GiB", path, CODE_FILE_MOST / GIB);
    else if (is_cut_short(&start, size))
        result = error_set(error, "%s is cut short", path);
    else if (binary)
        result = images_read(inventory, path, error);
    else
        result = module_read(inventory, file, NULL, path, "", error);
    fclose(file);
    return result;
}

/* A library has several names, by links, and is read under the first. Links to folders are not followed. */
static int read_entry(struct inventory *inventory, const FTSENT *entry, struct names *seen, struct error *error)
{
    struct stat status;
    char identity[48];
    size_t count = seen->count;

    errno = entry->fts_errno;
    if (errno)
        return error_from_errno(error, "cannot read %s", entry->fts_path);
    if (stat(entry->fts_path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
    FORMAT_STRING(identity, "%ju %ju %d", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                  is_named_ptx(entry->fts_path));
    if (names_add(seen, identity) == NO_NAME)
        return error_no_memory(error);
    return seen->count > count ? read_file(inventory, entry->fts_path, &status, false, error) : 0;
}

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static int read_folder(struct inventory *inventory, const char *path, struct error *error)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    struct names seen = {0};
    int status = 0;

    if (!walk)
        return error_from_errno(error, "cannot read %s", path);
    for (const FTSENT *entry; status == 0 && (entry = fts_read(walk));)
        status = read_entry(inventory, entry, &seen, error);
    if (status == 0 && errno)
        status = error_from_errno(error, "cannot read %s", path);
    fts_close(walk);
    names_free(&seen);
    return status;
}

int inventory_read(struct inventory *inventory, const char *path, struct error *error)
{
    size_t count = inventory->kernel_count;
    struct stat status;

    if (stat(path, &status) != 0)
        return error_from_errno(error, "cannot read %s", path);
    if ((S_ISDIR(status.st_mode) ? read_folder(inventory, path, error)
                                 : read_file(inventory, path, &status, true, error)) != 0)
        return -1;
    if (inventory->kernel_count > count)
        return 0;
    return error_set(error, "%s has no CUDA kernels%s%s", path, inventory->architecture ? " for " : "",
                     inventory->architecture ? inventory->architecture : "");
}

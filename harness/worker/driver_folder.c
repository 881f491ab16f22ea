#include "harness/worker/driver_folder.h"

#include <elf.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/support/files.h"

#define JIT_STEM "libnvidia-ptxjitcompiler.so."

/* Where conda-forge's package, NVIDIA's packages and its installer put libcuda. The first place that has it counts. */
static const char *const places[] = {"",           "cuda-compat/",         "compat/",        "usr/local/cuda*/compat/",
                                     "usr/lib64/", "usr/lib/*-linux-gnu/", "NVIDIA-Linux-*/"};

/* An installer has only the names with a release. The loader asks for these. */
static const struct {
    const char *stem, *loaded_as;
} sonames[] = {{JIT_STEM, JIT_STEM "1"}, {"libnvidia-nvvm.so.", "libnvidia-nvvm.so.4"}};

/* The first `length` bytes of `folder` stand for themselves. */
static void find(const char *folder, size_t length, const char *place, const char *pattern, glob_t *found)
{
    struct text whole = {0};

    text_append_escaped(&whole, folder, length, "*?[\\");
    text_printf(&whole, "/%s%s", place, pattern);
    *found = (glob_t){0};
    glob(text_string(&whole), 0, NULL, found);
    text_free(&whole);
}

static void find_beside(const char *library, const char *pattern, glob_t *found)
{
    find(library, (size_t)(strrchr(library, '/') - library), "", pattern, found);
}

static int take_only_library(struct driver_folder *driver, const glob_t *found, struct error *error)
{
    char path[PATH_MAX];

    for (size_t i = 0; i < found->gl_pathc; i++) {
        if (!realpath(found->gl_pathv[i], path))
            return error_from_errno(error, "%.800s", found->gl_pathv[i]);
        if (i && !same_string(path, driver->library))
            return error_set(error, "it has two drivers, %.400s and %.400s; give a folder with one", driver->library,
                             path);
        SET_STRING(driver->library, path);
    }
    return 0;
}

static int find_library(struct driver_folder *driver, const char *folder, struct error *error)
{
    static const char *const names[] = {"libcuda.so.1", "libcuda.so.[0-9][0-9][0-9]*"};
    struct stat status;
    int failed = 0;

    if (stat(folder, &status) != 0 || access(folder, R_OK) != 0)
        return error_from_errno(error, "it cannot be read");
    if (!S_ISDIR(status.st_mode))
        return error_set(error, "it is not a folder; unpack a package first");
    for (size_t i = 0; !failed && !*driver->library && i < COUNT_OF(places) * COUNT_OF(names); i++) {
        glob_t found;

        find(folder, strlen(folder), places[i / COUNT_OF(names)], names[i % COUNT_OF(names)], &found);
        failed = take_only_library(driver, &found, error);
        globfree(&found);
    }
    return failed || *driver->library ? failed : error_set(error, "it has no libcuda.so.1");
}

/* The members up to e_machine lie alike in 32-bit and 64-bit files. */
static int read_header(const char *path, Elf32_Ehdr *header, struct error *error)
{
    struct text start = {0};
    int status = file_read(path, sizeof *header, &start) ? 0 : error_from_errno(error, "%.800s", path);

    if (!status && (start.length < sizeof *header || memcmp(start.data, ELFMAG, SELFMAG) != 0))
        status = error_set(error, "%.800s is not a shared library", path);
    else if (!status)
        memcpy(header, start.data, sizeof *header);
    text_free(&start);
    return status;
}

static const char *architecture_of(const Elf32_Ehdr *header)
{
    if (header->e_ident[EI_CLASS] != ELFCLASS64)
        return "a 32-bit machine";
    return header->e_machine == EM_X86_64 ? "x86_64" : header->e_machine == EM_AARCH64 ? "aarch64" : "another machine";
}

static int check_architecture(const char *library, struct error *error)
{
    Elf32_Ehdr its = {0}, ours = {0};

    if (read_header(library, &its, error) != 0 || read_header("/proc/self/exe", &ours, error) != 0)
        return -1;
    if (!same_string(architecture_of(&its), architecture_of(&ours)))
        return error_set(error, "its driver is for %s, and this is %s", architecture_of(&its), architecture_of(&ours));
    return 0;
}

/* Of two files for one name, the first stays. */
static int add_link(const struct driver_folder *driver, const char *target, const char *name, struct error *error)
{
    char path[2 * PATH_MAX];

    FORMAT_STRING(path, "%s/%s", driver->links, name);
    return access(path, F_OK) == 0 || symlink(target, path) == 0 ? 0 : error_from_errno(error, "%.800s", path);
}

static bool is_of_release(const struct driver_folder *driver, const char *path)
{
    struct release release = release_in_name(path);

    return !*release.name || !*driver->release.name || same_string(release.name, driver->release.name);
}

/* Without its own JIT library a driver finds the installed one, and the two crash together. */
static int link_companions(const struct driver_folder *driver, struct error *error)
{
    char target[PATH_MAX];
    bool has_jit = false;
    int status = 0;
    glob_t found;

    find_beside(driver->library, "libnvidia-*.so.*", &found);
    for (size_t i = 0; !status && i < found.gl_pathc; i++) {
        const char *name = basename(found.gl_pathv[i]);

        if (starts_with(name, "libnvidia-ml.") || !realpath(found.gl_pathv[i], target) ||
            !is_of_release(driver, target))
            continue;
        has_jit |= starts_with(name, JIT_STEM);
        status = add_link(driver, target, name, error);
        for (size_t j = 0; !status && j < COUNT_OF(sonames); j++)
            if (starts_with(name, sonames[j].stem))
                status = add_link(driver, target, sonames[j].loaded_as, error);
    }
    globfree(&found);
    if (!status && !has_jit)
        return error_set(error, "the JIT library of its release, " JIT_STEM "1, is missing beside %.800s",
                         driver->library);
    return status;
}

int driver_folder_open(struct driver_folder *driver, const char *folder, struct error *error)
{
    const char *temporary = getenv("TMPDIR");
    char links[PATH_MAX];

    if (find_library(driver, folder, error) != 0 || check_architecture(driver->library, error) != 0)
        return -1;
    driver->release = release_of_library(driver->library);
    FORMAT_STRING(links, "%s/memlens-driver-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(links))
        return error_from_errno(error, "cannot make the temporary folder %.800s", links);
    SET_STRING(driver->links, links);
    return add_link(driver, driver->library, "libcuda.so.1", error) == 0 ? link_companions(driver, error) : -1;
}

void driver_folder_close(struct driver_folder *driver)
{
    glob_t found;

    if (!*driver->links)
        return;
    find(driver->links, strlen(driver->links), "", "lib*", &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        unlink(found.gl_pathv[i]);
    globfree(&found);
    rmdir(driver->links);
    *driver->links = '\0';
}

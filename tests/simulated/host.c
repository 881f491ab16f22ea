/*
 * Starts the node, and stands between the program and its host. The linker sends the program's calls of each function
 * that is marked WRAP here.
 */
#include <dlfcn.h>
#include <link.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "base/support/files.h"
#include "base/support/text.h"
#include "clock.h"
#include "driver.h"
#include "harness/machine/gpu.h"
#include "harness/machine/topology.h"
#include "harness/memory/pages.h"
#include "kernels/toolkit.h"
#include "nvml.h"
#include "shared.h"
#include "work.h"

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
#define DRIVER_PATH "/simulated/libcuda.so."
#define PAGES_BYTES_A_SECOND 3e9

static char library_path[PATH_MAX];

/*
 * A folder of the loader's path stands for a driver if it has a libcuda.so.1 whose own folder has a file `simulate`.
 * Its words then follow those of MEMLENS_SIMULATE.
 */
static void append_driver_words(struct text *words)
{
    const char *folders = getenv("LD_LIBRARY_PATH");
    char folder[PATH_MAX], path[2 * PATH_MAX], line[512];

    while (list_next(&folders, ':', folder, sizeof folder)) {
        FORMAT_STRING(path, "%s/libcuda.so.1", folder);
        if (!realpath(path, library_path))
            continue;
        FORMAT_STRING(path, "%.*s/simulate", (int)(strrchr(library_path, '/') - library_path), library_path);
        if (file_field(path, "", line, sizeof line)) {
            text_printf(words, " %s", line);
            return;
        }
    }
    *library_path = '\0';
}

/* Before any other constructor of the program. */
__attribute__((constructor(101))) static void start_node(void)
{
    struct error error;
    struct text words = {0};
    char topology[128];

    text_append(&words, getenv("MEMLENS_SIMULATE") ? getenv("MEMLENS_SIMULATE") : "");
    append_driver_words(&words);
    if (describe_node(text_string(&words), getenv("CUDA_VISIBLE_DEVICES"), &error) != 0 || shared_open(&error) != 0) {
        fprintf(stderr, "memlens-simulated: MEMLENS_SIMULATE: %s\n", error.message);
        exit(2);
    }
    text_free(&words);
    clock_start();
    FORMAT_STRING(topology, "package:1 [numa(memory=%zu)] l3:1(size=%zu) core:%d pu:1", bytes_in(HOST), 32 * MIB,
                  (int)NODE.cores);
    if (!getenv("HWLOC_XMLFILE"))
        setenv("HWLOC_SYNTHETIC", topology, 1);
    setenv("MEMLENS_LOCK_DIR", IDLE_LOCKS, 0);
}

/* NVIDIA's libraries. The real ones are never opened, wherever they are installed. */

static char cuda_library, nvml_library;

WRAP(dlopen);
void *__wrap_dlopen(const char *name, int flags)
{
    if (name && strstr(name, "libcuda.so"))
        return &cuda_library;
    if (name && strstr(name, "libnvidia-ml.so"))
        return NODE.nvml < 0 ? NULL : &nvml_library;
    return __real_dlopen(name, flags);
}

WRAP(dlsym);
void *__wrap_dlsym(void *library, const char *name)
{
    if (library == &cuda_library)
        return entry_named(name) ? *entry_named(name) : NULL;
    return library == &nvml_library ? nvml_function_named(name) : __real_dlsym(library, name);
}

WRAP(dlclose);
int __wrap_dlclose(void *library)
{
    return library == &cuda_library || library == &nvml_library ? 0 : __real_dlclose(library);
}

/* The program reads the driver's version from the name of its file. */
WRAP(dlinfo);
int __wrap_dlinfo(void *library, int request, void *answer)
{
    static char path[sizeof DRIVER_PATH + WORD_BYTES];
    static struct link_map map;

    if (library != &cuda_library)
        return __real_dlinfo(library, request, answer);
    FORMAT_STRING(path, DRIVER_PATH "%s", NODE.driver);
    map.l_name = *library_path ? library_path : path;
    *(struct link_map **)answer = &map;
    return 0;
}

WRAP(realpath);
char *__wrap_realpath(const char *path, char *resolved)
{
    return starts_with(path, DRIVER_PATH) && !resolved ? strdup(path) : __real_realpath(path, resolved);
}

/* Time. */

/* A wait for a worker that hangs must end, so the next reading includes a poll that has really timed out. */
static _Thread_local double waited;

WRAP(poll);
int __wrap_poll(struct pollfd *files, nfds_t count, int milliseconds)
{
    int ready = __real_poll(files, count, milliseconds);

    waited = ready == 0 ? milliseconds * 1e-3 : 0;
    return ready;
}

WRAP(clock_gettime);
int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
    if (clock != CLOCK_MONOTONIC && clock != CLOCK_MONOTONIC_RAW)
        return __real_clock_gettime(clock, time);
    work_make_progress();

    double now = clock_now() + waited;
    waited = 0;
    *time = (struct timespec){(time_t)now, (long)((now - (double)(time_t)now) * 1e9)};
    return 0;
}

/* A short sleep waits for another process or thread, and so is real. */
WRAP(usleep);
int __wrap_usleep(useconds_t microseconds)
{
    if (microseconds <= 1000)
        return __real_usleep(microseconds);
    clock_wait_until(clock_now() + microseconds * 1e-6);
    return 0;
}

WRAP(time);
time_t __wrap_time(time_t *result)
{
    time_t now = NODE.started >= 0 ? (time_t)NODE.started : __real_time(NULL);

    if (result)
        *result = now;
    return now;
}

/* The host's facts. */

WRAP(uname);
int __wrap_uname(struct utsname *system)
{
    int status = __real_uname(system);

    FORMAT_STRING(system->nodename, "%.64s", NODE.host);
    FORMAT_STRING(system->release, "%.64s", NODE.os_kernel);
    return status;
}

WRAP(toolkit_nvcc_version);
struct version __wrap_toolkit_nvcc_version(void)
{
    int parts[3];
    char *next = NODE.toolkit;

    if (!*next)
        return __real_toolkit_nvcc_version();
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = (int)strtol(next + (*next == '.'), &next, 10);
    return (struct version){parts[0], parts[1], parts[2]};
}

/* hwloc's made-up machines have no bus. */
WRAP(topology_describe);
void __wrap_topology_describe(const struct topology *topology, const struct gpu *gpu, struct host *host)
{
    __real_topology_describe(topology, gpu, host);
    if (!getenv("HWLOC_XMLFILE"))
        host->gpus_on_bus = (int)NODE.gpus;
}

WRAP(gpu_count_device_files);
int __wrap_gpu_count_device_files(void)
{
    return (int)NODE.gpus;
}

WRAP(file_field);
bool __wrap_file_field(const char *path, const char *key, char *value, size_t capacity)
{
    if (same_string(path, "/sys/module/nvidia/version"))
        snprintf(value, capacity, "%s", NODE.kernel_driver);
    else if (same_string(path, "/proc/meminfo"))
        snprintf(value, capacity, "%zu", bytes_free(HOST) / KIB);
    else if (same_string(key, "model name"))
        snprintf(value, capacity, "%s", NODE.cpu_model);
    else if (same_string(path, "/sys/kernel/mm/transparent_hugepage/enabled"))
        snprintf(value, capacity, "[madvise]");
    else if (same_string(key, "THP_enabled") || same_string(key, "VmRSS") || starts_with(path, "/sys/fs/cgroup"))
        *value = '\0';
    else
        return __real_file_field(path, key, value, capacity);
    return *value;
}

/* Each simulated run has a node to itself, unless MEMLENS_LOCK_DIR gives several one folder to take turns in. */
WRAP(flock);
int __wrap_flock(int file, int operation)
{
    return same_string(getenv("MEMLENS_LOCK_DIR"), IDLE_LOCKS) ? 0 : __real_flock(file, operation);
}

/* Pageable memory. The program touches each page of a new mapping, which here only takes simulated time. */

static _Thread_local struct {
    char *start;
    size_t bytes;
} untouched;

WRAP(mmap);
void *__wrap_mmap(void *wanted, size_t bytes, int protection, int flags, int file, off_t offset)
{
    char *start = __real_mmap(wanted, bytes, protection, flags & ~MAP_POPULATE, file, offset);

    if (start != MAP_FAILED && protection != PROT_NONE && (flags & MAP_ANONYMOUS)) {
        untouched.start = start;
        untouched.bytes = bytes;
    }
    return start;
}

WRAP(memset);
void *__wrap_memset(void *start, int value, size_t bytes)
{
    if (bytes < 4 * KIB || (uintptr_t)start - (uintptr_t)untouched.start >= untouched.bytes)
        return __real_memset(start, value, bytes);
    untouched.bytes = 0;
    spend(PACE_CPU, 0, (double)bytes / PAGES_BYTES_A_SECOND);
    return start;
}

WRAP(munmap);
int __wrap_munmap(void *start, size_t bytes)
{
    if (start == untouched.start && bytes >= untouched.bytes)
        untouched.bytes = 0;
    spend(PACE_CPU, 0, 5e-6);
    return __real_munmap(start, bytes);
}

/* Those pages are mostly absent, so /proc must not be asked about them. */
WRAP(pages_huge_share);
double __wrap_pages_huge_share(const void *address)
{
    return 1;
}

WRAP(pages_check_on_host);
int __wrap_pages_check_on_host(const struct topology *topology, const void *start, size_t bytes, struct error *error)
{
    return 0;
}

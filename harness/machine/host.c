#include "harness/machine/host.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/support/files.h"
#include "base/support/text.h"
#include "harness/machine/topology.h"

/* A user-mode emulator changes uname's answer, but not what the kernel says of itself under /proc. */
static bool is_emulated(const char *arch)
{
    const char *emulator = getenv("MEMLENS_EMULATOR");
    char value[64];

    if (emulator && *emulator)
        return true;
    /* Arm reserves this implementer for software. It gives away qemu's own /proc/cpuinfo on kernels before 6.1. */
    if (file_field("/proc/cpuinfo", "CPU implementer", value, sizeof value) && same_string(value, "0x00"))
        return true;
    if (file_field("/proc/sys/kernel/arch", "", value, sizeof value))
        return !same_string(value, arch);
    return file_field("/proc/cpuinfo", "vendor_id", value, sizeof value) != same_string(arch, "x86_64");
}

/* Arm processors give numbers in place of a name. */
static void name_cpu(struct host *host)
{
    char implementer[16], part[16];

    if (!file_field("/proc/cpuinfo", "model name", host->cpu, sizeof host->cpu) &&
        file_field("/proc/cpuinfo", "CPU implementer", implementer, sizeof implementer) &&
        file_field("/proc/cpuinfo", "CPU part", part, sizeof part))
        FORMAT_STRING(host->cpu, "implementer %s part %s", implementer, part);
}

static bool has_huge_pages(void)
{
    char modes[64], allowed[8];

    /* A process can have them turned off, and its children inherit that. */
    return file_field("/sys/kernel/mm/transparent_hugepage/enabled", "", modes, sizeof modes) &&
           !strstr(modes, "[never]") &&
           !(file_field("/proc/self/status", "THP_enabled", allowed, sizeof allowed) && same_string(allowed, "0"));
}

int host_describe(struct machine *machine, struct error *error)
{
    struct host *host = &machine->host;
    struct utsname system;

    if (uname(&system) != 0)
        return error_from_errno(error, "uname");
    SET_STRING(host->name, system.nodename);
    SET_STRING(host->arch, system.machine);
    SET_STRING(host->os_kernel, system.release);
    file_field("/etc/os-release", "PRETTY_NAME", host->os, sizeof host->os);
    name_cpu(host);
    host->page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    host->huge_pages = has_huge_pages();
    host->emulated = is_emulated(host->arch);

    struct topology *topology = topology_open(machine->gpu.state != GPU_ABSENT, error);

    if (!topology)
        return -1;
    topology_describe(topology, &machine->gpu, host);
    topology_close(topology);
    return 0;
}

/* SIZE_MAX if the field is missing or not a number, such as "max". */
static size_t number_in(const char *folder, const char *file, const char *key)
{
    char path[1200], value[64], *end;

    FORMAT_STRING(path, "%s/%s", folder, file);
    file_field(path, key, value, sizeof value);

    size_t number = strtoull(value, &end, 10);

    return end == value ? SIZE_MAX : number;
}

/* The two versions of control groups. */
static const struct hierarchy {
    const char *controller, *mount, *limit, *anonymous;
} hierarchies[] = {
    {"", "/sys/fs/cgroup", "memory.max", "anon "},
    {"memory", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "},
};

/* The page cache counts towards a group's usage but gives way, so only anonymous memory is taken off. */
static size_t room_in_group(const char *root, const struct hierarchy *hierarchy, const char *group)
{
    char folder[1100];
    size_t room = SIZE_MAX;

    for (size_t end = 0;; end++) {
        if (group[end] == '/' || !group[end]) {
            FORMAT_STRING(folder, "%s%s%.*s", root, hierarchy->mount, (int)end, group);

            size_t limit = number_in(folder, hierarchy->limit, ""),
                   used = number_in(folder, "memory.stat", hierarchy->anonymous);

            if (limit != SIZE_MAX && used <= limit && limit - used < room)
                room = limit - used;
        }
        if (!group[end])
            return room;
    }
}

size_t host_huge_page_bytes(void)
{
    size_t bytes = number_in("/sys/kernel/mm/transparent_hugepage", "hpage_pmd_size", "");

    return bytes == SIZE_MAX ? 2 * MIB : bytes;
}

bool host_tells_memory_policy(void)
{
    return syscall(SYS_get_mempolicy, NULL, NULL, 0UL, NULL, 0UL) == 0;
}

size_t host_resident_bytes(void)
{
    size_t kibibytes = number_in("/proc/self", "status", "VmRSS");

    return kibibytes == SIZE_MAX ? 0 : kibibytes * KIB;
}

size_t host_available_bytes(const char *root)
{
    char line[1024];

    FORMAT_STRING(line, "%s/proc", root);

    size_t kibibytes = number_in(line, "meminfo", "MemAvailable"),
           room = kibibytes == SIZE_MAX ? SIZE_MAX : kibibytes * KIB;

    FORMAT_STRING(line, "%s/proc/self/cgroup", root);

    FILE *groups = fopen(line, "re");

    /* Each line is NUMBER:CONTROLLERS:GROUP. */
    while (groups && fgets(line, sizeof line, groups)) {
        char *rest = line + strcspn(line, ":");

        rest += *rest == ':';

        const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");

        for (size_t i = 0; group && i < COUNT_OF(hierarchies); i++) {
            size_t left = list_contains(controllers, ',', hierarchies[i].controller)
                              ? room_in_group(root, &hierarchies[i], group)
                              : SIZE_MAX;

            room = left < room ? left : room;
        }
    }
    if (groups)
        fclose(groups);
    return room;
}

/* These ask /proc, because containers forbid move_pages and get_mempolicy would fetch a page back. */
#include "harness/memory/pages.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/support/text.h"

#define PAGE_IS_PRESENT (UINT64_C(1) << 63)

/* With HMM, a page on the GPU is absent from the CPU's page table. */
static int check_present(uintptr_t start, size_t bytes, struct error *error)
{
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE), count = (bytes + page_bytes - 1) / page_bytes, absent = 0;
    FILE *map = fopen("/proc/self/pagemap", "re");
    uint64_t entry;
    bool readable = map && fseeko(map, (off_t)(start / page_bytes * sizeof entry), SEEK_SET) == 0;

    for (size_t i = 0; readable && i < count; i++) {
        readable = fread(&entry, sizeof entry, 1, map) == 1;
        absent += readable && !(entry & PAGE_IS_PRESENT);
    }

    int status = readable ? 0 : error_from_errno(error, "cannot tell where its pages are: /proc/self/pagemap");

    if (map)
        fclose(map);
    return absent ? error_set(error, "%zu of its %zu pages have left host memory", absent, count) : status;
}

/* With ATS it is on the GPU's NUMA node. Each line is a mapping's address, then fields such as N0=512, in pages. */
static int check_nodes(const struct topology *topology, uintptr_t start, size_t bytes, struct error *error)
{
    FILE *maps = fopen("/proc/self/numa_maps", "re"); /* a kernel without NUMA has none */
    char *line = NULL, *end;
    size_t capacity = 0;
    int foreign = -1;

    while (maps && getline(&line, &capacity, maps) > 0) {
        unsigned long long address = strtoull(line, NULL, 16);

        if (address >= start + bytes)
            break;
        if (address <= start) /* the earlier ones end before it */
            foreign = -1;
        for (const char *field = line; (field = strstr(field, " N")); field++) {
            int node = (int)strtol(field + 2, &end, 10);

            if (*end == '=' && !topology_has_host_node(topology, node))
                foreign = node;
        }
    }
    free(line);
    if (maps)
        fclose(maps);
    if (foreign < 0)
        return 0;
    return error_set(error, "pages have moved to NUMA node %d; a container needs --cap-add SYS_NICE to hold them",
                     foreign);
}

int pages_check_on_host(const struct topology *topology, const void *start, size_t bytes, struct error *error)
{
    return check_present((uintptr_t)start, bytes, error) == 0 ? check_nodes(topology, (uintptr_t)start, bytes, error)
                                                              : -1;
}

/* A mapping is a line that starts with its range, then lines such as "Size: 2048 kB". */
double pages_huge_share(const void *address)
{
    FILE *maps = fopen("/proc/self/smaps", "re");
    char *line = NULL, *end;
    size_t capacity = 0;
    double size = 0, huge = -1;
    bool inside = false;

    while (maps && huge < 0 && getline(&line, &capacity, maps) > 0) {
        unsigned long long start = strtoull(line, &end, 16);

        if (*end == '-')
            inside = start <= (uintptr_t)address && (uintptr_t)address < strtoull(end + 1, NULL, 16);
        else if (inside && starts_with(line, "Size:"))
            size = strtod(strchr(line, ':') + 1, NULL);
        else if (inside && starts_with(line, "AnonHugePages:"))
            huge = strtod(strchr(line, ':') + 1, NULL);
    }
    free(line);
    if (maps)
        fclose(maps);
    return huge > 0 ? huge / size : 0;
}

#include "described.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/support/text.h"
#include "unit.h"

/* What every GPU here offers. */
static struct gpu any_gpu(int major, int minor, size_t free_bytes)
{
    struct gpu gpu = {.state = GPU_READY, .count = 1, .peer = -1, .host_numa_id = -1, .major = major, .minor = minor};

    gpu.memory_bytes = gpu.free_bytes = free_bytes;
    gpu.unified_addressing = gpu.managed = gpu.concurrent_managed = gpu.host_register = gpu.pools = gpu.vmm = true;
    gpu.ipc = true;
    return gpu;
}

static struct gpu hopper(size_t free_bytes)
{
    struct gpu gpu = any_gpu(9, 0, free_bytes);

    gpu.set_aside_max = 30 * MIB;
    gpu.window_max = 128 * MIB;
    gpu.memory_kilohertz = 2619000;
    gpu.bus_bits = 5120;
    gpu.host_vmm = gpu.host_pools = gpu.managed_pools = gpu.compression = true;
    return gpu;
}

struct gpu grace_hopper_gpu(void)
{
    struct gpu gpu = hopper(96 * GIB);

    gpu.host_numa_id = 0;
    gpu.pageable_access = gpu.host_page_tables = gpu.host_native_atomics = gpu.host_reaches_managed = true;
    SET_STRING(gpu.pci_address, "0009:01:00.0");
    return gpu;
}

struct gpu server_gpu(int ordinal)
{
    struct gpu gpu = hopper(80 * GIB);

    gpu.ordinal = ordinal;
    gpu.count = 8;
    gpu.peer = (ordinal + 1) % 8;
    /* In capitals, as the driver writes it. */
    FORMAT_STRING(gpu.pci_address, "0000:%02X:00.0", 0x1a + ordinal / 4 * 0x80 + ordinal % 4 * 0x10);
    return gpu;
}

struct gpu mig_slice(void)
{
    struct gpu gpu = hopper(10 * GIB);

    gpu.mig = true;
    return gpu;
}

struct gpu tesla_t4(void)
{
    struct gpu gpu = any_gpu(7, 5, 15 * GIB);

    gpu.memory_kilohertz = 5001000;
    gpu.bus_bits = 256;
    SET_STRING(gpu.pci_address, "0000:1E:00.0");
    return gpu;
}

struct gpu jetson_orin(void)
{
    struct gpu gpu = any_gpu(8, 7, 28 * GIB);

    gpu.integrated = true;
    gpu.concurrent_managed = gpu.ipc = false;
    gpu.memory_kilohertz = 1300000;
    gpu.bus_bits = 256;
    gpu.set_aside_max = 2 * MIB;
    gpu.window_max = 128 * MIB;
    return gpu;
}

static void replace_mask(char *xml, const char *attribute, unsigned mask)
{
    char digits[9], *found = strstr(xml, attribute);

    if (mask && found) {
        FORMAT_STRING(digits, "%08x", mask);
        memcpy(found + strlen(attribute), digits, sizeof digits - 1);
    }
}

struct topology *described_topology(const char *file, struct confinement confinement)
{
    char path[4096], copy[] = "/tmp/memlens-topology-XXXXXX", xml[32768];
    struct error error;

    FORMAT_STRING(path, "%s/machines/%s", TESTS_DIR, file);

    FILE *original = fopen(path, "r");
    int descriptor = mkstemp(copy);

    assert_true(original && descriptor >= 0);

    size_t length = fread(xml, 1, sizeof xml - 1, original);

    fclose(original);
    xml[length] = '\0';
    replace_mask(xml, "allowed_cpuset=\"0x", confinement.processors);
    replace_mask(xml, "allowed_nodeset=\"0x", confinement.nodes);
    assert_int_equal(write(descriptor, xml, length), length);
    close(descriptor);
    setenv("HWLOC_XMLFILE", copy, 1);

    struct topology *topology = topology_open(true, &error);

    unlink(copy);
    assert_non_null(topology);
    return topology;
}

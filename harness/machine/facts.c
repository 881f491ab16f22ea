#include "harness/machine/facts.h"

#include <math.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "kernels/cpu.h"
#if MEMLENS_HAVE_CUDA
#include <cuda_runtime_api.h>

#include "kernels/toolkit.h"
#endif

struct fact_writer {
    fact_callback *callback;
    void *context;
    const char *missing; /* if set, the reason why the facts that follow are not known */
};

static void emit(const struct fact_writer *writer, const char *name, const char *text, double value, const char *unit)
{
    char id[64];

    FORMAT_STRING(id, FACT_PREFIX "%s", name);

    struct row row = fact_row(id);

    if (writer->missing || (!*text && isnan(value))) {
        row.status = STATUS_SKIP;
        row.detail = writer->missing ? writer->missing : "unknown";
    } else {
        row.text = text;
        row.value = value;
        row.unit = unit;
    }
    writer->callback(writer->context, &row);
}

static void words(const struct fact_writer *writer, const char *name, const char *text)
{
    emit(writer, name, text, NAN, "");
}

static void number(const struct fact_writer *writer, const char *name, double value, const char *unit)
{
    emit(writer, name, "", value, unit);
}

/* For what cannot really be zero. */
static void positive(const struct fact_writer *writer, const char *name, double value, const char *unit)
{
    number(writer, name, value > 0 ? value : NAN, unit);
}

static void yes_or_no(const struct fact_writer *writer, const char *name, bool yes)
{
    words(writer, name, yes ? "yes" : "no");
}

/* With a word in front, or a spreadsheet would read 12.10 as the number 12.1. */
static void cuda_level(const struct fact_writer *writer, const char *name, int level)
{
    char text[32] = "";

    if (level)
        FORMAT_STRING(text, "cuda-%d.%d", level / 1000, level % 1000 / 10);
    words(writer, name, text);
}

static void trial_facts(struct fact_writer writer, const struct run_identity *identity)
{
    writer.missing = *identity->trial ? NULL : "no other driver took turns with this one";
    words(&writer, "trial", identity->trial);
    number(&writer, "trial_place", (double)identity->trial_place, "");
}

static void toolkit_facts(struct fact_writer writer, const struct run_identity *identity)
{
    char cccl[48] = "";
    int runtime = 0;

#if MEMLENS_HAVE_CUDA
    struct version version = toolkit_cccl_version();

    FORMAT_STRING(cccl, "cccl-%d.%d.%d", version.major, version.minor, version.patch);
    runtime = CUDART_VERSION;
#else
    writer.missing = "this build has no CUDA";
#endif
    cuda_level(&writer, "runtime", runtime);
    words(&writer, "nvcc", identity->toolkit);
    words(&writer, "cccl", cccl);
}

static void link_facts(const struct fact_writer *writer, const struct machine *machine)
{
    const struct gpu *gpu = &machine->gpu;
    const struct nvlinks *nvlinks = &gpu->nvlinks;
    bool has_nvlinks = nvlinks->up || nvlinks->down;

    words(writer, "pci_address", gpu->pci_address);
    words(writer, "pci_link", gpu->pci_link);
    words(writer, "pci_link_max", gpu->pci_link_max);
    positive(writer, "pci_path_rate", machine->host.pci_path_rate, "GB/s");
    positive(writer, "coherent_link_rate", gpu->coherent_link_rate, "GB/s");
    number(writer, "nvlinks", has_nvlinks ? (double)nvlinks->up : NAN, "");
    number(writer, "nvlinks_down", has_nvlinks ? (double)nvlinks->down : NAN, "");
    words(writer, "nvswitch", !nvlinks->up ? "" : nvlinks->switched ? "yes" : "no");
    positive(writer, "nvlink_peer_rate", nvlinks->next_rate, "GB/s");
}

/* These are known even where CUDA does not start, which is when they matter most. */
static void census_facts(const struct fact_writer *writer, const struct machine *machine)
{
    const struct gpu *gpu = &machine->gpu;

    positive(writer, "gpus_on_bus", machine->host.gpus_on_bus, "");
    number(writer, "gpus_in_nvml", gpu->census.nvml_counted ? (double)gpu->census.answering : NAN, "");
    number(writer, "gpus_missing", machine_missing_gpus(machine), "");
    words(writer, "other_processes", gpu->other_processes);
    words(writer, "recovery_action", gpu->recovery_action);
}

static void gpu_facts(struct fact_writer writer, const struct machine *machine)
{
    const struct gpu *gpu = &machine->gpu;
    char capability[32], serial[48] = "";

    if (*gpu->serial) /* with a word in front, or a spreadsheet would round it */
        FORMAT_STRING(serial, "sn-%s", gpu->serial);
    writer.missing = gpu->state == GPU_READY ? NULL : gpu->reason;
    FORMAT_STRING(capability, "sm_%d%d", gpu->major, gpu->minor);
    words(&writer, "driver", gpu->driver);
    words(&writer, "driver_library", gpu->library);
    words(&writer, "kernel_driver", gpu->kernel_driver);
    cuda_level(&writer, "driver_cuda", gpu->driver_cuda);
    words(&writer, "gpu", gpu->name);
    words(&writer, "serial", serial);
    words(&writer, "compute_capability", capability);
    number(&writer, "multiprocessors", gpu->multiprocessors, "");
    number(&writer, "gpu_memory_bytes", (double)gpu->memory_bytes, "bytes");
    number(&writer, "free_memory_bytes", (double)gpu->free_bytes, "bytes");
    positive(&writer, "context_bytes", (double)gpu->context_bytes, "bytes");
    words(&writer, "module_loading", gpu->module_loading);
    number(&writer, "gpu_count", gpu->count, "");
    number(&writer, "device", gpu->ordinal, "");
    positive(&writer, "peak_bandwidth", gpu_peak_bandwidth(gpu), "GB/s");
    positive(&writer, "memory_clock", gpu->memory_kilohertz / 1e3, "MHz");
    positive(&writer, "sm_clock", gpu->sm_kilohertz / 1e3, "MHz");
    positive(&writer, "sm_clock_loaded", gpu->loaded_sm_megahertz, "MHz");
    positive(&writer, "bus_width", gpu->bus_bits, "bits");
    number(&writer, "l2_bytes", (double)gpu->l2_bytes, "bytes");
    positive(&writer, "l2_sides", gpu->l2_sides, "");
    number(&writer, "set_aside_default", (double)gpu->set_aside_default, "bytes");
    number(&writer, "set_aside_max", (double)gpu->set_aside_max, "bytes");
    positive(&writer, "set_aside_step", (double)gpu->set_aside_step, "bytes");
    number(&writer, "window_max", (double)gpu->window_max, "bytes");
    yes_or_no(&writer, "ecc", gpu->ecc);
    yes_or_no(&writer, "mig", gpu->mig);
    yes_or_no(&writer, "mps", gpu->mps);
    yes_or_no(&writer, "integrated", gpu->integrated);
    yes_or_no(&writer, "unified_addressing", gpu->unified_addressing);
    words(&writer, "addressing_mode", gpu_addressing_mode(gpu));
    positive(&writer, "power_limit", gpu->power_limit_watts, "W");
    positive(&writer, "power_limit_default", gpu->default_power_limit_watts, "W");
    words(&writer, "throttle_reasons", gpu->throttle_reasons);
    link_facts(&writer, machine);
    words(&writer, "vbios", gpu->vbios);
    words(&writer, "row_remap", gpu->row_remap);
    words(&writer, "page_retirement", gpu->page_retirement);
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
        number(&writer, counters[counter].name, gpu->readings.counts[counter], "");
}

static void host_facts(const struct fact_writer *writer, const struct host *host)
{
    const char *preload = getenv("LD_PRELOAD");

    words(writer, "cpu", host->cpu);
    positive(writer, "cpu_cores", host->cores, "");
    positive(writer, "cpu_cache_bytes", (double)host->cache_bytes, "bytes");
    words(writer, "cpu_vector", cpu_best_code()->name);
    number(writer, "page_bytes", (double)host->page_bytes, "bytes");
    number(writer, "numa_nodes", host->numa_nodes, "");
    number(writer, "near_node", host->near_node < 0 ? NAN : (double)host->near_node, "");
    words(writer, "os", host->os);
    words(writer, "os_kernel", host->os_kernel);
    words(writer, "preload", preload && *preload ? preload : "nothing");
    yes_or_no(writer, "emulated", host->emulated);
}

void facts_each(const struct run_identity *identity, const struct machine *machine, fact_callback *callback,
                void *context)
{
    const struct fact_writer writer = {callback, context, NULL};

    words(&writer, "version", identity->version);
    words(&writer, "command", identity->command);
    words(&writer, "selection", identity->selection);
    words(&writer, "started", identity->started);
    trial_facts(writer, identity);
    toolkit_facts(writer, identity);
    gpu_facts(writer, machine);
    census_facts(&writer, machine);
    host_facts(&writer, &machine->host);
}

static const char *name_state(const struct gpu *gpu)
{
    static const char *const names[] = {[GPU_ABSENT] = "absent", [GPU_UNUSABLE] = "unusable", [GPU_READY] = "ready"};

    return gpu->lost ? "lost" : gpu->hung ? "hung" : names[gpu->state];
}

static void closing_facts(const struct fact_writer *writer, const struct run_ending *ending)
{
    const struct gpu_readings *before = &ending->before->readings, *after = &ending->after.readings;
    struct fact_writer readings = *writer;
    char name[48];

    words(writer, "gpu_state", name_state(&ending->after));
    number(writer, "duration", ending->seconds, "s");
    readings.missing = ending->after.state == GPU_READY ? NULL : "unknown";
    positive(&readings, "temperature", after->celsius, "C");
    positive(&readings, "memory_temperature", after->memory_celsius, "C");
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        FORMAT_STRING(name, "%s_change", counters[counter].name);
        number(&readings, name, after->counts[counter] - before->counts[counter], "");
    }
}

static void list_id(void *ids, const struct row *row)
{
    text_printf(ids, "%s,", row->case_id);
}

void facts_list(struct text *ids)
{
    const struct run_identity no_run = {.version = "", .command = "", .selection = ""};
    const struct machine any_machine = {0};

    facts_each(&no_run, &any_machine, list_id, ids);
    closing_facts(&(struct fact_writer){list_id, ids, NULL}, &(struct run_ending){.before = &any_machine.gpu});
    text_append(ids, fact_complete(0).case_id);
}

void run_identity_start(struct run_identity *identity)
{
    time_t now = time(NULL);
    struct tm utc;
    char compact[20];
    unsigned suffix;

    *identity = (struct run_identity){.version = "", .command = "", .selection = ""};
    if (getrandom(&suffix, sizeof suffix, 0) != sizeof suffix)
        suffix = (unsigned)getpid();
    gmtime_r(&now, &utc);
    strftime(identity->started, sizeof identity->started, "%Y-%m-%dT%H:%M:%SZ", &utc);
    strftime(compact, sizeof compact, "%Y%m%dT%H%M%SZ", &utc);
    FORMAT_STRING(identity->run, "%s-%08x", compact, suffix);
#if MEMLENS_HAVE_CUDA
    struct version nvcc = toolkit_nvcc_version();

    FORMAT_STRING(identity->toolkit, "cuda-%d.%d.%d", nvcc.major, nvcc.minor, nvcc.patch);
#endif
}

static void record_fact(void *recorder, const struct row *row)
{
    recorder_add(recorder, row, NULL);
}

int facts_begin_recording(const struct run_identity *identity, const struct machine *machine, struct recorder *recorder,
                          struct error *error)
{
    const struct origin origin = {
        .run = identity->run,
        .host = machine->host.name,
        .arch = machine->host.arch,
        .gpu = machine->gpu.name,
        .gpu_uuid = machine->gpu.uuid,
        .driver = machine->gpu.driver,
        .toolkit = identity->toolkit,
    };

    recorder_begin(recorder, (struct heading){origin, identity->started, machine->host.cores, identity->strict});
    facts_each(identity, machine, record_fact, recorder);
    return recorder_commit(recorder, "", error);
}

void facts_record_ending(const struct run_ending *ending, struct recorder *recorder)
{
    closing_facts(&(struct fact_writer){record_fact, recorder, NULL}, ending);
}

#include <math.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/machine.h"

static void print_fact(void *context, const struct row *row)
{
    const char *name = row->case_id + strlen("fact/");

    (void)context;
    if (list_contains("command,selection,started", ',', name) || row->status == STATUS_SKIP)
        return;
    if (isnan(row->value))
        printf("%-20s %s\n", name, row->text);
    else if (same_string(row->unit, "bytes") && row->value >= (double)MIB)
        printf("%-20s %.0f (%g MiB)\n", name, row->value, row->value / (double)MIB);
    else
        printf("%-20s %.10g%s%s\n", name, row->value, *row->unit ? " " : "", row->unit);
}

static void print_memory_kinds(const struct machine *machine)
{
    puts("\nMemory kinds");
    for (size_t i = 0; i < all_kinds.count; i++) {
        const struct memory_kind *kind = &memory_kinds[i];
        const char *lack = machine_lacks(machine, kind->needs);
        bool for_gpu = !machine_lacks(machine, NEEDS_GPU | kind->gpu_needs);
        bool for_cpu = memory_kind_has_cpu_access(kind);

        if (lack)
            printf("%-20s unavailable: %s\n", kind->term.name, machine->gpu.state == GPU_READY ? lack : "no GPU");
        else
            printf("%-20s %s\n", kind->term.name, for_gpu && for_cpu ? "GPU and CPU" : for_gpu ? "GPU" : "CPU");
    }
}

static int info(int argc, char **argv)
{
    struct run_options options;
    struct runner runner = {0};
    const struct machine *machine = &runner.setup.machine;
    struct run_identity identity;
    struct text command = {0};
    int status = parse_run_options(argc, argv, OPTIONS_MACHINE, &options);

    if (status == EXIT_FINE)
        status = describe_machine(&options, true, false, &runner);
    if (status == EXIT_FINE) {
        identify_run(argc, argv, &command, &identity);
        printf("%-20s %s\n%-20s %s\n", "host", machine->host.name, "arch", machine->host.arch);
        if (machine->gpu.state == GPU_READY)
            printf("%-20s %s\n", "gpu_uuid", machine->gpu.uuid);
        else
            printf("%-20s %s\n", "gpu", machine->gpu.reason);
        facts_each(&identity, machine, print_fact, NULL);
        print_memory_kinds(machine);
    }
    runner_close(&runner);
    text_free(&command);
    selection_free(&options.selection);
    return status;
}

const struct command info_command = {
    .name = "info",
    .summary = "print the machine as memlens sees it",
    .help = "Usage: memlens info [--device N] [--require-gpu]\n\n"
            "Prints the facts that a run records, and the kinds of memory that this machine has.\n",
    .run = info,
};

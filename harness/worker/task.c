#include "harness/worker/task.h"

#include <stdlib.h>

/* Slurm comes last: started inside a Slurm job, another launcher's tasks inherit one Slurm rank. */
static const struct {
    const char *rank, *local_rank;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_LOCAL_RANK"},
    {"PALS_RANKID", "PALS_LOCAL_RANKID"},
    {"PMI_RANK", "MPI_LOCALRANKID"},
    {"PMI_RANK", "PMI_LOCAL_RANK"},
    {"FLUX_TASK_RANK", "FLUX_TASK_LOCAL_ID"},
    {"SLURM_PROCID", "SLURM_LOCALID"},
};

static int rank_from_environment(bool local)
{
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        const char *setting = getenv(local ? launchers[i].local_rank : launchers[i].rank);
        char *end;
        long rank = setting ? strtol(setting, &end, 10) : -1;

        if (rank >= 0 && rank < 1 << 30 && end != setting && !*end)
            return (int)rank;
    }
    return 0;
}

int task_local_rank(void)
{
    return rank_from_environment(true);
}

static void append_file_name(struct text *path, const char *name)
{
    for (; *name; name++)
        text_append_bytes(path, *name == '/' ? "_" : name, 1);
}

int task_expand_path(const char *pattern, const struct machine *machine, struct text *path, struct error *error)
{
    for (const char *next = pattern; *next; next++) {
        if (*next != '%' || *++next == '%')
            text_append_bytes(path, next, 1);
        else if (*next == 'h')
            append_file_name(path, machine->host.name);
        else if (*next == 'u')
            append_file_name(path, machine->gpu.uuid[0] ? machine->gpu.uuid : "no-gpu");
        else if (*next == 'r')
            text_printf(path, "%d", rank_from_environment(false));
        else
            return error_set(error,
                             "'%s' has an unknown pattern; the choices are: %%h host, %%u GPU UUID, %%r rank, "
                             "%%%% a percent sign",
                             pattern);
    }
    return path->length ? 0 : error_set(error, "the output file's name is empty");
}

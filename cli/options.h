/* The options of `run`, `list` and `info`. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "harness/machine/gpu.h"
#include "harness/matrix/selection.h"
#include "table/writer.h"

struct run_options {
    struct selection selection;
    struct gpu_choice device;
    const char *outputs[WRITER_COUNT]; /* the file for each format, or NULL */
    const char *accept, *host;
    double timeout;
    bool force, require_gpu, strict, in_process, claims;
};

/* Which options a command takes. */
enum option_sets { OPTIONS_SELECTION = 1, OPTIONS_MACHINE = 2, OPTIONS_RUN = 4, OPTIONS_LIST = 8 };

#define SELECTION_HELP                                                                                                 \
    "Selection:\n"                                                                                                     \
    "  --preset NAME      quick, default or full\n"                                                                    \
    "  --filter REGEX     only ids that match this POSIX extended expression\n"                                        \
    "  --case ID          this case, whether or not a preset has it; may be repeated\n"                                \
    "These take comma lists. They narrow the preset, and add the combinations that it lacks:\n"                        \
    "  --agent L          gpu, cpu\n"                                                                                  \
    "  --kernel L         read, write, copy, scale, add, triad, dot, gather, stage, memcpy, memset\n"                  \
    "  --memory L         device, pool, vmm, managed, managed-host, managed-pool, pinned, write-combined,\n"           \
    "                     registered, host-vmm, host-pool, pageable, peer, shared\n"                                   \
    "  --hint L           none, global, normal, streaming, persisting, shared\n"                                       \
    "  --route L          associate, annotated, ptx, apply, stream, launch, graph\n"                                   \
    "  --size L           bytes per array or hot set: 4097, 64MiB, 1.5GB, 0.5L2\n"                                     \
    "  --set-aside L      default, max, 0.5max, 0, 16MiB\n"                                                            \
    "  --node L           NUMA node of host memory: near, far, or its number\n"                                        \
    "  --threads L        CPU threads: a number, or all\n"                                                             \
    "  --cache L          warm, cold\n"                                                                                \
    "  --l1 L             use, bypass\n"                                                                               \
    "  --on L             what a persistence cell hints: hot, traffic, both\n"                                         \
    "  --property L       interleaved, range, host-interleaved\n"                                                      \
    "  --share L          that property's share, or a window's hitRatio: 0.5, fit\n"

/* Returns an exit status, after saying what is wrong. The caller frees options->selection either way. */
int parse_run_options(int argc, char **argv, unsigned sets, struct run_options *options);

/* Sets a gpu_choice from the value of --device. Returns an exit status. */
int parse_device(const char *text, struct gpu_choice *choice);

/* Returns an exit status: to select nothing at all is bad usage. The caller frees the list either way. */
int select_cases(const struct selection *selection, struct cell_list *cells);

#endif

/* The options of `run`, `drivers`, `show`, `list` and `info`. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/table/writer.h"
#include "cli/judging.h"
#include "harness/machine/gpu.h"
#include "harness/matrix/selection.h"

struct run_options {
    struct selection selection;
    struct gpu_choice device;
    bool all_devices;                  /* in turn, from that one on */
    const char *outputs[WRITER_COUNT]; /* the file for each format, or NULL */
    const char *accept, *host, *baseline;
    struct judging judging; /* the threshold and format of the verdict; `show`'s format; the paths that follow */
    bool shapes_verdict;    /* one of those two was given */
    bool judges;            /* it ends with a verdict, and gives more rounds to what looks different */
    double timeout;
    size_t rounds;     /* 0 leaves it to the preset */
    bool names_preset; /* --preset was given */
    bool summarised;   /* what `show` says of the run will follow it */
    bool force, require_gpu, strict, in_process, claims;
};

/* For a run that has to be short. */
enum { FEW_ROUNDS = 3 };

/* Which options a command takes. */
enum option_sets {
    OPTIONS_SELECTION = 1,
    OPTIONS_MACHINE = 2,
    OPTIONS_RUN = 4,
    OPTIONS_LIST = 8,
    OPTIONS_SHOW = 16,
    OPTIONS_DRIVERS = 32
};

/* Returns an exit status, after saying what is wrong. The caller frees options->selection either way. */
int parse_run_options(int argc, char **argv, unsigned sets, struct run_options *options);

/* Gives the options their defaults. */
void default_run_options(struct run_options *options);

/* How many rounds a cell that depends on the host starts with; 0 if it is measured once, like any other. */
size_t planned_rounds(const struct run_options *options);

/* Sets a gpu_choice from the value of --device. Returns an exit status. */
int parse_device(const char *text, struct gpu_choice *choice);
/* The same, for a command that also takes "all". */
int parse_devices(const char *text, struct run_options *options);
/* Takes the value of --timeout. Returns an exit status. */
int parse_timeout(const char *text, struct run_options *options);

/* For results that the user has not named: in this folder, with the time and the process's number. */
struct fresh_name {
    char text[64];
};

struct fresh_name fresh_name(const char *suffix);

/* Appends the command that runs just this case. */
void append_case_command(struct text *command, const char *id);

/* Returns an exit status: to select nothing at all is bad usage. The caller frees the list either way. */
int select_cases(const struct selection *selection, struct cell_list *cells);

#endif

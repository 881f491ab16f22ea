/* The commands. Each takes the arguments from its own name on, and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "base/support/error.h"

enum exit_status {
    EXIT_FINE = 0,
    EXIT_FINDING = 1, /* a failed check, a regression or an outlier */
    EXIT_USAGE = 2,   /* bad usage or input */
    EXIT_NO_VERDICT = 3,
    EXIT_ALL_SKIPPED = 77,
};

struct command {
    const char *name;
    const char *summary;     /* one line, for `memlens --help`; NULL hides the command */
    const char *help;        /* for `memlens NAME --help`, which main answers */
    void (*more_help)(void); /* prints the rest of it, or NULL */
    int (*run)(int argc, char **argv);
};

extern const struct command run_command, list_command, info_command, tune_command, worker_command;
extern const struct command compare_command, fleet_command, health_command, report_command, hints_command;
extern const struct command show_command, explain_command, drivers_command;

/* Prints "memlens: message" on stderr and returns `status`. */
int complain(int status, const char *format, ...) PRINTF_LIKE(2);

/* Reports why input could not be read. Returns EXIT_USAGE, unless memory ran out. */
int complain_about_input(const struct error *error);

/* Reports the option that getopt_long, called with a leading ':' in its option string, just answered with `code`. */
int complain_about_option(int code, char **argv);

#endif

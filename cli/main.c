#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/support/text.h"
#include "cli/commands.h"
#include "cli/version.h"

static const struct command *const commands[] = {
    &run_command,     &show_command,  &explain_command, &list_command,   &info_command, &compare_command,
    &drivers_command, &fleet_command, &health_command,  &report_command, &tune_command, &hints_command,
    &worker_command,  NULL,
};

static void print_help(FILE *out)
{
    fputs("memlens measures what L2 access-property hints do on each kind of CUDA memory,\n"
          "checks pointers and streams against the documentation, and compares drivers.\n\n"
          "Usage: memlens COMMAND [OPTION...]\n\n",
          out);
    for (const struct command *const *command = commands; *command; command++)
        if ((*command)->summary)
            fprintf(out, "  %-9s %s\n", (*command)->name, (*command)->summary);
    fputs("\nExamples:\n"
          "  memlens health                       is this node normal?\n"
          "  memlens drivers /opt/driver-595      what would that driver change?\n"
          "  memlens run -o old.csv               measure, before a driver upgrade\n"
          "  memlens run -o new.csv               and after it\n"
          "  memlens compare old.csv new.csv      did anything get worse?\n"
          "  memlens show new.csv                 the run in one screen\n"
          "  memlens report new.csv -o new.html   figures and findings\n"
          "  memlens hints my_program             did my hints survive the compiler?\n\n"
          "`memlens COMMAND --help` lists a command's options; `memlens --version` names this build.\n\n"
          "Exit status: 0 fine; 1 a failed check, a regression or an outlier; 2 bad usage or input;\n"
          "3 no verdict; 77 everything selected was skipped.\n",
          out);
}

static bool asks_for_help(const char *argument)
{
    return same_string(argument, "--help") || same_string(argument, "-h");
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (asks_for_help(argv[1]) || same_string(argv[1], "help")) {
        print_help(stdout);
        return EXIT_FINE;
    }
    if (same_string(argv[1], "--version")) {
        printf("memlens %s\n", program_version);
        return EXIT_FINE;
    }
    for (const struct command *const *command = commands; *command; command++) {
        if (!same_string(argv[1], (*command)->name))
            continue;
        for (int i = 2; i < argc; i++) {
            if (asks_for_help(argv[i])) {
                fputs((*command)->help, stdout);
                if ((*command)->more_help)
                    (*command)->more_help();
                return EXIT_FINE;
            }
        }
        return (*command)->run(argc - 1, argv + 1);
    }
    complain(EXIT_USAGE, "there is no command '%s'\n", argv[1]);
    print_help(stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* a file-size limit is then a failed write like any other */
    /* Whole lines, or the tasks of one job would garble each other's. A worker's last words must not wait. */
    if (argc < 2 || !same_string(argv[1], worker_command.name))
        setvbuf(stderr, NULL, _IOLBF, 0);

    int status = dispatch(argc, argv);

    if (fflush(stdout) != 0 || ferror(stdout))
        return complain(EXIT_NO_VERDICT, "cannot write to standard output: %s", strerror(errno));
    return status;
}

#include "cli/commands.h"
#include "harness/worker/serve.h"
#include "suite/suite.h"

static int work(int argc, char **argv)
{
    struct error error;

    (void)argc;
    (void)argv;
    return worker_serve(&memlens_suite, &error) == 0 ? EXIT_FINE : complain_about_input(&error);
}

const struct command worker_command = {
    .name = "worker",
    .help = "`memlens run` starts workers to run its cases.\n",
    .run = work,
};

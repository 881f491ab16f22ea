#include <stdio.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/help.h"
#include "cli/measuring.h"
#include "cli/print/format.h"
#include "cli/show.h"

static bool would_flood_a_terminal(const struct run_options *options)
{
    for (size_t i = 0; i < WRITER_COUNT; i++)
        if (same_string(options->outputs[i], "-"))
            return false;
    return !options->outputs[WRITER_CSV] && a_person_is_reading();
}

/* The summary changes no exit status: the file is the result. With a baseline, the verdict stands in its place. */
static int measure_for_a_person(struct measuring *measuring, int argc, char **argv)
{
    struct run_options *options = &measuring->plan.options;
    const struct fresh_name name = fresh_name(".csv");
    const char *path = name.text;

    options->outputs[WRITER_CSV] = path;
    options->summarised = !options->baseline;

    int status = measure(measuring, argc, argv);

    options->outputs[WRITER_CSV] = NULL;
    options->names_preset = false;
    if (options->summarised && access(path, F_OK) == 0) {
        putchar('\n');
        show_files(&path, 1, options);
    }
    return status;
}

static int run_suite(int argc, char **argv)
{
    struct measuring measuring = {0};
    struct run_options *options = &measuring.plan.options;
    struct error error;
    int status = parse_run_options(argc, argv, OPTIONS_SELECTION | OPTIONS_MACHINE | OPTIONS_RUN, options);

    if (status == EXIT_FINE && options->accept && accept_load(&measuring.plan.accept, options->accept, &error) != 0)
        status = complain_about_input(&error);
    if (status == EXIT_FINE)
        status = (would_flood_a_terminal(options) ? measure_for_a_person : measure)(&measuring, argc, argv);
    measuring_free(&measuring);
    return status;
}

static void more_help(void)
{
    print_selection_help();
    fputs("\nExamples:\n"
          "  memlens run -o today.csv\n"
          "  memlens run --baseline old.csv -o new.csv\n"
          "  memlens run --filter '^(copy|order|pool|graph)/' -o checks.csv\n"
          "  memlens run --kernel copy --memory device,pinned --hint none,streaming --size 1GiB\n"
          "  srun memlens run -o 'runs/%h-%u.csv'\n",
          stdout);
}

const struct command run_command = {
    .name = "run",
    .summary = "run checks and benchmarks, and write CSV",
    .help = "Usage: memlens run [SELECTION] [OPTION...]\n\n"
            "Runs the selected cases and writes one CSV row for each metric. Progress goes to stderr.\n"
            "At a terminal the rows go to a new file in this folder, and what `show` says of them follows.\n\n"
            "  -o, --output FILE  - is stdout; %h is the host, %u the GPU's UUID, %r the task's rank\n"
            "  --force            overwrite an existing file\n"
            "  --benchmark-json FILE\n"
            "                     also write the timings as Google Benchmark JSON\n"
            "  --junit FILE       also write JUnit XML, with a test case for each case\n"
            "  --cdash FILE       also write the measurements as lines that ctest hands to CDash\n"
            "  --rounds N         measure what depends on the host in N fresh processes (5; quick: 3)\n"
            "  --baseline FILE|DIR\n"
            "                     give what looks worse than there more rounds, for up to a minute a GPU, and end\n"
            "                     with compare's verdict and exit status. The verdict goes to stdout if that is\n"
            "                     free, else to stderr; --format, --threshold, --accept and --strict are compare's\n"
            "  --device N|all     by default the task's local rank under Slurm or MPI, and otherwise 0.\n"
            "                     all makes a run on each visible GPU in turn\n"
            "  --require-gpu      exit 3 without a GPU even where there is no NVIDIA card or driver;\n"
            "                     so does MEMLENS_REQUIRE_GPU=1\n"
            "  --strict           exit 1 on warnings and known defects too\n"
            "  --accept FILE      statuses that are expected and do not count\n"
            "  --host NAME        record this in place of the host name\n"
            "  --timeout SECONDS  after which a case counts as hung (120)\n"
            "  --in-process       run cases without a worker and in one round, for a debugger\n\n",
    .more_help = more_help,
    .run = run_suite,
};

#include "cli/commands.h"
#include "cli/judging.h"

static int judge_sides(const struct judging *judging)
{
    struct comparison comparison;
    struct error error;
    int status;

    if (judging->path_count != 2)
        return complain(EXIT_USAGE, "compare takes OLD and NEW, each a file or a folder; see `memlens compare --help`");
    if (compare_paths(&comparison, judging->paths[0], judging->paths[1], &judging->options, &error) != 0) {
        status = complain(EXIT_USAGE, "%s", error.message);
    } else {
        bool printed =
            judging->format == FORMAT_CSV ? print_comparison_csv(&comparison) : print_comparison(&comparison, judging);

        status = judging_finish(judging, printed, comparison.conclusion, &comparison.doubts);
    }
    comparison_free(&comparison);
    return status;
}

static int compare(int argc, char **argv)
{
    return judging_main(argc, argv, judge_sides);
}

const struct command compare_command = {
    .name = "compare",
    .summary = "say what got worse between two runs, or two folders of runs",
    .help = "Usage: memlens compare OLD NEW [OPTION...]\n\n"
            "Says how the machines differ, then what changed, worst first. Each side is a results file or a\n"
            "folder of them. Cards are paired by UUID, else by model, and one card's repeats are "
            "pooled.\n\n" JUDGING_OPTIONS_HELP
            "  --strict          also fail on changed observations, and on any status that got worse\n\n"
            "Examples:\n"
            "  memlens compare old.csv new.csv\n"
            "  memlens compare before/ after/ --accept expected.csv --format markdown\n\n"
            "Exit status: 0 fine; 1 a regression, a case that no longer passes, or a missing card;\n"
            "2 bad usage or input; 3 no verdict (an unfinished run, an error, nothing in common, too much noise).\n",
    .run = compare,
};

#include "analysis/verdicts/compare.h"

#include "cli/commands.h"
#include "cli/print/verdicts.h"

static int judge_sides(const struct judging *judging)
{
    struct comparison comparison;
    struct error error;
    int status;

    if (judging->path_count != 2)
        return complain(EXIT_USAGE, "compare takes OLD and NEW, each a file or a folder; see `memlens compare --help`");
    if (compare_paths(&comparison, judging->paths[0], judging->paths[1], &judging->options, &error) != 0)
        status = complain_about_input(&error);
    else
        status = judging_finish(judging, "compare", &comparison.decision,
                                judging->format == FORMAT_CSV ? print_comparison_csv : print_comparison, &comparison);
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
            "Says which cards are fine and what to do with the rest, then how the machines differ and what\n"
            "changed, worst first. Each side is a results file or a folder of them. Cards are paired by UUID,\n"
            "else by model, and one card's repeats are pooled.\n\n" JUDGING_OPTIONS_HELP
            "  --strict          also fail on changed observations, and on any status that got worse\n\n"
            "Examples:\n"
            "  memlens compare old.csv new.csv\n"
            "  memlens compare before/ after/ --accept expected.csv --format markdown\n\n"
            "Exit status: 0 fine; 1 a regression, a worse fact, a case that no longer passes, or a missing card;\n"
            "2 bad usage or input; 3 no verdict (an unfinished run, an error, an impossible figure, nothing to\n"
            "judge, too much noise, a loss that comes and goes).\n",
    .run = compare,
};

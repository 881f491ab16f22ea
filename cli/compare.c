#include "analysis/verdicts/compare.h"

#include "cli/commands.h"
#include "cli/print/verdicts.h"

static int judge_sides(const struct judging *judging)
{
    struct run_set set = {.filter = judging->options.filter};
    struct decision decision = {0};
    struct error error;
    int status;

    if (judging->path_count != 2)
        return complain(EXIT_USAGE, "compare takes OLD and NEW, each a file or a folder; see `memlens compare --help`");
    if (run_set_read(&set, judging->paths, 1, SIDE_OLD, &error) != 0 ||
        run_set_read(&set, judging->paths + 1, 1, SIDE_NEW, &error) != 0 || run_set_seal(&set, &error) != 0 ||
        compare_judge(&decision, &set, set.runs, set.run_count, &judging->options, &error) != 0)
        status = complain_about_input(&error);
    else
        status = judging_finish(judging, &comparison_form, &decision, stdout);
    decision_free(&decision);
    run_set_free(&set);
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
            "Says which cards are fine, whose fault the rest is and what to do about it, then how the machines\n"
            "differ and what changed, worst first. Each side is a results file or a folder of them. Cards are\n"
            "paired by UUID, else by model, and one card's repeats count as more rounds.\n\n" JUDGING_OPTIONS_HELP
            "  --strict          also fail on changed observations, and on any status that got worse\n\n"
            "Examples:\n"
            "  memlens compare old.csv new.csv\n"
            "  memlens compare before/ after/ --accept expected.csv --format markdown\n\n"
            "Exit status: 0 fine; 1 a regression, a worse fact, a failed check, a case that no longer passes, or a\n"
            "missing card; 2 bad usage or input; 3 no verdict (an unfinished run, an error, an impossible figure, a\n"
            "group that was measured and not judged, a loss that a busy host or GPU could explain).\n",
    .run = compare,
};

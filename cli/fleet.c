#include "analysis/verdicts/fleet.h"

#include "cli/commands.h"
#include "cli/print/verdicts.h"

static int judge_cards(const struct judging *judging)
{
    struct run_set set = {.filter = judging->options.filter};
    struct decision decision = {0};
    struct error error;
    int status;

    if (!judging->path_count)
        return complain(EXIT_USAGE, "fleet takes results files or folders; see `memlens fleet --help`");
    if (judging->options.strict)
        return complain(EXIT_USAGE, "fleet has no option --strict: any answer unlike the majority's fails it");
    if (run_set_read(&set, judging->paths, judging->path_count, 0, &error) != 0 || run_set_seal(&set, &error) != 0 ||
        fleet_judge(&decision, &set, &judging->options, &error) != 0)
        status = complain_about_input(&error);
    else
        status = judging_finish(judging, &fleet_form, &decision, stdout);
    decision_free(&decision);
    run_set_free(&set);
    return status;
}

static int survey(int argc, char **argv)
{
    return judging_main(argc, argv, judge_cards);
}

const struct command fleet_command = {
    .name = "fleet",
    .summary = "name the cards that are slower than their like, or answer differently",
    .help = "Usage: memlens fleet FILE|DIR... [OPTION...]\n\n"
            "Groups cards by GPU model, CPU, driver and toolkit. Holds each against the best of its group, and\n"
            "against physics and its model's reference run. A group needs three cards.\n\n" JUDGING_OPTIONS_HELP "\n"
            "Example:\n"
            "  srun --gpus-per-task=1 memlens run -o runs/%h-%u.csv\n"
            "  memlens fleet runs\n\n"
            "Exit status: 0 fine; 1 an outlier or a failed check; 2 bad usage or input;\n"
            "3 no verdict (an unfinished or unreadable run, an error, a card without two like it, a node\n"
            "that is short of files).\n",
    .run = survey,
};

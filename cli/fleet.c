#include "analysis/verdicts/fleet.h"

#include "cli/commands.h"
#include "cli/print/verdicts.h"

static int judge_cards(const struct judging *judging)
{
    struct fleet fleet;
    struct error error;
    int status;

    if (!judging->path_count)
        return complain(EXIT_USAGE, "fleet takes results files or folders; see `memlens fleet --help`");
    if (judging->options.strict)
        return complain(EXIT_USAGE, "fleet has no option --strict: any answer unlike the majority's fails it");
    if (fleet_survey(&fleet, judging->paths, judging->path_count, &judging->options, &error) != 0)
        status = complain_about_input(&error);
    else
        status = judging_finish(judging, "fleet", &fleet.decision,
                                judging->format == FORMAT_CSV ? print_fleet_csv : print_fleet, &fleet);
    fleet_free(&fleet);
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
            "Groups cards by GPU model, CPU, driver and toolkit, and holds each against its group's median and\n"
            "majority. A group needs three cards.\n\n" JUDGING_OPTIONS_HELP "\n"
            "Example:\n"
            "  srun --gpus-per-task=1 memlens run -o runs/%h-%u.csv\n"
            "  memlens fleet runs\n\n"
            "Exit status: 0 fine; 1 an outlier or a failed check; 2 bad usage or input;\n"
            "3 no verdict (an unfinished or unreadable run, an error, a card without two like it).\n",
    .run = survey,
};

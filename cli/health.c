#include "analysis/verdicts/health.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/measuring.h"
#include "cli/print/verdicts.h"
#include "libmemlens/src/clock.h"

struct request {
    struct judging judging;
    struct measuring measuring;
    struct text filter;
    bool asks_to_measure; /* by an option that stored runs have no use for */
};

static int parse(int argc, char **argv, struct request *request)
{
    static const struct option table[] = {
        {"device", required_argument, NULL, 'd'}, {"accept", required_argument, NULL, 'a'},
        {"format", required_argument, NULL, 'f'}, {"output", required_argument, NULL, 'o'},
        {"force", no_argument, NULL, 'F'},        {"timeout", required_argument, NULL, 't'},
        {"shuffle", no_argument, NULL, 's'},      {0},
    };
    struct run_options *options = &request->measuring.plan.options;
    int status;

    default_run_options(options);
    options->require_gpu = false; /* without one there is no verdict anyway */
    status = parse_devices("all", options);
    for (int code; status == EXIT_FINE && (code = getopt_long(argc, argv, ":o:", table, NULL)) != -1;) {
        request->asks_to_measure |= strchr("doFts", code) != NULL;
        if (code == 'd')
            status = parse_devices(optarg, options);
        else if (code == 'o')
            options->outputs[WRITER_CSV] = optarg;
        else if (code == 't')
            status = parse_timeout(optarg, options);
        else if (code == 's')
            request->measuring.rotation = (int)fmod(clock_seconds() * 1e6, 1e6);
        else if (code == 'F')
            options->force = true;
        else
            status = judging_take_option(&request->judging, code, argv);
    }
    if (status == EXIT_FINE && optind < argc && request->asks_to_measure)
        return complain(
            EXIT_USAGE,
            "--device, --timeout, --shuffle, --output and --force are for measuring this node, not for stored runs");
    if (status == EXIT_FINE && same_string(options->outputs[WRITER_CSV], "-"))
        return complain(EXIT_USAGE, "standard output is for the verdicts; give --output a file");
    return status;
}

/* A row that is lost for want of memory leaves its run incomplete, which the verdict says. */
static void take_row(void *set, const struct row *row)
{
    run_set_add_row(set, row, "", 0);
}

static int measure_node(struct request *request, struct run_set *set, int argc, char **argv)
{
    struct measuring *measuring = &request->measuring;
    struct error error;

    health_describe_filter(&request->filter);
    if (request->filter.failed ||
        filter_set(&measuring->plan.options.selection.filter, request->filter.data, &error) != 0)
        return complain(EXIT_NO_VERDICT, "out of memory");
    measuring->plan.options.selection.preset = PRESET_FULL;
    measuring->plan.options.rounds = FEW_ROUNDS;
    measuring->plan.for_verdict = true;
    measuring->recording.recorder.listen = take_row;
    measuring->recording.recorder.listener = set;
    return measure(measuring, argc, argv);
}

static int judge(struct request *request, struct run_set *set, struct decision *decision, int argc, char **argv)
{
    struct error error;
    int measured = EXIT_FINE;

    if (optind == argc)
        measured = measure_node(request, set, argc, argv);
    else if (run_set_read(set, (const char *const *)argv + optind, (size_t)(argc - optind), 0, &error) != 0)
        return complain_about_input(&error);
    if (!set->run_count)
        return measured == EXIT_USAGE ? EXIT_USAGE : EXIT_NO_VERDICT;
    if (run_set_seal(set, &error) != 0 || health_judge(decision, set, set->runs, set->run_count,
                                                       &request->judging.options, measured == EXIT_FINE, &error) != 0)
        return complain(EXIT_NO_VERDICT, "%s", error.message);
    return judging_finish(&request->judging, &health_form, decision, stdout);
}

static int check_health(int argc, char **argv)
{
    struct request request = {.judging = default_judging()};
    struct run_set set = {0};
    struct decision decision = {0};
    int status = parse(argc, argv, &request);

    if (status == EXIT_FINE)
        status = judge(&request, &set, &decision, argc, argv);
    decision_free(&decision);
    run_set_free(&set);
    measuring_free(&request.measuring);
    judging_free(&request.judging);
    text_free(&request.filter);
    fflush(stdout);
    obey_stop_signal();
    return status;
}

const struct command health_command = {
    .name = "health",
    .summary = "say whether each GPU of this node, or of stored runs, is normal",
    .help = "Usage: memlens health [FILE|DIR...] [OPTION...]\n\n"
            "Needs no baseline. Judges a card's error counters, its set-up and links, the speed of its memory,\n"
            "multiprocessors and links, the conformance checks, and a pattern test of the free device memory. Every\n"
            "GPU of the node must be accounted for. Without files it measures; with them, each card's newest run\n"
            "counts. - is standard input.\n\n"
            "  --device N|all    which GPU to measure (all)\n"
            "  --timeout SECONDS without an answer, after which a GPU has hung and fails (120)\n"
            "  --shuffle         vary the GPUs' order, so that a check which is cut short misses other ones each time\n"
            "  -o, --output FILE keep the measured rows as CSV; %h is the host and %u the GPU's UUID\n"
            "  --force           overwrite an existing file\n" JUDGING_OUTPUT_HELP "\n"
            "Examples:\n"
            "  memlens health\n"
            "  memlens health runs/ --format prometheus\n\n"
            "Exit status: 0 healthy; 1 not; 2 bad usage or input; 3 no verdict.\n",
    .run = check_health,
};

#include <getopt.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/machine.h"
#include "cli/print/tune.h"
#include "suite/common/gpu_cases.h"

struct tune {
    struct run_options options;
    struct tuning_request request;
    struct cell cell;
    struct runner runner;
    struct run_identity identity;
    struct text command;
    struct tuning_answer answer;
};

static int parse_size(const char *option, size_t least, size_t limit, struct quantity *size)
{
    char least_words[AXIS_VALUE_BYTES], limit_words[AXIS_VALUE_BYTES];

    if (quantity_parse(optarg, size) &&
        (size->base == BASE_L2 ||
         (size->base == BASE_BYTES && size->factor >= (double)least && size->factor < (double)limit)))
        return EXIT_FINE;
    quantity_format((struct quantity){(double)least, BASE_BYTES}, least_words, sizeof least_words);
    quantity_format((struct quantity){(double)limit, BASE_BYTES}, limit_words, sizeof limit_words);
    return complain(EXIT_USAGE, "%s takes a size from %s to under %s, such as 16MiB or 0.3L2, not '%.60s'", option,
                    least_words, limit_words, optarg);
}

static int apply(int code, char **argv, struct tune *tune)
{
    switch (code) {
    case 'H':
        return parse_size("--hot", HOT_BYTES_LEAST, HOT_BYTES_LIMIT, &tune->request.hot);
    case 't':
        return parse_size("--traffic", TRAFFIC_BYTES_LEAST, TRAFFIC_BYTES_LIMIT, &tune->request.traffic);
    case 'p':
        tune->request.gather = same_string(optarg, "gather");
        if (!tune->request.gather && !same_string(optarg, "sweep"))
            return complain(EXIT_USAGE, "'%.60s' is not a valid pattern; the choices are: sweep, gather", optarg);
        return EXIT_FINE;
    case 'd':
        return parse_device(optarg, &tune->options.device);
    case 'o':
        tune->options.outputs[WRITER_CSV] = optarg;
        return EXIT_FINE;
    case 'F':
        tune->options.force = true;
        return EXIT_FINE;
    default:
        return complain_about_option(code, argv);
    }
}

static int parse(int argc, char **argv, struct tune *tune)
{
    static const struct option table[] = {
        {"hot", required_argument, NULL, 'H'},
        {"traffic", required_argument, NULL, 't'},
        {"pattern", required_argument, NULL, 'p'},
        {"device", required_argument, NULL, 'd'},
        {"output", required_argument, NULL, 'o'},
        {"force", no_argument, NULL, 'F'},
        {NULL, 0, NULL, 0},
    };
    struct error error;
    int status = EXIT_FINE;

    tune->options = (struct run_options){.require_gpu = true, .in_process = true};
    tune->request = (struct tuning_request){.traffic = {512 * MIB, BASE_BYTES}, .answer = &tune->answer};
    for (int code; status == EXIT_FINE && (code = getopt_long(argc, argv, ":o:", table, NULL)) != -1;)
        status = apply(code, argv, tune);
    if (status != EXIT_FINE)
        return status;
    if (optind < argc || tune->request.hot.factor == 0)
        return complain(EXIT_USAGE, "tune needs --hot SIZE, and takes no other arguments; see `memlens tune --help`");
    if (tune->options.outputs[WRITER_CSV] && !tune->options.force &&
        output_check_free(tune->options.outputs[WRITER_CSV], &error) != 0)
        return complain_about_input(&error);
    return EXIT_FINE;
}

static void make_cell(struct tune *tune)
{
    char hot[AXIS_VALUE_BYTES], traffic[AXIS_VALUE_BYTES];

    tune->cell = (struct cell){
        .claim = "",
        .source = "",
        .row_class = CLASS_MEASUREMENT,
        .needs = NEEDS_GPU,
        .exclusive = EXCLUSIVE_GPU,
        .input = &tune->request.input,
        .run = CUDA_ONLY(run_tuning),
    };
    cell_set(&tune->cell, &axis_agent, "gpu");
    cell_set(&tune->cell, &axis_memory, "device");
    quantity_format(tune->request.hot, hot, sizeof hot);
    quantity_format(tune->request.traffic, traffic, sizeof traffic);
    FORMAT_STRING(tune->cell.id, "persistence/tune/%s/size=%s/traffic=%s", tune->request.gather ? "gather" : "sweep",
                  hot, traffic);
    tune->identity.selection = tune->cell.id;
}

static int write_rows(struct tune *tune, const char *flags)
{
    struct recorder recorder = {0};
    struct error error, later_error;

    if (output_open(&recorder.outputs[WRITER_CSV], tune->options.outputs[WRITER_CSV], tune->options.force, &error) != 0)
        return complain(EXIT_NO_VERDICT, "%s", error.message);

    bool written = facts_begin_recording(&tune->identity, &tune->runner.setup.machine, &recorder, &error) == 0;

    record_tuning(&recorder, tune->cell.id, &tune->answer, flags);
    written = written && recorder_commit(&recorder, "", &error) == 0;
    written &= recorder_end_run(&recorder, written, written ? &error : &later_error) == 0;
    if (recorder_close(&recorder, WRITER_CSV, written ? &error : &later_error) != 0 || !written)
        return complain(EXIT_NO_VERDICT, "%s", error.message);
    return EXIT_FINE;
}

static int conclude_tuning(struct tune *tune, const struct outcome *outcome)
{
    enum status status = outcome_status(outcome);
    const char *flags = outcome->conditions.flags;
    bool is_plain_skip = status == STATUS_SKIP && !outcome->conditions.denied;

    if (status != STATUS_PASS)
        return complain(is_plain_skip           ? EXIT_ALL_SKIPPED
                        : status == STATUS_FAIL ? EXIT_FINDING
                                                : EXIT_NO_VERDICT,
                        "%s", outcome->count ? outcome->findings[0].detail : "out of memory");
    print_tuning(same_string(tune->options.outputs[WRITER_CSV], "-") ? stderr : stdout, &tune->answer,
                 &tune->runner.setup.machine.gpu);
    if (*flags)
        complain(EXIT_FINE, "these timings are in doubt: %s", flags);

    int written = tune->options.outputs[WRITER_CSV] ? write_rows(tune, flags) : EXIT_FINE;

    return *flags ? EXIT_NO_VERDICT : written;
}

static int run_tune(int argc, char **argv)
{
    struct tune *tune = calloc(1, sizeof *tune);
    struct outcome outcome;

    if (!tune)
        return complain(EXIT_NO_VERDICT, "out of memory");
    identify_run(argc, argv, &tune->command, &tune->identity);

    int status = parse(argc, argv, tune);

    if (status == EXIT_FINE)
        status = describe_machine(&tune->options, true, true, &tune->runner);
    if (status == EXIT_FINE) {
        make_cell(tune);
        runner_execute(&tune->runner, &tune->cell, &outcome);
        status = conclude_tuning(tune, &outcome);
        outcome_free(&outcome);
    }
    runner_close(&tune->runner);
    text_free(&tune->command);
    free(tune);
    return status;
}

const struct command tune_command = {
    .name = "tune",
    .summary = "find the set-aside, window and hints that suit a described workload",
    .help = "Usage: memlens tune --hot SIZE [--traffic SIZE] [--pattern sweep|gather] [OPTION...]\n\n"
            "Times out[i] = in[i] + hot[j] under each set-aside, window and in-kernel hint, confirms the best\n"
            "in fresh runs, and prints a ranked table and the CUDA that applies it. A tie goes to a setting that\n"
            "needs no kernel edit; the code is given both with an edit and without. For your own program, call\n"
            "memlens_plan_create in libmemlens, or memlens.tune in Python.\n\n"
            "  --hot SIZE         the data that is read again and again: 16MiB, 0.3L2\n"
            "  --traffic SIZE     each of `in` and `out`, which pass through once (512MiB)\n"
            "  --pattern NAME     sweep: j goes round in order (the default); gather: random 256-byte rows\n"
            "  --device N         the GPU (0)\n"
            "  -o, --output FILE  also write every candidate as CSV\n"
            "  --force            overwrite an existing file\n\n"
            "Example:\n"
            "  memlens tune --hot 16MiB --traffic 512MiB --pattern sweep\n\n"
            "Exit status: 0 advice; 2 bad usage; 3 no GPU, or one that was shared or throttled meanwhile.\n",
    .run = run_tune,
};

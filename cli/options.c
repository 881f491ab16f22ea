#include "cli/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "cli/commands.h"
#include "harness/rounds/tally.h"
#include "harness/worker/task.h"
#include "suite/suite.h"

enum {
    DEFAULT_TIMEOUT = 120,
    TIMEOUT_MOST = 86400,
    HOST_BYTES_MOST = 255,
    FIRST_WRITER_CODE = 256,
    FIRST_AXIS_CODE = FIRST_WRITER_CODE + WRITER_COUNT
};

static const struct {
    struct option option;
    unsigned set;
} known[] = {
    {{"preset", required_argument, NULL, 'p'}, OPTIONS_SELECTION},
    {{"filter", required_argument, NULL, 'f'}, OPTIONS_SELECTION},
    {{"case", required_argument, NULL, 'c'}, OPTIONS_SELECTION},
    {{"device", required_argument, NULL, 'd'}, OPTIONS_MACHINE},
    {{"require-gpu", no_argument, NULL, 'g'}, OPTIONS_MACHINE},
    {{"accept", required_argument, NULL, 'a'}, OPTIONS_RUN | OPTIONS_DRIVERS},
    {{"baseline", required_argument, NULL, 'b'}, OPTIONS_RUN},
    {{"threshold", required_argument, NULL, 'T'}, OPTIONS_RUN | OPTIONS_DRIVERS},
    {{"format", required_argument, NULL, 'O'}, OPTIONS_RUN | OPTIONS_DRIVERS},
    {{"host", required_argument, NULL, 'H'}, OPTIONS_RUN | OPTIONS_DRIVERS},
    {{"timeout", required_argument, NULL, 't'}, OPTIONS_RUN | OPTIONS_DRIVERS},
    {{"rounds", required_argument, NULL, 'r'}, OPTIONS_RUN | OPTIONS_DRIVERS},
    {{"force", no_argument, NULL, 'F'}, OPTIONS_RUN | OPTIONS_DRIVERS},
    {{"strict", no_argument, NULL, 's'}, OPTIONS_RUN | OPTIONS_DRIVERS},
    {{"in-process", no_argument, NULL, 'i'}, OPTIONS_RUN},
    {{"output", required_argument, NULL, 'o'}, OPTIONS_DRIVERS},
    {{"all", no_argument, NULL, 'l'}, OPTIONS_DRIVERS},
    {{"claims", no_argument, NULL, 'C'}, OPTIONS_LIST},
    {{"format", required_argument, NULL, 'P'}, OPTIONS_SHOW},
};

int parse_device(const char *text, struct gpu_choice *choice)
{
    char *end;
    long ordinal = strtol(text, &end, 10);

    if (end == text || *end || ordinal < 0 || ordinal > 4095)
        return complain(EXIT_USAGE, "--device takes a device's number, from 0, not '%.60s'", text);
    *choice = (struct gpu_choice){.ordinal = (int)ordinal};
    return EXIT_FINE;
}

int parse_timeout(const char *text, struct run_options *options)
{
    char *end;

    options->timeout = strtod(text, &end);
    if (*end || !(options->timeout > 0 && options->timeout <= TIMEOUT_MOST))
        return complain(EXIT_USAGE, "--timeout takes seconds, above 0 and up to %d", TIMEOUT_MOST);
    return EXIT_FINE;
}

int parse_devices(const char *text, struct run_options *options)
{
    options->all_devices = same_string(text, "all");
    return parse_device(options->all_devices ? "0" : text, &options->device);
}

static int parse_rounds(const char *text, struct run_options *options)
{
    char *end;
    long rounds = strtol(text, &end, 10);

    if (*end || rounds < 1 || rounds > ROUNDS_MOST)
        return complain(EXIT_USAGE, "--rounds takes a whole number from 1 to %d, not '%.60s'", ROUNDS_MOST, text);
    options->rounds = (size_t)rounds;
    return EXIT_FINE;
}

size_t planned_rounds(const struct run_options *options)
{
    if (options->in_process || (options->rounds == 1 && !options->judges))
        return 0;
    if (options->rounds)
        return options->rounds;
    return options->selection.preset == PRESET_QUICK ? FEW_ROUNDS : USUAL_ROUNDS;
}

static int apply_selection(int code, struct selection *selection)
{
    struct error error;
    int status = 0;

    if (code == 'p')
        status = selection_set_preset(selection, optarg, &error);
    else if (code == 'f')
        status = filter_set(&selection->filter, optarg, &error);
    else if (code == 'c')
        selection_add_case(selection, optarg);
    else
        status = selection_add_values(selection, (size_t)(code - FIRST_AXIS_CODE), optarg, &error);
    return status == 0 ? EXIT_FINE : complain_about_input(&error);
}

static int apply(int code, unsigned sets, struct run_options *options)
{
    switch (code) {
    case 'd':
        return sets & OPTIONS_RUN ? parse_devices(optarg, options) : parse_device(optarg, &options->device);
    case 'H':
        options->host = optarg;
        if (!*optarg || strlen(optarg) > HOST_BYTES_MOST)
            return complain(EXIT_USAGE, "--host takes a name of 1 to %d bytes", HOST_BYTES_MOST);
        break;
    case 't':
        return parse_timeout(optarg, options);
    case 'r':
        return parse_rounds(optarg, options);
    case 'o':
        options->outputs[WRITER_CSV] = optarg;
        break;
    case 'a':
        options->accept = optarg;
        break;
    case 'b':
        if (options->baseline)
            return complain(EXIT_USAGE, "--baseline was given twice; put the files in one folder");
        options->baseline = optarg;
        break;
    case 'T':
    case 'O':
        options->shapes_verdict = true;
        return judging_take_option(&options->judging, code == 'T' ? 't' : 'f', NULL);
    case 'l':
        return judging_take_option(&options->judging, code, NULL);
    case 'P':
        return parse_format(optarg, &options->judging.format);
    case 'g':
        options->require_gpu = true;
        break;
    case 'F':
        options->force = true;
        break;
    case 's':
        options->strict = true;
        break;
    case 'i':
        options->in_process = true;
        break;
    case 'C':
        options->claims = true;
        break;
    default:
        options->names_preset |= code == 'p';
        if (code < FIRST_WRITER_CODE || code >= FIRST_AXIS_CODE)
            return apply_selection(code, &options->selection);
        options->outputs[code - FIRST_WRITER_CODE] = optarg;
    }
    return EXIT_FINE;
}

void default_run_options(struct run_options *options)
{
    const char *required = getenv("MEMLENS_REQUIRE_GPU");

    *options = (struct run_options){
        .selection = selection_of(&memlens_suite),
        .device = {task_local_rank(), .wrap = true},
        .judging = default_judging(),
        .timeout = DEFAULT_TIMEOUT,
        .require_gpu = required && *required && !same_string(required, "0"),
    };
}

int parse_run_options(int argc, char **argv, unsigned sets, struct run_options *options)
{
    struct option table[COUNT_OF(known) + WRITER_COUNT + AXES_MOST + 1] = {0};
    size_t count = 0;

    default_run_options(options);
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].set & sets)
            table[count++] = known[i].option;
    for (int i = 0; i < WRITER_COUNT && (sets & OPTIONS_RUN); i++)
        table[count++] = (struct option){writers[i]->option, required_argument, NULL, FIRST_WRITER_CODE + i};
    for (size_t i = 0; i < options->selection.wanted.count && (sets & OPTIONS_SELECTION); i++)
        table[count++] =
            (struct option){options->selection.wanted.axes[i]->name, required_argument, NULL, FIRST_AXIS_CODE + (int)i};

    for (int code;
         (code = getopt_long(argc, argv, sets & (OPTIONS_RUN | OPTIONS_DRIVERS) ? ":o:" : ":", table, NULL)) != -1;) {
        int status = code == '?' || code == ':' ? complain_about_option(code, argv) : apply(code, sets, options);

        if (status != EXIT_FINE)
            return status;
    }
    options->judging.paths = (const char *const *)argv + optind;
    options->judging.path_count = (size_t)(argc - optind);
    options->judges = options->baseline || (sets & OPTIONS_DRIVERS);
    if (optind < argc && !(sets & (OPTIONS_SHOW | OPTIONS_DRIVERS)))
        return complain(EXIT_USAGE, "%s takes no argument such as '%s'; see `memlens %s --help`", argv[0], argv[optind],
                        argv[0]);
    if (options->shapes_verdict && !options->judges)
        return complain(EXIT_USAGE, "--format and --threshold are for the verdict of --baseline; the results are CSV");
    if (options->in_process && options->rounds > 1)
        return complain(EXIT_USAGE, "--in-process makes one round, since each of several needs a process of its own");
    return EXIT_FINE;
}

struct fresh_name fresh_name(const char *suffix)
{
    struct fresh_name name;
    time_t now = time(NULL);
    char started[32];

    strftime(started, sizeof started, "%Y%m%d-%H%M%S", localtime_r(&now, &(struct tm){0}));
    FORMAT_STRING(name.text, "memlens-%s-%d%s", started, (int)getpid(), suffix);
    return name;
}

void append_case_command(struct text *command, const char *id)
{
    text_append_shell_word(command, program_invocation_name);
    text_append(command, " run --case ");
    text_append_shell_word(command, id);
}

int select_cases(const struct selection *selection, struct cell_list *cells)
{
    struct text asked = {0}, groups = {0};
    struct error error;

    if (selection_cells(selection, cells, &error) != 0)
        return complain_about_input(&error);
    if (cells->count && cells->unused.length)
        complain(EXIT_FINE, "left out, since there is no such cell with the other options: %s", cells->unused.data);
    if (cells->count || cells->facts.length)
        return EXIT_FINE;

    selection_describe(selection, &asked);
    for (size_t i = 0; i < all_groups.count; i++)
        text_printf(&groups, "%s%s", !i ? "" : i + 1 < all_groups.count ? ", " : " or ", term_at(&all_groups, i)->name);
    complain(EXIT_USAGE,
             "no case matches %s\nIds start with %s, and `memlens list --preset full` prints them. Some combinations "
             "are not cells: shared memory takes the hints none and shared, and the CPU takes none and streaming on "
             "memory that it can reach.",
             text_string(&asked), text_string(&groups));
    text_free(&asked);
    text_free(&groups);
    return EXIT_USAGE;
}

#include "cli/print/hints.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "base/support/utf8.h"
#include "cli/commands.h"

/* The message may quote a file. */
static int refuse(struct error *error)
{
    utf8_make_printable(error->message);
    return complain_about_input(error);
}

static int take_expectation(struct hints *hints, const char *spelling)
{
    struct error error;

    if (!MAKE_ROOM(hints->expectations, hints->expectation_count))
        return complain(EXIT_NO_VERDICT, "out of memory");

    struct expectation *added = &hints->expectations[hints->expectation_count];

    if (expectation_parse(added, spelling, &error) != 0)
        return refuse(&error);
    for (const struct expectation *other = hints->expectations; other < added; other++) {
        if (other->hint == added->hint && other->argument == added->argument && other->byte == added->byte &&
            same_string(other->pattern, added->pattern)) {
            free(added->pattern);
            return EXIT_FINE;
        }
    }
    hints->expectation_count++;
    return EXIT_FINE;
}

static int take_architecture(struct hints *hints, const char *name)
{
    if (hints->inventory.architecture)
        return complain(EXIT_USAGE, "--arch was given twice; run once for each");
    if (!starts_with(name, "sm_") || !strspn(name + strlen("sm_"), "0123456789"))
        return complain(EXIT_USAGE, "--arch takes an architecture such as sm_90, not '%s'", name);
    hints->inventory.architecture = name;
    return EXIT_FINE;
}

static int parse(int argc, char **argv, struct hints *hints)
{
    static const struct option table[] = {
        {"expect", required_argument, NULL, 'e'},
        {"arch", required_argument, NULL, 'a'},
        {"format", required_argument, NULL, 'f'},
        {0},
    };
    int status = EXIT_FINE;

    for (int code; status == EXIT_FINE && (code = getopt_long(argc, argv, ":", table, NULL)) != -1;) {
        if (code == 'e')
            status = take_expectation(hints, optarg);
        else if (code == 'a')
            status = take_architecture(hints, optarg);
        else if (code == 'f')
            status = parse_format(optarg, &hints->format);
        else
            status = complain_about_option(code, argv);
    }
    if (status == EXIT_FINE && optind == argc)
        return complain(EXIT_USAGE, "hints needs a file or a folder; see `memlens hints --help`");
    return status;
}

/* A table of accesses has no place for it. */
static void complain_beside_csv(const struct expectation *expectation)
{
    struct text words = {0};

    describe_outcome(expectation, &words);
    complain(EXIT_FINDING, "FAIL %s: %s", expectation->spelling, text_string(&words));
    text_free(&words);
}

static int judge_and_print(struct hints *hints)
{
    static hints_printer *const printers[FORMAT_COUNT] = {
        [FORMAT_TEXT] = print_hints_page,   [FORMAT_MARKDOWN] = print_hints_page,
        [FORMAT_CSV] = print_hints_csv,     [FORMAT_JSON] = print_hints_json,
        [FORMAT_JUNIT] = print_hints_junit, [FORMAT_PROMETHEUS] = print_hints_prometheus,
    };

    for (size_t i = 0; i < hints->expectation_count; i++) {
        expectation_judge(&hints->expectations[i], &hints->inventory);
        if (expectation_is_met(&hints->expectations[i]))
            continue;
        hints->unmet_count++;
        if (hints->format == FORMAT_CSV)
            complain_beside_csv(&hints->expectations[i]);
    }
    if (!printers[hints->format](hints))
        return complain(EXIT_NO_VERDICT, "out of memory");
    return hints->unmet_count ? EXIT_FINDING : EXIT_FINE;
}

static int list_hints(int argc, char **argv)
{
    struct hints hints = {0};
    struct error error;
    int status = parse(argc, argv, &hints);

    for (int i = optind; status == EXIT_FINE && i < argc; i++)
        if (inventory_read(&hints.inventory, argv[i], &error) != 0)
            status = refuse(&error);
    if (status == EXIT_FINE)
        status = judge_and_print(&hints);
    for (size_t i = 0; i < hints.expectation_count; i++)
        free(hints.expectations[i].pattern);
    free(hints.expectations);
    inventory_free(&hints.inventory);
    return status;
}

const struct command hints_command = {
    .name = "hints",
    .summary = "list the L2 hints that compiled kernels carry, without a GPU",
    .help =
        "Usage: memlens hints FILE|DIR... [OPTION...]\n\n"
        "Lists each kernel's loads, stores, atomics and copies by the L2 hint that they carry, and by the\n"
        "kernel's argument that they go through.\n"
        "Reads PTX, cubins, fatbins, objects, libraries, executables, and folders such as Triton's cache.\n"
        "All but PTX need the toolkit's cuobjdump and nvdisasm on PATH. Compile with -lineinfo for source lines.\n\n"
        "  --expect KERNEL[:ARGUMENT]=HINT\n"
        "                    one kernel must match, and each that does must have the hint. With ARGUMENT, which\n"
        "                    counts from 0, every access that may go through that argument needs it; 1+16 is the\n"
        "                    pointer at byte 16 of a struct. Without, one access needs it, and no argument may\n"
        "                    have it only in part.\n"
        "                    KERNEL is a name or a symbol, with * for any text. HINT is persisting,\n"
        "                    streaming, normal, global or none. May be given several times\n"
        "  --arch sm_NN      only the code for that architecture\n" FORMAT_HELP "\n"
        "Examples:\n"
        "  memlens hints my_program --arch sm_90 --expect 'lookup*:0=persisting'\n"
        "  memlens hints ~/.triton/cache\n\n"
        "Exit status: 0 fine; 1 an expectation is unmet; 2 bad usage or input, or a missing program.\n",
    .run = list_hints,
};

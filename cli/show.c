#include "cli/show.h"

#include <string.h>

#include "cli/commands.h"
#include "cli/help.h"
#include "cli/print/measurements.h"

struct choice {
    const struct run_options *options;
    struct names in_preset; /* the ids of a preset that was named */
};

static int list_preset(struct choice *choice)
{
    struct cell_list cells;
    int status = select_cases(&choice->options->selection, &cells);

    for (size_t i = 0; status == EXIT_FINE && i < cells.count; i++)
        if (names_add(&choice->in_preset, cells.cells[i].id) == NO_NAME)
            status = complain(EXIT_NO_VERDICT, "out of memory");
    cell_list_free(&cells);
    return status;
}

static bool is_chosen(const struct choice *choice, const struct row *row)
{
    if (choice->options->names_preset && row->row_class != CLASS_FACT)
        return names_find(&choice->in_preset, row->case_id) != NO_NAME;
    return selection_has(&choice->options->selection, row->case_id);
}

static bool has_any_chosen(const struct choice *choice, const struct run *run)
{
    FOR_EACH (const struct row, row, run->rows, run->row_count)
        if (is_chosen(choice, row))
            return true;
    return false;
}

/* A collector refuses two samples with the same labels. A run's id starts with its time. */
static bool is_superseded(const struct runs *runs, const struct run *run)
{
    FOR_EACH (const struct run, other, runs->items, runs->count)
        if (same_string(other->origin.host, run->origin.host) &&
            same_string(other->origin.gpu_uuid, run->origin.gpu_uuid) &&
            strverscmp(other->origin.run, run->origin.run) > 0)
            return true;
    return false;
}

static void show_input(struct showing *showing, const struct choice *choice, const struct report_input *input)
{
    struct report report;

    report_open_unjudged(&report, input);

    const struct run *run = report.subjects->run;
    bool *chosen = report_allocate(&report, run->row_count, sizeof *chosen);

    for (size_t i = 0; chosen && i < run->row_count; i++)
        chosen[i] = is_chosen(choice, &run->rows[i]);
    if (chosen)
        show_run(showing, report.subjects, chosen);
    showing->failed |= !chosen;
    report_close(&report);
}

static int show_one(struct showing *showing, const struct choice *choice, const struct run *run)
{
    struct report_input input;
    struct error error;
    int status = input_of_run(&input, run, &error) == 0 ? EXIT_FINE : complain_about_input(&error);

    if (status == EXIT_FINE)
        show_input(showing, choice, &input);
    input_free(&input);
    return status;
}

static int show_runs(const struct runs *runs, const struct choice *choice)
{
    const struct run_options *options = choice->options;
    struct showing showing = {options->judging.format,
                              .by_cell = options->names_preset || selection_narrows(&options->selection)};
    int status = EXIT_FINE;

    FOR_EACH (const struct run, run, runs->items, runs->count)
        if (status == EXIT_FINE && has_any_chosen(choice, run) &&
            !(showing.format == FORMAT_PROMETHEUS && is_superseded(runs, run)))
            status = show_one(&showing, choice, run);
    if (!show_end(&showing))
        return complain(EXIT_NO_VERDICT, "out of memory");
    if (status == EXIT_FINE && !showing.runs)
        return complain(EXIT_USAGE, "no row is in the selection; `memlens show FILE --filter .` lists them all");
    return status;
}

int show_files(const char *const *paths, size_t path_count, const struct run_options *options)
{
    struct choice choice = {.options = options};
    struct runs runs;
    struct error error;
    int status = options->names_preset ? list_preset(&choice) : EXIT_FINE;

    if (status == EXIT_FINE && runs_load(&runs, paths, path_count, &error) != 0) {
        status = complain_about_input(&error);
    } else if (status == EXIT_FINE) {
        status = show_runs(&runs, &choice);
        runs_free(&runs);
    }
    names_free(&choice.in_preset);
    return status;
}

static int show(int argc, char **argv)
{
    struct run_options options;
    int status = parse_run_options(argc, argv, OPTIONS_SELECTION | OPTIONS_SHOW, &options);

    if (status == EXIT_FINE && !options.judging.path_count)
        status = complain(EXIT_USAGE, "show takes results files or folders; see `memlens show --help`");
    if (status == EXIT_FINE)
        status = show_files(options.judging.paths, options.judging.path_count, &options);
    selection_free(&options.selection);
    return status;
}

static void more_help(void)
{
    print_selection_help();
    fputs("\nExamples:\n"
          "  memlens show today.csv\n"
          "  memlens show today.csv --kernel copy --memory device,pinned --hint none\n"
          "  memlens show runs/ --filter '^transfer/' --format prometheus\n\n"
          "Exit status: 0 shown, whatever it says; 2 bad usage or input, or an empty selection.\n",
          stdout);
}

const struct command show_command = {
    .name = "show",
    .summary = "print a run in one screen, chosen cells as a table, or export them",
    .help = "Usage: memlens show FILE|FOLDER... [SELECTION] [--format FORMAT]\n\n"
            "Gives each run's machine, ceilings, kinds of memory, best hints and failures. With a selection it\n"
            "gives those cases instead. The formats for programs have every chosen measurement. As an input,\n"
            "- is standard input.\n\n" FORMAT_HELP "\n",
    .more_help = more_help,
    .run = show,
};

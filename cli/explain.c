#include <getopt.h>

#include "analysis/report/labels.h"
#include "base/document/print.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "suite/suite.h"

static const struct {
    const char *name, *failure;
} classes[CLASS_COUNT] = {
    [CLASS_CHECK] = {"A check",
                     "`fail` means that the driver, toolkit or card did not do what is documented. The row's "
                     "detail has what was expected and what came. `run` then exits with 1."},
    [CLASS_EXPECTATION] =
        {"An expectation",
         "Programs rely on this, but no document promises it. Unmet, it is `warn`, or `known` for a "
         "listed defect of the toolkit. That fails `run --strict`, and `compare` if it passed before."},
    [CLASS_OBSERVATION] = {"An observation", "It records an answer, and no answer is wrong. `compare` shows a change, "
                                             "and fails on it with --strict."},
    [CLASS_MEASUREMENT] = {"A measurement", "`fail` means that the output was wrong, and there is then no figure. A "
                                            "figure is slow only against a baseline, or in `health` and `fleet`."},
};

static const char *meaning_of(const struct coordinate *coordinate)
{
    const struct vocabulary *terms = coordinate->axis->vocabulary;

    if (terms && term_index(terms, coordinate->value) < terms->count)
        return term_at(terms, term_index(terms, coordinate->value))->help;
    return words_for_value(coordinate->axis->name, coordinate->value);
}

static void write_axes(struct document *doc, const struct cell *cell)
{
    doc_section(doc, "axes", "With");
    doc_table(doc, "option|value|~which is");
    FOR_EACH (const struct coordinate, coordinate, cell->coordinates, cell->coordinate_count) {
        if (!*coordinate->value)
            continue;
        doc_cell(doc, "--%s", coordinate->axis->name);
        doc_cell(doc, "%s", coordinate->value);
        doc_cell(doc, "%s", meaning_of(coordinate));
    }
    doc_close(doc);
}

static void write_gate(struct document *doc, const struct cell *cell)
{
    const struct bound_row *bound = &bound_rows[cell->traits.bound];

    doc_line(doc, "Its pace is set by %s, for which `compare` allows %g%% of drift beyond a run's own noise.",
             bound->term.help, 100 * bound->drift);
    if (cell_is_hinted_on_host(cell))
        doc_words(doc, " It is timed in pairs with the same kernel without the hint.");
    else if (is_measured_in_rounds(cell->traits.bound))
        doc_words(doc, " It is measured in rounds, each in a new process.");
}

static int explain_cell(const struct cell *cell)
{
    struct document doc = {0};
    struct text command = {0};

    doc_title(&doc, "%s", cell->id);
    doc_line(&doc, "%s. %s", classes[cell->row_class].name, cell->claim);
    if (*cell->source)
        doc_line(&doc, "Calls and documents: %s", cell->source);
    write_axes(&doc, cell);
    doc_heading(&doc, "If it does not pass");
    doc_line(&doc, "%s", classes[cell->row_class].failure);
    if (cell->row_class == CLASS_MEASUREMENT)
        write_gate(&doc, cell);
    doc_line(&doc, "`skip` means that the machine lacks what it needs. `error`, as after a crash, gives no verdict.");
    doc_heading(&doc, "To run it alone (add --in-process for a debugger or profiler)");
    append_case_command(&command, cell->id);
    doc_verbatim(&doc, "%s", text_string(&command));
    doc.failed |= command.failed;
    text_free(&command);
    return doc_print(&doc, false) ? EXIT_FINE : complain(EXIT_NO_VERDICT, "out of memory");
}

/* The start of an id is a natural thing to type, so the first cases that have it are named. */
static int complain_about_case(const char *id)
{
    enum { NAMED_MOST = 5 };
    struct selection selection = selection_of(&memlens_suite);
    struct cell_list cells;
    struct text alike = {0};
    size_t count = 0;

    selection.preset = PRESET_FULL;
    if (select_cases(&selection, &cells) == EXIT_FINE)
        FOR_EACH (const struct cell, cell, cells.cells, cells.count)
            if (starts_with(cell->id, id) && count++ < NAMED_MOST)
                text_printf(&alike, "\n  %s", cell->id);
    if (count)
        complain(EXIT_USAGE, "'%.300s' is not a whole id; %zu start with it, such as:%s", id, count,
                 text_string(&alike));
    else if (starts_with(id, FACT_PREFIX))
        complain(EXIT_USAGE, "a fact is recorded and not run; `memlens info` prints this machine's");
    else
        complain(EXIT_USAGE, "there is no case '%.300s'; `memlens list` prints valid ids", id);
    text_free(&alike);
    cell_list_free(&cells);
    selection_free(&selection);
    return EXIT_USAGE;
}

static int explain(int argc, char **argv)
{
    int code = getopt_long(argc, argv, ":", (const struct option[]){{0}}, NULL);
    struct cell cell;

    if (code != -1)
        return complain_about_option(code, argv);
    if (argc - optind != 1)
        return complain(EXIT_USAGE, "explain takes one case id; `memlens list` prints them");
    return cell_from_id(&memlens_suite, argv[optind], &cell) ? explain_cell(&cell) : complain_about_case(argv[optind]);
}

const struct command explain_command = {
    .name = "explain",
    .summary = "say what a case does, what its failure means, and how to run it alone",
    .help = "Usage: memlens explain CASE\n\n"
            "CASE is an id, as `memlens list` and the `case` column give it. No GPU is needed.\n\n"
            "Example:\n"
            "  memlens explain window/limit/bounds\n",
    .run = explain,
};

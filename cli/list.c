#include "cli/commands.h"
#include "cli/help.h"
#include "cli/options.h"
#include <stdio.h>

static int list(int argc, char **argv)
{
    struct run_options options;
    struct cell_list cells = {0};
    int status = parse_run_options(argc, argv, OPTIONS_SELECTION | OPTIONS_LIST, &options);

    if (status == EXIT_FINE)
        status = select_cases(&options.selection, &cells);
    if (status == EXIT_FINE)
        fputs(text_string(&cells.facts), stdout);
    for (size_t i = 0; status == EXIT_FINE && i < cells.count; i++) {
        const struct cell *cell = &cells.cells[i];

        if (options.claims)
            printf("%s\t%s\t%s\t%s\n", cell->id, class_names[cell->row_class], cell->claim, cell->source);
        else
            puts(cell->id);
    }
    cell_list_free(&cells);
    selection_free(&options.selection);
    return status;
}

static void more_help(void)
{
    print_selection_help();
    print_glossary();
    fputs("\nExamples:\n"
          "  memlens list --preset quick\n"
          "  memlens list --filter '^classify/' --claims\n",
          stdout);
}

const struct command list_command = {
    .name = "list",
    .summary = "print the ids of the cases that `run` would run",
    .help = "Usage: memlens list [SELECTION] [--claims]\n\n"
            "Prints one case id a line. The list does not depend on the machine.\n\n"
            "  --claims           add each case's class, claim and source, separated by tabs\n\n",
    .more_help = more_help,
    .run = list,
};

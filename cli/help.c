#include "cli/help.h"

#include <stdio.h>

#include "base/document/lines.h"
#include "harness/matrix/selection.h"
#include "suite/suite.h"

enum { INDENT = 21, WIDTH = 100 };

static void print_entry(const char *label, const char *words)
{
    struct text entry = {0};

    text_printf(&entry, "  %-*s ", INDENT - 3, label);
    append_wrapped(&entry, words, INDENT, WIDTH);
    puts(text_string(&entry));
    text_free(&entry);
}

void print_selection_help(void)
{
    const struct selection selection = selection_of(&memlens_suite);
    struct text values = {0};
    char flag[AXIS_VALUE_BYTES + 8];

    puts("Selection:\n"
         "  --preset NAME      quick, default or full\n"
         "  --filter REGEX     only ids that match this POSIX extended expression\n"
         "  --case ID          this case, whether or not a preset has it; may be repeated\n"
         "These take comma lists. They narrow the preset, and add the combinations that it lacks:");
    for (size_t i = 0; i < selection.wanted.count; i++) {
        const struct axis *axis = selection.wanted.axes[i];

        FORMAT_STRING(flag, "--%s L", axis->name);
        text_clear(&values);
        axis_describe(axis, &values);
        print_entry(flag, axis->help ? axis->help : text_string(&values));
    }
    text_free(&values);
}

void print_glossary(void)
{
    static const struct vocabulary *const all[] = {&all_groups, &all_kernels, &all_kinds,
                                                   &all_hints,  &all_routes,  &all_metrics};

    for (size_t i = 0; i < COUNT_OF(all); i++) {
        printf("\n%s:\n", all[i]->title);
        for (size_t j = 0; j < all[i]->count; j++)
            print_entry(term_at(all[i], j)->name, term_at(all[i], j)->help);
    }
}

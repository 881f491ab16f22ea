/* What `hints` found, in each format. All return false if they ran out of memory. */
#ifndef CLI_PRINT_HINTS_H
#define CLI_PRINT_HINTS_H

#include "analysis/binaries/expectation.h"
#include "cli/print/format.h"

struct hints {
    struct inventory inventory;
    struct expectation *expectations;
    size_t expectation_count, unmet_count;
    enum output_format format;
};

typedef bool hints_printer(const struct hints *hints);

hints_printer print_hints_page, print_hints_csv, print_hints_json, print_hints_junit, print_hints_prometheus;

static inline const char *defect_name(enum defect defect)
{
    return defect == NO_DEFECT ? "" : defects[defect].name;
}

#endif

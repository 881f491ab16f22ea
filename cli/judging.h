/* What compare, fleet and health share: their options, and how they begin and end. */
#ifndef CLI_JUDGING_H
#define CLI_JUDGING_H

#include <stdio.h>

#include "analysis/verdicts/decision.h"
#include "cli/print/format.h"

#define JUDGING_OUTPUT_HELP                                                                                            \
    "  --accept FILE     expected changes, one a line: CASE-PATTERN,METRIC,ALLOW,REASON\n"                             \
    "                    ALLOW is a loss (5%), value=TEXT, missing, skip, known, warn, fail or error\n" FORMAT_HELP    \
    "                    or accept: the lines of an accept file that would allow what fails\n"

#define JUDGING_OPTIONS_HELP                                                                                           \
    "  --threshold PCT   the least change that counts (default 2); for residency, in points\n"                         \
    "  --filter REGEX    only the cases whose id matches\n" JUDGING_OUTPUT_HELP                                        \
    "  --all             list everything, not only the worst\n"

struct judging {
    struct verdict_options options;
    enum output_format format;
    bool all;
    bool as_accept_file; /* in place of a format */
    const char *const *paths;
    size_t path_count;
    struct filter filter;
    struct accept_list accept;
};

/* Parses the arguments, calls `judge` and returns its exit status. */
int judging_main(int argc, char **argv, int (*judge)(const struct judging *judging));

/* For a command with a table of options of its own: those that decide verdicts, and what takes them. */
// clang-format off
#define JUDGING_VERDICT_OPTIONS                                                                                        \
    {"threshold", required_argument, NULL, 't'}, {"filter", required_argument, NULL, 'r'},                             \
    {"accept", required_argument, NULL, 'a'}, {"strict", no_argument, NULL, 's'}
// clang-format on
int judging_take_option(struct judging *judging, int code, char **argv);
void judging_free(struct judging *judging);

/* Without any option. */
struct judging default_judging(void);

struct verdict_form;

/* Prints in the format that was asked for, and returns the exit status. */
int judging_finish(const struct judging *judging, const struct verdict_form *form, const struct decision *decision,
                   FILE *file);

#endif

/* What compare and fleet share: their options, and how they begin and end. */
#ifndef CLI_JUDGING_H
#define CLI_JUDGING_H

#include "cli/page.h"
#include "verdicts/fleet.h"

#define JUDGING_OPTIONS_HELP                                                                                           \
    "  --threshold PCT   the least change that counts (default 2); for residency, in points\n"                         \
    "  --filter REGEX    only the cases whose id matches\n"                                                            \
    "  --accept FILE     expected changes, one a line: CASE-PATTERN,METRIC,ALLOW,REASON\n"                             \
    "                    ALLOW is a loss (5%), value=TEXT, missing, skip, known, warn, fail or error\n"                \
    "  --format FORMAT   text (default), markdown or csv\n"                                                            \
    "  --all             list everything, not only the worst\n"

enum output_format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV };

struct judging {
    struct compare_options options;
    enum output_format format;
    bool all;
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

/* How many rows a list may have, given how many fit a terminal. */
size_t judging_limit(const struct judging *judging, size_t screenful);

/* The exit status, after the verdicts have been printed (or not, for lack of memory). */
int judging_finish(const struct judging *judging, bool printed, enum conclusion conclusion,
                   const struct doubts *doubts);

void print_left_out(struct page *page, size_t count, size_t limit);
void print_unused_entries(struct page *page, const struct judging *judging);
void print_doubts(struct page *page, const struct judging *judging, const struct doubts *doubts);

/* Appends fields of a CSV line, each followed by a comma. */
void append_text_fields(struct text *line, const char *const *fields, size_t count);
void append_number_fields(struct text *line, const double *fields, size_t count);
/* Prints the line with a line end for its last comma, and clears it. */
void print_csv_line(struct text *line);

/* Each returns false if it ran out of memory. */
bool print_comparison(const struct comparison *comparison, const struct judging *judging);
bool print_comparison_csv(const struct comparison *comparison);
bool print_fleet(const struct fleet *fleet, const struct judging *judging);
bool print_fleet_csv(const struct fleet *fleet);

#endif

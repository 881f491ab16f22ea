/* The values of --format, and the pieces that their printers share. */
#ifndef CLI_PRINT_FORMAT_H
#define CLI_PRINT_FORMAT_H

#include "base/support/text.h"

#define FORMAT_HELP "  --format FORMAT   text (default), markdown, csv, json, junit or prometheus\n"

enum output_format {
    FORMAT_TEXT,
    FORMAT_MARKDOWN,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_JUNIT,
    FORMAT_PROMETHEUS,
    FORMAT_COUNT
};

/* Returns an exit status, after saying what is wrong. */
int parse_format(const char *name, enum output_format *format);

/* Whether standard output is a person's terminal. */
bool a_person_is_reading(void);

/* Appends fields of a CSV line, each followed by a comma. */
void append_text_fields(struct text *line, const char *const *fields, size_t count);
void append_number_fields(struct text *line, const double *fields, size_t count);
/* Puts a line end for the last comma. The second then prints the line and clears it. */
void end_csv_line(struct text *line);
void print_csv_line(struct text *line);

/* Several commands' files can reach one collector, which wants one text for a metric. */
#define STATUS_GAUGE_HELP "The command's verdict: 0 pass, 1 fail, 3 no verdict."

/* Prometheus's lines about a metric, and a label other than a sample's first. */
void open_gauge(struct text *out, const char *metric, const char *help);
void append_label(struct text *out, const char *name, const char *value);

#endif

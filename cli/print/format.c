#include "cli/print/format.h"

#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "base/support/utf8.h"
#include "base/table/csv.h"
#include "cli/commands.h"

int parse_format(const char *name, enum output_format *format)
{
    static const char *const names[FORMAT_COUNT] = {
        [FORMAT_TEXT] = "text", [FORMAT_MARKDOWN] = "markdown", [FORMAT_CSV] = "csv",
        [FORMAT_JSON] = "json", [FORMAT_JUNIT] = "junit",       [FORMAT_PROMETHEUS] = "prometheus",
    };

    for (*format = 0; *format < FORMAT_COUNT; ++*format)
        if (same_string(name, names[*format]))
            return EXIT_FINE;
    return complain(EXIT_USAGE, "--format takes text, markdown, csv, json, junit or prometheus, not '%s'", name);
}

/* Open MPI gives each task a terminal too, to collect its output, but not as the one that controls it. */
bool a_person_is_reading(void)
{
    return tcgetsid(STDOUT_FILENO) != -1;
}

void append_text_fields(struct text *line, const char *const *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        csv_append_text(line, fields[i] ? fields[i] : "");
        text_append(line, ",");
    }
}

void append_number_fields(struct text *line, const double *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        csv_append_number(line, fields[i] + 0.0); /* the sum drops the sign of a zero */
        text_append(line, ",");
    }
}

void end_csv_line(struct text *line)
{
    if (!line->failed)
        line->data[line->length - 1] = '\n';
}

void print_csv_line(struct text *line)
{
    end_csv_line(line);
    fputs(line->failed ? "" : line->data, stdout);
    text_clear(line);
}

void open_gauge(struct text *out, const char *metric, const char *help)
{
    text_printf(out, "# HELP %s %s\n# TYPE %s gauge\n", metric, help, metric);
}

void append_label(struct text *out, const char *name, const char *value)
{
    text_printf(out, ",%s=\"", name);
    while (*value) {
        size_t length = strcspn(value, "\\\"\n");

        utf8_append_valid(out, value, length);
        value += length;
        if (*value)
            text_printf(out, "\\%c", *value == '\n' ? 'n' : *value);
        value += *value != '\0';
    }
    text_append(out, "\"");
}

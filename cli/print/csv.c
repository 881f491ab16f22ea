/* Lines of the verdicts' CSV tables. */
#include "table/csv.h"

#include <stdio.h>

#include "cli/print/verdicts.h"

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

void print_csv_line(struct text *line)
{
    if (!line->failed) {
        line->data[line->length - 1] = '\n';
        fputs(line->data, stdout);
    }
    text_clear(line);
}

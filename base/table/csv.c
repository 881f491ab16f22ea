#include "base/table/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/support/utf8.h"

bool csv_needs_guard(const char *string)
{
    string += strspn(string, "' ");
    return *string && strchr("=+-@\t\r\n", *string);
}

void csv_append_text(struct text *out, const char *string)
{
    /* Semicolons and tabs are quoted too: a spreadsheet in another locale splits on them. */
    bool quoted = strpbrk(string, ",;\t\"\r\n") != NULL;

    if (quoted)
        text_append(out, "\"");
    if (csv_needs_guard(string))
        text_append(out, "'");
    for (const char *quote; (quote = strchr(string, '"')); string = quote + 1) {
        utf8_append_valid(out, string, (size_t)(quote - string));
        text_append(out, "\"\"");
    }
    utf8_append_valid(out, string, strlen(string));
    if (quoted)
        text_append(out, "\"");
}

static bool is_written_whole(double number)
{
    return number == floor(number) && fabs(number) < 1e15;
}

void csv_append_number(struct text *out, double number)
{
    if (isfinite(number))
        text_printf(out, is_written_whole(number) ? "%.0f" : "%.6g", number);
}

double csv_rounded(double number)
{
    char digits[32];

    FORMAT_STRING(digits, is_written_whole(number) ? "%.0f" : "%.6g", number);
    return isfinite(number) ? strtod(digits, NULL) : NAN;
}

void csv_append_header(struct text *out)
{
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        text_printf(out, "%s%c", column_names[column], column + 1 < COLUMN_COUNT ? ',' : '\n');
}

static void append_field(struct text *out, struct row *row, enum column column)
{
    switch (column) {
    case COLUMN_SCHEMA:
        csv_append_number(out, RESULTS_SCHEMA);
        break;
    case COLUMN_REVISION:
        csv_append_number(out, row->revision);
        break;
    case COLUMN_CLASS:
        text_append(out, class_names[row->row_class]);
        break;
    case COLUMN_BETTER:
        text_append(out, better_names[row->better]);
        break;
    case COLUMN_STATUS:
        text_append(out, status_names[row->status]);
        break;
    case COLUMN_SAMPLES:
        for (size_t i = 0; i < row->sample_count; i++) {
            text_append(out, i ? " " : "");
            csv_append_number(out, row->samples[i]);
        }
        break;
    default:
        if (row_number(row, column))
            csv_append_number(out, *row_number(row, column));
        else
            csv_append_text(out, *row_string(row, column));
    }
}

void csv_append_row(struct text *out, const struct row *row)
{
    struct row copy = *row;

    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        append_field(out, &copy, column);
        text_append(out, column + 1 < COLUMN_COUNT ? "," : "\n");
    }
}

#include "base/table/read_table.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/table/csv.h"
#include "base/table/read_fields.h"

enum {
    TITLE_LINES_MOST = 100,
    HEADER_NAMES_LEAST = 8, /* a line that names this many columns is a header, whole or not */
    ROW_FIELDS_LEAST = 8,   /* and one with this many filled fields is no title */
};

/* How one decimal mark has been used under the current header. */
struct mark_use {
    bool certain;
    size_t doubtful_line; /* the first number like 1,234 */
    char doubtful[16];
};

struct table {
    struct lines lines;
    struct fields fields;
    size_t line; /* where the current record starts */
    struct error *error;

    char separator; /* NUL before the first header */
    size_t positions[COLUMN_COUNT], width, least_width;
    bool row_names; /* the current row starts with a field that the header has no name for */
    struct mark_use point, comma;
    size_t title_line; /* the first line since the last row or header that is neither */
    double samples[READ_SAMPLES_MOST];
};

#define REFUSE(table, ...) error_at((table)->error, (table)->lines.path, (table)->line, __VA_ARGS__)

/* "GPU UUID", "gpu.uuid" and "GpuUuid" all name gpu_uuid. */
static bool names_column(const char *field, const char *name)
{
    for (; *name; name++) {
        if (*name == '_')
            field += *field && strchr("_ .-", *field);
        else if (tolower((unsigned char)*field++) != *name)
            return false;
    }
    return !*field;
}

static enum column column_named(const char *field)
{
    enum column column = 0;

    while (column < COLUMN_COUNT && !names_column(field, column_names[column]))
        column++;
    return column;
}

/*
 * A quick test that rules out nearly every row. It looks for "schema" and "metric", so a header that lacks one is still
 * seen.
 */
static bool may_be_header(const char *line)
{
    for (const char *letter = "cC"; *letter; letter++) /* twice strchr is quicker than strpbrk */
        for (const char *c = line; (c = strchr(c, *letter)); c++)
            if ((c > line && (c[-1] | ' ') == 's' && strncasecmp(c, "chema", 5) == 0) ||
                (c - line >= 5 && (c[-1] | ' ') == 'i' && strncasecmp(c - 5, "metri", 5) == 0))
                return true;
    return false;
}

/* The separator that makes the current line a header, leaving it split; NUL if none does. */
static char header_separator(struct table *table)
{
    if (!may_be_header(table->lines.line.data))
        return '\0';
    for (const char *separator = ",;\t|"; *separator; separator++) {
        size_t known = 0;

        if (!fields_split_line(&table->fields, &table->lines, *separator))
            continue;
        for (size_t i = 0; i < table->fields.count; i++)
            known += column_named(table->fields.items[i]) != COLUMN_COUNT;
        /* A row may hold a few column names by chance, or all of them inside one long text field. */
        if (known >= HEADER_NAMES_LEAST &&
            (!table->separator || *separator == table->separator || !strchr(table->lines.line.data, table->separator)))
            return *separator;
    }
    return '\0';
}

/* 1,234 is a decimal only in a table that never uses the other mark and, if commas separate it, shows so elsewhere. */
static int check_marks(struct table *table)
{
    const struct mark_use *point = &table->point, *comma = &table->comma, *use = NULL;

    if (comma->doubtful_line &&
        (point->certain || point->doubtful_line || (table->separator == ',' && !comma->certain)))
        use = comma;
    if (point->doubtful_line && comma->certain && !point->certain)
        use = point;
    if (!use)
        return 0;
    return error_at(table->error, table->lines.path, use->doubtful_line,
                    "'%s' could be a decimal or thousands; save with one decimal mark and no thousands separator",
                    use->doubtful);
}

static int take_header(struct table *table, char separator)
{
    bool found[COLUMN_COUNT] = {false};

    if (check_marks(table) != 0)
        return -1;
    table->point = table->comma = (struct mark_use){0};
    table->separator = separator;
    table->width = table->fields.count;
    table->least_width = table->title_line = 0;
    for (size_t i = 0; i < table->width; i++) {
        enum column column = column_named(table->fields.items[i]);

        if (column == COLUMN_COUNT)
            continue;
        if (found[column])
            return REFUSE(table, "the header has two columns named '%s'", column_names[column]);
        found[column] = true;
        table->positions[column] = i;
        if (column != COLUMN_DETAIL)
            table->least_width = i + 1;
    }
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        if (!found[column])
            return REFUSE(table, "the header is missing the column '%s'", column_names[column]);
    return 0;
}

static const char *field_of(const struct table *table, enum column column)
{
    size_t position = table->positions[column] + table->row_names;
    const char *field = position < table->fields.count ? table->fields.items[position] : "";

    if ((field[0] | ' ') == 'n' && (same_string(field, "NA") || strcasecmp(field, "NaN") == 0))
        return "";
    if (field[0] == '\'' && csv_needs_guard(field + 1))
        return field + 1 + strspn(field + 1, " ");
    return field;
}

static int take_number(struct table *table, enum column column, double *value)
{
    const char *field = field_of(table, column);
    struct spelled_number number;

    *value = NAN;
    if (!*field)
        return 0;

    const char *end = number_read(field, &number);

    if (!end || *end)
        return REFUSE(table, "%s is '%.40s', which is not a plain number (no units or thousands separators)",
                      column_names[column], field);
    *value = number.value;
    if (!number.mark)
        return 0;

    struct mark_use *use = number.mark == '.' ? &table->point : &table->comma;

    use->certain |= !number.may_be_grouped;
    if (number.may_be_grouped && !use->doubtful_line) {
        use->doubtful_line = table->line;
        SET_STRING(use->doubtful, field);
    }
    return 0;
}

static int take_count(struct table *table, enum column column, int *count)
{
    double value;

    if (take_number(table, column, &value) != 0)
        return -1;
    if (!(value >= 0 && value <= 1e9 && value == floor(value)))
        return REFUSE(table, "%s is '%.40s', which is not a whole number", column_names[column],
                      field_of(table, column));
    *count = (int)value;
    return 0;
}

/* The field's index among `words`, or -1. */
static int take_word(struct table *table, enum column column, const char *const *words, int count)
{
    const char *field = field_of(table, column);
    struct text choices = {0};

    for (int i = 0; i < count; i++)
        if ((*field | ' ') == (*words[i] | ' ') && strcasecmp(field, words[i]) == 0)
            return i;
    for (int i = 0; i < count; i++)
        text_printf(&choices, "%s%s", i ? ", " : "", *words[i] ? words[i] : "empty");
    REFUSE(table, "%s is '%.40s', which is none of: %s", column_names[column], field, text_string(&choices));
    text_free(&choices);
    return -1;
}

/* A spreadsheet leaves this list as text, so its decimal mark says nothing about the other columns'. */
static int take_samples(struct table *table, struct row *row)
{
    row->samples = table->samples;
    row->sample_count = 0;
    for (const char *cursor = field_of(table, COLUMN_SAMPLES); *cursor;) {
        struct spelled_number number;
        const char *end = number_read(cursor, &number);

        if (!end || (*end && *end != ' '))
            return REFUSE(table, "samples holds '%.40s', which is not a list of numbers", cursor);
        if (row->sample_count == READ_SAMPLES_MOST)
            return REFUSE(table, "the row is over the limit of %d samples", READ_SAMPLES_MOST);
        table->samples[row->sample_count++] = number.value;
        for (cursor = end; *cursor == ' ';)
            cursor++;
    }
    return 0;
}

/* Some programs drop an empty last field, but only a cut drops the line end as well. */
static int check_width(struct table *table)
{
    size_t count = table->fields.count - table->row_names;

    if (count < table->least_width || (count < table->width && !table->lines.ended))
        return REFUSE(table, "the row is cut off: it has %zu of the header's %zu fields", count, table->width);
    for (size_t i = table->width; i < count; i++)
        if (*table->fields.items[i + table->row_names])
            return REFUSE(table, "the row has %zu fields and the header only %zu", count, table->width);
    return 0;
}

/*
 * R's write.table puts a row name first. That shows in a class name one field after the class column, where none
 * belongs.
 */
static bool has_row_name(const struct table *table)
{
    for (int i = 0; table->fields.count == table->width + 1 && i < CLASS_COUNT; i++)
        if (strcasecmp(table->fields.items[table->positions[COLUMN_CLASS] + 1], class_names[i]) == 0)
            return true;
    return false;
}

static int take_row(struct table *table, struct row *row)
{
    static const enum column identity[] = {COLUMN_RUN, COLUMN_CASE, COLUMN_METRIC};
    int schema = 0;

    table->row_names = has_row_name(table);
    if (check_width(table) != 0 || take_count(table, COLUMN_SCHEMA, &schema) != 0)
        return -1;
    if (schema != RESULTS_SCHEMA)
        return REFUSE(table, "the row has schema %d and this memlens reads schema %d%s", schema, RESULTS_SCHEMA,
                      schema > RESULTS_SCHEMA ? "; use a newer memlens" : "");
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        const char **string = row_string(row, column);
        double *number = string ? NULL : row_number(row, column);

        if (string)
            *string = field_of(table, column);
        else if (number && take_number(table, column, number) != 0)
            return -1;
    }
    for (size_t i = 0; i < COUNT_OF(identity); i++)
        if (!**row_string(row, identity[i]))
            return REFUSE(table, "%s is empty", column_names[identity[i]]);

    int row_class = take_word(table, COLUMN_CLASS, class_names, CLASS_COUNT);
    int better = row_class < 0 ? -1 : take_word(table, COLUMN_BETTER, better_names, BETTER_COUNT);
    int status = better < 0 ? -1 : take_word(table, COLUMN_STATUS, status_names, STATUS_COUNT);

    if (status < 0 || take_count(table, COLUMN_REVISION, &row->revision) != 0)
        return -1;
    row->row_class = (enum row_class)row_class;
    row->better = (enum better)better;
    row->status = (enum status)status;
    return take_samples(table, row);
}

static int refuse_title(struct table *table)
{
    return error_at(table->error, table->lines.path, table->title_line ? table->title_line : 1, "%s",
                    table->separator ? "the row is cut off, or is stray text between rows"
                                     : "not a memlens results file: no header (schema,run,host,...) above the rows");
}

static size_t names_among_words(const char *line)
{
    size_t known = 0;
    char word[32];

    while (list_next(&line, ' ', word, sizeof word)) {
        char *name = word + (*word == '"');

        name[strcspn(name, "\"")] = '\0';
        known += column_named(name) != COLUMN_COUNT;
    }
    return known;
}

/* Passing over a row here would lose it silently, as when a sort has moved the header down. */
static int take_title(struct table *table)
{
    if (!table->title_line)
        table->title_line = table->line;
    if (table->line - table->title_line >= TITLE_LINES_MOST)
        return refuse_title(table);
    for (const char *separator = ",;\t|"; *separator && !table->separator; separator++) {
        if (fields_split_line(&table->fields, &table->lines, *separator) && table->fields.filled >= ROW_FIELDS_LEAST)
            return refuse_title(table);
        if (table->fields.too_many)
            return REFUSE(table, "the line is over the limit of %d columns", READ_COLUMNS_MOST);
    }
    if (!table->separator && may_be_header(table->lines.line.data) &&
        names_among_words(table->lines.line.data) >= HEADER_NAMES_LEAST)
        return REFUSE(table,
                      "the columns are separated by spaces, which the fields hold too; save with commas or tabs");
    return 0;
}

static int read_rows(struct table *table, table_visitor *visit, void *context)
{
    struct row row = row_empty();
    size_t row_count = 0;
    int more;

    while ((more = lines_next(&table->lines, table->error)) > 0) {
        const char *line = table->lines.line.data;

        table->line = table->lines.number;
        if (!line[strspn(line, " ,;\t")])
            continue;

        char separator = header_separator(table);
        int failed = 0;

        if (separator) {
            failed = take_header(table, separator);
        } else if (table->separator &&
                   fields_split_record(&table->fields, &table->lines, table->separator, table->error) != 0) {
            failed = -1;
        } else if (!table->separator || table->fields.filled == 1) {
            failed = take_title(table);
        } else if (table->title_line) {
            failed = refuse_title(table);
        } else if (table->fields.filled) {
            failed = take_row(table, &row) || visit(context, &row, table->line, table->error);
            row_count++;
        }
        if (failed)
            return -1;
    }
    if (more < 0)
        return -1;
    if (!table->lines.number)
        return error_at(table->error, table->lines.path, 1, "not a memlens results file: it is empty");
    if (table->title_line || !table->separator)
        return refuse_title(table);
    return row_count ? check_marks(table) : REFUSE(table, "the file has a header and no rows");
}

int table_read(FILE *file, const char *path, table_visitor *visit, void *context, struct error *error)
{
    struct table table = {.lines = {.file = file, .path = path}, .error = error};
    int failed = read_rows(&table, visit, context);

    lines_free(&table.lines);
    fields_free(&table.fields);
    return failed;
}

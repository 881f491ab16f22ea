#include "analysis/report/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Part of a string. Choosing rows is most of a page's time, so it copies nothing. */
struct piece {
    const char *start;
    size_t length;
};

static struct piece piece_until(const char *start, const char *stops)
{
    size_t length = strcspn(start, stops);

    return (struct piece){start, length < sizeof(struct word) ? length : sizeof(struct word) - 1};
}

static struct word word_of(struct piece piece)
{
    struct word word;

    memcpy(word.text, piece.start, piece.length);
    word.text[piece.length] = '\0';
    return word;
}

static struct piece axis_piece(const struct row *row, const char *axis)
{
    const char *const columns[][2] = {
        {"agent", row->agent}, {"kernel", row->kernel}, {"memory", row->memory}, {"hint", row->hint},
        {"route", row->route}, {"metric", row->metric}, {"detail", row->detail}, {"status", status_names[row->status]},
    };
    static const char *const parts[] = {"group", "topic", "subject"};
    const char *part = row->case_id;

    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (*axis == *columns[i][0] && same_string(axis, columns[i][0]))
            return piece_until(columns[i][1], "");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (same_string(axis, parts[i]))
            return piece_until(part, "/");
        part += strcspn(part, "/");
        part += *part == '/';
    }

    const char *value = keyed_value(row->params, ' ', axis);

    if (value)
        return piece_until(value, " ");
    value = keyed_value(row->case_id, '/', axis);
    return piece_until(value ? value : "", "/");
}

struct word row_axis(const struct row *row, const char *axis)
{
    return word_of(axis_piece(row, axis));
}

bool row_matches(const struct row *row, const char *query)
{
    for (; *query; query += *query == ' ') {
        struct piece value = axis_piece(row, word_of(piece_until(query, "= ")).text);
        bool found = false;

        for (query += strcspn(query, "= "); *query && *query != ' ';) {
            size_t length = strcspn(++query, ", ");

            found |= length == value.length && memcmp(query, value.start, length) == 0;
            query += length;
        }
        if (!found)
            return false;
    }
    return true;
}

bool row_has_flag(const struct row *row, const char *flag)
{
    return list_contains(row->flags, ' ', flag);
}

bool row_is_disturbed(const struct row *row)
{
    return row_has_flag(row, "throttled") || row_has_flag(row, "shared-gpu");
}

static struct rows room_for(struct report *report, size_t count)
{
    return (struct rows){report_allocate(report, count, sizeof(const struct row *)), 0};
}

struct rows rows_of(struct report *report, const struct run *run)
{
    struct rows rows = room_for(report, run->row_count);

    for (const struct row *row = run->rows; rows.items && row != END_OF(run->rows, run->row_count); row++)
        if (row->row_class != CLASS_FACT && filter_passes(report->options->filter, row->case_id))
            rows.items[rows.count++] = row;
    return rows;
}

struct rows rows_where(struct report *report, struct rows rows, const char *query)
{
    struct rows kept = room_for(report, rows.count);

    for (size_t i = 0; kept.items && i < rows.count; i++)
        if (row_matches(rows.items[i], query))
            kept.items[kept.count++] = rows.items[i];
    return kept;
}

struct rows rows_if(struct report *report, struct rows rows, bool (*wanted)(const struct row *row))
{
    struct rows kept = room_for(report, rows.count);

    for (size_t i = 0; kept.items && i < rows.count; i++)
        if (wanted(rows.items[i]))
            kept.items[kept.count++] = rows.items[i];
    return kept;
}

/* Only the time of a call has no size. */
static bool is_sized(const struct row *row)
{
    return (row->bytes >= 1 && row->bytes < 1e15) || row_matches(row, "group=latency topic=classify metric=latency") ||
           row_matches(row, "group=allocation memory= metric=latency");
}

static bool may_be_published(const struct row *row)
{
    const struct metric *metric = metric_named(row->metric);

    if (row->row_class != CLASS_MEASUREMENT || row->status != STATUS_PASS || row_has_flag(row, "emulated") ||
        !is_sized(row) || row->set_aside < 0 || row->set_aside > 1e15)
        return false;
    /* An absent interval passes, and is drawn as none. */
    return metric && same_string(row->unit, metric->unit) && row->value >= metric->least &&
           row->value <= metric->most && !(row->low < metric->least || row->high > metric->most);
}

struct rows rows_measured(struct report *report, const struct run *run, const char *metric, const char *query)
{
    struct rows rows = rows_of(report, run);
    const char *data = keyed_value(query, ' ', "data") ? "" : "data=,random";
    size_t kept = 0;

    for (size_t i = 0; i < rows.count; i++)
        if ((!metric || same_string(rows.items[i]->metric, metric)) && row_matches(rows.items[i], query) &&
            row_matches(rows.items[i], data))
            rows.items[kept++] = rows.items[i];
    rows.count = kept;
    return rows_if(report, rows, may_be_published);
}

struct rows rows_prefer(struct report *report, struct rows rows, const char *query)
{
    char term[256];

    while (list_next(&query, ' ', term, sizeof term)) {
        struct rows narrowed = rows_where(report, rows, term);

        if (narrowed.count)
            rows = narrowed;
    }
    return rows;
}

typedef void key_writer(struct text *key, const struct row *row, const char *axes);

static void key_of_axes(struct text *key, const struct row *row, const char *axes)
{
    char axis[32];

    while (list_next(&axes, ' ', axis, sizeof axis))
        text_printf(key, "%s\n", row_axis(row, axis).text);
}

static void key_without_axis(struct text *key, const struct row *row, const char *axis)
{
    const char *item = keyed_value(row->case_id, '/', axis);

    if (item)
        text_printf(key, "%.*s%s", (int)(item - row->case_id), row->case_id, item + strcspn(item, "/"));
    else
        text_append(key, row->case_id);
}

static struct groups group_by(struct report *report, struct rows rows, key_writer *write_key, const char *axes)
{
    struct groups groups = {report_allocate(report, rows.count, sizeof *groups.items), 0};
    size_t *numbers = report_allocate(report, rows.count, sizeof *numbers);
    const struct row **room = room_for(report, rows.count).items;
    struct names keys = {0};
    struct text key = {0};
    bool whole = groups.items && numbers && room;

    for (size_t i = 0; whole && i < rows.count; i++) {
        text_clear(&key);
        write_key(&key, rows.items[i], axes);
        numbers[i] = names_add(&keys, text_string(&key));
        whole = numbers[i] != NO_NAME && !key.failed;
        if (whole)
            groups.items[numbers[i]].count++;
    }
    groups.count = whole ? keys.count : 0;
    for (size_t i = 0; i < groups.count; i++) {
        groups.items[i].items = room;
        room += groups.items[i].count;
        groups.items[i].count = 0;
    }
    for (size_t i = 0; groups.count && i < rows.count; i++) {
        struct rows *group = &groups.items[numbers[i]];

        group->items[group->count++] = rows.items[i];
    }
    report->failed |= !whole;
    names_free(&keys);
    text_free(&key);
    return groups;
}

struct groups rows_group(struct report *report, struct rows rows, const char *axes)
{
    return group_by(report, rows, key_of_axes, axes);
}

struct groups rows_along(struct report *report, struct rows rows, const char *axis)
{
    return group_by(report, rows, key_without_axis, axis);
}

struct groups rows_sweeps(struct report *report, struct rows rows, const char *axis)
{
    struct groups groups = rows_along(report, rows, axis);
    size_t longest = groups_largest(groups).count, kept = 0;

    for (size_t i = 0; i < groups.count; i++)
        if (groups.items[i].count >= 2 && 2 * groups.items[i].count >= longest)
            groups.items[kept++] = groups.items[i];
    groups.count = kept;
    return groups;
}

struct rows groups_largest(struct groups groups)
{
    struct rows largest = {0};

    for (size_t i = 0; i < groups.count; i++) {
        struct rows group = groups.items[i];

        if (!largest.count || group.count > largest.count ||
            (group.count == largest.count && group.items[0]->bytes > largest.items[0]->bytes))
            largest = group;
    }
    return largest;
}

static int by_size_and_set_aside(const void *left, const void *right)
{
    const struct row *a = *(const struct row *const *)left, *b = *(const struct row *const *)right;
    double first = fmax(a->set_aside, 0), second = fmax(b->set_aside, 0); /* fmax drops a NAN */

    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? -1 : 1;
    if (first != second)
        return first < second ? -1 : 1;
    return strcmp(a->case_id, b->case_id);
}

void rows_sort(struct rows rows)
{
    if (rows.count)
        qsort((void *)rows.items, rows.count, sizeof(const struct row *), by_size_and_set_aside);
}

const struct row *rows_at_largest_size(struct rows rows)
{
    rows_sort(rows);
    return rows.count ? rows.items[rows.count - 1] : NULL;
}

const struct row *rows_find(struct rows rows, const char *query)
{
    for (size_t i = 0; i < rows.count; i++)
        if (row_matches(rows.items[i], query))
            return rows.items[i];
    return NULL;
}

const struct row *rows_find_hinted(struct rows rows, const char *kernel, const char *hint)
{
    for (size_t i = 0; i < rows.count; i++)
        if (same_string(rows.items[i]->kernel, kernel) && same_string(rows.items[i]->hint, hint))
            return rows.items[i];
    return NULL;
}

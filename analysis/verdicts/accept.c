#include "analysis/verdicts/accept.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/table/read_fields.h"

enum { FIELD_CASE, FIELD_METRIC, FIELD_ALLOW, FIELD_REASON, FIELD_COUNT };

static bool read_allowance(struct accept_entry *entry, const char *allow)
{
    struct spelled_number number;
    const char *end = number_read(allow, &number);

    if (end && same_string(end + strspn(end, " "), "%") && number.value >= 0) {
        entry->allowance = ALLOW_LOSS;
        entry->loss = number.value / 100;
        return true;
    }
    if (starts_with(allow, "value=")) {
        entry->allowance = ALLOW_VALUE;
        entry->value = allow + strlen("value=");
        return true;
    }
    for (entry->status = STATUS_SKIP; entry->status < STATUS_COUNT; entry->status++) {
        if (strcasecmp(allow, status_names[entry->status]) == 0) {
            entry->allowance = ALLOW_STATUS;
            return true;
        }
    }
    entry->allowance = ALLOW_MISSING;
    return strcasecmp(allow, "missing") == 0;
}

/* Where each field stands. Without a header they are in their usual order, and nothing follows the reason. */
struct layout {
    size_t places[FIELD_COUNT];
    bool reason_is_last;
};

static const char *field_at(const struct fields *fields, const struct layout *layout, int field)
{
    return layout->places[field] < fields->count ? fields->items[layout->places[field]] : "";
}

/* A reason that comes last is the rest of the line, so that a comma in it needs no quotes. */
static const char *keep_reason(struct accept_list *list, const struct fields *fields, const struct layout *layout,
                               char separator)
{
    size_t first = layout->places[FIELD_REASON];
    struct text reason = {0};

    for (size_t i = first; i < fields->count && (i == first || layout->reason_is_last); i++) {
        if (reason.length && *fields->items[i])
            text_printf(&reason, "%c ", separator);
        text_append(&reason, fields->items[i]);
    }

    const char *kept = reason.failed ? NULL : names_keep(&list->strings, text_string(&reason));

    text_free(&reason);
    return kept;
}

/* 1 if the line is a header, which then sets the layout; 0 if it is none. */
static int take_header(const struct accept_list *list, const struct fields *fields, struct layout *layout, size_t line,
                       struct error *error)
{
    static const char *const names[FIELD_COUNT] = {"case", "metric", "allow", "reason"};
    size_t places[FIELD_COUNT], named = 0, last = 0;
    const char *absent = NULL;

    for (int field = 0; field < FIELD_COUNT; field++) {
        for (places[field] = 0;
             places[field] < fields->count && strcasecmp(fields->items[places[field]], names[field]) != 0;)
            places[field]++;
        named += places[field] < fields->count;
        absent = places[field] < fields->count ? absent : names[field];
    }
    if (named < 2 || (absent && places[FIELD_CASE] == 0)) /* one that starts with "case" may name the rest freely */
        return places[FIELD_CASE] == 0;
    if (absent)
        return error_at(error, list->path, line, "the header is missing the column '%s'", absent);
    for (size_t i = 0; i < fields->count; i++)
        last = *fields->items[i] ? i : last;
    memcpy(layout->places, places, sizeof places);
    layout->reason_is_last = places[FIELD_REASON] == last;
    return 1;
}

/*
 * Read as 3.2 or 3, a floor of "3,200" would accept any loss. Without quotes its comma also ends the field, and then
 * the reason starts with a field of digits.
 */
static bool has_doubtful_value(const struct accept_entry *entry, const struct fields *fields,
                               const struct layout *layout, char separator)
{
    size_t next = layout->places[FIELD_ALLOW] + 1;
    struct spelled_number number;
    const char *end = entry->allowance == ALLOW_VALUE ? number_read(entry->value, &number) : NULL;

    if (!end || *end)
        return false;
    if (number.may_be_grouped && (number.mark == ',' || separator == ';'))
        return true;
    if (separator != ',' || next != layout->places[FIELD_REASON] || next + 1 >= fields->count ||
        !layout->reason_is_last)
        return false;
    end = number_read(fields->items[next], &number);
    return end && !*end;
}

static int add_entry(struct accept_list *list, const struct fields *fields, const struct layout *layout, char separator,
                     size_t line, struct error *error)
{
    if (fields->count < FIELD_COUNT || !*field_at(fields, layout, FIELD_CASE) ||
        !*field_at(fields, layout, FIELD_METRIC))
        return error_at(error, list->path, line, "an entry needs four fields: case,metric,allow,reason");

    const char *allow = names_keep(&list->strings, field_at(fields, layout, FIELD_ALLOW));
    struct accept_entry entry = {
        .line = line,
        .case_pattern = names_keep(&list->strings, field_at(fields, layout, FIELD_CASE)),
        .metric_pattern = names_keep(&list->strings, field_at(fields, layout, FIELD_METRIC)),
        .reason = keep_reason(list, fields, layout, separator),
    };

    if (!allow || !entry.case_pattern || !entry.metric_pattern || !entry.reason ||
        !MAKE_ROOM(list->entries, list->count))
        return error_no_memory(error);
    if (!read_allowance(&entry, allow))
        return error_at(error, list->path, line,
                        "allow is '%.40s'; write a loss such as 5%%, value=TEXT, missing, skip, known, warn, fail "
                        "or error",
                        allow);
    if (has_doubtful_value(&entry, fields, layout, separator))
        return error_at(error, list->path, line,
                        "'%.40s' could be read in two ways; write it as in value=3200, value=3.2 or value=3.2050",
                        allow);
    if (!*entry.reason)
        return error_at(error, list->path, line, "the entry gives no reason");
    list->entries[list->count++] = entry;
    return 0;
}

static int read_entries(struct accept_list *list, struct lines *lines, struct fields *fields, struct error *error)
{
    struct layout layout = {{FIELD_CASE, FIELD_METRIC, FIELD_ALLOW, FIELD_REASON}, true};
    int more;

    while ((more = lines_next(lines, error)) > 0) {
        const char *start = lines->line.data + strspn(lines->line.data, " \t\"");
        const char *first_separator = strpbrk(start, ",;\t");
        char separator = (char)(first_separator ? *first_separator : ',');
        size_t line = lines->number;

        if (*start == '#')
            continue;
        if (fields_split_record(fields, lines, separator, error) != 0)
            return -1;

        int header = take_header(list, fields, &layout, line, error);

        if (header < 0 || (!header && fields->filled && add_entry(list, fields, &layout, separator, line, error) != 0))
            return -1;
    }
    return more;
}

int accept_load(struct accept_list *list, const char *path, struct error *error)
{
    struct lines lines = {.file = fopen(path, "rb"), .path = path};
    struct fields fields = {0};

    *list = (struct accept_list){0};
    if (!lines.file)
        return error_from_errno(error, "cannot open %s", path);
    list->path = names_keep(&list->strings, path);

    int failed = list->path ? read_entries(list, &lines, &fields, error) : error_no_memory(error);

    fclose(lines.file);
    lines_free(&lines);
    fields_free(&fields);
    if (failed)
        accept_free(list);
    return failed;
}

void accept_free(struct accept_list *list)
{
    free(list->entries);
    names_free(&list->strings);
    *list = (struct accept_list){0};
}

struct request {
    const char *case_id, *metric;
    enum allowance kind;
    enum status status;
    const char *text;
    enum better better;
    double loss, value;
};

static bool no_worse_than(const char *bound, const struct request *request)
{
    struct spelled_number number;
    const char *end = number_read(bound, &number);

    if (!end || *end)
        return false;
    return request->better == BETTER_LOWER ? request->value <= number.value : request->value >= number.value;
}

static bool allows(const struct accept_entry *entry, const struct request *request)
{
    if (request->kind == ALLOW_LOSS && entry->allowance == ALLOW_VALUE)
        return no_worse_than(entry->value, request);
    if (request->kind != entry->allowance)
        return false;
    switch (request->kind) {
    case ALLOW_STATUS:
        return request->status != STATUS_PASS && request->status <= entry->status;
    case ALLOW_LOSS:
        return request->loss <= entry->loss + 1e-5; /* figures have six digits */
    case ALLOW_VALUE:
        return same_string(entry->value, request->text);
    default:
        return true;
    }
}

static const char *reason_for(struct accept_list *list, struct request request)
{
    const char *reason = NULL;

    for (size_t i = 0; i < list->count; i++) {
        struct accept_entry *entry = &list->entries[i];

        if (!allows(entry, &request) || fnmatch(entry->case_pattern, request.case_id, 0) != 0 ||
            (!same_string(entry->metric_pattern, request.metric) && fnmatch(entry->metric_pattern, request.metric, 0)))
            continue;
        entry->used = true;
        if (!reason)
            reason = entry->reason;
    }
    return reason;
}

const char *accept_status(struct accept_list *list, const struct row *row)
{
    return reason_for(list, (struct request){row->case_id, row->metric, .kind = ALLOW_STATUS, .status = row->status});
}

const char *accept_missing(struct accept_list *list, const char *case_id, const char *metric)
{
    return reason_for(list, (struct request){case_id, metric, .kind = ALLOW_MISSING});
}

const char *accept_observation(struct accept_list *list, const char *case_id, const char *metric, const char *text)
{
    return reason_for(list, (struct request){case_id, metric, .kind = ALLOW_VALUE, .text = text});
}

const char *accept_loss(struct accept_list *list, const char *case_id, const char *metric, enum better better,
                        double loss, double value)
{
    return reason_for(
        list, (struct request){case_id, metric, .kind = ALLOW_LOSS, .better = better, .loss = loss, .value = value});
}

const struct accept_entry *accept_next_unused(const struct accept_list *list, const struct accept_entry *previous,
                                              bool statuses_only)
{
    for (size_t i = previous ? (size_t)(previous - list->entries) + 1 : 0; i < list->count; i++)
        if (!list->entries[i].used && (!statuses_only || list->entries[i].allowance == ALLOW_STATUS))
            return &list->entries[i];
    return NULL;
}

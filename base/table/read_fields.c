#include "base/table/read_fields.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum split { SPLIT_DONE, SPLIT_OPEN_QUOTE, SPLIT_AFTER_QUOTE, SPLIT_TOO_MANY, SPLIT_TOO_LONG };

/* The quote that closes a field, looking from inside it; NULL if it stays open. */
static char *closing_quote(char *cursor)
{
    while ((cursor = strchr(cursor, '"')) && cursor[1] == '"')
        cursor += 2;
    return cursor;
}

/* Makes doubled quotes single, in place, and returns the new end. */
static char *undouble(char *start, const char *end)
{
    char *out = start;

    for (const char *in = start; in < end; in += *in == '"' ? 2 : 1)
        *out++ = *in;
    return out;
}

static char *skip_spaces(char *cursor)
{
    while (*cursor == ' ')
        cursor++;
    return cursor;
}

/* Appends lines to the storage until one closes the quote that opens at `offset`. Sets `closing` to where. */
static enum split find_closing(struct fields *fields, struct lines *more, size_t offset, size_t *closing,
                               struct error *error)
{
    struct text *storage = &fields->storage;
    const char *quote = closing_quote(storage->data + offset + 1);

    while (!quote) {
        size_t searched = storage->length;

        if (storage->length - offset > 2 * READ_FIELD_MOST || storage->length > READ_ROW_MOST)
            return SPLIT_TOO_LONG;
        if (!more || lines_next(more, error) <= 0)
            return SPLIT_OPEN_QUOTE;
        text_append(storage, "\n");
        text_append_bytes(storage, more->line.data, more->line.length);
        if (storage->failed)
            return SPLIT_TOO_LONG;
        quote = closing_quote(storage->data + searched);
    }
    *closing = (size_t)(quote - storage->data);
    return storage->length > READ_ROW_MOST ? SPLIT_TOO_LONG : SPLIT_DONE;
}

/* `more` supplies further lines, or is NULL. Works in offsets, because those lines may move the storage. */
static enum split split(struct fields *fields, const struct text *line, char separator, struct lines *more,
                        struct error *error)
{
    struct text *storage = &fields->storage;
    uint32_t starts[READ_COLUMNS_MOST];
    size_t count = 0, next = 0;

    fields->count = fields->filled = 0;
    text_clear(storage);
    text_append_bytes(storage, line->data, line->length);
    if (storage->failed)
        return SPLIT_TOO_LONG;
    for (bool last = false; !last;) {
        char *start = skip_spaces(storage->data + next), *end, *after;

        if (*start == '"') {
            size_t opening = (size_t)(start - storage->data), closing = 0;
            enum split found = find_closing(fields, more, opening, &closing, error);

            if (found != SPLIT_DONE)
                return found;
            start = skip_spaces(storage->data + opening + 1);
            after = skip_spaces(storage->data + closing + 1);
            end = undouble(start, storage->data + closing);
            if (*after && *after != separator)
                return SPLIT_AFTER_QUOTE;
        } else {
            end = after = *start == separator ? start : strchrnul(start, separator); /* half of all fields are empty */
        }
        if (count == READ_COLUMNS_MOST)
            return SPLIT_TOO_MANY;
        if ((size_t)(end - start) > READ_FIELD_MOST)
            return SPLIT_TOO_LONG;
        while (end > start && end[-1] == ' ')
            end--;
        last = !*after;
        next = (size_t)(after - storage->data) + 1;
        *end = '\0';
        fields->filled += end > start;
        starts[count++] = (uint32_t)(start - storage->data);
    }
    for (; fields->count < count; fields->count++)
        fields->items[fields->count] = storage->data + starts[fields->count];
    return SPLIT_DONE;
}

bool fields_split_line(struct fields *fields, const struct lines *lines, char separator)
{
    enum split result = split(fields, &lines->line, separator, NULL, NULL);

    fields->too_many = result == SPLIT_TOO_MANY;
    return result == SPLIT_DONE;
}

int fields_split_record(struct fields *fields, struct lines *lines, char separator, struct error *error)
{
    size_t line = lines->number;

    error->message[0] = '\0';
    switch (split(fields, &lines->line, separator, lines, error)) {
    case SPLIT_DONE:
        return 0;
    case SPLIT_OPEN_QUOTE:
        return error->message[0] ? -1 : error_at(error, lines->path, line, "the row is cut off inside quotes");
    case SPLIT_AFTER_QUOTE:
        return error_at(error, lines->path, line, "text follows a closing quote");
    case SPLIT_TOO_MANY:
        return error_at(error, lines->path, line, "the row is over the limit of %d columns", READ_COLUMNS_MOST);
    default:
        if (fields->storage.failed)
            return error_no_memory(error);
        return error_at(error, lines->path, line, "over the limit of %zu KiB for a field or %zu MiB for a row",
                        READ_FIELD_MOST / KIB, READ_ROW_MOST >> 20);
    }
}

void fields_free(struct fields *fields)
{
    text_free(&fields->storage);
}

/* Adds the digits at `cursor` to `digits`, which wraps harmlessly when there are too many to be used. */
static const char *take_digits(const char *cursor, uint64_t *digits)
{
    for (; *cursor >= '0' && *cursor <= '9'; cursor++)
        *digits = *digits * 10 + (uint64_t)(*cursor - '0');
    return cursor;
}

static const char *skip_exponent(const char *cursor)
{
    if (*cursor != 'e' && *cursor != 'E')
        return cursor;

    uint64_t unused = 0;
    const char *start = cursor + 1 + (cursor[1] == '-' || cursor[1] == '+'), *end = take_digits(start, &unused);

    return end > start ? end : cursor;
}

const char *number_read(const char *string, struct spelled_number *number)
{
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    uint64_t digits = 0;
    const char *first = string + (*string == '-' || *string == '+'), *mark = take_digits(first, &digits);
    bool has_mark = *mark == '.' || *mark == ',';
    const char *after_digits = has_mark ? take_digits(mark + 1, &digits) : mark, *end = skip_exponent(after_digits);
    size_t whole = (size_t)(mark - first), decimals = (size_t)(after_digits - mark) - has_mark;
    char copy[64];

    if (whole + decimals == 0 || (size_t)(end - string) >= sizeof copy)
        return NULL;
    number->mark = (char)(has_mark ? *mark : 0);
    number->may_be_grouped = decimals == 3 && whole >= 1 && whole <= 3 && *first != '0' && end == after_digits;
    if (end == after_digits && whole + decimals < COUNT_OF(powers)) {
        /* Both operands are exact, so this is what strtod gives, several times faster. */
        number->value = (*string == '-' ? -(double)digits : (double)digits) / powers[decimals];
        return end;
    }
    memcpy(copy, string, (size_t)(end - string));
    copy[end - string] = '\0';
    if (has_mark)
        copy[mark - string] = '.';
    number->value = strtod(copy, NULL);
    return isfinite(number->value) ? end : NULL;
}

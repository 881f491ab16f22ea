#include "base/support/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(struct text *text, size_t extra)
{
    size_t needed = text->length + extra + 1;

    if (!text->failed && needed > text->capacity) {
        char *data = realloc(text->data, needed * 2);

        text->failed = !data;
        if (data) {
            text->data = data;
            text->capacity = needed * 2;
        }
    }
    return !text->failed;
}

void text_append_bytes(struct text *text, const void *bytes, size_t length)
{
    if (!make_room(text, length))
        return;
    if (length)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_append(struct text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !make_room(text, (size_t)length))
        return;
    va_start(arguments, format);
    vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

void text_append_escaped(struct text *text, const char *string, size_t length, const char *special)
{
    for (size_t i = 0; i < length; i++)
        text_printf(text, "%s%c", strchr(special, string[i]) ? "\\" : "", string[i]);
}

void text_append_shell_word(struct text *text, const char *word)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";

    if (*word && !word[strspn(word, harmless)]) {
        text_append(text, word);
        return;
    }
    text_append(text, "'");
    for (; *word; word++) {
        if (*word == '\'')
            text_append(text, "'\\''");
        else
            text_append_bytes(text, word, 1);
    }
    text_append(text, "'");
}

const char *text_string(const struct text *text)
{
    return text->data ? text->data : "";
}

void text_clear(struct text *text)
{
    text->length = 0;
    if (text->data)
        text->data[0] = '\0';
}

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}

bool same_string(const char *left, const char *right)
{
    return strcmp(left ? left : "", right ? right : "") == 0;
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

bool list_next(const char **cursor, char separator, char *item, size_t capacity)
{
    if (!*cursor)
        return false;

    const char *end = strchrnul(*cursor, separator);
    size_t length = (size_t)(end - *cursor) < capacity ? (size_t)(end - *cursor) : capacity - 1;

    memcpy(item, *cursor, length);
    item[length] = '\0';
    *cursor = *end ? end + 1 : NULL;
    return true;
}

bool list_contains(const char *list, char separator, const char *item)
{
    size_t length = strlen(item);

    while (list) {
        const char *end = strchrnul(list, separator);

        if ((size_t)(end - list) == length && memcmp(list, item, length) == 0)
            return true;
        list = *end ? end + 1 : NULL;
    }
    return false;
}

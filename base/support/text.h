/* A growing string, and helpers for lists of words. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "base/support/common.h"

/* Starts as {0}. Running out of memory sets `failed` and drops later appends, so callers check once, at the end. */
struct text {
    char *data;
    size_t length, capacity;
    bool failed;
};

void text_append_bytes(struct text *text, const void *bytes, size_t length);
void text_append(struct text *text, const char *string);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);
/* With a backslash before each of the `special` characters. */
void text_append_escaped(struct text *text, const char *string, size_t length, const char *special);
/* Appends `word` so that a POSIX shell reads it as that one word. */
void text_append_shell_word(struct text *text, const char *word);
/* Never NULL. Valid until the next change. */
const char *text_string(const struct text *text);
void text_clear(struct text *text);
void text_free(struct text *text);

/* Fill a char array, cutting what does not fit. */
#define SET_STRING(array, string) ((void)snprintf((array), sizeof(array), "%s", (string)))
#define FORMAT_STRING(array, ...) ((void)snprintf((array), sizeof(array), __VA_ARGS__))

/* NULL counts as the empty string. */
bool same_string(const char *left, const char *right);
bool starts_with(const char *string, const char *prefix);

/* "" or "s" */
const char *plural(size_t count);

/* Copies the item at *cursor to `item` and moves on; *cursor becomes NULL after the last. False when it is NULL. */
bool list_next(const char **cursor, char separator, char *item, size_t capacity);
bool list_contains(const char *list, char separator, const char *item);

#endif

/* Converts between the project's strings and Jansson's values. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include <jansson.h>

#include "base/support/text.h"

/* A JSON string, with bytes that are not UTF-8 replaced. NULL when out of memory. */
json_t *json_text(const char *string);

/* The same, but null for NULL or an empty string. */
json_t *json_text_or_null(const char *string);
/* The same, and frees the text. */
json_t *json_taken_text(struct text *words);

/* null for what is not finite. */
json_t *json_number_or_null(double number);

/* Appends the item and returns the array. A NULL for either gives NULL, so one check at the end is enough. */
json_t *json_appended(json_t *array, json_t *item);

/* Appends the value and releases it. NULL, which Jansson gives when out of memory, fails the text. */
void json_append(struct text *out, json_t *value);

#endif

/* Between Jansson and the rest. */
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include <jansson.h>

#include "support/text.h"

/* A JSON string, with bytes that are not UTF-8 replaced. NULL when out of memory. */
json_t *json_text(const char *string);

/* Appends the value and releases it. NULL, which Jansson gives when out of memory, fails the text. */
void json_append(struct text *out, json_t *value);

#endif

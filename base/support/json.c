#include "base/support/json.h"

#include <math.h>
#include <string.h>

#include "base/support/utf8.h"

json_t *json_text(const char *string)
{
    struct text valid = {0};

    utf8_append_valid(&valid, string, strlen(string));

    json_t *value = valid.failed ? NULL : json_string(text_string(&valid));

    text_free(&valid);
    return value;
}

static int append_piece(const char *piece, size_t length, void *out)
{
    text_append_bytes(out, piece, length);
    return 0;
}

void json_append(struct text *out, json_t *value)
{
    if (!value || json_dump_callback(value, append_piece, out, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) != 0)
        out->failed = true;
    json_decref(value);
}

json_t *json_text_or_null(const char *string)
{
    return string && *string ? json_text(string) : json_null();
}

json_t *json_taken_text(struct text *words)
{
    json_t *value = words->failed ? NULL : json_text(text_string(words));

    text_free(words);
    return value;
}

json_t *json_number_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_appended(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

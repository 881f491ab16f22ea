#include "base/table/row.h"

#include <math.h>
#include <string.h>

const char *const column_names[COLUMN_COUNT] = {
    "schema", "run",    "host",   "arch",   "gpu",  "gpu_uuid", "driver", "toolkit",   "case",   "revision",
    "class",  "agent",  "kernel", "memory", "hint", "route",    "bytes",  "set_aside", "params", "metric",
    "unit",   "better", "value",  "low",    "high", "samples",  "text",   "flags",     "status", "detail",
};
const char *const class_names[CLASS_COUNT] = {"check", "expectation", "observation", "measurement", "fact"};
const char *const status_names[STATUS_COUNT] = {"pass", "skip", "known", "warn", "fail", "error"};
const char *const better_names[BETTER_COUNT] = {"", "higher", "lower"};

struct row row_empty(void)
{
    struct row row = {.revision = 1};

    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        const char **string = row_string(&row, column);
        double *number = row_number(&row, column);

        if (string)
            *string = "";
        if (number)
            *number = NAN;
    }
    return row;
}

struct row fact_row(const char *id)
{
    struct row row = row_empty();

    row.case_id = id;
    row.row_class = CLASS_FACT;
    row.metric = "value";
    return row;
}

struct row fact_complete(size_t rows)
{
    struct row row = fact_row("fact/complete");

    row.value = (double)rows;
    row.unit = "rows";
    return row;
}

const char *keyed_value(const char *list, char separator, const char *key)
{
    size_t length = strlen(key);

    for (const char *at = strstr(list, key); at; at = strstr(at + 1, key))
        if ((at == list || at[-1] == separator) && at[length] == '=')
            return at + length + 1;
    return NULL;
}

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

/* Each offset is stored plus one, so that 0 can mean no member, although the run's name is at offset 0. */
#define AT(member) (offsetof(struct row, member) + 1)

static const size_t string_members[COLUMN_COUNT] = {
    [COLUMN_RUN] = AT(origin.run),
    [COLUMN_HOST] = AT(origin.host),
    [COLUMN_ARCH] = AT(origin.arch),
    [COLUMN_GPU] = AT(origin.gpu),
    [COLUMN_GPU_UUID] = AT(origin.gpu_uuid),
    [COLUMN_DRIVER] = AT(origin.driver),
    [COLUMN_TOOLKIT] = AT(origin.toolkit),
    [COLUMN_CASE] = AT(case_id),
    [COLUMN_AGENT] = AT(agent),
    [COLUMN_KERNEL] = AT(kernel),
    [COLUMN_MEMORY] = AT(memory),
    [COLUMN_HINT] = AT(hint),
    [COLUMN_ROUTE] = AT(route),
    [COLUMN_PARAMS] = AT(params),
    [COLUMN_METRIC] = AT(metric),
    [COLUMN_UNIT] = AT(unit),
    [COLUMN_TEXT] = AT(text),
    [COLUMN_FLAGS] = AT(flags),
    [COLUMN_DETAIL] = AT(detail),
};

static const size_t number_members[COLUMN_COUNT] = {
    [COLUMN_BYTES] = AT(bytes), [COLUMN_SET_ASIDE] = AT(set_aside), [COLUMN_VALUE] = AT(value),
    [COLUMN_LOW] = AT(low),     [COLUMN_HIGH] = AT(high),
};

static void *member(struct row *row, size_t at)
{
    return at ? (char *)row + at - 1 : NULL;
}

const char **row_string(struct row *row, enum column column)
{
    return member(row, string_members[column]);
}

double *row_number(struct row *row, enum column column)
{
    return member(row, number_members[column]);
}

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

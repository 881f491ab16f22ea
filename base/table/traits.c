#include "base/table/traits.h"

#include <stdlib.h>

static const char *const limit_names[LIMIT_BASE_COUNT] = {"", "pins", "link"};

void traits_append(const struct traits *traits, struct text *params)
{
    const struct bound_row *bound = &bound_rows[traits->bound];
    const char *const parts[] = {
        params->length ? " noise=" : "noise=", bound->noise, " bound=", bound->term.name, " family=", traits->family};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_append(params, parts[i]);
    if (traits->limit.base == LIMIT_NONE)
        return;
    text_append(params, " limit=");
    if (traits->limit.factor != 1)
        text_printf(params, "%g", traits->limit.factor);
    text_append(params, limit_names[traits->limit.base]);
}

struct param row_param(const struct row *row, const char *key)
{
    const char *value = keyed_value(row->params, ' ', key);
    struct param param = {""};

    list_next(&value, ' ', param.text, sizeof param.text);
    return param;
}

static struct limit limit_from(const char *words)
{
    char *name;
    double factor = strtod(words, &name);

    for (enum limit_base base = LIMIT_PINS; base < LIMIT_BASE_COUNT; base++)
        if (same_string(name, limit_names[base]))
            return (struct limit){base, name == words ? 1 : factor};
    return (struct limit){LIMIT_NONE, 0};
}

struct traits row_traits(const struct row *row)
{
    size_t bound = term_index(&all_bounds, row_param(row, "bound").text);
    struct traits traits = {bound < BOUND_COUNT ? (enum bound)bound : BOUND_CPU,
                            .limit = limit_from(row_param(row, "limit").text)};

    SET_STRING(traits.family, row_param(row, "family").text);
    return traits;
}

bool row_has_rounds(const struct row *row)
{
    return row->sample_count > 1 && strtol(row_param(row, "rounds").text, NULL, 10) > 1;
}

bool row_is_paired(const struct row *row)
{
    return same_string(row_param(row, "paired").text, "yes");
}

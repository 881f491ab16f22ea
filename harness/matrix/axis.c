#include "harness/matrix/axis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/matrix/quantity.h"
#include "harness/memory/kind.h"
#include "support/text.h"

static bool parse_size(const char *text, char *value)
{
    struct quantity size;

    if (!quantity_parse(text, &size) || size.base > BASE_L2 || size.factor <= 0)
        return false;
    quantity_format(size, value, AXIS_VALUE_BYTES);
    return true;
}

static bool parse_set_aside(const char *text, char *value)
{
    struct quantity size;

    if (!quantity_parse(text, &size))
        return false;
    quantity_format(size, value, AXIS_VALUE_BYTES);
    return true;
}

static bool parse_index(const char *text, char *value)
{
    size_t length = strlen(text);

    if (length == 0 || length > 4 || strspn(text, "0123456789") != length)
        return false;
    snprintf(value, AXIS_VALUE_BYTES, "%ld", strtol(text, NULL, 10));
    return true;
}

static bool parse_count(const char *text, char *value)
{
    return parse_index(text, value) && !same_string(value, "0");
}

static bool parse_share(const char *text, char *value)
{
    char *end;
    double share = round(strtod(text, &end) * 1e4) / 1e4;

    snprintf(value, AXIS_VALUE_BYTES, "%g", share);
    return !*end && share > 0 && share <= 1;
}

static bool parse_memory(const char *text, char *value)
{
    snprintf(value, AXIS_VALUE_BYTES, "%s", text);
    return memory_kind_named(text) != NULL;
}

static const struct {
    const char *name;
    const char *words; /* separated by commas */
    bool (*parse)(const char *text, char *value);
    const char *forms; /* what `parse` takes */
    const char *implied;
} axes[AXIS_COUNT] = {
    [AXIS_KERNEL] = {"kernel", .words = "read,write,copy,scale,add,triad,dot,gather,stage,memcpy,memset"},
    [AXIS_AGENT] = {"agent", .words = "gpu,cpu"},
    [AXIS_MEMORY] = {"memory", .parse = parse_memory},
    [AXIS_HINT] = {"hint", .words = "none,global,normal,streaming,persisting,shared"},
    [AXIS_ROUTE] = {"route", .words = "associate,annotated,ptx,apply,stream,launch,graph"},
    [AXIS_SIZE] = {"size", NULL, parse_size, .forms = "1 byte to 1TiB, such as 4097, 64MiB, 1.5GB or 0.5L2"},
    [AXIS_SET_ASIDE] = {"set-aside", NULL, parse_set_aside,
                        .forms = "default, max, a share such as 0.5max or 0.25L2, or a size such as 0 or 16MiB"},
    [AXIS_NODE] = {"node", "near,far", parse_index, .forms = "a NUMA node's number"},
    [AXIS_THREADS] = {"threads", "all", parse_count, .forms = "a number from 1"},
    [AXIS_CACHE] = {"cache", "warm,cold", .implied = "warm"},
    [AXIS_L1] = {"l1", "use,bypass", .implied = "use"},
    [AXIS_ON] = {"on", .words = "hot,traffic,both"},
    [AXIS_PROPERTY] = {"property", .words = "interleaved,range,host-interleaved"},
    [AXIS_SHARE] = {"share", "fit", parse_share, .forms = "a number above 0 and up to 1"},
};

const char *axis_name(enum axis axis)
{
    return axes[axis].name;
}

const char *axis_implied_value(enum axis axis)
{
    return axes[axis].implied;
}

enum axis axis_decided_by(enum axis axis)
{
    return axis == AXIS_ROUTE ? AXIS_HINT : axis == AXIS_NODE ? AXIS_MEMORY : AXIS_COUNT;
}

static void append_choice(struct text *choices, const char *choice)
{
    text_printf(choices, "%s%s", choices->length ? ", " : "", choice);
}

int axis_parse(enum axis axis, const char *text, char value[AXIS_VALUE_BYTES], struct error *error)
{
    struct text choices = {0};
    char word[AXIS_VALUE_BYTES];

    if (list_contains(axes[axis].words, ',', text)) {
        snprintf(value, AXIS_VALUE_BYTES, "%s", text);
        return 0;
    }
    if (axes[axis].parse && axes[axis].parse(text, value))
        return 0;

    for (const char *cursor = axes[axis].words; list_next(&cursor, ',', word, sizeof word);)
        append_choice(&choices, word);
    for (size_t i = 0; axis == AXIS_MEMORY && i < memory_kind_count; i++)
        append_choice(&choices, memory_kinds[i].name);
    if (axes[axis].forms)
        append_choice(&choices, axes[axis].forms);
    error_set(error, "'%.60s' is not a valid %s; the choices are: %s", text, axes[axis].name, text_string(&choices));
    text_free(&choices);
    return -1;
}

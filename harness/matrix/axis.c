#include "harness/matrix/axis.h"

#include <stdlib.h>
#include <string.h>

#include "base/support/text.h"
#include "harness/matrix/quantity.h"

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

bool axis_parse_index(const char *text, char value[AXIS_VALUE_BYTES])
{
    size_t length = strlen(text);

    if (length == 0 || length > 4 || strspn(text, "0123456789") != length)
        return false;
    snprintf(value, AXIS_VALUE_BYTES, "%ld", strtol(text, NULL, 10));
    return true;
}

const struct axis axis_kernel = {"kernel", .vocabulary = &all_kernels, .bare = true, .has_column = true};
const struct axis axis_agent = {"agent", .words = "gpu,cpu", .has_column = true};
const struct axis axis_memory = {"memory", .vocabulary = &all_kinds, .has_column = true};
const struct axis axis_hint = {"hint", .vocabulary = &all_hints, .has_column = true};
const struct axis axis_route = {"route", .vocabulary = &all_routes, .decided_by = &axis_hint, .has_column = true};

const struct axis axis_size = {
    .name = "size",
    .help = "bytes per array or hot set: 4097, 64MiB, 1.5GB, 0.5L2",
    .parse = parse_size,
    .forms = "1 byte to 1TiB, such as 4097, 64MiB, 1.5GB or 0.5L2",
    .placeholder = "auto",
    .has_column = true,
};

const struct axis axis_set_aside = {
    .name = "set-aside",
    .help = "default, max, 0.5max, 0, 16MiB",
    .parse = parse_set_aside,
    .forms = "default, max, a share such as 0.5max or 0.25L2, or a size such as 0 or 16MiB",
    .has_column = true,
};

#define NODE_OF(memory)                                                                                                \
    .words = "near,far", .parse = axis_parse_index, .forms = "a NUMA node's number", .decided_by = &(memory)
#define DEVICE_STEP .parse = axis_parse_index, .forms = "a number from 0", .implied = "0"

const struct axis axis_node = {"node", "NUMA node of host memory: near, far, or its number", NODE_OF(axis_memory)};
const struct axis axis_from = {"from", "the kind of memory that a transfer reads", .vocabulary = &all_kinds};
const struct axis axis_from_device = {"from-device", "the GPU of --from, counted on from the run's own", DEVICE_STEP};
const struct axis axis_from_node = {"from-node", "the NUMA node of --from: near, far, or a number", NODE_OF(axis_from)};
const struct axis axis_to = {"to", "the kind of memory that a transfer writes", .vocabulary = &all_kinds};
const struct axis axis_to_device = {"to-device", "the GPU of --to, counted on from the run's own", DEVICE_STEP};
const struct axis axis_to_node = {"to-node", "the NUMA node of --to: near, far, or a number", NODE_OF(axis_to)};

static bool respell(const struct axis *axis, const char *text, char value[AXIS_VALUE_BYTES])
{
    if (!list_contains(axis->words, ',', text) &&
        !(axis->vocabulary && term_index(axis->vocabulary, text) < axis->vocabulary->count))
        return axis->parse && axis->parse(text, value);
    snprintf(value, AXIS_VALUE_BYTES, "%s", text);
    return true;
}

void axis_describe(const struct axis *axis, struct text *out)
{
    const char *separator = "";
    char word[AXIS_VALUE_BYTES];

    for (const char *cursor = axis->words; list_next(&cursor, ',', word, sizeof word); separator = ", ")
        text_printf(out, "%s%s", separator, word);
    for (size_t i = 0; axis->vocabulary && i < axis->vocabulary->count; i++, separator = ", ")
        text_printf(out, "%s%s", separator, term_at(axis->vocabulary, i)->name);
    if (axis->forms)
        text_printf(out, "%s%s", separator, axis->forms);
}

int axis_parse(const struct axis *axis, const char *text, char value[AXIS_VALUE_BYTES], struct error *error)
{
    struct text choices = {0};

    if (respell(axis, text, value))
        return 0;
    axis_describe(axis, &choices);
    error_set(error, "'%.60s' is not a valid %s; the choices are: %s", text, axis->name, text_string(&choices));
    text_free(&choices);
    return -1;
}

void axis_check(const struct axis *axis, const char *value)
{
    char spelled[AXIS_VALUE_BYTES];

    if (*value && !same_string(value, axis->placeholder) &&
        !(respell(axis, value, spelled) && same_string(spelled, value)))
        bug("'%s' is no %s, as ids spell it", value, axis->name);
}

void axis_expand(const struct axis *axis, const char *list, struct text *expanded)
{
    char item[2 * AXIS_VALUE_BYTES];

    text_clear(expanded);
    for (bool first = true; list_next(&list, ',', item, sizeof item); first = false) {
        if (*item != '@') {
            axis_check(axis, item);
            text_printf(expanded, "%s%s", first ? "" : ",", item);
        } else if (!axis->vocabulary || !terms_append(axis->vocabulary, item + 1, expanded)) {
            bug("no %s has the tag '%s'", axis->name, item + 1);
        }
    }
}

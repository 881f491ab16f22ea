#include "analysis/report/labels.h"

#include <string.h>

#include "base/support/error.h"

static const struct {
    const char *key; /* in an id and in params */
    const struct vocabulary *terms;
} axes[AXIS_COUNT] = {
    /* clang-format off */
    {"kernel", &all_kernels}, {"memory", &all_kinds}, {"from", &all_kinds}, {"to", &all_kinds}, {.key = "way"},
    {.key = "method"}, {.key = "call"}, {.key = "move"}, {.key = "advice"}, {"hint", &all_hints},
    {"route", &all_routes}, {.key = "agent"}, {.key = "size"}, {.key = "set-aside"}, {.key = "on"}, {.key = "property"},
    {.key = "share"}, {.key = "node"}, {.key = "threads"}, {.key = "cache"}, {.key = "l1"}, {.key = "data"},
    {.key = "side"}, {.key = "pool"}, {.key = "round"}, {.key = "flows"}, {.key = "from-node"}, {.key = "to-node"},
    {.key = "from-gpu"}, {.key = "to-gpu"}, {.key = "from-device"}, {.key = "to-device"}, {"group", &all_groups},
    {.key = "topic"}, {.key = "subject"}, {"metric", &all_metrics}, {.key = "detail"}, {.key = "trust"},
    /* clang-format on */
};

static const struct declared {
    enum label_axis axis;
    const char *value, *words;
} declared[] = {
#define LABEL(id, axis, value, words) {AXIS_##axis, value, words},
#include "analysis/report/labels.def"
};

enum { FIRST_NUMBER = NUMBER_OF_ABSENT + 1 };

/* 0 when out of memory. */
static label label_for(struct names *known, enum label_axis axis, const char *value)
{
    if (!*value)
        return NUMBER_OF_ABSENT * AXIS_ROOM + axis;

    size_t index = names_add_pair(known, value, axes[axis].key);

    return index == NO_NAME ? 0 : (label)(index + FIRST_NUMBER) * AXIS_ROOM + axis;
}

static bool declare(struct names *known)
{
    FOR_EACH (const struct declared, one, declared, COUNT_OF(declared)) {
        const struct vocabulary *terms = axes[one->axis].terms;

        if (terms && term_index(terms, one->value) == terms->count)
            bug("labels.def has %s=%s, which the catalogue lacks", axes[one->axis].key, one->value);
        if (!label_for(known, one->axis, one->value))
            return false;
    }
    return true;
}

/* Sets the value of an item such as "size=4MiB", or returns false if it is of no axis. */
static bool take_item(const char *item, const char *values[AXIS_COUNT])
{
    size_t length = strcspn(item, "=");

    for (enum label_axis axis = 0; item[length] && axis < AXIS_GROUP; axis++) {
        if (*item == *axes[axis].key && strncmp(item, axes[axis].key, length) == 0 && !axes[axis].key[length]) {
            values[axis] = item + length + 1;
            return true;
        }
    }
    return false;
}

/* A column overrides params, and params the id, which leaves out what is usual. */
bool labels_of_row(struct names *known, const struct row *row, label labels[AXIS_COUNT])
{
    const char *const columns[AXIS_COUNT] = {
        [AXIS_AGENT] = row->agent, [AXIS_KERNEL] = row->kernel, [AXIS_MEMORY] = row->memory, [AXIS_HINT] = row->hint,
        [AXIS_ROUTE] = row->route, [AXIS_METRIC] = row->metric, [AXIS_DETAIL] = row->detail};
    const char *values[AXIS_COUNT] = {0};
    struct text id = {0}, params = {0}, subject = {0};

    text_append(&id, row->case_id);
    text_append(&params, row->params);
    values[AXIS_GROUP] = id.data;
    for (char *rest = id.data, *item; (item = strsep(&rest, "/"));) {
        if (item == id.data || take_item(item, values))
            continue;
        if (values[AXIS_TOPIC])
            text_printf(&subject, "%s%s", subject.length ? "/" : "", item);
        else
            values[AXIS_TOPIC] = item;
    }
    for (char *rest = params.data, *item; (item = strsep(&rest, " "));)
        take_item(item, values);
    values[AXIS_SUBJECT] = subject.data;
    for (enum label_axis axis = 0; axis < AXIS_COUNT; axis++)
        values[axis] = columns[axis] && *columns[axis] ? columns[axis] : values[axis];

    bool whole = !id.failed && !params.failed && !subject.failed && (known->count || declare(known));

    for (enum label_axis axis = 0; whole && axis < AXIS_COUNT; axis++)
        whole = (labels[axis] = label_for(known, axis, values[axis] ? values[axis] : "")) != 0;
    text_free(&id);
    text_free(&params);
    text_free(&subject);
    return whole;
}

const char *axis_key(enum label_axis axis)
{
    return axes[axis].key;
}

bool axis_is_chosen(enum label_axis axis)
{
    return axis != AXIS_FLOWS && axis != AXIS_FROM_GPU && axis != AXIS_TO_GPU;
}

const char *words_for_value(const char *key, const char *value)
{
    FOR_EACH (const struct declared, one, declared, COUNT_OF(declared))
        if (one->words && same_string(axes[one->axis].key, key) && same_string(one->value, value))
            return one->words + strspn(one->words, " ");
    return "";
}

const char *label_value(const struct names *known, label which)
{
    return which / AXIS_ROOM < FIRST_NUMBER ? "" : known->strings[which / AXIS_ROOM - FIRST_NUMBER];
}

const char *label_words(label which)
{
    size_t index = which / AXIS_ROOM - FIRST_NUMBER;

    return which / AXIS_ROOM < FIRST_NUMBER ? "" : index < COUNT_OF(declared) ? declared[index].words : NULL;
}

/* Memory goes from the nearest to the GPU. Sizes and set-asides have no rank, so that they go by their bytes. */
size_t label_rank(const struct names *known, label which)
{
    enum label_axis axis = which % AXIS_ROOM;
    size_t number = which / AXIS_ROOM;
    const struct vocabulary *terms = axes[axis].terms;

    if (axis == AXIS_SIZE || axis == AXIS_SET_ASIDE || number == NUMBER_OF_ABSENT)
        return 0;
    if (!terms)
        return number < FIRST_NUMBER + COUNT_OF(declared) ? number : SIZE_MAX;

    size_t index = term_index(terms, label_value(known, which));

    if (index < terms->count && terms == &all_kinds)
        return 1 + index + terms->count * (memory_kinds[index].type + terms->count * memory_kinds[index].place);
    return index < terms->count ? 1 + index : SIZE_MAX;
}

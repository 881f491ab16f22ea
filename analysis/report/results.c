#include "analysis/report/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/report/report.h"

struct results results_with_room(struct report *report, size_t count)
{
    return (struct results){report, count ? report_allocate(report, count, sizeof(const struct result *)) : NULL, 0};
}

/* Only the time of a call has no size. An absent interval or set-aside passes, and is drawn as none. */
static bool fits_a_plot(const struct result *result, const struct metric *metric)
{
    const struct row *row = result->row;
    bool is_call =
        IS(result, LATENCY_METRIC, CLASSIFY_TOPIC) || IS(result, LATENCY_METRIC, ALLOCATION_GROUP, NO(MEMORY));

    return (is_call || (row->bytes >= 1 && row->bytes < 1e15)) && !(row->set_aside < 0 || row->set_aside > 1e15) &&
           same_string(row->unit, metric->unit) && !(row->low < metric->least || row->high > metric->most);
}

static label trust_in(const struct result *result, const struct packed_run *run)
{
    const struct row *row = result->row;
    const struct metric *metric = metric_named(row->metric);

    if (row->status != STATUS_PASS || !entry_has_figure(result->entry) || !metric || !fits_a_plot(result, metric))
        return NO(TRUST);
    /* A kernel that outran physics left work undone, so its speed-up is no truer than its bandwidth. */
    for (size_t key = result->key->case_start; key < result->key->case_end; key++)
        if (run_entry(run, key) && run_entry(run, key)->marks & MARK_IMPOSSIBLE)
            return NO(TRUST);
    if (result->entry->marks & MARKS_OF_DISTURBANCE || list_contains(row->flags, ' ', "capped"))
        return DOUBTFUL;
    return row->low <= row->value && row->value <= row->high ? SOUND : DOUBTFUL;
}

/* What is no figure goes by its id alone. fmax turns an absent number into 0. */
static int by_size(const void *left, const void *right)
{
    const struct result *a = left, *b = right;
    bool first = !IS(a, NO(TRUST)), second = !IS(b, NO(TRUST));
    int order = ORDER(first ? fmax(a->row->bytes, 0) : -1, second ? fmax(b->row->bytes, 0) : -1);

    if (!order && first)
        order = ORDER(fmax(a->row->set_aside, 0), fmax(b->row->set_aside, 0));
    return order ? order : ORDER(a->row, b->row);
}

struct results results_of(struct report *report, const struct run *rows, const struct packed_run *run)
{
    const struct run_set *set = &report->input->set;
    struct result *array = report_allocate(report, rows->row_count, sizeof *array);
    struct results results = results_with_room(report, rows->row_count);

    if (!array || !results.items)
        return results;
    FOR_EACH (const struct row, row, rows->rows, rows->row_count) {
        struct result *result = &array[results.count];
        size_t key = run_set_find(set, row->case_id, row->metric);
        const struct entry *entry = run_entry(run, key);

        if (row->row_class == CLASS_FACT || !entry)
            continue;
        *result = (struct result){row, &set->keys[key], entry, .known = &report->labels};
        if ((report->failed |= !labels_of_row(&report->labels, row, result->labels)))
            break;
        result->labels[AXIS_TRUST] = trust_in(result, run);
        results.items[results.count++] = result;
    }
    qsort(array, results.count, sizeof *array, by_size);
    return results;
}

bool result_is_unfit(const struct result *result)
{
    return result->row->status == STATUS_PASS && result->entry->figure.rounds && IS(result, NO(TRUST)) &&
           metric_named(result->row->metric) && !(result->entry->marks & (MARK_EMULATED | MARK_IMPOSSIBLE));
}

const char *value_on(const struct result *result, enum label_axis axis)
{
    return label_value(result->known, result->labels[axis]);
}

const char *words_on(const struct result *result, enum label_axis axis)
{
    const char *words = label_words(result->labels[axis]);

    return words ? words : value_on(result, axis);
}

bool result_is(const struct result *result, const label *wanted)
{
    uint64_t asked = 0, met = 0;

    for (; *wanted; wanted++) {
        asked |= 1ULL << *wanted % AXIS_ROOM;
        met |= (uint64_t)(result->labels[*wanted % AXIS_ROOM] == *wanted) << *wanted % AXIS_ROOM;
    }
    return met == asked;
}

/* It counts first, since most queries keep little of a long list. */
static struct results keep(struct results results, bool (*passes)(const struct result *result, const void *test),
                           const void *test)
{
    size_t count = 0;

    for (size_t i = 0; i < results.count; i++)
        count += passes(results.items[i], test);

    struct results kept = count == results.count ? results : results_with_room(results.report, count);

    for (size_t i = 0; kept.items && kept.count < count; i++)
        if (passes(results.items[i], test))
            kept.items[kept.count++] = results.items[i];
    return kept;
}

static bool has_labels(const struct result *result, const void *wanted)
{
    return result_is(result, wanted);
}

static bool has_status(const struct result *result, const void *status)
{
    return result->row->status == *(const enum status *)status;
}

static bool is_wanted(const struct result *result, const void *wanted)
{
    return (*(bool (*const *)(const struct result *))wanted)(result);
}

struct results results_where(struct results results, const label *wanted)
{
    return keep(results, has_labels, wanted);
}

struct results results_with(struct results results, enum status status)
{
    return keep(results, has_status, &status);
}

struct results results_if(struct results results, bool (*wanted)(const struct result *result))
{
    return keep(results, is_wanted, (const void *)&wanted);
}

struct results results_prefer(struct results results, const label *wanted)
{
    while (*wanted) {
        query of_one_axis = {*wanted++};

        for (size_t i = 1; *wanted && *wanted % AXIS_ROOM == *of_one_axis % AXIS_ROOM; i++) {
            if (i + 1 == COUNT_OF(of_one_axis))
                bug("too many labels of one axis");
            of_one_axis[i] = *wanted++;
        }
        if (results_find(results, of_one_axis))
            results = results_where(results, of_one_axis);
    }
    return results;
}

struct results results_first_of(struct results results, const label *choices)
{
    for (; *choices; choices++)
        if (FIND(results, *choices))
            return WHERE(results, *choices);
    return results;
}

const struct result *results_find(struct results results, const label *wanted)
{
    for (size_t i = 0; i < results.count; i++)
        if (result_is(results.items[i], wanted))
            return results.items[i];
    return NULL;
}

const struct result *results_last(struct results results)
{
    return results.count ? results.items[results.count - 1] : NULL;
}

struct results results_like(struct results results, const struct result *model, enum label_axis axis)
{
    label wanted[AXIS_COUNT] = {0};
    size_t count = 0;

    for (enum label_axis other = 0; other <= AXIS_METRIC; other++)
        if (other != axis && other != AXIS_SIDE)
            wanted[count++] = model->labels[other];
    return results_where(results, wanted);
}

static int compare_labels(const struct result *a, const struct result *b, const enum label_axis *axis)
{
    while (*axis != AXIS_COUNT && a->labels[*axis] == b->labels[*axis])
        axis++;
    return *axis == AXIS_COUNT ? 0 : ORDER(a->labels[*axis], b->labels[*axis]);
}

/* A run's results lie in one array, in the order of every list. */
static int by_labels(const void *left, const void *right, void *axes)
{
    const struct result *a = *(const struct result *const *)left, *b = *(const struct result *const *)right;
    int order = compare_labels(a, b, axes);

    return order ? order : ORDER(a, b);
}

static int by_rank(const void *left, const void *right, void *axes)
{
    const struct result *a = ((const struct results *)left)->items[0], *b = ((const struct results *)right)->items[0];
    int order = 0;

    for (const enum label_axis *axis = axes; !order && *axis != AXIS_COUNT; axis++)
        if (a->labels[*axis] != b->labels[*axis])
            order = ORDER(label_rank(a->known, a->labels[*axis]), label_rank(b->known, b->labels[*axis]));
    return order ? order : ORDER(a, b);
}

struct groups results_group(struct results results, const enum label_axis *axes)
{
    const struct result **sorted = results_with_room(results.report, results.count).items;
    struct groups groups = {0};
    size_t count = 1;

    if (!sorted)
        return groups;
    memcpy((void *)sorted, (const void *)results.items, results.count * sizeof(const struct result *));
    qsort_r((void *)sorted, results.count, sizeof(const struct result *), by_labels, (void *)axes);
    for (size_t i = 1; i < results.count; i++)
        count += compare_labels(sorted[i - 1], sorted[i], axes) != 0;
    groups.items = report_allocate(results.report, count, sizeof *groups.items);
    if (!groups.items)
        return groups;
    for (size_t i = 0; i < results.count; i++) {
        if (!i || compare_labels(sorted[i - 1], sorted[i], axes))
            groups.items[groups.count++] = (struct results){results.report, sorted + i, 0};
        groups.items[groups.count - 1].count++;
    }
    qsort_r(groups.items, groups.count, sizeof *groups.items, by_rank, (void *)axes);
    return groups;
}

struct groups results_along(struct results results, enum label_axis axis)
{
    enum label_axis others[AXIS_METRIC];

    for (enum label_axis other = 0; other + 1 < AXIS_METRIC; other++)
        others[other] = other + (other >= axis);
    others[AXIS_METRIC - 1] = AXIS_COUNT;
    return results_group(results, others);
}

struct groups results_sweeps(struct results results, enum label_axis axis)
{
    struct groups groups = results_along(results, axis);
    size_t longest = groups_largest(groups).count, kept = 0;

    for (size_t i = 0; i < groups.count; i++)
        if (groups.items[i].count >= 2 && 2 * groups.items[i].count >= longest)
            groups.items[kept++] = groups.items[i];
    groups.count = kept;
    return groups;
}

struct results groups_largest(struct groups groups)
{
    struct results largest = {0};

    FOR_EACH (const struct results, group, groups.items, groups.count)
        if (!largest.count || group->count > largest.count ||
            (group->count == largest.count && group->items[0]->row->bytes > largest.items[0]->row->bytes))
            largest = *group;
    return largest;
}

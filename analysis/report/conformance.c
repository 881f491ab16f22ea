/* Checks, expectations and observations by group, and whatever else did not pass. */
#include <math.h>
#include <string.h>

#include "analysis/report/sections.h"

/* A measurement belongs here only if something went wrong in it. */
static bool is_listed(const struct result *result)
{
    return result->row->row_class != CLASS_MEASUREMENT || result->row->status > STATUS_SKIP;
}

static bool was_not_measured(const struct result *result)
{
    return result->row->row_class == CLASS_MEASUREMENT && result->row->status == STATUS_SKIP;
}

/* Worst first, but a skip after a pass. */
static const enum status order[] = {STATUS_FAIL, STATUS_ERROR, STATUS_WARN, STATUS_KNOWN, STATUS_PASS, STATUS_SKIP};
enum { TROUBLES = 4 };

static size_t worst_of(struct results results)
{
    size_t rank = 0;

    while (rank + 1 < COUNT_OF(order) && !results_with(results, order[rank]).count)
        rank++;
    return rank;
}

static void write_row(struct document *doc, const struct result *result)
{
    const struct row *row = result->row;
    bool observed = row->row_class == CLASS_OBSERVATION && row->status == STATUS_PASS;

    doc_cell_as(doc, observed ? TONE_NEUTRAL : tone_of_status(row->status), "%s",
                observed ? "observed" : status_names[row->status]);
    doc_cell(doc, "%s", "");
    write_case(doc, result->key);
    doc_cell(doc, "%s", "");
    if (!*row->text && isfinite(row->value) && row->row_class != CLASS_MEASUREMENT &&
        !(result->entry->marks & MARK_EMULATED))
        doc_words(doc, "%.15g %s%s", row->value, row->unit, *row->detail ? "; " : "");
    if (!strstr(row->detail, row->text))
        doc_words(doc, "%s%s", row->text, *row->detail ? "; " : "");
    doc_words(doc, "%s", row->detail);
}

/* Those with the first `ranks` statuses of the order. */
static void write_rows(struct document *doc, struct results results, size_t ranks)
{
    doc_table(doc, "Status|~Case|~What was seen");
    for (size_t rank = 0; rank < ranks; rank++)
        for (size_t i = 0; i < results.count; i++)
            if (results.items[i]->row->status == order[rank])
                write_row(doc, results.items[i]);
}

static void write_counts(struct document *doc, struct results group)
{
    doc_cell(doc, "%s", value_on(group.items[0], AXIS_GROUP));
    for (size_t rank = 0; rank < COUNT_OF(order); rank++) {
        size_t count = results_with(group, order[rank]).count;

        doc_cell_as(doc, count && rank < TROUBLES ? tone_of_status(order[rank]) : LOOK_PLAIN, "%zu", count);
    }
}

static void write_unmeasured(struct document *doc, struct results skipped)
{
    struct groups reasons = GROUP_BY(skipped, AXIS_DETAIL);

    doc_fold(doc, false, "Measurements that were skipped: %zu", skipped.count);
    doc_table(doc, ">Count|~Reason|~For example");
    FOR_EACH (const struct results, reason, reasons.items, reasons.count) {
        doc_cell(doc, "%zu", reason->count);
        doc_cell(doc, "%s", reason->items[0]->row->detail);
        doc_cell(doc, "%s", "");
        write_case(doc, reason->items[0]->key);
    }
    doc_close(doc);
}

void write_conformance(struct document *doc, const struct subject *subject)
{
    struct results listed = results_if(subject->all, is_listed);
    struct groups groups = GROUP_BY(listed, AXIS_GROUP);

    if (listed.count)
        doc_line_as(
            doc, LOOK_QUIET,
            "A check fails if documented behaviour does not hold. An expectation warns if something that programs "
            "rely on, without a promise, does not. Known is a listed defect of the toolkit or driver. An "
            "observation judges nothing, and is counted under pass.");
    doc_table(doc, "Group|>fail|>error|>warn|>known|>pass|>skip");
    for (size_t rank = 0; rank < COUNT_OF(order); rank++)
        FOR_EACH (const struct results, group, groups.items, groups.count)
            if (worst_of(*group) == rank)
                write_counts(doc, *group);
    write_rows(doc, listed, TROUBLES);
    FOR_EACH (const struct results, group, groups.items, groups.count) {
        const char *name = value_on(group->items[0], AXIS_GROUP);
        size_t known = term_index(&all_groups, name);

        doc_fold(doc, false, "%s (%zu result%s)%s%s", name, group->count, plural(group->count),
                 known < all_groups.count ? ": " : "",
                 known < all_groups.count ? term_at(&all_groups, known)->help : "");
        write_rows(doc, *group, COUNT_OF(order));
        doc_close(doc);
    }
    write_unmeasured(doc, results_if(subject->all, was_not_measured));
}

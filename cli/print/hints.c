/* For people: the accesses of each kernel or sort of kernel, then the defects that they show, and last the
 * expectations. */
#include "cli/print/hints.h"

#include <stdlib.h>

#include "analysis/binaries/sorts.h"
#include "base/document/print.h"

enum { LINES_A_ROW = 8, KERNELS_LISTED_MOST = 100 };

/* The line that can differ within a row is the inlined one where there is one. */
static bool differs_by_line_alone(const struct access *a, const struct access *b)
{
    struct access moved = *a;

    moved.inlined.line = b->inlined.line;
    moved.place.line = a->inlined.line ? a->place.line : b->place.line;
    return origin_order(&a->origin, &b->origin) == 0 && access_order(&moved, b) == 0;
}

static void put_cell(struct document *doc, struct text *words)
{
    doc_cell(doc, "%s", text_string(words));
    doc->failed |= words->failed;
    text_free(words);
}

/* Returns the first access that the row leaves out. */
static const struct access *print_row(struct document *doc, const struct access *first, const struct access *end)
{
    const struct access *access = first;
    struct text argument = {0}, where = {0}, note = {0};
    size_t count = 0;

    describe_origin(&first->origin, &argument);
    text_append(&where, first->inlined.line ? first->inlined.file : first->place.file);
    for (; access < end && access < first + LINES_A_ROW && differs_by_line_alone(access, first); access++) {
        count += access->count;
        if (access->place.line)
            text_printf(&where, "%s%u", access == first ? ":" : ", ",
                        first->inlined.line ? access->inlined.line : access->place.line);
    }
    if (first->inlined.line && same_string(first->inlined.file, first->place.file))
        text_printf(&where, " inlined at line %u", first->place.line);
    else if (first->inlined.line && first->place.line)
        text_printf(&where, " inlined at %s:%u", first->place.file, first->place.line);
    if (*first->callee)
        text_printf(&where, "%s%s %s", where.length ? " " : "", first->sort == ACCESS_CALL ? "to" : "in",
                    first->callee);
    text_append(&note, first->detail);
    if (first->defect != NO_DEFECT)
        text_printf(&note, "%ssee %s below", note.length ? "; " : "", defect_name(first->defect));
    doc_cell(doc, "%s", access_names[first->sort]);
    doc_cell(doc, "%s", hint_name(first->hint));
    doc_cell(doc, "%zu", count);
    put_cell(doc, &argument);
    put_cell(doc, &where);
    put_cell(doc, &note);
    return access;
}

static void print_kernel(struct document *doc, const struct kernel_code *kernel)
{
    doc_heading(doc, "%s: %s %s in %s", kernel->name, kernel->architecture, form_of(kernel), kernel->path);
    if (!same_string(kernel->name, kernel->symbol))
        doc_line(doc, "%s", kernel->symbol);
    if (!kernel->access_count) {
        doc_line(doc, "No loads, stores, atomics or copies of global memory.");
        return;
    }
    doc_table(doc, "access|hint|count|argument|where|note");
    for (const struct access *access = kernel->accesses, *end = END_OF(access, kernel->access_count); access != end;)
        access = print_row(doc, access, end);
}

static void print_summary(struct document *doc, const struct inventory *inventory, size_t sort_count)
{
    doc_heading(doc, "%zu kernels of %zu sort%s", inventory->kernel_count, sort_count, plural(sort_count));
    doc_table(doc, "hint|>kernels|>accesses");
    for (enum hint hint = 0; hint <= HINT_UNKNOWN; hint++) {
        size_t kernels = 0, accesses = 0;

        FOR_EACH (const struct kernel_code, kernel, inventory->kernels, inventory->kernel_count) {
            size_t count = count_with_hint(kernel, hint);

            kernels += count > 0;
            accesses += count;
        }
        if (!kernels)
            continue;
        doc_cell(doc, "%s", hint_name(hint));
        doc_cell(doc, "%zu", kernels);
        doc_cell(doc, "%zu", accesses);
    }
    doc_line(doc, "Kernels of a sort have the same accesses and hints, at the same source lines; counts and arguments "
                  "may differ.");
    doc_line(doc, "The first of each sort follows. --format csv and json have every kernel.");
}

static void print_sorts(struct document *doc, const struct inventory *inventory)
{
    struct kernel_sorts sorts = {0};

    doc->failed |= !kernel_sorts_find(&sorts, inventory);
    print_summary(doc, inventory, sorts.count);
    FOR_EACH (const struct kernel_sort, sort, sorts.items, sorts.count) {
        print_kernel(doc, sort->first);
        if (sort->kernel_count == 1)
            continue;
        doc_line(doc, "%zu kernels are of this sort, named", sort->kernel_count);
        for (size_t i = 0; i < sort->name_count && i < NAMES_A_SORT; i++)
            doc_words(doc, "%s %s", i ? "," : "", sort->names[i]);
        if (sort->name_count > NAMES_A_SORT)
            doc_words(doc, " and %zu more", sort->name_count - NAMES_A_SORT);
    }
    free(sorts.items);
}

static void print_defects(struct document *doc, const struct inventory *inventory)
{
    size_t counts[DEFECT_COUNT + 1] = {0};

    for (size_t i = 0; i < inventory->kernel_count; i++)
        for (size_t j = 0; j < inventory->kernels[i].access_count; j++)
            counts[inventory->kernels[i].accesses[j].defect] += inventory->kernels[i].accesses[j].count;
    for (enum defect defect = 0; defect < DEFECT_COUNT; defect++) {
        const struct defect_row *row = &defects[defect];

        if (!counts[defect])
            continue;
        doc_heading(doc, "%s: %zu access%s the encoding that this toolkit defect gives", row->name, counts[defect],
                    counts[defect] == 1 ? " has" : "es have");
        doc_line(doc, "In CCCL %d.%d to %d.%d, %s.", row->first / CCCL_RELEASE(1, 0), row->first % CCCL_RELEASE(1, 0),
                 row->last / CCCL_RELEASE(1, 0), row->last % CCCL_RELEASE(1, 0), row->symptom);
        doc_line(doc, "If that is not the policy you wrote, %s.", row->workaround);
    }
}

static void print_expectation(struct document *doc, const struct expectation *expectation,
                              const struct inventory *inventory)
{
    struct text words = {0};

    describe_outcome(expectation, &words);
    doc_heading(doc, "%s %s: %s", expectation_is_met(expectation) ? "PASS" : "FAIL", expectation->spelling,
                text_string(&words));
    for (size_t i = 0, listed = 0; i < inventory->kernel_count && listed < KERNELS_LISTED_MOST; i++) {
        if (!kernel_falls_short(&inventory->kernels[i], expectation))
            continue;
        text_clear(&words);
        describe_shortfall(&inventory->kernels[i], expectation, &words);
        doc_line(doc, "%s", text_string(&words));
        listed++;
    }
    if (expectation->lacking > KERNELS_LISTED_MOST)
        doc_line(doc, "and %zu more, which --format json and junit have", expectation->lacking - KERNELS_LISTED_MOST);
    doc->failed |= words.failed;
    text_free(&words);
}

bool print_hints_page(const struct hints *hints)
{
    struct document doc = {0};

    if (hints->inventory.kernel_count > KERNELS_LISTED_MOST)
        print_sorts(&doc, &hints->inventory);
    else
        for (size_t i = 0; i < hints->inventory.kernel_count; i++)
            print_kernel(&doc, &hints->inventory.kernels[i]);
    print_defects(&doc, &hints->inventory);
    for (size_t i = 0; i < hints->expectation_count; i++)
        print_expectation(&doc, &hints->expectations[i], &hints->inventory);
    return doc_print(&doc, hints->format == FORMAT_MARKDOWN);
}

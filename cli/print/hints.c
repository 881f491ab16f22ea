/* For people: each kernel's accesses, then the defects that they show, and last the expectations. */
#include "cli/print/hints.h"

#include "base/document/print.h"

enum { LINES_A_ROW = 8 };

static bool differs_by_line_alone(const struct access *a, const struct access *b)
{
    return a->sort == b->sort && a->hint == b->hint && a->defect == b->defect && same_string(a->detail, b->detail) &&
           same_string(a->callee, b->callee) && same_string(a->file, b->file);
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
    struct text where = {0}, note = {0};
    size_t count = 0;

    text_append(&where, first->file);
    for (; access < end && access < first + LINES_A_ROW && differs_by_line_alone(access, first); access++) {
        count += access->count;
        if (access->line)
            text_printf(&where, "%s%u", access == first ? ":" : ", ", access->line);
    }
    if (*first->callee)
        text_printf(&where, "%s%s %s", where.length ? " " : "", first->sort == ACCESS_CALL ? "to" : "in",
                    first->callee);
    text_append(&note, first->detail);
    if (first->defect != NO_DEFECT)
        text_printf(&note, "%ssee %s below", note.length ? "; " : "", defect_name(first->defect));
    doc_cell(doc, "%s", access_names[first->sort]);
    doc_cell(doc, "%s", hint_name(first->hint));
    doc_cell(doc, "%zu", count);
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
    doc_table(doc, "access|hint|count|where|note");
    for (const struct access *access = kernel->accesses, *end = END_OF(access, kernel->access_count); access != end;)
        access = print_row(doc, access, end);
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
    for (size_t i = 0; i < inventory->kernel_count; i++) {
        if (!kernel_falls_short(&inventory->kernels[i], expectation))
            continue;
        text_clear(&words);
        describe_shortfall(&inventory->kernels[i], &words);
        doc_line(doc, "%s", text_string(&words));
    }
    doc->failed |= words.failed;
    text_free(&words);
}

bool print_hints_page(const struct hints *hints)
{
    struct document doc = {0};

    for (size_t i = 0; i < hints->inventory.kernel_count; i++)
        print_kernel(&doc, &hints->inventory.kernels[i]);
    print_defects(&doc, &hints->inventory);
    for (size_t i = 0; i < hints->expectation_count; i++)
        print_expectation(&doc, &hints->expectations[i], &hints->inventory);
    return doc_print(&doc, hints->format == FORMAT_MARKDOWN);
}

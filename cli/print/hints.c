/* For people: each kernel's accesses, then the defects that they show, and last the expectations. */
#include "cli/print/hints.h"

#include "cli/print/page.h"

enum { LINES_A_ROW = 8 };

static bool differs_by_line_alone(const struct access *a, const struct access *b)
{
    return a->sort == b->sort && a->hint == b->hint && a->defect == b->defect && same_string(a->detail, b->detail) &&
           same_string(a->callee, b->callee) && same_string(a->file, b->file);
}

static void put_cell(struct page *page, struct text *words)
{
    page_cell(page, "%s", text_string(words));
    page->out.failed |= words->failed;
    text_free(words);
}

/* Returns the first access that the row leaves out. */
static const struct access *print_row(struct page *page, const struct access *first, const struct access *end)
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
    page_cell(page, "%s", access_names[first->sort]);
    page_cell(page, "%s", hint_name(first->hint));
    page_cell(page, "%zu", count);
    put_cell(page, &where);
    put_cell(page, &note);
    return access;
}

static void print_kernel(struct page *page, const struct kernel_code *kernel)
{
    page_heading(page, "%s: %s %s in %s", kernel->name, kernel->architecture, form_of(kernel), kernel->path);
    if (!same_string(kernel->name, kernel->symbol))
        page_line(page, "%s", kernel->symbol);
    if (!kernel->access_count) {
        page_line(page, "No loads, stores, atomics or copies of global memory.");
        return;
    }
    page_table(page, "access|hint|count|where|note");
    for (const struct access *access = kernel->accesses, *end = END_OF(access, kernel->access_count); access != end;)
        access = print_row(page, access, end);
    page_end_table(page);
}

static void print_defects(struct page *page, const struct inventory *inventory)
{
    size_t counts[DEFECT_COUNT + 1] = {0};

    for (size_t i = 0; i < inventory->kernel_count; i++)
        for (size_t j = 0; j < inventory->kernels[i].access_count; j++)
            counts[inventory->kernels[i].accesses[j].defect] += inventory->kernels[i].accesses[j].count;
    for (enum defect defect = 0; defect < DEFECT_COUNT; defect++) {
        const struct defect_row *row = &defects[defect];

        if (!counts[defect])
            continue;
        page_heading(page, "%s: %zu access%s the encoding that this toolkit defect gives", row->name, counts[defect],
                     counts[defect] == 1 ? " has" : "es have");
        page_line(page, "In CCCL %d.%d to %d.%d, %s.", row->first / CCCL_RELEASE(1, 0), row->first % CCCL_RELEASE(1, 0),
                  row->last / CCCL_RELEASE(1, 0), row->last % CCCL_RELEASE(1, 0), row->symptom);
        page_line(page, "If that is not the policy you wrote, %s.", row->workaround);
    }
}

static void print_expectation(struct page *page, const struct expectation *expectation,
                              const struct inventory *inventory)
{
    struct text words = {0};

    describe_outcome(expectation, &words);
    page_heading(page, "%s %s: %s", expectation_is_met(expectation) ? "PASS" : "FAIL", expectation->spelling,
                 text_string(&words));
    for (size_t i = 0; i < inventory->kernel_count; i++) {
        if (!kernel_falls_short(&inventory->kernels[i], expectation))
            continue;
        text_clear(&words);
        describe_shortfall(&inventory->kernels[i], &words);
        page_line(page, "%s", text_string(&words));
    }
    page->out.failed |= words.failed;
    text_free(&words);
}

bool print_hints_page(const struct hints *hints)
{
    struct page page = {.markdown = hints->format == FORMAT_MARKDOWN};

    for (size_t i = 0; i < hints->inventory.kernel_count; i++)
        print_kernel(&page, &hints->inventory.kernels[i]);
    print_defects(&page, &hints->inventory);
    for (size_t i = 0; i < hints->expectation_count; i++)
        print_expectation(&page, &hints->expectations[i], &hints->inventory);
    return page_print(&page);
}

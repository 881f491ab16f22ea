/* The tables that put the runs side by side: what each query says of each pointer, and the machines' facts. */
#include <math.h>
#include <string.h>

#include "analysis/report/sections.h"

#define POINTER_CASES "classify/pointer/"

static const char *const queries[] = {"runtime", "singular", "plural", "memlens"};

/* One cell. If the runs disagree it is marked, and gives each answer with the runs that gave it. */
static void write_answers(struct text *out, struct report *report, const char *const *answers, enum status worst,
                          bool mark)
{
    size_t count = (size_t)(report->end - report->subjects);
    bool agree = true;

    for (size_t i = 1; i < count; i++)
        agree &= same_answer(answers[i], answers[0]);
    text_append(out, agree || !mark ? "<td>" : "<td class=differs>");
    if (worst > STATUS_SKIP) {
        html_badge(out, worst, status_names[worst]);
        text_append(out, " ");
    }
    if (agree)
        html_text(out, "%s", answers[0]);
    for (size_t i = 0; !agree && i < count; i++) {
        const char *numbers = "";
        bool said = false;

        for (size_t j = 0; j < count; j++) {
            if (!same_answer(answers[i], answers[j]))
                continue;
            said |= j < i;
            numbers = report_join(report, numbers, report_format(report, "%zu", report->subjects[j].number));
        }
        if (said)
            continue;
        text_append(out, "<div>");
        html_element(out, "span class=remark", "run %s: ", numbers);
        html_text(out, "%s", answers[i]);
        text_append(out, "</div>");
    }
    text_append(out, "</td>");
}

/* The rows of a query's other fields, such as "plural range", are sorted right after its answer. */
static enum status worst_of_query(const struct run *run, const struct row *answer)
{
    enum status worst = STATUS_PASS;

    for (const struct row *row = answer;
         row < run->rows + run->row_count && same_string(row->case_id, answer->case_id) &&
         starts_with(row->metric, answer->metric);
         row++)
        if (row->status > worst)
            worst = row->status;
    return worst;
}

static void write_query(struct text *out, struct report *report, const char *case_id, const char *query)
{
    const char *answers[RUNS_SHOWN_MOST] = {""};
    enum status worst = STATUS_PASS;

    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        const struct row *row = run_find(subject->run, case_id, query);

        if (!row)
            row = run_find(subject->run, case_id, "result");
        if (row && worst_of_query(subject->run, row) > worst)
            worst = worst_of_query(subject->run, row);
        answers[subject - report->subjects] = !row ? "not asked" : *row->text ? row->text : status_names[row->status];
    }
    write_answers(out, report, answers, worst, true);
}

static bool is_pointer_answer(const struct row *row)
{
    return starts_with(row->case_id, POINTER_CASES) && row->status != STATUS_SKIP &&
           row_matches(row, "metric=runtime,singular,plural,memlens,result");
}

void write_pointers(struct text *out, struct report *report)
{
    struct names cases = {0};

    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct rows rows = rows_if(report, rows_of(report, subject->run), is_pointer_answer);

        for (size_t i = 0; i < rows.count; i++)
            report->failed |= names_add(&cases, rows.items[i]->case_id) == NO_NAME;
    }
    if (cases.count)
        html_open_table(out,
                        "Pointer|cudaPointerGetAttributes|cuPointerGetAttribute|cuPointerGetAttributes|libmemlens");
    for (int kinds = 1; kinds >= 0; kinds--) {
        for (size_t i = 0; i < cases.count; i++) {
            const char *name = cases.strings[i] + strlen(POINTER_CASES);

            if (starts_with(name, "memory=") != kinds)
                continue;
            text_append(out, "<tr>");
            html_element(out, "th scope=row", "%s", name + (kinds ? strlen("memory=") : 0));
            for (size_t j = 0; j < COUNT_OF(queries); j++)
                write_query(out, report, cases.strings[i], queries[j]);
            text_append(out, "</tr>\n");
        }
    }
    if (cases.count)
        html_close_table(out);
    names_free(&cases);
}

/* Facts that are not listed here follow in the order of their names. */
#define FACT_ORDER                                                                                                     \
    "gpu compute_capability multiprocessors gpu_memory_bytes peak_bandwidth memory_clock sm_clock bus_width l2_bytes " \
    "set_aside_default set_aside_max set_aside_step window_max driver kernel_driver driver_cuda runtime nvcc cccl "    \
    "cpu "                                                                                                             \
    "cpu_cores cpu_cache_bytes cpu_vector"

static const char *fact_words(struct report *report, const struct run *run, const char *name)
{
    const struct row *row = run_fact(run, name);

    if (!row || (!*row->text && isnan(row->value)))
        return "unknown";
    if (*row->text)
        return row->text;
    if (same_string(row->unit, "bytes"))
        return report_format(report, "%s", size_words(row->value).text);
    return report_format(report, "%.15g %s", row->value, row->unit);
}

static void write_fact(struct text *out, struct report *report, const char *name)
{
    const char *answers[RUNS_SHOWN_MOST] = {""};
    bool known = false;

    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        answers[subject - report->subjects] = fact_words(report, subject->run, name);
        known |= run_fact(subject->run, name) != NULL;
    }
    if (!known)
        return;
    text_append(out, "<tr>");
    html_element(out, "th scope=row", "%s", name);
    write_answers(out, report, answers, STATUS_PASS, !list_contains("command started complete", ' ', name));
    text_append(out, "</tr>\n");
}

static void write_runs(struct text *out, struct report *report)
{
    html_open_table(out, ">Run|File|Machine|Host|Id");
    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        const struct origin *origin = &subject->run->origin;
        const char *slash = strrchr(subject->run->path, '/');

        text_append(out, "<tr>");
        html_element(out, "td class=number", "%zu", subject->number);
        html_element(out, "td", "%s", slash ? slash + 1 : subject->run->path);
        html_element(out, "td class=words", "%s", report_join(report, subject->machine, origin->gpu_uuid));
        html_element(out, "td", "%s", report_join(report, origin->host, origin->arch));
        html_element(out, "td", "%s", origin->run);
        text_append(out, "</tr>\n");
    }
    html_close_table(out);
}

void write_machines(struct text *out, struct report *report)
{
    struct names facts = {0};
    char name[32];

    if (!report->count)
        return;
    for (const char *list = FACT_ORDER; list_next(&list, ' ', name, sizeof name);)
        report->failed |= names_add(&facts, name) == NO_NAME;
    for (const struct subject *subject = report->subjects; subject < report->end; subject++)
        FOR_EACH (const struct row, row, subject->run->rows, subject->run->row_count)
            if (starts_with(row->case_id, "fact/"))
                report->failed |= names_add(&facts, row->case_id + strlen("fact/")) == NO_NAME;
    write_runs(out, report);
    html_open_table(out, "Fact|Value");
    for (size_t i = 0; i < facts.count; i++)
        write_fact(out, report, facts.strings[i]);
    html_close_table(out);
    names_free(&facts);
}

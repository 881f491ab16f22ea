/* The tables that put the runs side by side: what each query says of each pointer, and the machines' facts. */
#include <math.h>
#include <string.h>

#include "analysis/report/sections.h"

/* Continues a cell. If the runs disagree, it gives each answer with the runs that gave it. */
static void write_answers(struct document *doc, struct report *report, const char *const *answers,
                          enum look if_differing)
{
    for (size_t i = 0; i < report->count; i++) {
        const char *numbers = "";
        size_t alike = 0;
        bool said = false;

        for (size_t j = 0; j < report->count; j++) {
            if (!same_answer(answers[i], answers[j]))
                continue;
            said |= j < i;
            alike++;
            numbers = report_join(report, numbers, report_format(report, "%zu", report->subjects[j].number));
        }
        if (!said && alike < report->count)
            doc_words_as(doc, LOOK_QUIET, "%srun %s: ", i ? "; " : "", numbers);
        if (!said)
            doc_words_as(doc, alike < report->count ? if_differing : LOOK_PLAIN, "%s", answers[i]);
    }
}

/* The rows of a query's other fields, such as "plural range", are sorted right after its answer. */
static void write_query(struct document *doc, struct report *report, const char *case_id, const char *metric)
{
    const char *answers[RUNS_SHOWN_MOST] = {""};
    enum status worst = STATUS_PASS;

    for (size_t i = 0; i < report->count; i++) {
        const struct run *run = report->subjects[i].run;
        const struct row *answer = run_find(run, case_id, metric);

        answer = answer ? answer : run_find(run, case_id, "result");
        answers[i] = !answer ? "not asked" : *answer->text ? answer->text : status_names[answer->status];
        for (const struct row *row = answer;
             row && row < run->rows + run->row_count && same_string(row->case_id, case_id) &&
             starts_with(row->metric, answer->metric);
             row++)
            worst = row->status > worst ? row->status : worst;
    }
    doc_cell_as(doc, tone_of_status(worst), "%s", worst > STATUS_SKIP ? status_names[worst] : "");
    doc_words(doc, "%s", worst > STATUS_SKIP ? " " : "");
    write_answers(doc, report, answers, LOOK_MARKED);
}

/* The kinds of memory come first. */
void write_pointers(struct document *doc, struct report *report)
{
    static const char *const queries[] = {"runtime", "singular", "plural", "memlens"};
    struct names cases = {0};

    doc_fold(doc, false, "What each query says of each pointer");
    doc_table(doc, "Pointer|cudaPointerGetAttributes|cuPointerGetAttribute|cuPointerGetAttributes|libmemlens");
    for (size_t turn = 0; turn < 2 * report->count; turn++) {
        struct results asked = WHERE(report->subjects[turn < report->count ? turn : turn - report->count].all,
                                     CLASSIFY_GROUP, POINTER_TOPIC);

        for (size_t i = 0; i < asked.count; i++) {
            const struct row *row = asked.items[i]->row;
            bool is_kind = IS(asked.items[i], NO(SUBJECT));
            size_t known = cases.count;

            if (is_kind != (turn < report->count) || row->status == STATUS_SKIP)
                continue;
            report->failed |= names_add(&cases, row->case_id) == NO_NAME;
            if (cases.count == known)
                continue;
            doc_cell(doc, "%s", value_on(asked.items[i], is_kind ? AXIS_MEMORY : AXIS_SUBJECT));
            for (size_t j = 0; j < COUNT_OF(queries); j++)
                write_query(doc, report, row->case_id, queries[j]);
        }
    }
    if (cases.count)
        doc_line_as(doc, LOOK_QUIET, "A badge is for any field of that answer; Conformance names it.");
    doc_close(doc);
    names_free(&cases);
}

/* Facts that are not listed here follow in the order of their names. */
#define FACT_ORDER                                                                                                     \
    "gpu compute_capability multiprocessors gpu_memory_bytes peak_bandwidth memory_clock sm_clock bus_width l2_bytes " \
    "set_aside_default set_aside_max set_aside_step window_max driver kernel_driver driver_cuda runtime nvcc cccl "    \
    "cpu cpu_cores cpu_cache_bytes cpu_vector"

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

static void write_fact(struct document *doc, struct report *report, const char *name)
{
    const char *answers[RUNS_SHOWN_MOST] = {""};
    bool known = false;

    for (size_t i = 0; i < report->count; i++) {
        answers[i] = fact_words(report, report->subjects[i].run, name);
        known |= run_fact(report->subjects[i].run, name) != NULL;
    }
    if (!known)
        return;
    doc_cell(doc, "%s", name);
    doc_cell(doc, "%s", "");
    write_answers(doc, report, answers,
                  list_contains("command started complete", ' ', name) ? LOOK_PLAIN : LOOK_MARKED);
}

void write_machines(struct document *doc, struct report *report)
{
    struct names facts = {0};
    char name[32];

    for (const char *list = FACT_ORDER; list_next(&list, ' ', name, sizeof name);)
        report->failed |= names_add(&facts, name) == NO_NAME;
    FOR_EACH (const struct row_key, key, report->input->set.keys, report->input->set.key_count)
        report->failed |= key->fact && names_add(&facts, key->fact) == NO_NAME;
    doc_table(doc, ">Run|File|~Machine|Host|Id");
    FOR_EACH (const struct subject, subject, report->subjects, report->count) {
        const struct origin *origin = &subject->run->origin;

        doc_cell(doc, "%zu", subject->number);
        doc_cell(doc, "%s", basename(subject->run->path));
        doc_cell(doc, "%s", report_join(report, subject->machine, origin->gpu_uuid));
        doc_cell(doc, "%s", report_join(report, origin->host, origin->arch));
        doc_cell(doc, "%s", origin->run);
    }
    doc_fold(doc, false, "Every fact");
    doc_table(doc, "Fact|Value");
    for (size_t i = 0; i < facts.count; i++)
        write_fact(doc, report, facts.strings[i]);
    doc_close(doc);
    names_free(&facts);
}

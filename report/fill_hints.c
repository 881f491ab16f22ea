/* The curves of the persistence group. */
#include <math.h>
#include <stdlib.h>

#include "report/curves.h"
#include "report/figures.h"
#include "report/words.h"

/* In bytes for one run. Between runs it is as it was asked for, which is what matches across GPUs. */
static const char *set_aside_words(struct study *study, const struct row *row)
{
    struct word asked = row_axis(row, "set-aside");

    if (row_matches(row, "set-aside=default,") || isnan(row->set_aside))
        return "";
    return study_format(study, "%s aside", study->count > 1 ? asked.text : size_words(row->set_aside).text);
}

static const char *hot_set_words(struct study *study, const struct row *row)
{
    const char *size =
        study_format(study, "hot set %s", study->count > 1 ? row_axis(row, "size").text : size_words(row->bytes).text);

    return study_join(study, size, set_aside_words(study, row));
}

/* The usual ways to hint a workload, each with the style that it has in every figure. */
static const struct {
    const char *query;
    size_t style;
} ways[] = {
    {"hint=none set-aside=default", 7},
    {"hint=streaming on=traffic set-aside=default", 3},
    {"hint=persisting on=hot share= set-aside=0.5max", 1},
    {"hint=persisting on=hot share= set-aside=max", 2},
    {"hint=persisting on=both set-aside=0.5max", 4},
    {"hint=persisting on=hot share=1 set-aside=0.5max", 5},
    {"hint=persisting on=hot share=fit set-aside=0.5max", 6},
};

static size_t add_sweeps(struct curves *curves, const struct subject *subject, struct rows rows, size_t style)
{
    struct study *study = curves->sheet->study;
    struct groups sweeps = rows_sweeps(study, rows, "size");

    for (size_t i = 0; i < sweeps.count; i++) {
        const struct row *row = sweeps.items[i].items[0];
        const char *name = study_join(study, hint_words(study, row), set_aside_words(study, row));

        if (!row_matches(row, "memory=device"))
            name = study_join(study, name, row->memory);
        curves_add(curves, subject, (struct curve){workload_words(row), name, style, sweeps.items[i]});
    }
    return sweeps.count;
}

/* A run that has none of the usual hinted sweeps shows those that it has. */
static void add_workload(struct curves *curves, const struct subject *subject, struct rows rows, bool is_speedup)
{
    struct study *study = curves->sheet->study;
    size_t hinted = 0;

    rows = rows_prefer(study, rows, "memory=device");
    for (size_t i = is_speedup ? 1 : 0; i < COUNT_OF(ways); i++) {
        struct rows way = rows_prefer(study, rows_where(study, rows, ways[i].query), "route=associate route=stream");
        size_t added = add_sweeps(curves, subject, way, ways[i].style);

        hinted += i ? added : 0;
    }
    if (!hinted)
        add_sweeps(curves, subject, rows_where(study, rows, "hint=global,normal,streaming,persisting"), 0);
}

void fill_speedup(struct sheet *sheet)
{
    static const char *const workloads[] = {"topic=mixed", "topic=gather", "topic=alternate", "topic=compete"};
    struct study *study = sheet->study;
    struct curves curves = {sheet, .x_of = x_of_size};

    for (size_t i = 0; i < COUNT_OF(workloads); i++)
        for (const struct subject *subject = study->shown; subject < study->end; subject++)
            add_workload(&curves, subject, rows_measured(study, subject->run, "speedup", workloads[i]), true);
    curves_finish(&curves);
    sheet_add_fact_rules(sheet, "x-rule", "l2_bytes", "L2 size");
}

void fill_residency(struct sheet *sheet)
{
    struct study *study = sheet->study;
    struct curves curves = {sheet, .x_of = x_of_size};

    for (const struct subject *subject = study->shown; subject < study->end; subject++) {
        struct rows rows = rows_measured(study, subject->run, "resident", "group=persistence");

        add_workload(&curves, subject, rows_prefer(study, rows, "topic=alternate topic=mixed topic=gather"), false);
    }
    curves_finish(&curves);
    sheet_add_fact_rules(sheet, "x-rule", "l2_bytes", "L2 size");
}

static double x_of_set_aside(const struct row *row)
{
    return row->set_aside;
}

void fill_set_aside_cost(struct sheet *sheet)
{
    struct study *study = sheet->study;
    struct curves curves = {sheet, .x_of = x_of_set_aside};

    for (const struct subject *subject = study->shown; subject < study->end; subject++) {
        struct rows rows = rows_measured(study, subject->run, "bandwidth", "group=persistence topic=cost");
        struct groups sweeps = rows_sweeps(study, groups_largest(rows_group(study, rows, "size")), "set-aside");

        groups_order(sweeps, "kernel", KERNEL_ORDER);
        for (size_t i = 0; i < sweeps.count; i++) {
            const struct row *row = sweeps.items[i].items[0];
            const char *name = study_join(study, row->kernel, size_words(row->bytes).text);

            curves_add(&curves, subject, (struct curve){"", name, 0, sweeps.items[i]});
        }
    }
    curves_finish(&curves);
    sheet_add_fact_rules(sheet, "x-rule", "set_aside_default", "default set-aside");
}

/* "fit" is the set-aside over the hot set. */
static double x_of_share(const struct row *row)
{
    struct word word = row_axis(row, "share");
    char *end;
    double share = strtod(word.text, &end);

    if (same_string(word.text, "fit"))
        return isnan(row->set_aside) ? NAN : fmin(1, row->set_aside / row->bytes);
    return end != word.text && !*end && share >= 0 && share <= 1 ? share : NAN;
}

static bool has_share(const struct row *row)
{
    return !isnan(x_of_share(row));
}

static void add_share_sweeps(struct curves *curves, const struct subject *subject, struct rows rows)
{
    struct study *study = curves->sheet->study;
    struct groups sweeps = rows_sweeps(study, rows, "share");

    groups_order(sweeps, "route", "stream launch graph ptx");
    for (size_t i = 0; i < sweeps.count; i++) {
        const struct row *row = sweeps.items[i].items[0];
        struct word property = row_axis(row, "property");
        const char *name = *property.text ? study_format(study, "%s by %s", property.text, row->route)
                                          : study_format(study, "%s window", row->route);

        curves_add(curves, subject, (struct curve){hot_set_words(study, row), name, 0, sweeps.items[i]});
    }
}

static struct rows share_rows(struct study *study, const struct run *run, const char *metric, const char *query)
{
    struct rows rows = rows_where(study, rows_measured(study, run, metric, query), "hint=persisting on=hot");

    return rows_prefer(study, rows_if(study, rows, has_share), "memory=device");
}

void fill_hit_ratio(struct sheet *sheet)
{
    struct study *study = sheet->study;
    struct curves curves = {sheet, .x_of = x_of_share};
    struct names fits = {0};

    for (const struct subject *subject = study->shown; subject < study->end; subject++) {
        struct rows rows = share_rows(study, subject->run, "speedup", "topic=mixed property=");
        struct rows sweep = groups_largest(rows_sweeps(study, rows, "share"));
        double fit = sweep.count ? sweep.items[0]->set_aside / sweep.items[0]->bytes : NAN;
        const char *name = study_format(study, "set-aside / hot set, %.2f", fit);
        size_t known = fits.count;

        add_share_sweeps(&curves, subject, sweep);
        if (fit <= 1 && names_add(&fits, name) == known)
            sheet_add(sheet, (struct record){"x-rule", .value = fit, .text = name});
    }
    curves_finish(&curves);
    names_free(&fits);
}

void fill_share(struct sheet *sheet)
{
    struct study *study = sheet->study;
    struct curves curves = {sheet, .x_of = x_of_share};

    for (const struct subject *subject = study->shown; subject < study->end; subject++)
        add_share_sweeps(&curves, subject, share_rows(study, subject->run, "resident", "topic=alternate"));
    curves_finish(&curves);
}

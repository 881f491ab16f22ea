#include "analysis/report/figures.h"

#include <stdlib.h>

#include "analysis/report/matrix.h"

static const struct figure_kind kinds[] = {
#define FIGURE(name, chapter, rank, scope, fill, caption) {name, CHAPTER_##chapter, rank, FOR_##scope, fill, caption},
#include "analysis/report/figures.def"
};

enum { HISTORIES_DRAWN_MOST = 8, HOSTS_DRAWN_MOST = 3 };

/* `number` and `label` tell it from others of its kind, if there may be any. */
static void add_figure(struct figures *figures, const struct figure_kind *kind, struct figure_data data, size_t number,
                       const char *label)
{
    struct report *report = data.report;

    kind->fill(&data);
    if (kind->chapter == CHAPTER_CPU)
        data_note_cpus(&data);
    data_finish(&data);
    report->failed |= data.figures && !MAKE_ROOM(figures->items, figures->count);
    if (!data.figures || report->failed) {
        free(data.records);
        return;
    }
    figures->items[figures->count++] =
        (struct drawing){kind, label ? report_format(report, "%s-%zu", kind->name, number) : kind->name, label,
                         data.records, .record_count = data.record_count};
}

static void add_histories(struct figures *figures, struct report *report, const struct figure_kind *kind)
{
    size_t before = figures->count;

    for (size_t i = 0; i < report->history_count && figures->count - before < HISTORIES_DRAWN_MOST; i++)
        add_figure(figures, kind, (struct figure_data){report, .history = &report->histories[i]}, i + 1,
                   report->history_count > 1 ? report->histories[i].place : NULL);
}

struct figures figures_of(struct report *report)
{
    struct figures figures = {0};

    for (const struct figure_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (kind->scope == FOR_REPORT)
            add_figure(&figures, kind, (struct figure_data){.report = report}, 0, NULL);
        if (kind->scope == FOR_EACH_HISTORY)
            add_histories(&figures, report, kind);
        for (size_t i = 0; kind->scope == FOR_EACH_HOST && i < report->matrix_count && i < HOSTS_DRAWN_MOST; i++)
            add_figure(&figures, kind, (struct figure_data){report, .matrix = &report->matrices[i]}, i + 1,
                       report->matrix_count > 1 ? report->matrices[i].host : NULL);
        FOR_EACH (const struct subject, subject, report->subjects, kind->scope == FOR_EACH_RUN ? report->count : 0)
            add_figure(&figures, kind, (struct figure_data){report, .subject = subject}, subject->number,
                       report->count > 1 ? subject->label : NULL);
    }
    return figures;
}

struct figures opening_slide(struct report *report)
{
    struct figures figures = {0};

    FOR_EACH (const struct figure_kind, kind, kinds, COUNT_OF(kinds))
        if (kind->scope == FOR_SLIDES)
            add_figure(&figures, kind, (struct figure_data){.report = report}, 0, NULL);
    return figures;
}

void figures_free(struct figures *figures)
{
    for (size_t i = 0; i < figures->count; i++) {
        free(figures->items[i].records);
        text_free(&figures->items[i].picture);
    }
    free(figures->items);
    *figures = (struct figures){0};
}

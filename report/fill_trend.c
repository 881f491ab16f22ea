/* Three or more runs, each against the first, by the means that `compare` gives. */
#include <math.h>
#include <string.h>

#include "lib/statistics.h"
#include "report/figures.h"

enum { PANELS_MOST = 9, LABELS_MOST = 12 };

/* The mean, with the range of the middle 80% of its cells. */
static void add_mean(struct figure_data *data, size_t panel, const struct subject *subject,
                     const struct group_mean *mean)
{
    const struct comparison *comparison = &subject->comparison;
    double *changes = report_allocate(data->report, comparison->finding_count, sizeof *changes);
    size_t count = 0, length = strlen(mean->group);
    unsigned marks = 0;

    for (size_t i = 0; changes && i < comparison->finding_count; i++) {
        const struct pair_finding *finding = &comparison->findings[i];
        const struct digest_cell *cell = finding->cell;

        if (finding->measured && same_string(cell->metric, mean->metric) && starts_with(cell->case_id, mean->group) &&
            strcspn(cell->case_id, "/") == length) {
            changes[count++] = 100 * finding->change;
            marks |= (unsigned)(finding->old->marks | finding->new->marks);
        }
    }
    if (!count || !isfinite(mean->change))
        return;
    sort_numbers(changes, count);
    data->figures++;
    data->throttled += marks & MARK_THROTTLED ? 1 : 0;
    data->shared += marks & MARK_SHARED ? 1 : 0;
    data_add(data, (struct record){"point", panel, 1, .x = (double)subject->number, .value = 100 * mean->change,
                                   .low = changes[count / 10], .high = changes[count - 1 - count / 10],
                                   .flagged = marks & (MARK_THROTTLED | MARK_SHARED)});
}

static void add_panel(struct figure_data *data, size_t panel, const struct group_mean *first)
{
    struct report *report = data->report;

    data_add(data, (struct record){"panel", panel, .text = report_format(report, "%s group", first->group)});
    data_add(data, (struct record){"subtitle", panel,
                                   .text = report_format(report, "%s%s, %s is better", first->metric,
                                                         first->in_points ? " in points" : "",
                                                         same_string(first->metric, "latency") ? "lower" : "higher")});
    data_add(data, (struct record){"line", panel, 1, .text = ""});
    data_add(data, (struct record){"point", panel, 1, .x = 1});
    for (const struct subject *subject = report->subjects + 1; subject < report->end; subject++) {
        for (size_t i = 0; i < subject->comparison.mean_count; i++) {
            const struct group_mean *mean = &subject->comparison.means[i];

            if (same_string(mean->group, first->group) && same_string(mean->metric, first->metric))
                add_mean(data, panel, subject, mean);
        }
    }
}

void fill_trend(struct figure_data *data)
{
    struct report *report = data->report;
    struct names panels = {0};

    if (report->count < 3)
        return;
    for (const struct subject *subject = report->subjects + 1; subject < report->end; subject++) {
        for (size_t i = 0; i < subject->comparison.mean_count && panels.count < PANELS_MOST; i++) {
            const struct group_mean *mean = &subject->comparison.means[i];
            size_t known = panels.count;

            if (!same_string(mean->metric, "speedup") && names_add_pair(&panels, mean->group, mean->metric) == known)
                add_panel(data, panels.count, mean);
        }
    }
    names_free(&panels);
    for (const struct subject *subject = report->subjects; subject < report->end; subject++)
        if (report->count <= LABELS_MOST || subject->number == 1 || subject->number == report->count)
            data_note(data, "%s", subject->label);
}

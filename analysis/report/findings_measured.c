/* Findings from measurements. They rest on sound rows only, and call an effect only what effect.h does. */
#include <math.h>

#include "analysis/report/effect.h"
#include "analysis/report/sections.h"

/* By the near end of the interval, so that a lucky cell among hundreds does not win. */
static const struct row *strongest(struct rows rows, enum effect effect, double margin)
{
    const struct row *best = NULL;

    for (size_t i = 0; i < rows.count; i++) {
        const struct row *row = rows.items[i];

        if (speedup_effect(row, margin) == effect &&
            (!best || (effect == EFFECT_GAIN ? row->low > best->low : row->high < best->high)))
            best = row;
    }
    return best;
}

static const char *set_aside_words(struct report *report, const struct run *run, const struct row *row)
{
    if (isnan(row->set_aside) || row->set_aside == fact_number(run, "set_aside_default"))
        return "the default set-aside";
    return report_format(report, "%s set-aside of %s",
                         row->set_aside == fact_number(run, "set_aside_max") ? "the maximum" : "a",
                         size_words(row->set_aside).text);
}

static void write_speedup(struct text *out, struct report *report, const struct run *run, const struct row *row)
{
    const char *target = row_matches(row, "on=both") ? "the hot set and streaming on the traffic"
                                                     : report_format(report, "the %s", hinted_array_words(row));
    const char *share =
        row_matches(row, "share=fit") ? "set-aside / size" : report_format(report, "%s", row_axis(row, "share").text);
    const char *way = row_matches(row, "property=")
                          ? report_format(report, "%s on %s (%s%s%s)", row->hint, target, route_words(row),
                                          *share ? ", hitRatio " : "", share)
                          : hint_words(report, row);

    html_element(out, "strong", "%.2f×", row->value);
    html_text(out, " (%.2f to %.2f), from %s, with a hot set of %s and %s (%s).", row->low, row->high, way,
              size_words(row->bytes).text, set_aside_words(report, run, row), workload_words(row));
}

static void write_hints(struct text *out, struct report *report, const struct run *run, double margin)
{
    struct rows all = rows_sound(report, run, "speedup", "memory=device hint=global,normal,streaming,persisting");
    struct rows rows = rows_prefer(report, all, "topic=mixed,gather");
    const struct row *best = strongest(rows, EFFECT_GAIN, margin), *worst = strongest(rows, EFFECT_LOSS, margin);

    if (!rows.count)
        return;
    open_finding(out, STATUS_SKIP, "best hint");
    if (best) {
        html_text(out, "The largest clear speed-up over no hint is ");
        write_speedup(out, report, run, best);
    } else {
        html_text(out, "No hint was clearly more than %.2g%% faster than none, in %zu measurement%s%s.", 100 * margin,
                  rows.count, plural(rows.count), rows.count < all.count ? " of whole kernels" : "");
    }

    static const char *const alone[][2] = {
        {"hint=streaming on=traffic", "streaming"},
        {"hint=persisting on=hot", "persisting"},
    };

    for (size_t i = 0; best && i < COUNT_OF(alone); i++) {
        struct rows tried = rows_where(report, rows, alone[i][0]);
        const struct row *row = strongest(tried, EFFECT_GAIN, margin);

        if (!tried.count || row == best)
            continue;
        text_append(out, "<br>");
        html_text(out, row ? "The best for %s alone is " : "By itself, %s gave no clear gain.", alone[i][1]);
        if (row)
            write_speedup(out, report, run, row);
    }
    close_finding(out);
    if (!worst)
        return;
    open_finding(out, STATUS_SKIP, "worst hint");
    html_text(out, "The largest clear loss is a fall to ");
    write_speedup(out, report, run, worst);
    close_finding(out);
}

/* Of the hot set and set-aside that were tried in the most kinds of memory. */
static void write_kinds(struct text *out, struct report *report, const struct run *run, double margin)
{
    struct rows rows =
        rows_sound(report, run, "speedup", "topic=mixed,gather hint=persisting on=hot share= node=,near");
    const char *gaining = "", *others = "";
    double least = INFINITY, most = 0;

    rows = groups_largest(rows_group(report, rows, "topic size set-aside route"));

    struct groups kinds = rows_group(report, rows, "memory");

    if (kinds.count < 2)
        return;
    groups_order_as_catalogue(report, kinds, "memory");
    FOR_EACH (const struct rows, kind, kinds.items, kinds.count) {
        const struct row *row = kind->items[0];

        if (speedup_effect(row, margin) == EFFECT_GAIN) {
            gaining = report_join(report, gaining, row->memory);
            least = fmin(least, row->value);
            most = fmax(most, row->value);
        } else {
            others = report_join(report, others, report_format(report, "%s (%.2f×)", row->memory, row->value));
        }
    }
    open_finding(out, STATUS_SKIP, "by memory");
    html_text(out, "A persisting hot set of %s, with %s,", size_words(rows.items[0]->bytes).text,
              set_aside_words(report, run, rows.items[0]));
    if (*gaining) {
        html_text(out, " gives ");
        html_element(out, "strong", most - least < 0.005 ? "%.2f×" : "%.2f to %.2f×", least, most);
        html_text(out, " in these kinds of memory: %s.%s", gaining, *others ? " It" : "");
    }
    if (*others)
        html_text(out, " gives no clear gain in: %s.", others);
    close_finding(out);
}

/* The largest hot set that persisting kept nearly whole, or else the one that it kept best. */
static void write_residency(struct text *out, struct report *report, const struct run *run)
{
    struct rows rows = rows_sound(report, run, "resident", "topic=alternate memory=device");
    struct rows hinted = rows_where(report, rows, "hint=persisting on=hot share=");
    struct rows controls = rows_where(report, rows, "hint=none set-aside=default");
    const struct row *best = NULL, *control = NULL;

    for (size_t i = 0; i < hinted.count; i++) {
        const struct row *row = hinted.items[i];
        bool whole = row->low >= 0.95, best_whole = best && best->low >= 0.95;

        if (!best || (whole && best_whole ? row->bytes > best->bytes : row->low > best->low))
            best = row;
    }
    if (!best)
        return;
    for (size_t i = 0; i < controls.count; i++)
        if (controls.items[i]->bytes == best->bytes)
            control = controls.items[i];
    open_finding(out, STATUS_SKIP, "residency");
    html_text(out, "After other traffic, ");
    html_element(out, "strong", "%.1f%%", 100 * best->value);
    html_text(out, " (%.1f to %.1f) of a persisting hot set of %s was still in L2, with %s", 100 * best->low,
              100 * best->high, size_words(best->bytes).text, set_aside_words(report, run, best));
    if (control)
        html_text(out, "; with no hint, %.1f%% (%.1f to %.1f)", 100 * control->value, 100 * control->low,
                  100 * control->high);
    html_text(out, ".");
    close_finding(out);
}

/* The first row from which every larger set-aside is clearly slower; NULL if the largest is not. */
static const struct row *onset_of(struct rows sweep, double margin)
{
    const struct row *onset = NULL;

    for (size_t i = sweep.count; i > 0 && speedup_effect(sweep.items[i - 1], margin) == EFFECT_LOSS; i--)
        onset = sweep.items[i - 1];
    return onset;
}

static bool has_set_aside(const struct row *row)
{
    return !isnan(row->set_aside);
}

static void write_cost(struct text *out, struct report *report, const struct run *run, double margin)
{
    struct rows rows = rows_if(report, rows_sound(report, run, "speedup", "topic=cost"), has_set_aside);
    const struct row *first = NULL;
    double below = NAN;

    rows = groups_largest(rows_group(report, rows, "size"));
    if (!rows.count)
        return;
    rows_sort(rows);

    struct groups kernels = rows_group(report, rows, "kernel");
    const char *losses = "";
    double largest = rows.items[rows.count - 1]->set_aside;

    groups_order_as_catalogue(report, kernels, "kernel");

    for (size_t i = 0; i < kernels.count; i++) {
        const struct row *onset = onset_of(kernels.items[i], margin);
        const struct row *last = kernels.items[i].items[kernels.items[i].count - 1];

        if (onset && (!first || onset->set_aside < first->set_aside ||
                      (onset->set_aside == first->set_aside && onset->value < first->value)))
            first = onset;
        if (onset && last->set_aside == largest)
            losses =
                report_join(report, losses, report_format(report, "%s %.0f%%", last->kernel, 100 * (1 - last->value)));
    }
    open_finding(out, STATUS_SKIP, "set-aside");
    if (!first) {
        html_text(out, "With %s, no unhinted kernel clearly lost more than %.2g%%.",
                  set_aside_words(report, run, rows.items[rows.count - 1]), 100 * margin);
        close_finding(out);
        return;
    }
    for (size_t i = 0; i < rows.count && rows.items[i]->set_aside < first->set_aside; i++)
        if (same_string(rows.items[i]->kernel, first->kernel))
            below = rows.items[i]->set_aside;
    html_text(out, "Kernels without hints slow down ");
    html_element(out, "strong", "from a set-aside of %s", size_words(first->set_aside).text);
    html_text(out, ", where %s loses %.1f%% (%.1f to %.1f) against the default.", first->kernel,
              100 * (1 - first->value), 100 * (1 - first->high), 100 * (1 - first->low));
    if (!isnan(below))
        html_text(out, " The next smaller one with a figure, %s, shows no clear loss.", size_words(below).text);
    if (*losses && largest > first->set_aside)
        html_text(out, " With %s, the clear losses are: %s.", set_aside_words(report, run, rows.items[rows.count - 1]),
                  losses);
    close_finding(out);
}

static void write_compression(struct text *out, struct report *report, const struct run *run)
{
    struct rows rows = rows_sound(
        report, run, "bandwidth",
        "group=bandwidth agent=gpu hint=none route= set-aside=default, cache=warm l1=use data=random,uniform");
    const struct row *uniform =
        rows_at_largest_size(rows_prefer(report, rows_where(report, rows, "data=uniform"), "kernel=read kernel=copy"));

    for (size_t i = 0; uniform && i < rows.count; i++) {
        const struct row *random = rows.items[i];

        if (random->bytes != uniform->bytes || !same_string(random->kernel, uniform->kernel) ||
            !row_matches(random, "data=random"))
            continue;
        open_finding(out, STATUS_SKIP, "compression");
        html_text(out, "In compressible memory, %s over %s of uniform data reaches ", uniform->kernel,
                  size_words(uniform->bytes).text);
        write_value(out, uniform);
        html_text(out, ", against %s for random data.", value_words(random).text);
        if (uniform->value > fact_number(run, "peak_bandwidth"))
            html_text(out, " It may exceed the peak, since compressed data moves fewer bytes.");
        close_finding(out);
        return;
    }
}

static void write_cluster(struct text *out, struct report *report, const struct run *run)
{
    struct rows rows = rows_sound(report, run, "latency", "topic=chase agent=gpu");
    const struct row *own = rows_find(rows, "memory=shared"), *other = rows_find(rows, "memory=cluster");

    if (own && other)
        html_text(out,
                  " From a block’s own shared memory it takes %s, and from that of another block in its cluster %s.",
                  value_words(own).text, value_words(other).text);
}

static void write_device_memory(struct text *out, struct report *report, const struct run *run)
{
    struct rows rows = rows_sound(report, run, "bandwidth", "group=bandwidth agent=gpu memory=device hint=none route=");
    struct rows chases = rows_sound(report, run, "latency", "topic=chase agent=gpu memory=device cache=warm l1=use");
    const struct row *latency = rows_at_largest_size(chases);
    double peak = fact_number(run, "peak_bandwidth"), beyond_l2 = 4 * fact_number(run, "l2_bytes");
    const struct row *row =
        rows_at_largest_size(rows_prefer(report, rows_where(report, rows, "set-aside=default, cache=warm l1=use"),
                                         "kernel=copy kernel=read kernel=triad"));

    if (row && row->bytes >= beyond_l2) {
        open_finding(out, STATUS_SKIP, "bandwidth");
        html_text(out, "In device memory, %s over %s reaches ", row->kernel, size_words(row->bytes).text);
        write_value(out, row);
        if (!isnan(peak))
            html_text(out, ", %.0f%% of the peak of %s GB/s", 100 * row->value / peak, number_words(peak).text);
        html_text(out, ".");
        close_finding(out);
    }
    write_compression(out, report, run);
    if (latency && latency->bytes >= beyond_l2) {
        open_finding(out, STATUS_SKIP, "latency");
        html_text(out, "A dependent load from %s of device memory takes ", size_words(latency->bytes).text);
        write_value(out, latency);
        html_text(out, ".");
        write_cluster(out, report, run);
        close_finding(out);
    }
}

static void write_cpu(struct text *out, struct report *report, const struct run *run)
{
    struct rows rows = rows_sound(report, run, "bandwidth", "agent=cpu hint=none threads=1 memory=pageable");
    const struct row *row = rows_at_largest_size(rows_prefer(report, rows, "node=near kernel=copy kernel=read"));

    if (!row || *run->origin.gpu)
        return;
    open_finding(out, STATUS_SKIP, "CPU");
    html_text(out, "On one thread, %s over %s reaches ", row->kernel, size_words(row->bytes).text);
    write_value(out, row);
    html_text(out, ".");
    close_finding(out);
}

void write_measured_findings(struct text *out, struct report *report, const struct run *run)
{
    double margin = speedup_margin(report, run);

    write_hints(out, report, run, margin);
    write_kinds(out, report, run, margin);
    write_residency(out, report, run);
    write_cost(out, report, run, margin);
    write_device_memory(out, report, run);
    write_cpu(out, report, run);
}

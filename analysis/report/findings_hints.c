/* Findings on hints and the set-aside. They rest on sound figures only, and call an effect only what effect.h does. */
#include <math.h>

#include "analysis/report/effect.h"
#include "analysis/report/sections.h"

/* By the near end of the interval, so that a lucky cell among hundreds does not win. */
static const struct result *strongest(struct results speedups, enum effect effect, double margin)
{
    const struct result *best = NULL;

    for (size_t i = 0; i < speedups.count; i++) {
        const struct row *row = speedups.items[i]->row;

        if (speedup_effect(speedups.items[i], margin) == effect &&
            (!best || (effect == EFFECT_GAIN ? row->low > best->row->low : row->high < best->row->high)))
            best = speedups.items[i];
    }
    return best;
}

static const char *set_aside_words(const struct subject *subject, const struct result *result)
{
    double bytes = result->row->set_aside;

    if (isnan(bytes) || bytes == fact_number(subject->run, "set_aside_default"))
        return "the default set-aside";
    return report_format(subject->report, "%s set-aside of %s",
                         bytes == fact_number(subject->run, "set_aside_max") ? "the maximum" : "a",
                         size_words(bytes).text);
}

static void write_speedup(struct document *doc, const struct subject *subject, const struct result *speedup)
{
    const struct row *row = speedup->row;

    doc_words_as(doc, LOOK_STRONG, "%.2f×", row->value);
    doc_words(doc, " (%.2f to %.2f), from ", row->low, row->high);
    if (IS(speedup, NO(PROPERTY)))
        doc_words(doc, "%s on the %s (%s%s%s)", row->hint, words_on(speedup, AXIS_ON), route_words(speedup),
                  IS(speedup, NO(SHARE)) ? "" : ", hitRatio ", words_on(speedup, AXIS_SHARE));
    else
        doc_words(doc, "%s", hint_words(subject->report, speedup));
    doc_words(doc, ", with a hot set of %s and %s (%s).", size_of(speedup).text, set_aside_words(subject, speedup),
              words_on(speedup, AXIS_TOPIC));
}

static void write_hints(struct document *doc, const struct subject *subject, struct results speedups)
{
    static const query alone[] = {{STREAMING_HINT, ON_TRAFFIC}, {PERSISTING_HINT, ON_HOT}};
    struct results all = WHERE(speedups, DEVICE_MEMORY, ANY_HINT), whole = PREFER(all, MIXED_TOPIC, GATHER_TOPIC);
    const struct result *best = strongest(whole, EFFECT_GAIN, subject->margin);
    const struct result *worst = strongest(whole, EFFECT_LOSS, subject->margin);

    doc_finding(doc, TONE_NEUTRAL, "best hint");
    if (best) {
        doc_line(doc, "The largest clear speed-up over no hint is ");
        write_speedup(doc, subject, best);
    } else if (whole.count) {
        doc_line(doc, "No hint was clearly more than %.2g%% faster than none, in %zu measurement%s%s.",
                 100 * subject->margin, whole.count, plural(whole.count),
                 whole.count < all.count ? " of whole kernels" : "");
    }
    for (size_t i = 0; best && i < COUNT_OF(alone); i++) {
        struct results tried = results_where(whole, alone[i]);
        const struct result *own = strongest(tried, EFFECT_GAIN, subject->margin);

        if (!tried.count || own == best)
            continue;
        doc_line(doc, own ? "The best for %s is " : "By itself, %s gave no clear gain.", tried.items[0]->row->hint);
        if (own)
            write_speedup(doc, subject, own);
    }
    doc_close(doc);
    if (!worst)
        return;
    doc_finding(doc, TONE_NEUTRAL, "worst hint");
    doc_line(doc, "The largest clear loss is a fall to ");
    write_speedup(doc, subject, worst);
    doc_close(doc);
}

/* Of the hot set and set-aside that were tried in the most kinds of memory. */
static void write_kinds(struct document *doc, const struct subject *subject, struct results speedups)
{
    struct report *report = subject->report;
    struct results tried =
        MOST_OF(WHERE(speedups, MIXED_TOPIC, GATHER_TOPIC, PERSISTING_HINT, ON_HOT, NO(SHARE), NO(NODE), NEAR_NODE),
                AXIS_TOPIC, AXIS_SIZE, AXIS_SET_ASIDE, AXIS_ROUTE);
    struct groups kinds = GROUP_BY(tried, AXIS_MEMORY);
    const char *gaining = "", *others = "";
    double least = INFINITY, most = 0;

    if (kinds.count < 2)
        return;
    FOR_EACH (const struct results, kind, kinds.items, kinds.count) {
        const struct row *row = kind->items[0]->row;

        if (speedup_effect(kind->items[0], subject->margin) == EFFECT_GAIN) {
            gaining = report_join(report, gaining, row->memory);
            least = fmin(least, row->value);
            most = fmax(most, row->value);
        } else {
            others = report_join(report, others, report_format(report, "%s (%.2f×)", row->memory, row->value));
        }
    }
    doc_finding(doc, TONE_NEUTRAL, "by memory");
    doc_line(doc, "A persisting hot set of %s, with %s,", size_of(tried.items[0]).text,
             set_aside_words(subject, tried.items[0]));
    if (*gaining) {
        doc_words(doc, " gives ");
        doc_words_as(doc, LOOK_STRONG, most - least < 0.005 ? "%.2f×" : "%.2f to %.2f×", least, most);
        doc_words(doc, " in these kinds of memory: %s.%s", gaining, *others ? " It" : "");
    }
    if (*others)
        doc_words(doc, " gives no clear gain in: %s.", others);
    doc_close(doc);
}

/* The largest hot set that persisting kept nearly whole, or else the one that it kept best. */
static void write_residency(struct document *doc, const struct subject *subject)
{
    struct results shares = WHERE(subject->figures, SOUND, RESIDENT_METRIC, ALTERNATE_TOPIC, DEVICE_MEMORY);
    struct results hinted = WHERE(shares, PERSISTING_HINT, ON_HOT, NO(SHARE));
    const struct result *best = NULL;

    for (size_t i = 0; i < hinted.count; i++) {
        const struct row *row = hinted.items[i]->row;

        if (!best ||
            (fmin(row->low, best->row->low) >= 0.95 ? row->bytes > best->row->bytes : row->low > best->row->low))
            best = hinted.items[i];
    }
    if (!best)
        return;

    const struct result *control = FIND(shares, UNHINTED, DEFAULT_ASIDE, best->labels[AXIS_SIZE]);

    doc_finding(doc, TONE_NEUTRAL, "residency");
    doc_line(doc, "After other traffic, ");
    doc_words_as(doc, LOOK_STRONG, "%.1f%%", 100 * best->row->value);
    doc_words(doc, " (%.1f to %.1f) of a persisting hot set of %s was still in L2, with %s", 100 * best->row->low,
              100 * best->row->high, size_of(best).text, set_aside_words(subject, best));
    if (control)
        doc_words(doc, "; with no hint, %.1f%% (%.1f to %.1f)", 100 * control->row->value, 100 * control->row->low,
                  100 * control->row->high);
    doc_words(doc, ".");
    doc_close(doc);
}

static bool has_set_aside(const struct result *result)
{
    return !isnan(result->row->set_aside);
}

static void write_cost(struct document *doc, const struct subject *subject, struct results speedups)
{
    struct results costs = MOST_OF(results_if(WHERE(speedups, COST_TOPIC), has_set_aside), AXIS_SIZE);
    struct groups kernels = GROUP_BY(costs, AXIS_KERNEL);
    const struct result *largest = results_last(costs);
    const struct row *first = NULL, *below = NULL;
    const char *losses = "";

    if (!largest)
        return;
    FOR_EACH (const struct results, sweep, kernels.items, kernels.count) {
        size_t start = sweep->count; /* from here on, every set-aside is clearly slower */

        while (start && speedup_effect(sweep->items[start - 1], subject->margin) == EFFECT_LOSS)
            start--;
        if (start == sweep->count)
            continue;

        const struct row *onset = sweep->items[start]->row, *last = results_last(*sweep)->row;

        if (!first || onset->set_aside < first->set_aside ||
            (onset->set_aside == first->set_aside && onset->value < first->value)) {
            first = onset;
            below = start ? sweep->items[start - 1]->row : NULL;
        }
        if (last->set_aside == largest->row->set_aside)
            losses = report_join(subject->report, losses,
                                 report_format(subject->report, "%s %.0f%%", last->kernel, 100 * (1 - last->value)));
    }
    doc_finding(doc, TONE_NEUTRAL, "set-aside");
    if (first) {
        doc_line(doc, "Kernels without hints slow down ");
        doc_words_as(doc, LOOK_STRONG, "from a set-aside of %s", size_words(first->set_aside).text);
        doc_words(doc, ", where %s loses %.1f%% (%.1f to %.1f) against the default.", first->kernel,
                  100 * (1 - first->value), 100 * (1 - first->high), 100 * (1 - first->low));
        if (below && below->set_aside < first->set_aside)
            doc_words(doc, " The next smaller one with a figure, %s, shows no clear loss.",
                      size_words(below->set_aside).text);
        if (*losses && largest->row->set_aside > first->set_aside)
            doc_words(doc, " With %s, the clear losses are: %s.", set_aside_words(subject, largest), losses);
    } else {
        doc_line(doc, "With %s, no unhinted kernel clearly lost more than %.2g%%.", set_aside_words(subject, largest),
                 100 * subject->margin);
    }
    doc_close(doc);
}

static struct results speedups_of(const struct subject *subject)
{
    return WHERE(subject->figures, SOUND, PERSISTENCE_GROUP, SPEEDUP_METRIC);
}

void write_best_hints(struct document *doc, const struct subject *subject)
{
    struct results speedups =
        FIRST_OF(WHERE(speedups_of(subject), DEVICE_MEMORY, ANY_HINT, MIXED_TOPIC, GATHER_TOPIC), MIXED_TOPIC);
    struct groups sizes = GROUP_BY(speedups, AXIS_SIZE);

    if (!speedups.count)
        return;
    doc_heading(doc, "Best hint by the size of the hot set (%s)", words_on(speedups.items[0], AXIS_TOPIC));
    doc_table(doc, ">hot set|>speed-up|>set-aside|~hint");
    FOR_EACH (const struct results, size, sizes.items, sizes.count) {
        const struct result *best = strongest(*size, EFFECT_GAIN, subject->margin);

        doc_cell(doc, "%s", size_of(size->items[0]).text);
        doc_cell(doc, "%s", best ? value_words(best).text : "");
        doc_cell(doc, "%s", best && best->row->set_aside >= 0 ? size_words(best->row->set_aside).text : "");
        doc_cell(doc, "%s", best ? hint_words(subject->report, best) : "none gains clearly");
    }
}

void write_chief_hint_findings(struct document *doc, const struct subject *subject)
{
    write_hints(doc, subject, speedups_of(subject));
}

void write_further_hint_findings(struct document *doc, const struct subject *subject)
{
    struct results speedups = speedups_of(subject);

    write_kinds(doc, subject, speedups);
    write_residency(doc, subject);
    write_cost(doc, subject, speedups);
}

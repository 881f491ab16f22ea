/* A series in words: when each change began, what changed with it, and each night's verdict. */
#include "analysis/report/sections.h"

enum { EVENTS_MOST = 20, MOVES_MOST = 5, NIGHTS_OPEN_MOST = 14 };

/* The moves that began on one night and lasted alike. */
struct event {
    const struct move *moves, *end;
    bool worse, only_facts;
};

static struct event event_at(const struct series *series, const struct move *first)
{
    struct event event = {first, first, false, true};

    for (; event.end < series->moves + series->move_count && event.end->first == first->first &&
           event.end->span == first->span;
         event.end++) {
        event.worse |= event.end->worse;
        event.only_facts &= event.end->sort == MOVE_FACT;
    }
    return event;
}

static const char *night_words(struct report *report, const struct history *history, size_t night)
{
    const char *date = history->runs[night].date;

    return *date ? report_format(report, "%s (run %zu)", date, night + 1) : report_format(report, "run %zu", night + 1);
}

static void write_move(struct text *out, const struct move *move)
{
    const struct digest_cell *cell = move->cell;

    html_text(out, "%s: ", move->title);
    if (move->sort == MOVE_ANSWERS) {
        html_text(out, "%zu row%s, %s", move->cell_count, plural(move->cell_count),
                  move->cell_count > 1 ? "such as " : "");
        html_case(out, cell->case_id, cell->metric);
        html_text(out, " (%s → %s)", move->old, move->new);
        return;
    }
    html_element(out, "strong", "%+.1f%s", 100 * change_of(cell->noise, move->difference), change_unit(cell));
    html_text(out, move->gradual ? ", gradually," : "");
    if (move->cell_count > 1) {
        html_text(out, " over %zu cells", move->cell_count);
    } else {
        html_text(out, " in ");
        html_case(out, cell->case_id, cell->metric);
    }
    html_text(out, move->worse ? "" : ", which is better");
}

/* Those of the event's night, and of the nights before it in which it may have begun. */
static size_t write_facts(struct text *out, const struct series *series, struct event event)
{
    size_t earliest = event.moves->first, count = 0;

    for (const struct move *move = event.moves; move < event.end; move++)
        earliest = move->earliest < earliest ? move->earliest : earliest;
    FOR_EACH (const struct move, move, series->moves, series->move_count) {
        if (move->sort != MOVE_FACT || move->first > event.moves->first ||
            move->first < (move->span == SPAN_LASTING ? earliest : event.moves->first))
            continue;
        html_text(out, "%s%s: ", count++ ? "; " : event.only_facts ? "" : "Changed with it: ", move->title);
        html_element(out, move->worse ? "strong" : "span", "%s → %s", move->old, move->new);
    }
    return count;
}

static void write_event(struct text *out, struct report *report, const struct history *history, struct event event)
{
    static const char *const badges[] = {
        [SPAN_LASTING] = "lasting", [SPAN_BRIEF] = "bad night", [SPAN_RECENT] = "recent"};
    const struct move *first = event.moves;
    size_t count = 0;

    open_finding(out,
                 !event.worse                ? STATUS_SKIP
                 : first->span == SPAN_BRIEF ? STATUS_WARN
                                             : STATUS_FAIL,
                 badges[first->span]);
    html_element(out, "strong", "%s%s%s %s", history->place, *history->place ? ": " : "",
                 first->span == SPAN_BRIEF ? "On"
                 : first->gradual          ? "By"
                                           : "From",
                 night_words(report, history, first->first));
    if (first->span == SPAN_BRIEF)
        html_text(out, first->last > first->first ? " and in the next run, and then no more" : " only");
    if (first->span == SPAN_RECENT)
        html_text(out, ", too recent to tell whether it lasts");
    text_append(out, "<ul>");
    for (const struct move *move = event.moves; move < event.end; move++) {
        if (move->sort == MOVE_FACT || count++ >= MOVES_MOST)
            continue;
        text_append(out, "<li>");
        write_move(out, move);
        text_append(out, "</li>");
    }
    if (count > MOVES_MOST)
        html_element(out, "li", "and %zu more", count - MOVES_MOST);
    text_append(out, "<li>");
    if (!write_facts(out, &history->series, event))
        html_text(out, "No recorded fact changed with it");
    text_append(out, ".</li></ul>");
    close_finding(out);
}

/* A fact that is no worse, and does not last, only serves to explain other moves. */
static bool is_news(struct event event)
{
    return event.worse || !event.only_facts || event.moves->span != SPAN_BRIEF;
}

/* Of too many, those that made nothing worse give way, and then the oldest. Returns how many there are. */
static size_t write_events(struct text *out, struct report *report, const struct history *history, bool brief)
{
    const struct series *series = &history->series;
    const struct move *end = END_OF(series->moves, series->move_count);
    size_t count = 0, worse = 0, listed = 0;

    for (const struct move *move = series->moves; move != end; move = event_at(series, move).end) {
        struct event event = event_at(series, move);

        count += is_news(event) && (move->span == SPAN_BRIEF) == brief;
        worse += event.worse && (move->span == SPAN_BRIEF) == brief;
    }
    for (const struct move *move = series->moves; move != end; move = event_at(series, move).end) {
        struct event event = event_at(series, move);

        if (is_news(event) && (move->span == SPAN_BRIEF) == brief &&
            (count <= EVENTS_MOST || (event.worse && worse-- <= EVENTS_MOST))) {
            write_event(out, report, history, event);
            listed++;
        }
    }
    if (listed < count) {
        open_finding(out, STATUS_SKIP, "more");
        html_text(out, "%zu more %s, older or no worse. Give fewer runs to see them.", count - listed,
                  brief ? "bad nights" : "changes");
        close_finding(out);
    }
    return count;
}

static void write_last_verdict(struct text *out, const struct history *history)
{
    const struct night *last = &history->series.nights[history->count - 1];
    size_t counts[CONCLUSION_FINDING + 1] = {0};

    for (const struct night *night = history->series.nights + 1; night < last; night++)
        counts[night->conclusion]++;
    open_conclusion(out, history->count > 1 ? last->conclusion : CONCLUSION_NO_VERDICT);
    html_element(out, "strong", "%s%sRun %zu against run 1: ", history->place, *history->place ? ": " : "",
                 history->count);
    if (history->count == 1)
        html_text(out, "it is the only run.");
    else
        html_text(out, "%s.", last->conclusion == CONCLUSION_FINE ? "nothing fails the gate" : last->cause);
    if (history->count > 2)
        html_text(out, " Of the runs between them, passing: %zu; failing: %zu; without a verdict: %zu.",
                  counts[CONCLUSION_FINE], counts[CONCLUSION_FINDING], counts[CONCLUSION_NO_VERDICT]);
    close_finding(out);
}

void write_history_findings(struct text *out, struct report *report)
{
    size_t count = 0;

    for (enum conclusion worst = CONCLUSION_FINDING + 1; worst-- > CONCLUSION_FINE;) {
        FOR_EACH (const struct history, history, report->histories, report->history_count) {
            if (history->series.nights[history->count - 1].conclusion != worst)
                continue;
            write_last_verdict(out, history);
            for (size_t i = 0; i < history->count; i++)
                count += history->series.nights[i].conclusion != CONCLUSION_FINE;
            count += write_events(out, report, history, false);
            count += write_events(out, report, history, true);
        }
    }
    if (!count) {
        open_finding(out, STATUS_SKIP, "steady");
        html_text(out, "No figure moved beyond its noise, and no answer or fact changed.");
        close_finding(out);
    }
}

static const char *label_of(struct report *report, const struct history *history, size_t night)
{
    for (const struct subject *subject = report->subjects; report->count > 1 && subject < report->end; subject++)
        if (subject->digested == history->runs[night].run)
            return subject->label;
    return report_format(report, "Run %zu", night + 1);
}

static void write_verdict_table(struct text *out, struct report *report, const struct history *history)
{
    bool few = history->count <= NIGHTS_OPEN_MOST && report->history_count == 1;

    html_open_details(out, few, "%s%sEach run against run 1", history->place, *history->place ? ": " : "");
    html_open_table(out, "Run|Verdict|>Findings|Date|Main cause");
    for (size_t i = 1; i < history->count; i++) {
        const struct night *night = &history->series.nights[i];

        text_append(out, "<tr>");
        html_element(out, "td", "%s", label_of(report, history, i));
        text_append(out, "<td>");
        write_conclusion(out, night->conclusion);
        text_append(out, "</td>");
        html_element(out, "td class=number", "%zu", night->failures);
        html_element(out, "td class=number", "%s", history->runs[i].date);
        html_element(out, "td class=case", "%s", night->cause);
        text_append(out, "</tr>\n");
    }
    html_close_table(out);
    text_append(out, "</details>\n");
}

/* The runs that are shown in full are also compared in full. */
void write_nights(struct text *out, struct report *report)
{
    for (size_t i = 0; i < report->history_count; i++)
        write_verdict_table(out, report, &report->histories[i]);
    for (const struct subject *subject = report->subjects; subject < report->end; subject++) {
        struct comparison comparison;
        struct error error;

        if (subject->number == 1)
            continue;
        report->failed |= compare_digested_pair(&comparison, &report->input->digest, report->input->runs->run,
                                                subject->digested, report->options, &error) != 0;
        html_open_details(out, false, "%s (%s)", subject->label, conclusion_word(comparison.decision.conclusion));
        if (!report->failed)
            write_comparison(out, &comparison);
        text_append(out, "</details>\n");
        comparison_free(&comparison);
    }
}

/* A series in words: when each change began, what changed with it, and each night's verdict. */
#include "analysis/report/sections.h"
#include "analysis/verdicts/compare.h"
#include "analysis/verdicts/describe.h"
#include "analysis/verdicts/evidence.h"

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
           event.end->span == first->span && event.end->gradual == first->gradual;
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

static void write_move(struct document *doc, const struct move *move)
{
    const struct row_key *key = move->key;

    doc_item(doc, "%s: ", move->title);
    if (move->sort == MOVE_ANSWERS) {
        doc_words(doc, "%zu row%s", move->key_count, move->key_count > 1 ? "s, such as " : ", ");
        write_case(doc, key);
        doc_words(doc, " (%s → %s)", move->old, move->new);
        return;
    }
    doc_words_as(doc, LOOK_STRONG, "%+.1f%s", 100 * change_of(key->scale, move->gain), change_unit(key->scale));
    doc_words(doc, "%s %s ", move->gradual ? ", gradually," : "", move->key_count > 1 ? "over" : "in");
    if (move->key_count > 1)
        doc_words(doc, "%zu cells", move->key_count);
    else
        write_case(doc, key);
    if (!move->worse)
        doc_words(doc, ", which is better");
}

/* Those of the event's night, and of the nights before it in which it may have begun. */
static void write_facts(struct document *doc, const struct series *series, struct event event)
{
    size_t earliest = event.moves->first, count = 0;

    for (const struct move *move = event.moves; move < event.end; move++)
        earliest = move->earliest < earliest ? move->earliest : earliest;
    doc_item(doc, "%s", "");
    FOR_EACH (const struct move, move, series->moves, series->move_count) {
        if (move->sort != MOVE_FACT || move->first > event.moves->first ||
            move->first < (move->span == SPAN_LASTING ? earliest : event.moves->first))
            continue;
        doc_words(doc, "%s%s: ", count++ ? "; " : event.only_facts ? "" : "Changed with it: ", move->title);
        doc_words_as(doc, move->worse ? LOOK_STRONG : LOOK_PLAIN, "%s → %s", move->old, move->new);
    }
    doc_words(doc, count ? "." : "No recorded fact changed with it.");
}

/* What starts a line about one of several histories. */
static const char *whose(struct report *report, const struct history *history)
{
    return *history->place ? report_format(report, "%s: ", history->place) : "";
}

static void write_event(struct document *doc, struct report *report, const struct history *history, struct event event)
{
    static const char *const badges[] = {
        [SPAN_LASTING] = "lasting", [SPAN_BRIEF] = "bad night", [SPAN_RECENT] = "recent"};
    const struct move *first = event.moves;
    bool brief = first->span == SPAN_BRIEF;
    size_t count = 0;

    doc_finding(doc, !event.worse ? TONE_NEUTRAL : brief ? TONE_DOUBT : TONE_FAIL, badges[first->span]);
    doc_line_as(doc, LOOK_STRONG, "%s%s %s", whose(report, history),
                brief            ? "On"
                : first->gradual ? "By"
                                 : "From",
                night_words(report, history, first->first));
    if (brief)
        doc_words(doc, first->last > first->first ? " and in the next run, and then no more" : " only");
    if (first->span == SPAN_RECENT)
        doc_words(doc, ", too recent to tell whether it lasts");
    for (const struct move *move = event.moves; move < event.end; move++)
        if (move->sort != MOVE_FACT && count++ < MOVES_MOST)
            write_move(doc, move);
    if (count > MOVES_MOST)
        doc_item(doc, "and %zu more", count - MOVES_MOST);
    write_facts(doc, &history->series, event);
    doc_close(doc);
}

/* A fact that is no worse, and does not last, only serves to explain other moves. */
static bool is_news(struct event event)
{
    return event.worse || !event.only_facts || event.moves->span != SPAN_BRIEF;
}

/* Of too many, those that made nothing worse give way, and then the oldest. Returns how many there are. */
static size_t write_events(struct document *doc, struct report *report, const struct history *history, bool brief)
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
            write_event(doc, report, history, event);
            listed++;
        }
    }
    doc_finding(doc, TONE_NEUTRAL, "more");
    if (listed < count)
        doc_line(doc, "%zu more %s, older or no worse. Give fewer runs to see them.", count - listed,
                 brief ? "bad nights" : "changes");
    doc_close(doc);
    return count;
}

enum conclusion last_conclusion(const struct history *history)
{
    return history->count > 1 ? history->series.nights[history->count - 1].conclusion : CONCLUSION_NO_VERDICT;
}

const char *last_cause(const struct history *history)
{
    const char *cause = history->series.nights[history->count - 1].cause;

    return history->count == 1 ? "it is the only run" : *cause ? cause : "nothing fails the gate";
}

/* Returns how many nights do not pass. */
static size_t write_last_verdict(struct document *doc, struct report *report, const struct history *history)
{
    const struct night *last = &history->series.nights[history->count - 1];
    size_t counts[CONCLUSION_FINDING + 1] = {0}, without_gpu = 0;

    for (const struct night *night = history->series.nights; night <= last; night++) {
        counts[night->conclusion] += night != history->series.nights && night != last;
        without_gpu += !*night->run->origin.gpu;
    }
    open_verdict(doc, last_conclusion(history));
    doc_line_as(doc, LOOK_STRONG, "%sRun %zu against run 1: ", whose(report, history), history->count);
    doc_words(doc, "%s.", last_cause(history));
    if (history->count > 2)
        doc_words(doc, " Of the runs between them, passing: %zu; failing: %zu; without a verdict: %zu.",
                  counts[CONCLUSION_FINE], counts[CONCLUSION_FINDING], counts[CONCLUSION_NO_VERDICT]);
    if (without_gpu)
        doc_words(doc, " No GPU was measured in %zu run%s.", without_gpu, plural(without_gpu));
    doc_close(doc);
    return counts[CONCLUSION_FINDING] + counts[CONCLUSION_NO_VERDICT] + (last->conclusion != CONCLUSION_FINE);
}

void write_history_findings(struct document *doc, struct report *report)
{
    size_t count = 0;

    for (enum conclusion worst = CONCLUSION_FINDING + 1; worst-- > CONCLUSION_FINE;) {
        FOR_EACH (const struct history, history, report->histories, report->history_count) {
            if (history->series.nights[history->count - 1].conclusion != worst)
                continue;
            count += write_last_verdict(doc, report, history);
            count += write_events(doc, report, history, false);
            count += write_events(doc, report, history, true);
        }
    }
    if (!count)
        write_finding(doc, TONE_NEUTRAL, "steady", "No figure moved beyond its noise, and no answer or fact changed.");
    doc_finding(doc, TONE_DOUBT, "left out");
    FOR_EACH (const struct packed_run, run, report->input->set.runs, report->input->set.run_count)
        if (run->damage)
            doc_item(doc, "%s", run->damage);
    doc_close(doc);
}

static const char *label_of(struct report *report, const struct history *history, size_t night)
{
    FOR_EACH (const struct subject, subject, report->subjects, report->count > 1 ? report->count : 0)
        if (subject->packed == history->runs[night].run)
            return subject->label;
    return report_format(report, "Run %zu", night + 1);
}

static void write_verdict_table(struct document *doc, struct report *report, const struct history *history)
{
    doc_fold(doc, history->count <= NIGHTS_OPEN_MOST && report->history_count == 1, "%sEach run against run 1",
             whose(report, history));
    doc_table(doc, "Run|Verdict|>Findings|Date|~Main cause");
    for (size_t i = 1; i < history->count; i++) {
        const struct night *night = &history->series.nights[i];

        doc_cell(doc, "%s", label_of(report, history, i));
        doc_cell_as(doc, tone_of_conclusion(night->conclusion), "%s", conclusion_headings[night->conclusion]);
        doc_cell(doc, "%zu", night->failures);
        doc_cell(doc, "%s", history->runs[i].date);
        doc_cell(doc, "%s", night->cause);
    }
    doc_close(doc);
}

/* The runs that are shown in full are also compared in full. */
void write_nights(struct document *doc, struct report *report)
{
    for (size_t i = 0; i < report->history_count; i++)
        write_verdict_table(doc, report, &report->histories[i]);
    FOR_EACH (const struct subject, subject, report->subjects, report->count) {
        struct decision decision;
        struct error error;

        if (subject->number == 1)
            continue;
        if (compare_judge_pair(&decision, &report->input->set, report->input->runs->run, subject->packed,
                               report->options, &error) == 0) {
            doc_fold(doc, false, "%s (%s)", subject->label, conclusion_headings[decision.conclusion]);
            write_summary(doc, &decision, report->room);
            write_comparison_evidence(doc, &decision, report->room);
            write_vendor_blocks(doc, &decision, report->room);
            doc_close(doc);
        } else {
            report->failed = true;
        }
        decision_free(&decision);
    }
}

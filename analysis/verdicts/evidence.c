#include "analysis/verdicts/evidence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/compare.h"
#include "analysis/verdicts/describe.h"

struct sighting {
    const struct difference *row;
    const struct card_verdict *card;
};

/* The sightings that say the same of one row on different cards, worst first. */
struct line {
    const struct sighting *sightings;
    size_t count;
};

enum section { SECTION_NONE, SECTION_MACHINES, SECTION_STATUSES, SECTION_OBSERVATIONS, SECTION_FIGURES };

static bool is_uncompared(const struct difference *row)
{
    return row->change == CHANGE_NOT_COMPARABLE || row->change == CHANGE_ADDED ||
           (row->change == CHANGE_MISSING && *row->note);
}

/* What says nothing either way is only counted, unless everything was asked for. */
static enum section section_of(const struct card_verdict *card, const struct difference *row, size_t room)
{
    bool says_nothing = !row->topic && (is_uncompared(row) || row->change == CHANGE_INCONCLUSIVE ||
                                        (card->other_model && difference_has_figures(row)));

    if (row->change == CHANGE_NONE || (says_nothing && room != ROOM_ALL))
        return SECTION_NONE;
    if (row->key->fact)
        return SECTION_MACHINES;
    if (difference_has_figures(row))
        return SECTION_FIGURES;
    return row->key->row_class == CLASS_OBSERVATION && row->change == CHANGE_OTHER ? SECTION_OBSERVATIONS
                                                                                   : SECTION_STATUSES;
}

static double severity(const struct difference *row)
{
    if (!difference_has_figures(row))
        return row->status;
    return (row->change == CHANGE_IMPROVEMENT ? 1.0 : -1.0) * (row->level - row->expected_level);
}

static int by_sameness(const struct difference *a, const struct difference *b)
{
    int order = a->key == b->key ? 0 : strcmp(a->key->case_id, b->key->case_id);

    order = order ? order : strcmp(a->key->metric, b->key->metric);
    order = order ? order : ORDER(a->change, b->change);
    order = order ? order : ORDER(a->weight, b->weight);
    order = order ? order : ORDER(!a->accepted, !b->accepted);
    order = order ? order : strcmp(a->expected, b->expected);
    return order ? order : strcmp(a->got, b->got);
}

static int by_sameness_worst_first(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    int order = by_sameness(a->row, b->row);

    order = order ? order : ORDER(severity(b->row), severity(a->row));
    return order ? order : ORDER(a->card, b->card);
}

static int worst_line_first(const void *left, const void *right)
{
    const struct sighting *a = ((const struct line *)left)->sightings, *b = ((const struct line *)right)->sightings;
    int order = ORDER(b->row->weight, a->row->weight);

    order = order ? order : ORDER(a->row->change, b->row->change);
    order = order ? order : ORDER(*a->row->note && !a->row->topic, *b->row->note && !b->row->topic);
    order = order ? order : ORDER(severity(b->row), severity(a->row));
    order = order ? order : ORDER(a->row - a->card->differences, b->row - b->card->differences);
    return order ? order : by_sameness(a->row, b->row);
}

static double change_in(const struct difference *row)
{
    return 100 * change_of(row->key->scale, row->level - row->expected_level);
}

/* On one card, with its interval. On several, their median and range. */
static void write_size(struct document *doc, struct line line)
{
    const struct difference *row = line.sightings->row, *last = line.sightings[line.count - 1].row;
    double one_end = 100 * change_of(row->key->scale, row->least_gain);
    double other_end = 100 * change_of(row->key->scale, row->most_gain);

    if (!difference_has_figures(row))
        doc_cell(doc, "%s", "");
    else if (line.count == 1)
        doc_cell(doc, "%+.1f%s (%+.1f to %+.1f)", change_in(row), change_unit(row->key->scale),
                 fmin(one_end, other_end), fmax(one_end, other_end));
    else
        doc_cell(doc, "%+.1f%s (%zu cards: %+.1f to %+.1f)",
                 (change_in(line.sightings[line.count / 2].row) + change_in(line.sightings[(line.count - 1) / 2].row)) /
                     2,
                 change_unit(row->key->scale), line.count, fmin(change_in(row), change_in(last)),
                 fmax(change_in(row), change_in(last)));
}

static void write_line(struct document *doc, struct line line, size_t hosts_most, struct text *words)
{
    const struct difference *row = line.sightings[line.count / 2].row;
    const struct row_key *key = row->key;
    bool fails = row->weight == CONCLUSION_FINDING;
    bool metric_is_plain =
        key->row_class == CLASS_FACT || same_string(key->group, key->metric) || key_is_whole_case(key);

    doc_cell_as(doc,
                fails         ? TONE_FAIL
                : row->weight ? TONE_DOUBT
                              : LOOK_PLAIN,
                "%s%s", fails ? "FAIL " : "", difference_label(row));
    write_size(doc, line);
    describe_side(row, true, words);
    write_cell(doc, words);
    describe_side(row, false, words);
    write_cell(doc, words);
    doc_cell_as(doc, LOOK_CODE, "%s%s%s", key->fact ? key->fact : key->case_id, metric_is_plain ? "" : " ",
                metric_is_plain ? "" : key->metric);
    for (size_t i = 0; i < line.count && i < hosts_most; i++) {
        const struct card_verdict *card = line.sightings[i].card;

        text_printf(words, "%s%s", i ? " " : "",
                    card->decision->of_trial ? card->card->origin->driver : card->card->origin->host);
    }
    if (hosts_most && line.count > hosts_most)
        text_printf(words, " and %zu more", line.count - hosts_most);
    write_cell(doc, words);
    doc_cell(doc, "%s%s", row->accepted ? "accepted: " : "", row->accepted ? row->accepted : row->note);
}

static void write_section(struct document *doc, const struct decision *decision, enum section section,
                          const char *columns, size_t room)
{
    static const char *const titles[] = {"", "Machines", "Checks and statuses", "Observations", "Measurements"};
    struct sighting *sightings = NULL;
    struct line *lines = NULL;
    struct text words = {0};
    size_t count = 0, line_count = 0;

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count)
        FOR_EACH (const struct difference, row, card->differences, card->difference_count)
            if (section_of(card, row, room) == section && !(doc->failed |= !MAKE_ROOM(sightings, count)))
                sightings[count++] = (struct sighting){row, card};
    if (count)
        qsort(sightings, count, sizeof *sightings, by_sameness_worst_first);
    for (size_t i = 0; i < count; i++) {
        if (line_count && !(decision->of_trial && section == SECTION_FIGURES) &&
            by_sameness(sightings[i - 1].row, sightings[i].row) == 0)
            lines[line_count - 1].count++;
        else if (!(doc->failed |= !MAKE_ROOM(lines, line_count)))
            lines[line_count++] = (struct line){&sightings[i], 1};
    }
    if (line_count) {
        qsort(lines, line_count, sizeof *lines, worst_line_first);
        doc_heading(doc, "%s", titles[section]);
        doc_table(doc, columns);
    }
    for (size_t i = 0; i < line_count && i < 10 * room; i++)
        write_line(doc, lines[i], decision->card_count > 1 ? 5 * room : 0, &words);
    write_left_out(doc, line_count, 10 * room);
    text_free(&words);
    free(lines);
    free(sightings);
}

static void write_sections(struct document *doc, const struct decision *decision, const char *columns, size_t room)
{
    for (enum section section = SECTION_MACHINES; section <= SECTION_FIGURES; section++)
        write_section(doc, decision, section, columns, room);
}

struct mean {
    const struct row_key *key;
    double gains;
    size_t cells, changes[CHANGE_COUNT];
};

/* Between two models this is the answer: how many times as fast the one is, bound by bound. */
static void write_means(struct document *doc, const struct decision *decision)
{
    static const enum change counted[] = {CHANGE_REGRESSION, CHANGE_IMPROVEMENT, CHANGE_NONE, CHANGE_INCONCLUSIVE};
    struct mean means[BOUND_COUNT][METRIC_COUNT + 1] = {0};

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        FOR_EACH (const struct difference, row, card->differences, card->difference_count) {
            if (!difference_has_figures(row) || !row->key->gates)
                continue;

            struct mean *mean = &means[row->key->bound][term_index(&all_metrics, row->key->metric)];

            mean->key = row->key;
            mean->gains += row->level - row->expected_level;
            mean->cells++;
            mean->changes[row->change]++;
        }
    }
    doc_fold(doc, true, "Families");
    doc_table(doc, "bound by|metric|new against old|>worse|>better|>same|>within noise");
    FOR_EACH (const struct mean, mean, &means[0][0], sizeof means / sizeof **means) {
        if (!mean->cells)
            continue;

        double change = change_of(mean->key->scale, mean->gains / (double)mean->cells);

        doc_cell(doc, "%s", bound_rows[mean->key->bound].term.help);
        doc_cell(doc, "%s", mean->key->metric);
        if (mean->key->scale.in_points)
            doc_cell(doc, "%+.1f points", 100 * change);
        else
            doc_cell(doc, "%.3f times", 1 + change);
        for (size_t i = 0; i < COUNT_OF(counted); i++)
            doc_cell(doc, "%zu", mean->changes[counted[i]]);
    }
    doc_close(doc);
}

/* Counts the rows that were not judged, by the reason. */
static void write_coverage(struct document *doc, const struct decision *decision)
{
    struct names reasons = {0};
    size_t *counts = NULL, runs[2] = {0}, cards[2] = {0};

    FOR_EACH (const struct card, card, decision->all_cards, decision->all_card_count) {
        runs[card->side != SIDE_OLD] += card->run_count;
        cards[card->side != SIDE_OLD]++;
    }
    doc_heading(doc, "Coverage");
    doc_line(doc, "Runs: %zu old, %zu new.", runs[SIDE_OLD], runs[SIDE_NEW]);
    if (!decision->of_trial)
        doc_words(doc, " Cards: %zu old, %zu new.", cards[SIDE_OLD], cards[SIDE_NEW]);
    doc_words(doc, " Threshold: %g%%.", 100 * decision->options.threshold);
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        FOR_EACH (const struct difference, row, card->differences, card->difference_count) {
            const char *label = row->change == CHANGE_MISSING ? "only in OLD"
                                : row->change == CHANGE_ADDED ? "only in NEW"
                                                              : "not comparable";
            size_t known = reasons.count, number = NO_NAME;

            if (is_uncompared(row) || (difference_has_figures(row) && row->key->gates && isnan(row->limit)))
                number = names_add_pair(&reasons, label, row->change == CHANGE_ADDED ? "" : row->note);
            if (number != NO_NAME && !(doc->failed |= number == known && !MAKE_ROOM(counts, known)) && counts)
                counts[number]++;
        }
    }
    for (size_t i = 0; counts && !doc->failed && i < reasons.count; i++) {
        const char *why = names_second(&reasons, i);

        doc_line(doc, "Rows %s: %zu%s%s%s.", reasons.strings[i], counts[i], *why ? " (" : "", why, *why ? ")" : "");
    }
    free(counts);
    names_free(&reasons);
}

void write_comparison_evidence(struct document *doc, const struct decision *decision, size_t room)
{
    bool means_first = decision->card_count && decision->cards->other_model;

    if (means_first)
        write_means(doc, decision);
    write_sections(doc, decision,
                   decision->of_trial ? "verdict|change (interval)|old|new|what|drivers|~note"
                                      : "verdict|change (interval)|old|new|what|hosts|~note",
                   room);
    if (!means_first && !(decision->of_trial && decision->card_count > 1))
        write_means(doc, decision);
    write_coverage(doc, decision);
}

static void write_groups(struct document *doc, const struct decision *decision, size_t most)
{
    struct group {
        const struct card *card;
        size_t cards, failing;
    } *groups = calloc(decision->card_count + 2, sizeof *groups);
    size_t count = 0;

    doc->failed |= !groups;
    if (!groups)
        return;
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        groups[card->like].card = card->card;
        groups[card->like].cards++;
        groups[card->like].failing += card->conclusion == CONCLUSION_FINDING;
    }
    doc_heading(doc, "Groups of like machines");
    doc_table(doc, ">cards|GPU|driver|toolkit|CPU|>failing");
    for (const struct group *group = groups + 1; group->card; group++) {
        if (count++ >= most)
            continue;
        doc_cell(doc, "%zu", group->cards);
        doc_cell(doc, "%s", group->card->origin->gpu);
        doc_cell(doc, "%s", group->card->origin->driver);
        doc_cell(doc, "%s", group->card->origin->toolkit);
        doc_cell(doc, "%s %s", group->card->origin->arch, run_fact_words(decision->set, group->card->runs, "cpu"));
        doc_cell(doc, "%zu", group->failing);
    }
    write_left_out(doc, count, most);
    free(groups);
}

void write_fleet_evidence(struct document *doc, const struct decision *decision, size_t room)
{
    write_groups(doc, decision, 20 * room);
    write_sections(doc, decision, "verdict|change (interval)|expected|here|what|hosts|~note", room);
}

/* What compare, drivers and fleet print: the decision with its evidence, or the rows behind it as one tidy table. */
#include <math.h>
#include <stdio.h>

#include "analysis/verdicts/describe.h"
#include "analysis/verdicts/evidence.h"
#include "cli/print/verdicts.h"

static void write_decision(struct document *doc, const struct decision *decision, const struct judging *judging,
                           void (*write_evidence)(struct document *doc, const struct decision *decision, size_t room))
{
    bool markdown = judging->format == FORMAT_MARKDOWN;
    size_t room = judging->all ? ROOM_ALL : markdown ? ROOM_PAGE : ROOM_TERMINAL;
    struct text verdict = {0};

    describe_verdict(decision, &verdict);
    doc_heading(doc, "%s", text_string(&verdict));
    doc->failed |= verdict.failed;
    text_free(&verdict);
    write_summary(doc, decision, room);
    if (markdown)
        write_vendor_blocks(doc, decision, room);
    write_evidence(doc, decision, room);
    write_unused_entries(doc, decision);
}

static void append_people_form(const struct decision *decision, const struct judging *judging,
                               void (*write_evidence)(struct document *doc, const struct decision *decision,
                                                      size_t room),
                               struct text *out)
{
    struct document doc = {0};

    write_decision(&doc, decision, judging, write_evidence);
    (judging->format == FORMAT_MARKDOWN ? doc_to_markdown : doc_to_text)(&doc, out);
    doc_free(&doc);
}

static void append_comparison(const struct decision *decision, const struct judging *judging, struct text *out)
{
    append_people_form(decision, judging, write_comparison_evidence, out);
}

static void append_fleet(const struct decision *decision, const struct judging *judging, struct text *out)
{
    append_people_form(decision, judging, write_fleet_evidence, out);
}

static const char *fails(const struct difference *row)
{
    return row->weight == CONCLUSION_FINDING ? "yes" : "no";
}

static double value_in(const struct difference *row, float level)
{
    return value_at(row->key->scale, level);
}

static double percent_in(const struct difference *row, double gain)
{
    return 100 * change_of(row->key->scale, gain);
}

static void append_comparison_row(const struct origin *origin, const struct difference *row, struct text *line)
{
    const struct row_key *key = row->key;
    double one_end = percent_in(row, row->least_gain), other_end = percent_in(row, row->most_gain);
    const char *words[] = {origin->host,
                           origin->gpu_uuid,
                           key->case_id,
                           key->metric,
                           key->row_class == CLASS_FACT && !key->fact ? "card" : class_names[key->row_class],
                           difference_label(row),
                           fails(row),
                           row->expected,
                           row->got,
                           key->unit};
    double figures[] = {value_in(row, row->expected_level), value_in(row, row->level),
                        percent_in(row, row->level - row->expected_level), fmin(one_end, other_end),
                        fmax(one_end, other_end)};

    append_text_fields(line, words, COUNT_OF(words));
    append_number_fields(line, figures, COUNT_OF(figures));
    append_text_fields(line, (const char *[]){row->note, row->accepted}, 2);
}

static void append_fleet_row(const struct origin *origin, const struct difference *row, struct text *line)
{
    const struct row_key *key = row->key;
    bool slow = difference_has_figures(row);
    const char *kind = key->fact ? (row->topic ? "differs" : "fact") : slow ? "slow" : "differs";
    const char *words[] = {origin->host, origin->gpu_uuid, origin->gpu,   key->case_id, key->metric, kind,
                           fails(row),   row->got,         row->expected, key->unit,    row->note,   row->accepted};
    double figures[] = {value_in(row, row->level), value_in(row, row->expected_level),
                        percent_in(row, row->level - row->expected_level)};

    append_text_fields(line, words, COUNT_OF(words));
    append_number_fields(line, figures, COUNT_OF(figures));
}

static void append_comparison_rows(const struct card_verdict *card, struct text *out)
{
    FOR_EACH (const struct difference, row, card->differences, card->difference_count) {
        append_comparison_row(card->card->origin, row, out);
        end_csv_line(out);
    }
}

static void append_trial_rows(const struct card_verdict *card, struct text *out)
{
    FOR_EACH (const struct difference, row, card->differences, card->difference_count) {
        append_comparison_row(card->card->origin, row, out);
        append_text_fields(out, (const char *[]){card->card->origin->driver, card->card->runs->path}, 2);
        end_csv_line(out);
    }
}

/* A fact that merely differs is listed to explain an outlier, and a sound card has none to explain. */
static void append_fleet_rows(const struct card_verdict *card, struct text *out)
{
    FOR_EACH (const struct difference, row, card->differences, card->difference_count) {
        if (row->topic || row->accepted || card->conclusion == CONCLUSION_FINDING) {
            append_fleet_row(card->card->origin, row, out);
            end_csv_line(out);
        }
    }
}

#define COMPARISON_COLUMNS                                                                                             \
    "host,gpu_uuid,case,metric,class,verdict,fails,old,new,unit,old_value,new_value,change,low,high,note,accepted"

const struct verdict_form comparison_form = {
    "compare", append_comparison, COMPARISON_COLUMNS "\n", append_comparison_rows, .by_rows = true,
};

const struct verdict_form trial_form = {
    "drivers", append_comparison, COMPARISON_COLUMNS ",driver,file\n", append_trial_rows, .by_rows = true,
};

const struct verdict_form fleet_form = {
    "fleet",
    append_fleet,
    "host,gpu_uuid,gpu,case,metric,verdict,fails,answer,usual_answer,unit,note,accepted,value,usual_value,change\n",
    append_fleet_rows,
    .by_rows = true,
};

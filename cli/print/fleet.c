/* A fleet's decision, its groups, its outliers and the rows that show them. */
#include <math.h>

#include "analysis/verdicts/fleet.h"
#include "cli/print/verdicts.h"

static void print_groups(struct document *doc, const struct fleet *fleet, size_t limit)
{
    doc_heading(doc, "Groups of like machines");
    doc_table(doc, "cards|GPU|driver|toolkit|CPU|outliers");
    for (size_t i = 0; i < fleet->group_count && i < limit; i++) {
        const struct fleet_group *group = &fleet->groups[i];
        const struct origin *origin = group->members->card->origin;

        doc_cell(doc, "%zu", group->count);
        doc_cell(doc, "%s", origin->gpu);
        doc_cell(doc, "%s", origin->driver);
        doc_cell(doc, "%s", origin->toolkit);
        doc_cell(doc, "%s %s", origin->arch, group->members->cpu);
        if (group->count >= FLEET_GROUP_LEAST)
            doc_cell(doc, "%zu", group->outliers);
        else
            doc_cell(doc, "too few to judge: %s %s", origin->host,
                     group->count > 1 ? group->members[1].card->origin->host : "");
    }
    print_left_out(doc, fleet->group_count, limit);
}

static void print_symptom(struct document *doc, const struct symptom *symptom)
{
    const struct digest_cell *cell = symptom->cell;

    if (symptom->kind == SYMPTOM_SLOW) {
        doc_cell(doc, "%+.1f%s", 100 * symptom->change, change_unit(cell));
        doc_cell(doc, "%.5g %s", symptom->value, cell->unit);
        doc_cell(doc, "%.5g", symptom->usual_value);
    } else {
        doc_cell(doc, "differs");
        doc_cell(doc, "%s", symptom->answer);
        doc_cell(doc, "%s", symptom->usual_answer);
    }
    doc_cell(doc, "%s %s", cell->case_id, cell->row_class == CLASS_FACT ? "" : cell->metric);
    doc_cell(doc, "%s%s", symptom->accepted ? "accepted: " : "", symptom->accepted ? symptom->accepted : symptom->note);
}

/* `limit` is for each kind of symptom, so that a differing fact is not lost behind a thousand slow cells. */
static void print_outlier(struct document *doc, const struct member *member, size_t limit)
{
    size_t counts[SYMPTOM_FACT + 1] = {0}, shown = 0;

    doc_heading(doc, "%s %s", member->card->origin->host, member->card->origin->gpu_uuid);
    doc_line(doc, "Slow cells: %zu. Different answers: %zu. From %s", member->slow, member->different,
             member->card->runs->path);
    doc_table(doc, "change|here|usual|case|note");
    for (size_t i = 0; i < member->symptom_count; i++) {
        if (counts[member->symptoms[i].kind]++ < limit) {
            print_symptom(doc, &member->symptoms[i]);
            shown++;
        }
    }
    print_left_out(doc, member->symptom_count, shown);
}

static void print_verdict(struct document *doc, const struct fleet *fleet, const struct judging *judging)
{
    const struct decision *decision = &fleet->decision;
    size_t counts[CONCLUSION_FINDING + 1] = {0}, accepted = 0;

    for (size_t i = 0; i < decision->card_count; i++)
        counts[decision->cards[i].conclusion]++;
    for (size_t i = 0; i < fleet->symptom_count; i++)
        accepted += fleet->symptoms[i].accepted != NULL;
    if (decision->conclusion == CONCLUSION_FINDING)
        doc_heading(doc, "FAIL: %zu card%s", counts[CONCLUSION_FINDING], plural(counts[CONCLUSION_FINDING]));
    else
        doc_heading(doc, decision->conclusion == CONCLUSION_FINE ? "PASS: no outliers" : "NO VERDICT");
    print_decision(doc, decision, judging);
    doc_line(doc, "Cards judged: %zu of %zu, at a threshold of %g%%.",
             decision->card_count - counts[CONCLUSION_NO_VERDICT], decision->card_count,
             100 * fleet->options.threshold);
    if (accepted)
        doc_line(doc, "Accepted rows: %zu; --format csv lists them.", accepted);
}

bool print_fleet(const void *verdicts, const struct judging *judging)
{
    const struct fleet *fleet = verdicts;
    struct document doc = {0};
    size_t in_full = row_limit(judging, 10);

    print_verdict(&doc, fleet, judging);
    print_groups(&doc, fleet, row_limit(judging, 20));
    for (size_t i = 0; i < fleet->decision.card_count && i < in_full; i++)
        FOR_EACH (const struct member, member, fleet->members, fleet->member_count)
            if (member->card == fleet->decision.cards[i].card && (member->slow || member->different))
                print_outlier(&doc, member, row_limit(judging, 3));
    print_unused_entries(&doc, judging);
    return doc_print(&doc, judging->format == FORMAT_MARKDOWN);
}

bool print_fleet_csv(const void *verdicts, const struct judging *judging)
{
    const struct fleet *fleet = verdicts;
    static const char *const kinds[] = {"differs", "slow", "fact"};
    struct text line = {0};

    (void)judging;
    puts("host,gpu_uuid,gpu,case,metric,verdict,fails,answer,usual_answer,unit,note,accepted,value,usual_value,change");
    for (size_t i = 0; i < fleet->symptom_count; i++) {
        const struct symptom *symptom = &fleet->symptoms[i];
        const struct origin *origin = symptom->member->card->origin;
        bool slow = symptom->kind == SYMPTOM_SLOW, fails = symptom->kind != SYMPTOM_FACT && !symptom->accepted;
        const char *words[] = {origin->host,           origin->gpu_uuid,      origin->gpu,
                               symptom->cell->case_id, symptom->cell->metric, kinds[symptom->kind],
                               fails ? "yes" : "no",   symptom->answer,       symptom->usual_answer,
                               symptom->cell->unit,    symptom->note,         symptom->accepted};
        double figures[] = {slow ? symptom->value : NAN, slow ? symptom->usual_value : NAN,
                            slow ? 100 * symptom->change : NAN};

        if (symptom->kind == SYMPTOM_FACT && !symptom->member->slow && !symptom->member->different)
            continue;
        append_text_fields(&line, words, COUNT_OF(words));
        append_number_fields(&line, figures, COUNT_OF(figures));
        print_csv_line(&line);
    }

    bool whole = !line.failed;

    text_free(&line);
    return whole;
}

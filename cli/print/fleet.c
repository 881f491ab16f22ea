/* A fleet's decision, its groups, its outliers and the rows that show them. */
#include <math.h>

#include "analysis/verdicts/fleet.h"
#include "cli/print/verdicts.h"

static void print_groups(struct page *page, const struct fleet *fleet, size_t limit)
{
    page_heading(page, "Groups of like machines");
    page_table(page, "cards|GPU|driver|toolkit|CPU|outliers");
    for (size_t i = 0; i < fleet->group_count && i < limit; i++) {
        const struct fleet_group *group = &fleet->groups[i];
        const struct origin *origin = group->members->card->origin;

        page_cell(page, "%zu", group->count);
        page_cell(page, "%s", origin->gpu);
        page_cell(page, "%s", origin->driver);
        page_cell(page, "%s", origin->toolkit);
        page_cell(page, "%s %s", origin->arch, group->members->cpu);
        if (group->count >= FLEET_GROUP_LEAST)
            page_cell(page, "%zu", group->outliers);
        else
            page_cell(page, "too few to judge: %s %s", origin->host,
                      group->count > 1 ? group->members[1].card->origin->host : "");
    }
    page_end_table(page);
    print_left_out(page, fleet->group_count, limit);
}

static void print_symptom(struct page *page, const struct symptom *symptom)
{
    const struct digest_cell *cell = symptom->cell;

    if (symptom->kind == SYMPTOM_SLOW) {
        page_cell(page, "%+.1f%s", 100 * symptom->change, change_unit(cell));
        page_cell(page, "%.5g %s", symptom->value, cell->unit);
        page_cell(page, "%.5g", symptom->usual_value);
    } else {
        page_cell(page, "differs");
        page_cell(page, "%s", symptom->answer);
        page_cell(page, "%s", symptom->usual_answer);
    }
    page_cell(page, "%s %s", cell->case_id, cell->row_class == CLASS_FACT ? "" : cell->metric);
    page_cell(page, "%s%s", symptom->accepted ? "accepted: " : "",
              symptom->accepted ? symptom->accepted : symptom->note);
}

/* `limit` is for each kind of symptom, so that a differing fact is not lost behind a thousand slow cells. */
static void print_outlier(struct page *page, const struct member *member, size_t limit)
{
    size_t counts[SYMPTOM_FACT + 1] = {0}, shown = 0;

    page_heading(page, "%s %s", member->card->origin->host, member->card->origin->gpu_uuid);
    page_line(page, "Slow cells: %zu. Different answers: %zu. From %s", member->slow, member->different,
              member->card->runs->path);
    page_table(page, "change|here|usual|case|note");
    for (size_t i = 0; i < member->symptom_count; i++) {
        if (counts[member->symptoms[i].kind]++ < limit) {
            print_symptom(page, &member->symptoms[i]);
            shown++;
        }
    }
    page_end_table(page);
    print_left_out(page, member->symptom_count, shown);
}

static void print_verdict(struct page *page, const struct fleet *fleet, const struct judging *judging)
{
    const struct decision *decision = &fleet->decision;
    size_t counts[CONCLUSION_FINDING + 1] = {0}, accepted = 0;

    for (size_t i = 0; i < decision->card_count; i++)
        counts[decision->cards[i].conclusion]++;
    for (size_t i = 0; i < fleet->symptom_count; i++)
        accepted += fleet->symptoms[i].accepted != NULL;
    if (decision->conclusion == CONCLUSION_FINDING)
        page_heading(page, "FAIL: %zu card%s", counts[CONCLUSION_FINDING], plural(counts[CONCLUSION_FINDING]));
    else
        page_heading(page, decision->conclusion == CONCLUSION_FINE ? "PASS: no outliers" : "NO VERDICT");
    print_decision(page, decision, judging);
    page_line(page, "Cards judged: %zu of %zu, at a threshold of %g%%.",
              decision->card_count - counts[CONCLUSION_NO_VERDICT], decision->card_count,
              100 * fleet->options.threshold);
    if (accepted)
        page_line(page, "Accepted rows: %zu; --format csv lists them.", accepted);
}

bool print_fleet(const void *verdicts, const struct judging *judging)
{
    const struct fleet *fleet = verdicts;
    struct page page = {.markdown = judging->format == FORMAT_MARKDOWN};
    size_t in_full = row_limit(judging, 10);

    print_verdict(&page, fleet, judging);
    print_groups(&page, fleet, row_limit(judging, 20));
    for (size_t i = 0; i < fleet->decision.card_count && i < in_full; i++)
        FOR_EACH (const struct member, member, fleet->members, fleet->member_count)
            if (member->card == fleet->decision.cards[i].card && (member->slow || member->different))
                print_outlier(&page, member, row_limit(judging, 3));
    print_unused_entries(&page, judging);
    return page_print(&page);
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

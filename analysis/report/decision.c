/* What `health`, `compare` and `fleet` decide, as the page's first words, and the cards that need something done. */
#include "analysis/report/sections.h"

enum { CAUSES_MOST = 6, CARDS_NAMED_MOST = 8, CARDS_LISTED_MOST = 1000, SYMPTOMS_MOST = 5, OUTLIERS_MOST = 50 };

static const enum status action_tones[ACTION_COUNT] = {[ACTION_DRAIN] = STATUS_FAIL,
                                                       [ACTION_RERUN] = STATUS_WARN,
                                                       [ACTION_HOLD] = STATUS_KNOWN,
                                                       [ACTION_REPLACED] = STATUS_SKIP};

static const char *place_words(struct report *report, const struct card_verdict *card)
{
    struct text words = {0};

    describe_place(card, &words);
    if (!*card->device && !*card->pci_address && *card->card->origin->gpu_uuid)
        text_printf(&words, ", %.12s", card->card->origin->gpu_uuid);
    return report_keep(report, &words);
}

/* As a list. A card among many has its remarks and shared causes left out, since they are said once for all. */
static void write_causes(struct text *out, struct report *report, const struct card_verdict *card, size_t most)
{
    bool alone = card->decision->card_count == 1;
    size_t count = 0;

    FOR_EACH (const struct cause, cause, card->causes, card->cause_count) {
        struct text words = {0};

        if ((!alone && (cause->shared || (cause->weight == CONCLUSION_FINE && !card->replaces))) || count++ >= most)
            continue;
        describe_cause(cause, &words);
        text_append(out, count == 1 ? "<ul>" : "");
        html_element(out, "li", "%s%s",
                     cause->weight == CONCLUSION_NO_VERDICT ? "Doubt: "
                     : cause->weight == CONCLUSION_FINE     ? "Note: "
                                                            : "",
                     report_keep(report, &words));
    }
    if (count > most)
        html_element(out, "li", "and %zu more", count - most);
    text_append(out, count ? "</ul>" : "");
}

void write_health_finding(struct text *out, struct report *report)
{
    const struct card_verdict *card = report->health.decision.cards;
    struct text readings = {0};

    open_conclusion(out, report->health.decision.conclusion);
    html_element(out, "strong", "Health of %s", place_words(report, card));
    if (*card->card->origin->gpu) {
        describe_readings(card, &readings);
        html_text(out, ": %s.", report_keep(report, &readings));
    }
    write_causes(out, report, card, CAUSES_MOST);
    close_finding(out);
}

static void write_headline(struct text *out, struct report *report, const struct decision *decision)
{
    size_t failures = decision_failures(decision);
    struct text counts = {0};

    open_conclusion(out, decision->conclusion);
    if (report->question == QUESTION_FLEET)
        html_element(out, "strong", "Each card against its like: ");
    else
        html_element(out, "strong", report->count ? "Run 2 against run 1: " : "New against old: ");
    if (failures)
        html_text(out, "%zu finding%s the gate.", failures, failures == 1 ? " fails" : "s fail");
    else
        html_text(out, decision->conclusion == CONCLUSION_FINE ? "nothing fails the gate." : "no verdict.");
    if (report->question == QUESTION_UPGRADE && report->comparison.between_models)
        html_text(out, " Timings between GPU models or MIG profiles are shown and do not gate.");
    if (decision->card_count == 1) {
        write_causes(out, report, decision->cards, CAUSES_MOST);
    } else {
        describe_counts(decision, &counts);
        html_text(out, " %s", report_keep(report, &counts));
    }
    close_finding(out);
}

static void write_shared(struct text *out, struct report *report, const struct decision *decision)
{
    for (size_t i = 0; i < decision->shared_count; i++) {
        const struct shared_change *change = &decision->shared[i];
        struct text words = {0};

        open_finding(out, change->example->weight == CONCLUSION_FINDING ? STATUS_FAIL : STATUS_SKIP, "everywhere");
        if (i < CARDS_NAMED_MOST)
            describe_shared(change, &words);
        else
            text_printf(&words, "and %zu more changes", decision->shared_count - i);
        html_text(out, "%s.", report_keep(report, &words));
        close_finding(out);
        if (i == CARDS_NAMED_MOST)
            return;
    }
}

static bool needs_own_action(const struct card_verdict *card)
{
    return card->action != ACTION_NONE && card->action != ACTION_HOLD;
}

void write_decision_findings(struct text *out, struct report *report)
{
    const struct decision *decision = report_decision(report);
    size_t named = 0;

    write_headline(out, report, decision);
    for (size_t i = 0; i < decision->doubts.count && i < CARDS_NAMED_MOST; i++) {
        open_finding(out, STATUS_WARN, "doubt");
        html_text(out, "%s.", decision->doubts.strings[i]);
        close_finding(out);
    }
    write_shared(out, report, decision);
    for (const struct card_verdict *card = decision->cards;
         decision->card_count > 1 && card < decision->cards + decision->card_count; card++) {
        if (!needs_own_action(card) || named++ >= CARDS_NAMED_MOST)
            continue;
        open_finding(out, action_tones[card->action], action_names[card->action]);
        html_element(out, "strong", "%s", place_words(report, card));
        write_causes(out, report, card, 2);
        close_finding(out);
    }
    if (named > CARDS_NAMED_MOST) {
        open_finding(out, STATUS_SKIP, "more");
        text_printf(out, "<a href=\"#cards\">%zu more cards</a> need something done.", named - CARDS_NAMED_MOST);
        close_finding(out);
    }
}

void write_cards(struct text *out, struct report *report)
{
    const struct decision *decision = report_decision(report);
    size_t listed = 0;

    for (const struct card_verdict *card = decision->cards;
         decision->card_count > 1 && card < decision->cards + decision->card_count; card++) {
        if (!needs_own_action(card) || listed++ >= CARDS_LISTED_MOST)
            continue;
        if (listed == 1) {
            html_element(out, "h3 id=cards", "Cards that need something done");
            html_open_table(out, "Action|Card|Causes");
        }
        text_append(out, "<tr><td>");
        html_badge(out, action_tones[card->action], action_names[card->action]);
        text_append(out, "</td><td class=case>");
        html_text(out, "%s", place_words(report, card));
        html_element(out, "div class=remark", "%s", card->card->origin->gpu_uuid);
        text_append(out, "</td><td class=words>");
        write_causes(out, report, card, CAUSES_MOST);
        text_append(out, "</td></tr>\n");
    }
    if (listed)
        html_close_table(out);
    if (listed > CARDS_LISTED_MOST)
        html_element(out, "p class=remark", "And %zu more; memlens fleet or compare lists them with --all.",
                     listed - CARDS_LISTED_MOST);
}

static void write_symptom(struct text *out, const struct symptom *symptom)
{
    text_append(out, "<tr><td class=case>");
    html_case(out, symptom->cell->case_id, symptom->cell->row_class == CLASS_FACT ? "result" : symptom->cell->metric);
    if (symptom->accepted)
        html_element(out, "div class=remark", "accepted: %s", symptom->accepted);
    text_append(out, "</td>");
    if (symptom->kind == SYMPTOM_SLOW) {
        html_element(out, "td class=number", "%.5g", symptom->usual_value);
        html_element(out, "td class=\"number new\"", "%.5g %s", symptom->value, symptom->cell->unit);
        html_element(out, "td class=number", "%+.1f%s", 100 * symptom->change, change_unit(symptom->cell));
    } else {
        html_element(out, "td class=answer", "%s", symptom->usual_answer);
        html_element(out, "td class=\"answer new\"", "%s", symptom->answer);
        text_append(out, "<td></td>");
    }
    text_append(out, "</tr>\n");
}

void write_outliers(struct text *out, struct report *report)
{
    const struct fleet *fleet = &report->fleet;
    size_t listed = 0;

    FOR_EACH (const struct member, member, fleet->members, fleet->member_count) {
        if (!(member->slow || member->different) || listed++ >= OUTLIERS_MOST)
            continue;
        html_open_details(out, false, "%s, %.12s: the worst of %zu row%s", member->card->origin->host,
                          member->card->origin->gpu_uuid, member->symptom_count, plural(member->symptom_count));
        html_open_table(out, "Case|>Its like|>This card|>Change");
        for (size_t i = 0; i < member->symptom_count && i < SYMPTOMS_MOST; i++)
            write_symptom(out, &member->symptoms[i]);
        html_close_table(out);
        text_append(out, "</details>\n");
    }
    if (listed > OUTLIERS_MOST)
        html_element(out, "p class=remark", "And %zu more; memlens fleet --all lists them.", listed - OUTLIERS_MOST);
    html_element(out, "h3", "Groups of like cards");
    html_open_table(out, "GPU|Driver|Toolkit|CPU|>Cards|>Outliers");
    FOR_EACH (const struct fleet_group, group, fleet->groups, fleet->group_count) {
        const struct origin *origin = group->members->card->origin;
        const char *names[] = {origin->gpu, origin->driver, origin->toolkit, group->members->cpu};

        text_append(out, "<tr>");
        for (size_t i = 0; i < COUNT_OF(names); i++)
            html_element(out, "td", "%s", names[i]);
        html_element(out, "td class=number", "%zu", group->count);
        html_element(out, "td class=number", "%zu", group->outliers);
        text_append(out, "</tr>\n");
    }
    html_close_table(out);
}

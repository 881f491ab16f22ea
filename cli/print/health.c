/* One line for each card, which scripts rely on. It is wrapped only for a person. */
#include <stdint.h>

#include "analysis/verdicts/describe.h"
#include "analysis/verdicts/summary.h"
#include "base/document/lines.h"
#include "base/support/utf8.h"
#include "cli/print/verdicts.h"

enum { CAUSES_MOST = 4 };

/* What a return to the vendor needs. */
static void describe_identity(const struct card_verdict *card, struct text *line)
{
    const struct origin *origin = card->card->origin;
    const char *serial = run_fact_words(card->decision->set, card->card->runs, "serial");
    const char *celsius = run_fact_words(card->decision->set, card->card->runs, "temperature");

    text_printf(line, " (%s, %s, driver %s", origin->gpu, origin->gpu_uuid, origin->driver);
    if (card->conclusion == CONCLUSION_FINDING && *serial)
        text_printf(line, ", %s", serial);
    if (card->conclusion == CONCLUSION_FINDING && *celsius)
        text_printf(line, ", %s C", celsius);
    text_append(line, ")");
}

static void describe_card(const struct card_verdict *card, struct text *line)
{
    const char *separator = ": ";

    text_printf(line, "%s ", conclusion_headings[card->conclusion]);
    describe_place(card, line);
    if (*card->card->origin->gpu)
        describe_identity(card, line);
    if (card->conclusion != CONCLUSION_FINE) {
        text_append(line, separator);
        describe_causes(card, CONCLUSION_NO_VERDICT, CAUSES_MOST, line);
        separator = "; ";
    }
    if (card->basis) {
        text_append(line, separator);
        describe_readings(card, line);
    }
    FOR_EACH (const struct cause, cause, card->causes, card->cause_count) {
        if (cause->weight == CONCLUSION_FINE) {
            text_append(line, "; ");
            describe_cause(cause, line);
        }
    }
    if (card->cause_count && *card->causes->remedy)
        text_printf(line, ". %s.", card->causes->remedy);
}

static void append_lines(const struct decision *decision, struct text *out)
{
    struct text line = {0};
    size_t width = a_person_is_reading() ? line_width() : SIZE_MAX;

    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        describe_card(card, &line);
        if (!(out->failed |= line.failed))
            utf8_make_printable(line.data);
        append_wrapped(out, text_string(&line), 2, width);
        text_append(out, "\n");
        text_clear(&line);
    }
    text_free(&line);
}

static void append_table(const struct decision *decision, struct text *out)
{
    struct document doc = {0};
    struct text words = {0};

    doc_table(&doc, "verdict|host|device|PCI address|GPU|readings|causes");
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        const char *names[] = {conclusion_headings[card->conclusion], card->card->origin->host, card->device,
                               card->pci_address, card->card->origin->gpu_uuid};

        for (size_t i = 0; i < COUNT_OF(names); i++)
            doc_cell(&doc, "%s", names[i]);
        if (card->basis)
            describe_readings(card, &words);
        write_cell(&doc, &words);
        describe_causes(card, CONCLUSION_FINE, CAUSES_MOST, &words);
        write_cell(&doc, &words);
    }
    doc_to_markdown(&doc, out);
    doc_free(&doc);
    text_free(&words);
}

static void append_for_people(const struct decision *decision, const struct judging *judging, struct text *out)
{
    (judging->format == FORMAT_MARKDOWN ? append_table : append_lines)(decision, out);
}

static void append_csv(const struct card_verdict *card, struct text *out)
{
    const struct origin *origin = card->card->origin;
    struct text causes = {0};

    describe_causes(card, CONCLUSION_FINE, card->cause_count, &causes);
    append_text_fields(out,
                       (const char *[]){origin->host, card->device, card->pci_address, origin->gpu_uuid, origin->gpu,
                                        origin->driver, conclusion_names[card->conclusion], card->basis},
                       8);
    append_number_fields(out, (double[]){card->pin_share, card->link_share}, 2);
    append_text_fields(out, (const char *[]){text_string(&causes)}, 1);
    end_csv_line(out);
    out->failed |= causes.failed;
    text_free(&causes);
}

const struct verdict_form health_form = {
    "health",
    append_for_people,
    "host,device,pci_address,gpu_uuid,gpu,driver,verdict,limits,pin_share,link_share,causes\n",
    append_csv,
    .by_rows = false,
};

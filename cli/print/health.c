/* One line for each card. */
#include <math.h>
#include <stdio.h>

#include "base/support/utf8.h"
#include "cli/print/verdicts.h"

static const char *const headings[] = {
    [CONCLUSION_FINE] = "PASS", [CONCLUSION_NO_VERDICT] = "NO VERDICT", [CONCLUSION_FINDING] = "FAIL"};

static void print_text(const struct card_verdict *card, struct text *line)
{
    const struct origin *origin = card->card->origin;

    text_printf(line, "%s ", headings[card->conclusion]);
    describe_place(card, line);
    if (*origin->gpu)
        text_printf(line, " (%s, %s, driver %s)", origin->gpu, origin->gpu_uuid, origin->driver);
    text_append(line, ": ");
    if (card->conclusion != CONCLUSION_FINE)
        append_causes(line, card, CONCLUSION_NO_VERDICT, 4);
    if (*origin->gpu) {
        text_append(line, card->conclusion != CONCLUSION_FINE ? "; " : "");
        describe_readings(card, line);
    }
    if (card->conclusion == CONCLUSION_FINE && card->cause_count) {
        text_append(line, "; ");
        append_causes(line, card, CONCLUSION_FINE, 4);
    }
    if (!line->failed) {
        utf8_make_printable(line->data);
        puts(line->data);
    }
}

static void print_markdown(const struct card_verdict *card, struct document *doc, struct text *words)
{
    const char *names[] = {headings[card->conclusion], card->card->origin->host, card->device, card->pci_address,
                           card->card->origin->gpu_uuid};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        doc_cell(doc, "%s", names[i]);
    describe_readings(card, words);
    doc_cell(doc, "%s", text_string(words));
    text_clear(words);
    append_causes(words, card, CONCLUSION_FINE, 4);
    doc_cell(doc, "%s", text_string(words));
}

static void print_csv(const struct card_verdict *card, struct text *line)
{
    const struct origin *origin = card->card->origin;
    struct text causes = {0};

    append_causes(&causes, card, CONCLUSION_FINE, card->cause_count);
    append_text_fields(line,
                       (const char *[]){origin->host, card->device, card->pci_address, origin->gpu_uuid, origin->gpu,
                                        origin->driver, conclusion_names[card->conclusion], card->basis},
                       8);
    append_number_fields(line, (double[]){card->pin_share, card->link_share}, 2);
    append_text_fields(line, (const char *[]){text_string(&causes)}, 1);
    line->failed |= causes.failed;
    print_csv_line(line);
    text_free(&causes);
}

bool print_health(const void *verdicts, const struct judging *judging)
{
    const struct decision *decision = verdicts;
    struct document doc = {0};
    struct text line = {0};

    if (judging->format == FORMAT_CSV)
        puts("host,device,pci_address,gpu_uuid,gpu,driver,verdict,limits,pin_share,link_share,causes");
    doc_table(&doc, "verdict|host|device|PCI address|GPU|readings|causes");
    FOR_EACH (const struct card_verdict, card, decision->cards, decision->card_count) {
        text_clear(&line);
        if (judging->format == FORMAT_CSV)
            print_csv(card, &line);
        else if (judging->format == FORMAT_MARKDOWN)
            print_markdown(card, &doc, &line);
        else
            print_text(card, &line);
        doc.failed |= line.failed;
    }
    text_free(&line);
    return doc_print(&doc, judging->format == FORMAT_MARKDOWN);
}

/* A comparison as one tidy table: the machines' differences, then every cell of every pair of cards. */
#include <math.h>

#include "analysis/verdicts/compare.h"
#include "cli/print/verdicts.h"

static void print_line(struct text *line, const struct card *card, const char *const words[8], const double figures[5],
                       const char *note, const char *accepted)
{
    append_text_fields(line, (const char *[]){card ? card->origin->host : "", card ? card->origin->gpu_uuid : ""}, 2);
    append_text_fields(line, words, 8);
    append_number_fields(line, figures ? figures : (double[]){NAN, NAN, NAN, NAN, NAN}, 5);
    append_text_fields(line, (const char *[]){note, accepted}, 2);
    print_csv_line(line);
}

static void print_finding(struct text *line, const struct pair_finding *finding)
{
    const struct digest_cell *cell = finding->cell;
    const char *words[] = {cell->case_id,
                           cell->metric,
                           class_names[cell->row_class],
                           finding_label(finding),
                           finding->fails ? "yes" : "no",
                           entry_words(finding->old),
                           entry_words(finding->new),
                           cell->unit};
    double figures[] = {finding->old_value, finding->new_value, 100 * finding->change, 100 * finding->low,
                        100 * finding->high};
    const char *note = *finding->note || !finding->new ? finding->note : finding->new->detail;

    print_line(line, finding->pair->new, words, finding->measured ? figures : NULL, note, finding->accepted);
}

bool print_comparison_csv(const void *verdicts, const struct judging *judging)
{
    const struct comparison *comparison = verdicts;
    struct text line = {0};

    (void)judging;
    puts(
        "host,gpu_uuid,case,metric,class,verdict,fails,old,new,unit,old_value,new_value,change,low,high,note,accepted");
    for (size_t i = 0; i < comparison->difference_count; i++) {
        const struct difference *difference = &comparison->differences[i];
        char case_id[256];

        FORMAT_STRING(case_id, "fact/%s", difference->name);
        print_line(&line, difference->pair_count == 1 ? difference->first_pair->new : NULL,
                   (const char *[]){case_id, "value", "fact", "changed", difference->fails ? "yes" : "no",
                                    difference->old, difference->new, difference->unit},
                   NULL, "", difference->accepted);
    }
    FOR_EACH (const struct pair, pair, comparison->pairs, comparison->pair_count) {
        const struct card *card = pair->card;
        char case_id[256];

        FORMAT_STRING(case_id, "card/%s", card_name(card));
        if (!pair->old || !pair->new)
            print_line(&line, card,
                       (const char *[]){case_id, "result", "card", pair->new ? "added" : "missing",
                                        pair->failures ? "yes" : "no", "", "", ""},
                       NULL, "", pair->accepted);
    }
    for (size_t i = 0; i < comparison->finding_count; i++)
        print_finding(&line, &comparison->findings[i]);

    bool whole = !line.failed;

    text_free(&line);
    return whole;
}

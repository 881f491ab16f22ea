/* A decision as JUnit XML, with a test case for each card. No verdict is an error, which CI does not take for a pass.
 */
#include "base/table/junit.h"

#include <stdio.h>
#include <string.h>

#include "analysis/verdicts/describe.h"
#include "cli/print/verdicts.h"

static void add_card(struct junit_suite *suite, const struct card_verdict *card, struct text *out)
{
    static const enum junit_result results[] = {
        [CONCLUSION_FINE] = JUNIT_PASSED, [CONCLUSION_NO_VERDICT] = JUNIT_ERROR, [CONCLUSION_FINDING] = JUNIT_FAILURE};
    struct text message = {0}, lines = {0};

    describe_action(card, 1, &message);
    for (size_t i = 0; i < card->cause_count; i++) {
        describe_cause(&card->causes[i], &lines);
        text_printf(&lines, *card->causes[i].remedy ? ". %s.\n" : "%s\n", card->causes[i].remedy);
    }
    junit_add_case(
        suite, (struct junit_case){card->card->origin->host,
                                   card->decision->of_trial ? basename(card->card->runs->path) : card_name(card->card),
                                   results[card->conclusion], text_string(&message), text_string(&lines)});
    out->failed |= message.failed || lines.failed;
    text_free(&message);
    text_free(&lines);
}

void append_junit(const char *command, const struct decision *decision, struct text *out)
{
    struct junit_suite suite = {0};
    char name[32];

    FORMAT_STRING(name, "memlens %s", command);
    for (size_t i = 0; i < decision->card_count; i++)
        add_card(&suite, &decision->cards[i], out);
    for (size_t i = 0; i < decision->doubts.count; i++)
        junit_add_case(&suite, (struct junit_case){name, decision->doubts.strings[i], JUNIT_ERROR, "no verdict", ""});
    text_append(out, JUNIT_START);
    junit_end_suite(&suite, name, out);
    text_append(out, JUNIT_END);
}

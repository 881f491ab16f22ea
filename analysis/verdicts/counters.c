#include "analysis/verdicts/counters.h"

#include "analysis/verdicts/facts.h"

static void expect_zero(struct card_verdict *verdict, const struct packed_run *run, const char *name)
{
    if (run_fact_number(verdict->decision->set, run, name) > 0)
        fail_fact(verdict, name, run_fact_words(verdict->decision->set, run, name), "0");
}

/* Corrected errors, remapped rows and replays from earlier days are normal wear. */
void judge_counters(struct card_verdict *verdict)
{
    char name[48];

    FOR_EACH (const struct packed_run, run, verdict->card->runs, verdict->card->run_count) {
        const char *remap = run_fact_words(verdict->decision->set, run, "row_remap");

        for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
            FORMAT_STRING(name, "%s_change", counters[counter].name);
            expect_zero(verdict, run, name);
        }
        expect_zero(verdict, run, counters[COUNTER_ECC_UNCORRECTED].name);
        if (*remap && !same_string(remap, "settled"))
            fail_fact(verdict, "row_remap", remap, "settled");
    }
}

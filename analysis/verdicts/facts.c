#include "analysis/verdicts/facts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/table/read_fields.h"

struct link link_of(const char *answer)
{
    static const double lane_rates[] = {0, 0.25, 0.5, 0.985, 1.969, 3.938, 8, 16};
    char *end;

    if (!starts_with(answer, "gen"))
        return (struct link){0};

    unsigned long generation = strtoul(answer + strlen("gen"), &end, 10);
    unsigned long lanes = starts_with(end, " x") ? strtoul(end + strlen(" x"), NULL, 10) : 0;

    if (!generation || generation >= COUNT_OF(lane_rates) || lanes > 32)
        return (struct link){0};
    return (struct link){(unsigned)lanes, lane_rates[generation] * (double)lanes};
}

static double grade_link(const char *answer)
{
    return link_of(answer).lanes ? link_of(answer).rate : NAN;
}

static double grade_number(const char *answer)
{
    struct spelled_number number;

    return number_read(answer, &number) ? number.value : NAN;
}

static double grade_yes(const char *answer)
{
    return same_string(answer, "yes") ? 1 : same_string(answer, "no") ? 0 : NAN;
}

static double grade_throttling(const char *answer)
{
    return same_string(answer, NOT_THROTTLED);
}

const struct fact_rule fact_rules[] = {
    {"pci_link", .grade = grade_link},
    {"ecc", grade_yes, .either_way = true, .of_model = true},
    {"multiprocessors", grade_number, .of_model = true},
    {"gpu_count", grade_number, .of_host = true},
    {"power_limit", .grade = grade_number},
    {"sm_clock", .grade = grade_number},
    {"memory_clock", grade_number, .of_model = true},
    {"throttle_reasons", .grade = grade_throttling},
    {0},
};

const struct fact_rule *fact_rule_named(const char *name)
{
    const struct fact_rule *rule = fact_rules;

    while (rule->name && !same_string(rule->name, name))
        rule++;
    return rule->name ? rule : NULL;
}

/* A GPU that works hard runs at its power cap, so that alone is no fault. */
const char *card_throttling(const struct digest *digest, const struct card *card)
{
    const char *found = NOT_THROTTLED;

    FOR_EACH (const struct digest_run, run, card->runs, card->run_count) {
        const char *reasons = digest_fact(digest, run, "throttle_reasons");

        if (*reasons && !same_string(reasons, NOT_THROTTLED) && !same_string(reasons, "power-cap"))
            return reasons;
        if (run->throttled_rows)
            found = "throttled";
    }
    return found;
}

const char *worst_fact(const struct digest *digest, const struct card *card, const struct fact_rule *rule)
{
    const char *worst = "";

    if (rule->grade == grade_throttling)
        return card_throttling(digest, card);
    FOR_EACH (const struct digest_run, run, card->runs, card->run_count) {
        const char *answer = digest_fact(digest, run, rule->name);

        if (!*worst || rule->grade(answer) < rule->grade(worst))
            worst = answer;
    }
    return worst;
}

bool fact_is_worse(const struct fact_rule *rule, const char *answer, const char *usual)
{
    double grade = rule->grade(answer), usual_grade = rule->grade(usual);

    return grade < usual_grade || (rule->either_way && grade > usual_grade);
}

const char *fail_fact(struct card_verdict *verdict, const char *name, const char *answer, const char *usual)
{
    struct accept_list *accept = verdict->decision->accept;
    double number = grade_number(answer), usual_number = grade_number(usual);
    bool is_count = number > usual_number; /* of faults */
    char case_id[64];

    FORMAT_STRING(case_id, FACT_PREFIX "%s", name);

    const char *reason =
        accept_status(accept, &(struct row){.case_id = case_id, .metric = "value", .status = STATUS_FAIL});

    if (!reason)
        reason = accept_observation(accept, case_id, "value", answer);
    if (!reason && !isnan(number + usual_number))
        reason = accept_loss(accept, case_id, "value", is_count ? BETTER_LOWER : BETTER_HIGHER,
                             fabs(number / usual_number - 1), number);
    if (!reason)
        add_cause(verdict, CONCLUSION_FINDING,
                  decision_words(verdict->decision, "%s: %s (expected %s)", name, answer, usual), "");
    return reason;
}

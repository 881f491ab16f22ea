#include "analysis/verdicts/facts.h"

#include <math.h>
#include <string.h>

#include "base/table/read_fields.h"

static double grade_link(const char *answer)
{
    return link_of(answer).lanes ? link_of(answer).rate : NAN;
}

static double grade_number(const char *answer)
{
    struct spelled_number number;

    return number_read(answer, &number) ? number.value : NAN;
}

static double grade_faults(const char *answer)
{
    return -grade_number(answer);
}

static double grade_cost(const char *answer)
{
    return 1 / grade_number(answer);
}

static double grade_yes(const char *answer)
{
    return same_string(answer, "yes") ? 1 : same_string(answer, "no") ? 0 : NAN;
}

static double grade_throttling(const char *answer)
{
    return *answer ? (double)same_string(answer, NOT_THROTTLED) : NAN;
}

#define RESET "Reset the GPU, and return it if that does not help"
#define RESEAT "Reseat the card and its riser"
#define RETURN "Return the card, which has no spare memory left"
#define REBOOT "Reboot the node, and reseat a card that stays away"
#define RESTORE "Restore the setting with nvidia-smi"

/* Drivers keep different amounts of the memory for themselves. */
const struct fact_rule fact_rules[] = {
    {"pci_link", grade_link, .remedy = RESEAT},
    {"ecc", grade_yes, RESTORE ", and reset the GPU", .either_way = true, .of_model = true, .of_site = true},
    {"multiprocessors", grade_number, RESET, .of_model = true, .of_client = true},
    {"gpu_memory_bytes", grade_number, RESET, .tolerance = 0.03, .of_model = true, .of_client = true},
    {"context_bytes", grade_cost, "Try another driver", .tolerance = 0.33, .of_software = true},
    {"l2_bytes", grade_number, RESET, .of_model = true},
    {"gpu_count", grade_number, REBOOT, .of_node = true},
    {"gpus_on_bus", grade_number, REBOOT, .of_node = true},
    {"pci_path_rate", grade_number, .remedy = "Reseat the riser or switch above the card"},
    {"nvlinks", grade_number, .remedy = "Reset the GPUs, and check the links between them"},
    {"coherent_link_rate", grade_number, RESET, .of_model = true},
    {"power_limit", grade_number, RESTORE, .of_site = true},
    {"sm_clock", grade_number, RESTORE, .of_site = true},
    {"memory_clock", grade_number, RESTORE, .of_model = true},
    {"throttle_reasons", grade_throttling, .remedy = "Cool the card, and check its power supply"},
    {0},
};

/* These are held against a limit, and never against another run. */
static const struct fact_rule rules_by_limit[] = {
    {"gpus_missing", grade_faults, REBOOT, .of_node = true},
    {"gpu_state", grade_faults, "Reboot the node, and return the card if it recurs", .of_client = true},
    {"recovery_action", grade_faults, .remedy = "Stop its jobs, and do as the driver asks"},
    {"pcie_replays_change", grade_faults, .remedy = RESEAT},
    {"remapped_rows", grade_faults, .remedy = RETURN},
    {"retired_pages", grade_faults, .remedy = RETURN},
    {"sm_clock_loaded", grade_number, .remedy = "Unlock its clocks with nvidia-smi, and check its cooling"},
    {0},
};

static const struct fact_rule *rule_among(const struct fact_rule *rule, const char *name)
{
    while (rule->name && !same_string(rule->name, name))
        rule++;
    return rule->name ? rule : NULL;
}

const struct fact_rule *fact_rule_named(const char *name)
{
    const struct fact_rule *rule = rule_among(fact_rules, name);

    return rule ? rule : rule_among(rules_by_limit, name);
}

bool fact_describes_machine(const struct row_key *key)
{
    for (enum counter counter = 0; key->fact && counter < COUNTER_COUNT; counter++)
        if (starts_with(key->fact, counters[counter].name))
            return false;
    return key->fact &&
           !list_contains("command started complete duration device pci_address near_node serial gpu driver "
                          "free_memory_bytes other_processes temperature memory_temperature "
                          "sm_clock_loaded nvlink_peer_rate driver_library trial trial_place",
                          ' ', key->fact);
}

/* A GPU that works hard runs at its power cap, so that alone is no fault. */
static const char *throttling_of(const struct run_set *set, const struct packed_run *run)
{
    const char *reasons = run_fact_words(set, run, "throttle_reasons");

    if (*reasons && !same_string(reasons, NOT_THROTTLED) && !same_string(reasons, "power-cap"))
        return reasons;
    return run->marks & MARK_THROTTLED ? "throttled" : NOT_THROTTLED;
}

const char *worst_fact(const struct run_set *set, const struct card *card, const struct fact_rule *rule)
{
    const char *worst = "";

    FOR_EACH (const struct packed_run, run, card->runs, card->run_count) {
        const char *answer =
            rule->grade == grade_throttling ? throttling_of(set, run) : run_fact_words(set, run, rule->name);

        if (!*worst || rule->grade(answer) < rule->grade(worst))
            worst = answer;
    }
    return worst;
}

bool fact_is_worse(const struct fact_rule *rule, const char *answer, const char *usual)
{
    double grade = rule->grade(answer), usual_grade = rule->grade(usual);

    return grade < usual_grade * (1 - rule->tolerance) || (rule->either_way && grade > usual_grade);
}

static struct difference fact_difference(struct decision *decision, const char *name, const char *answer,
                                         const char *usual)
{
    char case_id[128];

    FORMAT_STRING(case_id, FACT_PREFIX "%s", name);
    return difference_of(decision_key(decision, case_id, "value"), CHANGE_OTHER,
                         decision_words(decision, "%s", *usual ? usual : "unknown"),
                         decision_words(decision, "%s", *answer ? answer : "unknown"));
}

static const char *acceptance(struct accept_list *accept, const char *case_id, const char *answer, const char *usual)
{
    double number = grade_number(answer), usual_number = grade_number(usual);
    bool is_count = number > usual_number; /* of faults */
    const char *reason =
        accept_status(accept, &(struct row){.case_id = case_id, .metric = "value", .status = STATUS_FAIL});

    if (!reason)
        reason = accept_observation(accept, case_id, "value", answer);
    if (!reason && !isnan(number + usual_number))
        reason = accept_loss(accept, case_id, "value", is_count ? BETTER_LOWER : BETTER_HIGHER,
                             fabs(number / usual_number - 1), number);
    return reason;
}

/* A second yardstick may find the same again. */
static bool is_known(const struct card_verdict *verdict, const struct difference *difference)
{
    FOR_EACH (const struct difference, known, verdict->differences, verdict->difference_count)
        if (known->topic && same_string(known->key->fact, difference->key->fact) &&
            same_string(known->got, difference->got))
            return true;
    return false;
}

static void weigh_fact(struct card_verdict *verdict, const char *name, const char *answer, const char *usual,
                       const char *excuse)
{
    struct decision *decision = verdict->decision;
    struct difference difference = fact_difference(decision, name, answer, usual);

    if (is_known(verdict, &difference))
        return;
    difference.accepted = acceptance(decision->options.accept, difference.key->case_id, answer, usual);
    difference.weight = difference.accepted ? CONCLUSION_FINE : excuse ? CONCLUSION_NO_VERDICT : CONCLUSION_FINDING;
    difference.note = excuse ? excuse : "";
    difference.topic = decision_words(decision, "%s%s%s: %s (expected %s)", difference.note, excuse ? ": " : "", name,
                                      difference.got, difference.expected);
    if (fact_rule_named(name) && fact_rule_named(name)->of_software)
        difference.blame = BLAME_SOFTWARE;
    else
        verdict->worse_hardware |= !excuse;
    add_difference(verdict, &difference);
}

void fail_fact(struct card_verdict *verdict, const char *name, const char *answer, const char *usual)
{
    weigh_fact(verdict, name, answer, usual, NULL);
}

void note_fact(struct card_verdict *verdict, const char *name, const char *answer, const char *usual)
{
    if (same_answer(answer, usual))
        return;

    struct difference difference = fact_difference(verdict->decision, name, answer, usual);

    add_difference(verdict, &difference);
}

void doubt_lost_fact(struct card_verdict *verdict, const char *name, const char *usual)
{
    struct decision *decision = verdict->decision;
    const struct entry *entry = run_fact_entry(decision->set, verdict->card->runs, name);

    if (!*usual || !entry || entry->status == STATUS_PASS)
        return;

    struct difference difference = fact_difference(decision, name, "", usual);

    difference.status = entry->status;
    difference.note = entry->words;
    difference.accepted =
        accept_status(decision->options.accept,
                      &(struct row){.case_id = difference.key->case_id, .metric = "value", .status = entry->status});
    difference.weight = difference.accepted ? CONCLUSION_FINE : CONCLUSION_NO_VERDICT;
    difference.topic = "facts can no longer be read";
    add_difference(verdict, &difference);
}

void judge_fact(struct card_verdict *verdict, const struct fact_rule *rule, const char *usual)
{
    const struct run_set *set = verdict->decision->set;
    const char *answer = worst_fact(set, verdict->card, rule);
    bool granted = rule->of_client && same_string(run_fact_words(set, verdict->card->runs, "mps"), "yes");

    if (!*answer && !rule->of_software)
        doubt_lost_fact(verdict, rule->name, usual);
    else if (fact_is_worse(rule, answer, usual))
        weigh_fact(verdict, rule->name, answer, usual, granted ? "MPS may grant only a part" : NULL);
    else if (*usual)
        note_fact(verdict, rule->name, answer, usual);
}

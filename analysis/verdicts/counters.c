#include "analysis/verdicts/counters.h"

#include <math.h>

#include "analysis/verdicts/facts.h"

/* The limits of NVIDIA's DCGM. docs/health.md lists them. */
#define RISE_MOST 80
#define CORRECTED_A_MINUTE 10
#define LINK_BIT_ERROR_RATE 1e-12

static const struct {
    double used_up; /* the count that fails, or 0 */
    bool goes_by_rate;
} limits[COUNTER_COUNT] = {
    [COUNTER_ECC_CORRECTED] = {.goes_by_rate = true}, [COUNTER_LIFETIME_CORRECTED] = {.goes_by_rate = true},
    [COUNTER_PCIE_REPLAYS] = {.goes_by_rate = true},  [COUNTER_ECC_UNCORRECTED] = {.used_up = 1},
    [COUNTER_REMAPPED_ROWS] = {.used_up = 512},       [COUNTER_RETIRED_PAGES] = {.used_up = 63},
};

static double allowed_rise(const struct run_set *set, const struct packed_run *run, enum counter counter)
{
    double bits_a_minute = link_of(run_fact_words(set, run, "pci_link")).rate * 8e9 * 60;
    double a_minute = counter == COUNTER_PCIE_REPLAYS ? bits_a_minute * LINK_BIT_ERROR_RATE : CORRECTED_A_MINUTE;

    return limits[counter].goes_by_rate ? ceil(fmax(RISE_MOST, a_minute * run_fact_number(set, run, "duration") / 60))
                                        : 0;
}

/* A count over the card's life includes the one since the driver was loaded, and need not say the same again. */
static bool repeats_another(const double *numbers, enum counter counter)
{
    return (counter == COUNTER_LIFETIME_CORRECTED && numbers[counter] == numbers[COUNTER_ECC_CORRECTED]) ||
           (counter == COUNTER_LIFETIME_UNCORRECTED && numbers[counter] == numbers[COUNTER_ECC_UNCORRECTED]);
}

bool run_lost_its_gpu(const struct run_set *set, const struct packed_run *run)
{
    return list_contains("hung lost", ' ', run_fact_words(set, run, "gpu_state"));
}

static void judge_counts(struct card_verdict *verdict, const struct packed_run *run)
{
    struct decision *decision = verdict->decision;
    const struct run_set *set = decision->set;
    double counts[COUNTER_COUNT], rises[COUNTER_COUNT];
    char change[48];

    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const char *name = counters[counter].name, *what = counters[counter].help;
        double used_up = limits[counter].used_up;

        FORMAT_STRING(change, "%s_change", name);
        counts[counter] = run_fact_number(set, run, name);
        rises[counter] = run_fact_number(set, run, change);
        if (used_up > 0 && counts[counter] >= used_up)
            fail_fact(verdict, name, run_fact_words(set, run, name),
                      used_up > 1 ? decision_words(decision, "%.0f at most", used_up - 1) : "0");
        else if (counts[counter] > 0 && !repeats_another(counts, counter))
            add_remark(verdict, what, run_fact_words(set, run, name));

        bool is_unread = isnan(rises[counter]) && counts[counter] >= 0 && run_fact_entry(set, run, change);

        if (rises[counter] < 0 || (is_unread && !run_lost_its_gpu(set, run)))
            add_doubt(verdict, "a counter fell or could no longer be read during the run", name,
                      "Look in the kernel's log for a reset of the GPU, and measure again");
        if (!(rises[counter] > 0) || repeats_another(rises, counter))
            continue;

        double allowed = allowed_rise(set, run, counter);

        if (rises[counter] > allowed)
            fail_fact(verdict, change, run_fact_words(set, run, change),
                      decision_words(decision, "%.0f%s", allowed, allowed > 0 ? " at most" : ""));
        else
            add_remark(verdict, decision_words(decision, "%s, during the run", what), run_fact_words(set, run, change));
    }
}

static void expect_answer(struct card_verdict *verdict, const struct packed_run *run, const char *name,
                          const char *sound)
{
    const char *answer = run_fact_words(verdict->decision->set, run, name);

    if (*answer && !same_answer(answer, sound))
        fail_fact(verdict, name, answer, sound);
}

bool run_was_shared(const struct run_set *set, const struct packed_run *run)
{
    const char *others = run_fact_words(set, run, "other_processes");

    return (run->marks & MARK_SHARED) || (*others && !same_string(others, "nobody"));
}

void judge_counters(struct card_verdict *verdict)
{
    const struct run_set *set = verdict->decision->set;

    FOR_EACH (const struct packed_run, run, verdict->card->runs, verdict->card->run_count) {
        const char *state = run_fact_words(set, run, "gpu_state");
        const char *action = run_fact_words(set, run, "recovery_action");

        judge_counts(verdict, run);
        expect_answer(verdict, run, "row_remap", "settled");
        expect_answer(verdict, run, "page_retirement", "settled");
        expect_answer(verdict, run, "gpus_missing", "0");
        if (starts_with(action, "action "))
            add_doubt(verdict, "the driver asks for a recovery that memlens does not know", action,
                      "See what nvidia-smi -q calls it");
        else
            expect_answer(verdict, run, "recovery_action", "no action");
        if (same_string(state, "hung") && run_was_shared(set, run))
            add_doubt(verdict, "it gave no answer in time while another process used it", "",
                      "Measure again on an idle card");
        else if (run_lost_its_gpu(set, run))
            fail_fact(verdict, "gpu_state", state, "ready");
    }
}

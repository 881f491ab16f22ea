#include "analysis/verdicts/faults.h"

#include <math.h>
#include <stdio.h>

#include "analysis/verdicts/facts.h"

/* Room for the error of a clock or a timer. */
#define BEYOND_PHYSICS 1.05

const char *const part_names[PART_COUNT] = {"checks and observations", "measurements of the GPU's own memory",
                                            "measurements over a link", "measurements on the CPU"};

enum part part_of(const struct digest_cell *cell)
{
    if (cell->row_class != CLASS_MEASUREMENT)
        return PART_ANSWERS;
    if (!class_depends_on_host(cell->noise))
        return PART_DEVICE;
    return is_on_cpu(cell->noise) ? PART_CPU : PART_LINK;
}

/* With ATS, as on Grace Hopper, the GPU reaches the host by NVLink, and its PCIe link says nothing. */
double host_link_rate(const struct digest *digest, const struct digest_run *run)
{
    double rate = link_of(digest_fact(digest, run, "pci_link")).rate;

    return rate > 0 && !same_string(digest_fact(digest, run, "addressing_mode"), "ATS") ? rate : NAN;
}

double one_way_share(const struct digest_cell *cell)
{
    return fmax(cell->kernel->reads, cell->kernel->writes) / (cell->kernel->reads + cell->kernel->writes);
}

struct physics {
    double pin_rate, link_rate, l2_bytes; /* NAN where unknown */
};

/* The most GB/s that the cell can show; NAN or infinite if nothing is known to bound it. */
static double bound_of(const struct digest_cell *cell, const struct physics *physics)
{
    double moved = cell->bytes * (cell->kernel->reads + cell->kernel->writes);

    if (cell->memory->place == PLACE_DEVICE) /* the caches can serve twice the size of L2 in each pass */
        return physics->pin_rate * moved / fmax(0, moved - 2 * physics->l2_bytes);
    /* Pageable memory may migrate to the GPU, and a library call may use the CPU. */
    if (cell->memory->place == PLACE_HOST && cell->memory->type != TYPE_PAGEABLE && cell->bytes > physics->l2_bytes &&
        list_contains(cell->kernel->term.tags, ' ', "own"))
        return physics->link_rate / one_way_share(cell);
    return NAN;
}

static bool is_accepted(struct card_verdict *verdict, const struct digest_cell *cell, enum status status)
{
    return accept_status(verdict->decision->accept,
                         &(struct row){.case_id = cell->case_id, .metric = cell->metric, .status = status});
}

/* Writes why the figure of a passing measurement cannot be true, or returns false. */
static bool is_unsound(const struct digest_cell *cell, const struct entry *entry, const struct physics *physics,
                       struct error *why)
{
    double value = value_at(cell->noise, entry->level), bound = cell->crosses_link ? physics->link_rate
                                                                : cell->kernel     ? bound_of(cell, physics)
                                                                                   : NAN;

    if (isnan(value))
        error_set(why, "it passed and has no value");
    else if (entry->marks & MARK_OUT_OF_RANGE)
        error_set(why, "%g %s is out of range", round(value * 1e6) / 1e6, cell->unit);
    else if (!(entry->marks & MARK_OTHER_UNIT) && value > BEYOND_PHYSICS * bound)
        error_set(why, "%.0f GB/s, where the %s allows %.0f", value,
                  cell->crosses_link || cell->memory->place == PLACE_HOST ? "link" : "pin rate", bound);
    else
        return false;
    return true;
}

void doubt_unsound_runs(struct card_verdict *verdict, const struct card *card, const char *whose)
{
    struct decision *decision = verdict->decision;
    const struct digest *digest = decision->digest;
    struct error why;

    FOR_EACH (const struct digest_run, run, card->runs, card->run_count) {
        const struct physics physics = {digest_fact_number(digest, run, "peak_bandwidth"), host_link_rate(digest, run),
                                        digest_fact_number(digest, run, "l2_bytes")};

        if (digest_run_is_partial(run, &why))
            add_cause(verdict, CONCLUSION_NO_VERDICT,
                      decision_words(decision, "%s%s", whose, run->damage ? "unreadable" : "not a whole run"),
                      why.message);
        FOR_EACH (const struct entry, entry, run->entries, run->entry_count) {
            const struct digest_cell *cell = &digest->cells[entry->cell];

            if (cell->row_class == CLASS_MEASUREMENT && entry->status == STATUS_PASS &&
                is_unsound(cell, entry, &physics, &why) && !is_accepted(verdict, cell, STATUS_ERROR))
                add_row_cause(verdict, CONCLUSION_NO_VERDICT, decision_words(decision, "%simpossible figure", whose),
                              cell, why.message);
        }
    }
}

static void find_rows(struct card_verdict *verdict, enum status status, enum conclusion weight)
{
    const struct card *card = verdict->card;

    FOR_EACH (const struct digest_run, run, card->runs, card->run_count) {
        for (size_t i = 0; i < run->entry_count; i++) {
            const struct digest_cell *cell = &verdict->decision->digest->cells[run->entries[i].cell];

            if (run->entries[i].status == status && !is_accepted(verdict, cell, status))
                add_row_cause(verdict, weight, status == STATUS_FAIL ? "failure" : "error", cell,
                              run->entries[i].detail);
        }
    }
}

void find_failed_rows(struct card_verdict *verdict)
{
    find_rows(verdict, STATUS_FAIL, CONCLUSION_FINDING);
}

static void expect_zero(struct card_verdict *verdict, const struct digest_run *run, const char *name)
{
    if (digest_fact_number(verdict->decision->digest, run, name) > 0)
        fail_fact(verdict, name, digest_fact(verdict->decision->digest, run, name), "0");
}

/* Corrected errors, remapped rows and replays from earlier days are normal wear. */
void find_faults(struct card_verdict *verdict)
{
    const struct card *card = verdict->card;
    char name[48];

    find_rows(verdict, STATUS_ERROR, CONCLUSION_NO_VERDICT);
    FOR_EACH (const struct digest_run, run, card->runs, card->run_count) {
        const char *remap = digest_fact(verdict->decision->digest, run, "row_remap");

        for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
            FORMAT_STRING(name, "%s_change", counters[counter].name);
            expect_zero(verdict, run, name);
        }
        expect_zero(verdict, run, counters[COUNTER_ECC_UNCORRECTED].name);
        if (*remap && !same_string(remap, "settled"))
            fail_fact(verdict, "row_remap", remap, "settled");
    }
}

#include "analysis/verdicts/health.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/verdicts/facts.h"
#include "analysis/verdicts/faults.h"
#include "base/table/read_table.h"
#include "libmemlens/src/statistics.h"

/* The least that is normal. docs/health.md gives the reasons. */
#define PIN_SHARE_BEST 0.72 /* of the pin rate, in the best of read, write and copy */
#define PIN_SHARE_EACH 0.5
#define LINK_SHARE 0.35 /* of the negotiated link */
#define LINK_SHARE_BUSY 0.25
#define REFERENCE_SHARE_DEVICE 0.9 /* in each size that a kernel ran at */
#define REFERENCE_SHARE_ONE_SIZE 0.8
#define REFERENCE_SHARE_LINK 0.65 /* of the reference's own share of its link */

enum { LINK_CELLS_MOST = 64 };

/* The rows of results/ that are needed here. */
extern const unsigned char embedded_references[];
extern const size_t embedded_references_size;

void health_describe_filter(struct text *out)
{
    text_append(out, "^(");
    for (size_t i = 0; i < all_groups.count; i++)
        if (!term_has_tag(&all_groups, i, "benchmark") && !same_string(term_at(&all_groups, i)->name, "copy"))
            text_printf(out, "%s/|", term_at(&all_groups, i)->name);
    text_append(out, "copy/staged/|"); /* the other copies would double the time */
    text_append(out, "latency/chase/agent=gpu/memory=(device|shared)/size=16KiB$|"
                     "transfer/memcpy/from=device/to=device/to-device=1/size=256MiB$|");
    text_append(out, "bandwidth/(read|write|copy)/agent=gpu/memory=device/hint=none/size=(512MiB|2GiB)$|"
                     "bandwidth/(read|write)/agent=gpu/memory=[a-z-]+/hint=none/size=64MiB/node=near$)");
}

/* One run, and what it is held against. */
struct examination {
    struct card_verdict *verdict;
    const struct digest *digest;
    const struct digest_run *run, *reference; /* the latter may be NULL */
};

/* NAN unless the run has a figure for a kernel's plain passes over memory in that place, far beyond the caches. */
static double plain_figure(const struct digest *digest, const struct digest_run *run, size_t index,
                           enum memory_place place)
{
    const struct digest_cell *cell = &digest->cells[index];

    if (!cell->kernel || cell->memory->place != place || !strstr(cell->case_id, "/hint=none/size=") ||
        strstr(cell->case_id, "set-aside=") || cell->bytes < (double)((place == PLACE_HOST ? 64 : 256) * MIB))
        return NAN;

    const struct entry *entry = digest_entry(run, index);

    return entry && !(entry->marks & (MARK_EMULATED | MARK_OTHER_UNIT)) ? value_at(cell->noise, entry->level) : NAN;
}

static bool is_on(const struct digest *digest, const struct digest_run *run, const char *fact)
{
    return same_string(digest_fact(digest, run, fact), "yes");
}

/* `value` should have been about `norm`. A card that was slow while others used it or its host has no verdict. */
static void note_slow(const struct examination *exam, size_t index, double value, double norm, const char *against)
{
    struct decision *decision = exam->verdict->decision;
    const struct digest_cell *cell = &exam->digest->cells[index];
    unsigned marks = digest_entry(exam->run, index)->marks;
    const char *excuse = marks & MARK_SHARED ? "another process used the GPU, " : "";

    if ((marks & MARK_BUSY_HOST) && value >= LINK_SHARE_BUSY * host_link_rate(exam->digest, exam->run))
        excuse = "the host was busy, ";
    if (is_on(exam->digest, exam->run, "mig"))
        excuse = "a MIG slice shares the link, ";
    if (is_on(exam->digest, exam->run, "mps"))
        excuse = "MPS may grant only part of the GPU, ";
    if (!accept_loss(decision->accept, cell->case_id, cell->metric, cell->better, 1 - value / norm, value))
        add_figure_cause(exam->verdict, *excuse ? CONCLUSION_NO_VERDICT : CONCLUSION_FINDING,
                         decision_words(decision, "%s%s against %s", excuse, noise_floors[cell->noise].title, against),
                         cell, log(value / norm));
}

/* After a large job has ended, the driver clears its memory for a moment, which takes 15% from a cell or two. */
static bool is_slow_at_each_size(const struct examination *exam, const struct digest_cell *cell)
{
    const struct digest *digest = exam->digest;

    for (size_t i = 0; i < digest->cell_count; i++)
        if (digest->cells[i].kernel == cell->kernel && digest->cells[i].memory == cell->memory &&
            plain_figure(digest, exam->run, i, PLACE_DEVICE) >=
                REFERENCE_SHARE_DEVICE * plain_figure(digest, exam->reference, i, PLACE_DEVICE))
            return false;
    return true;
}

static void examine_device(const struct examination *exam)
{
    const struct digest *digest = exam->digest;
    double pin_rate = digest_fact_number(digest, exam->run, "peak_bandwidth"), best = 0, best_one_way = 0;
    size_t best_cell = NO_NAME;

    if (!(pin_rate > 0) || is_on(digest, exam->run, "mig")) {
        add_cause(exam->verdict, CONCLUSION_NO_VERDICT, "the pin rate of its memory is not known", "");
        return;
    }
    for (size_t i = 0; i < digest->cell_count; i++) {
        double value = plain_figure(digest, exam->run, i, PLACE_DEVICE);

        if (isnan(value))
            continue;

        const struct kernel_row *kernel = digest->cells[i].kernel;
        double reference = exam->reference ? plain_figure(digest, exam->reference, i, PLACE_DEVICE) : NAN;
        bool is_basic = list_contains("read write copy", ' ', kernel->term.name);

        if (value < REFERENCE_SHARE_ONE_SIZE * reference ||
            (value < REFERENCE_SHARE_DEVICE * reference && is_slow_at_each_size(exam, &digest->cells[i])))
            note_slow(exam, i, value, reference, "the reference");
        else if (is_basic && value < PIN_SHARE_EACH * pin_rate)
            note_slow(exam, i, value, pin_rate, "the pin rate");
        if (is_basic && value > best) {
            best = value;
            best_cell = i;
        }
        if (is_basic && kernel->reads + kernel->writes == 1)
            best_one_way = fmax(best_one_way, value);
    }
    if (best_cell == NO_NAME) {
        add_cause(exam->verdict, CONCLUSION_NO_VERDICT, "the run has no bandwidth of device memory to judge", "");
        return;
    }
    exam->verdict->pin_share = fmin(exam->verdict->pin_share, best / pin_rate);
    if (best_one_way > 0 && best >= PIN_SHARE_EACH * pin_rate && best < PIN_SHARE_BEST * pin_rate)
        note_slow(exam, best_cell, best, pin_rate, "the pin rate");
}

/* NAN unless the cell reads or writes pinned memory on the near node, as `writes` says. */
static double link_figure(const struct digest *digest, const struct digest_run *run, size_t index, unsigned writes)
{
    const struct digest_cell *cell = &digest->cells[index];
    double value = plain_figure(digest, run, index, PLACE_HOST);

    return !isnan(value) && cell->memory->type == TYPE_PINNED && strstr(cell->case_id, "/node=near") &&
                   cell->kernel == kernel_named(writes ? "write" : "read")
               ? value
               : NAN;
}

/* The median over the kinds of memory, as a share of the link's rate; NAN without a figure or a link. */
static double link_share(const struct digest *digest, const struct digest_run *run, unsigned writes)
{
    double values[LINK_CELLS_MOST];
    size_t count = 0;

    for (size_t i = 0; i < digest->cell_count && count < LINK_CELLS_MOST; i++) {
        values[count] = link_figure(digest, run, i, writes);
        count += isnan(values[count]) ? 0 : 1;
    }
    return count ? median_in_place(values, count) / host_link_rate(digest, run) : NAN;
}

static void examine_direction(const struct examination *exam, unsigned writes, double rate)
{
    double share = link_share(exam->digest, exam->run, writes);
    double usual_share = exam->reference ? link_share(exam->digest, exam->reference, writes) : NAN;

    exam->verdict->link_share = fmin(exam->verdict->link_share, share);
    for (size_t i = 0; i < exam->digest->cell_count; i++) {
        double value = link_figure(exam->digest, exam->run, i, writes);

        if (value < LINK_SHARE * rate)
            note_slow(exam, i, value, rate, "the link's rate");
        else if (fmax(share, value / rate) < REFERENCE_SHARE_LINK * usual_share && !isnan(value))
            note_slow(exam, i, value, usual_share * rate, "the reference");
    }
}

/* Where a run does not say what its slot allows, the reference's link does, less one generation for an older host. */
static void examine_link(const struct examination *exam)
{
    const char *link = digest_fact(exam->digest, exam->run, "pci_link"),
               *slot = digest_fact(exam->digest, exam->run, "pci_link_max");
    const char *usual = exam->reference ? digest_fact(exam->digest, exam->reference, "pci_link") : "";
    double rate = host_link_rate(exam->digest, exam->run);

    if (isnan(rate)) {
        if (same_string(digest_fact(exam->digest, exam->run, "addressing_mode"), "ATS"))
            add_cause(exam->verdict, CONCLUSION_FINE, "the host is not behind its PCIe link, so none was judged", "");
        else
            add_cause(exam->verdict, CONCLUSION_NO_VERDICT, "its PCIe link is not known", "that takes NVML");
        return;
    }
    if (rate < link_of(slot).rate)
        fail_fact(exam->verdict, "pci_link", link, slot);
    else if (!*slot && (link_of(link).lanes < link_of(usual).lanes || rate < 0.45 * link_of(usual).rate))
        fail_fact(exam->verdict, "pci_link", link, usual);
    examine_direction(exam, 0, rate);
    examine_direction(exam, 1, rate);
    if (isnan(exam->verdict->link_share))
        add_cause(exam->verdict, CONCLUSION_NO_VERDICT, "the run has no bandwidth of pinned memory to judge", "");
}

/* What was not looked at is said, so that a pass claims no more than it knows. */
static void remark_on_gaps(const struct examination *exam)
{
    const struct entry *integrity = digest_entry(exam->run, digest_find(exam->digest, "integrity/pattern", "result"));
    bool has_checks = false;

    for (size_t i = 0; i < exam->run->entry_count; i++)
        has_checks |= exam->digest->cells[exam->run->entries[i].cell].row_class == CLASS_CHECK;
    if (!has_checks)
        add_cause(exam->verdict, CONCLUSION_FINE, "no conformance checks", "");
    if (!integrity || integrity->status == STATUS_SKIP)
        add_cause(exam->verdict, CONCLUSION_FINE, "no integrity test", integrity ? integrity->detail : "");
    if (isnan(digest_fact_number(exam->digest, exam->run, counters[COUNTER_ECC_UNCORRECTED].name)))
        add_cause(exam->verdict, CONCLUSION_FINE, "no ECC counts", "");
}

/* An MPS client is told of only the multiprocessors that the server grants it. */
static void examine_model(struct card_verdict *verdict, const struct card *reference)
{
    const struct digest *digest = verdict->decision->digest;

    for (const struct fact_rule *rule = fact_rules; rule->name; rule++) {
        const char *got = worst_fact(digest, verdict->card, rule), *usual = worst_fact(digest, reference, rule);

        if (!rule->of_model || !fact_is_worse(rule, got, usual))
            continue;
        if (same_string(rule->name, "multiprocessors") && is_on(digest, verdict->card->runs, "mps"))
            add_cause(verdict, CONCLUSION_NO_VERDICT, "under MPS it shows only some of its multiprocessors", "");
        else
            fail_fact(verdict, rule->name, got, usual);
    }
}

static void examine_card(struct card_verdict *verdict, const struct card *reference)
{
    const struct digest *digest = verdict->decision->digest;
    const struct card *card = verdict->card;
    const char *throttling = card_throttling(digest, card);

    verdict->basis = reference ? "reference" : "physics";
    doubt_unsound_runs(verdict, card, "");
    find_faults(verdict);
    find_failed_rows(verdict);
    if (!same_string(throttling, NOT_THROTTLED))
        fail_fact(verdict, "throttle_reasons", throttling, NOT_THROTTLED);
    if (reference)
        examine_model(verdict, reference);
    for (const struct digest_run *run = card->runs; run < card->runs + card->run_count && !run->damage; run++) {
        const struct examination exam = {verdict, digest, run, reference ? reference->runs : NULL};
        const struct entry *gpu = digest_entry(run, digest_find(digest, FACT_PREFIX "gpu", "value"));

        if (gpu && gpu->status != STATUS_PASS) {
            add_cause(verdict, CONCLUSION_NO_VERDICT, gpu->detail, "");
            continue;
        }
        examine_device(&exam);
        examine_link(&exam);
        remark_on_gaps(&exam);
    }
}

static int add_reference_row(void *digest, const struct row *row, size_t line, struct error *error)
{
    (void)line;
    return digest_add_row(digest, row, "results/", SIDE_REFERENCE) ? 0 : error_no_memory(error);
}

static int add_references(struct digest *digest, struct error *error)
{
    FILE *file = fmemopen((void *)embedded_references, embedded_references_size, "r");

    if (!file)
        return error_no_memory(error);

    int failed = table_read(file, "the built-in references", add_reference_row, digest, error);

    fclose(file);
    return failed;
}

int health_judge(struct health *health, const struct verdict_options *options, bool has_every_card, struct error *error)
{
    size_t count = 0, judged = 0;

    if (add_references(&health->digest, error) != 0 || digest_seal(&health->digest, error) != 0)
        return -1;
    health->cards = cards_of(&health->digest, &count);
    if (!health->cards)
        return error_no_memory(error);
    while (judged < count && health->cards[judged].side == SIDE_JUDGED)
        judged++;
    if (decision_open(&health->decision, &health->digest, judged, options, error) != 0)
        return -1;
    if (!has_every_card)
        decision_doubt(&health->decision, "not every GPU could be measured and recorded");
    FOR_EACH (const struct card, card, health->cards, judged) {
        const struct card *reference = health->cards + judged;

        while (reference < health->cards + count && !same_string(reference->origin->gpu, card->origin->gpu))
            reference++;
        examine_card(decision_add_card(&health->decision, card), reference < health->cards + count ? reference : NULL);
    }
    return decision_close(&health->decision, false, error);
}

void health_free(struct health *health)
{
    decision_free(&health->decision);
    free(health->cards);
    digest_free(&health->digest);
}

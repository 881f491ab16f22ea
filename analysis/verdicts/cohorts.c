#include "analysis/verdicts/cohorts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libmemlens/src/statistics.h"

/* The start of the id, up to its first axis with a name: bandwidth/read, or latency/classify/plural. */
static int work_length(const char *case_id)
{
    size_t length = strcspn(case_id, "=");

    if (case_id[length])
        while (length && case_id[length] != '/')
            length--;
    return (int)length;
}

/*
 * Hosts differ in what they can do in both directions at once, and in every way on the CPU. They differ far less in
 * how one kind of memory, one direction or one call stands to the next.
 */
static bool has_siblings(const struct digest_cell *cell, enum cohort_sort sort)
{
    if (cell->noise == NOISE_LINK_BANDWIDTH && sort == COHORT_WORK)
        return cell->kernel && cell->kernel->reads + cell->kernel->writes == 1;
    return (!is_on_cpu(cell->noise) || cell->noise == NOISE_CPU_LATENCY) && cell->noise != NOISE_LINK_BOTH_WAYS &&
           (sort == COHORT_KIND || sort == COHORT_WORK);
}

/* The cohort's number, or NO_NAME when out of memory. */
static size_t cohort_of(struct cohorts *cohorts, const struct digest_cell *cell, enum cohort_sort sort)
{
    bool by_kind = sort == COHORT_KIND || sort == COHORT_KIND_AND_WORK, by_work = sort >= COHORT_WORK;
    const char *ends = *cell->ends ? cell->ends : "no";
    const char *whole = noise_floors[cell->noise].title;
    char kind[160] = "", title[320];

    if (by_kind) /* the title of the whole class may name a memory already */
        FORMAT_STRING(kind, strstr(whole, " memory") ? ", kind %s" : ", %s memory", ends);
    FORMAT_STRING(title, "%s%s%s%s%.*s", whole, cell->on_peer ? " to a peer" : "", kind, by_work ? ", " : "",
                  by_work ? work_length(cell->case_id) : 0, cell->case_id);
    return names_add(&cohorts->titles, title);
}

static bool are_alike(const struct digest_cell *a, const struct digest_cell *b)
{
    int length = work_length(a->case_id);

    return a->noise == b->noise && a->on_peer == b->on_peer && a->ends == b->ends &&
           length == work_length(b->case_id) && strncmp(a->case_id, b->case_id, (size_t)length) == 0;
}

/* `last` is the cohort of the cell before. Cells are sorted, so it is mostly this one's too, and no title is needed. */
static bool enrol(struct cohorts *cohorts, size_t index, enum cohort_sort sort, size_t *last)
{
    const struct digest_cell *cells = cohorts->digest->cells, *cell = &cells[index];
    const struct cohort *before = *last < cohorts->count ? &cohorts->items[*last] : NULL;
    size_t number = before && are_alike(cell, &cells[before->cells[before->cell_count - 1]])
                        ? *last
                        : cohort_of(cohorts, cell, sort);

    *last = number;
    if (number == cohorts->count && MAKE_ROOM(cohorts->items, number))
        cohorts->items[cohorts->count++] =
            (struct cohort){cohorts->titles.strings[number], sort, cell->noise, cohort_of(cohorts, cell, COHORT_CLASS),
                            .has_siblings = has_siblings(cell, sort)};
    if (number >= cohorts->count || !MAKE_ROOM(cohorts->items[number].cells, cohorts->items[number].cell_count))
        return false;
    cohorts->items[number].cells[cohorts->items[number].cell_count++] = (uint32_t)index;
    return true;
}

/* A cell alone is judged by itself. */
static void drop_lone_cells(struct cohorts *cohorts)
{
    size_t kept = 0;

    for (size_t i = 0; i < cohorts->count; i++) {
        if (cohorts->items[i].cell_count > 1)
            cohorts->items[kept++] = cohorts->items[i];
        else
            free(cohorts->items[i].cells);
    }
    cohorts->count = kept;
}

int cohorts_open(struct cohorts *cohorts, const struct digest *digest, bool all, struct error *error)
{
    size_t cells = digest->cell_count;
    bool fine = true;

    *cohorts = (struct cohorts){.digest = digest};
    for (enum cohort_sort sort = 0; sort < COHORT_SORT_COUNT; sort++)
        for (size_t cell = 0, last = NO_NAME; fine && cell < cells; cell++)
            if (cell_is_judged(&digest->cells[cell]) && (all || class_depends_on_host(digest->cells[cell].noise)))
                fine = enrol(cohorts, cell, sort, &last);
    drop_lone_cells(cohorts);
    cohorts->losses = calloc(cells + 1, sizeof *cohorts->losses);
    cohorts->blamed = calloc(cells + 1, sizeof(const struct cohort *));
    cohorts->medians = calloc(cohorts->count + 1, sizeof *cohorts->medians);
    cohorts->least_limits = calloc(cohorts->count + 1, sizeof *cohorts->least_limits);
    cohorts->scratch = calloc(cells + 1, sizeof *cohorts->scratch);
    fine = fine && cohorts->losses && cohorts->blamed && cohorts->medians && cohorts->least_limits && cohorts->scratch;
    return fine ? 0 : error_no_memory(error);
}

void cohorts_free(struct cohorts *cohorts)
{
    for (size_t i = 0; i < cohorts->count; i++)
        free(cohorts->items[i].cells);
    free(cohorts->items);
    free(cohorts->losses);
    free((void *)cohorts->blamed);
    free(cohorts->medians);
    free(cohorts->least_limits);
    free(cohorts->scratch);
    names_free(&cohorts->titles);
    *cohorts = (struct cohorts){0};
}

void cohorts_measure(struct cohorts *cohorts)
{
    for (size_t i = 0; i < cohorts->count; i++) {
        const struct cohort *cohort = &cohorts->items[i];
        uint32_t cells = 0;

        for (size_t j = 0; j < cohort->cell_count; j++) {
            cohorts->scratch[cells] = cohorts->losses[cohort->cells[j]];
            cells += isnan(cohorts->scratch[cells]) ? 0 : 1;
        }
        cohorts->medians[i] =
            (struct cohort_loss){cells ? (float)median_in_place(cohorts->scratch, cells) : NAN, cells};
    }
}

/* A stray cell moves the median of two by half as much, and that of three hardly at all. */
double cohort_limit(const struct cohort *cohort, size_t cells, enum likeness likeness, double shrink)
{
    struct limits limits = limits_of(cohort->noise, likeness);

    bool both_ways = cohort->noise == NOISE_LINK_BANDWIDTH && cohort->sort == COHORT_WORK && !cohort->has_siblings;

    /* The cells of one kind and one kernel are measured within a second or so, and share whatever the host did then. */
    bool at_one_time = cohort->sort == COHORT_KIND_AND_WORK && cohort->noise != NOISE_DRIVER_LATENCY;

    if (at_one_time || (both_ways && likeness != SAME_CARD))
        limits.cohort = (limits.cohort + limits.cell) / 2;
    return shrink * limits.cohort + (limits.cell - shrink * limits.cohort) / pow((double)cells, 2);
}

/* The median loss of the cohort's siblings; NAN if it has none. */
static double sibling_loss(struct cohorts *cohorts, const struct cohort *cohort)
{
    size_t count = 0;

    for (size_t i = 0; i < cohorts->count && cohorts->items[i].sort <= cohort->sort; i++) {
        const struct cohort *other = &cohorts->items[i];

        if (other != cohort && other->has_siblings && other->sort == cohort->sort && other->whole == cohort->whole &&
            cohorts->medians[i].cells > 1)
            cohorts->scratch[count++] = cohorts->medians[i].median;
    }
    return count ? median_in_place(cohorts->scratch, count) : NAN;
}

static bool lost_too_much(struct cohorts *cohorts, size_t index, enum likeness likeness)
{
    const struct cohort *cohort = &cohorts->items[index];
    struct cohort_loss loss = cohorts->medians[index];
    double own_limit = cohort_limit(cohort, loss.cells, SAME_CARD, 1);

    if (loss.median > fmax(cohort_limit(cohort, loss.cells, likeness, 1), cohorts->least_limits[index]))
        return true;
    /* Against its siblings, the host's part cancels out. It must have lost too, or a sibling's gain would count. */
    return likeness != SAME_CARD && cohort->has_siblings && loss.median > own_limit / 2 &&
           loss.median - sibling_loss(cohorts, cohort) > own_limit;
}

void cohorts_blame(struct cohorts *cohorts, const struct cohort *cohort, double loss)
{
    const struct cohort *culprit = cohort;
    size_t taken = 0;

    for (size_t i = 0; i < cohort->cell_count; i++)
        if (cohorts->blamed[cohort->cells[i]] && 2 * ++taken >= cohort->cell_count)
            culprit = cohorts->blamed[cohort->cells[i]]; /* the rest are no fault of their own */
    for (size_t i = 0; i < cohort->cell_count; i++)
        if (!cohorts->blamed[cohort->cells[i]] && cohorts->losses[cohort->cells[i]] >= loss / 2)
            cohorts->blamed[cohort->cells[i]] = culprit;
}

void cohorts_judge(struct cohorts *cohorts, enum likeness likeness, double threshold)
{
    memset((void *)cohorts->blamed, 0, cohorts->digest->cell_count * sizeof(const struct cohort *));
    for (size_t i = 0; i < cohorts->count; i++)
        if (class_depends_on_host(cohorts->items[i].noise) && cohorts->medians[i].cells > 1 &&
            cohorts->medians[i].median > threshold && lost_too_much(cohorts, i, likeness))
            cohorts_blame(cohorts, &cohorts->items[i], cohorts->medians[i].median);
}

const char *slow_topic(const struct digest_cell *cell, const struct cohort *cohort)
{
    return cohort && class_depends_on_host(cell->noise) ? cohort->title : noise_floors[cell->noise].title;
}

static void note_passing_loss(struct card_verdict *verdict, const struct digest_cell *cell, const struct cohort *cohort,
                              double usual, double level)
{
    struct decision *decision = verdict->decision;
    double loss = loss_of(cell, change_of(cell->noise, level - usual));

    if (loss > decision->threshold &&
        !accept_loss(decision->accept, cell->case_id, cell->metric, cell->better, loss, value_at(cell->noise, level)))
        add_figure_cause(verdict, CONCLUSION_NO_VERDICT,
                         decision_words(decision, "in some runs only, %s", slow_topic(cell, cohort)), cell,
                         level - usual);
}

void find_passing_losses(struct cohorts *cohorts, struct card_verdict *verdict, const double *usual,
                         enum likeness likeness)
{
    const struct digest *digest = cohorts->digest;
    const struct card *card = verdict->card;

    for (const struct digest_run *run = card->runs; card->run_count > 1 && run < card->runs + card->run_count; run++) {
        for (size_t i = 0; i < digest->cell_count; i++) {
            const struct entry *entry = isnan(usual[i]) ? NULL : digest_entry(run, i);
            bool sound = entry && !(entry->marks & ~(MARK_THROTTLED | MARK_BUSY_HOST)) &&
                         entry->revision == card_pool(card, i).worst->revision;

            cohorts->losses[i] = sound ? loss_of(&digest->cells[i], entry->level - usual[i]) : NAN;
        }
        cohorts_measure(cohorts);
        cohorts_judge(cohorts, likeness, verdict->decision->threshold);
        for (size_t i = 0; i < digest->cell_count; i++)
            if (cohorts->blamed[i] ||
                (cohorts->losses[i] > 0 && cohorts->losses[i] > large_loss(digest->cells[i].noise, likeness)))
                note_passing_loss(verdict, &digest->cells[i], cohorts->blamed[i], usual[i],
                                  digest_entry(run, i)->level);
    }
}

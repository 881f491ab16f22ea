#include "analysis/verdicts/cards.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/support/text.h"
#include "base/table/read_fields.h"
#include "libmemlens/src/statistics.h"

static const char *name_of(const struct origin *origin)
{
    return *origin->gpu_uuid ? origin->gpu_uuid : origin->host;
}

const char *card_name(const struct card *card)
{
    return name_of(card->origin);
}

bool card_is_nameless(const struct card *card)
{
    return card->runs->damage && !*card->origin->run;
}

/* MIG slices may report their parent's UUID. Otherwise the UUID decides, however a driver spells the model. */
static const char *slice_of(const struct origin *origin)
{
    return strstr(origin->gpu, " MIG ") ? origin->gpu : "";
}

int card_order(const struct origin *left, const struct origin *right)
{
    int order = strcmp(name_of(left), name_of(right));

    order = order ? order : strcmp(slice_of(left), slice_of(right));
    return order ? order : strcmp(left->arch, right->arch);
}

static int by_card(const struct digest_run *a, const struct digest_run *b)
{
    int order = a->side != b->side ? a->side - b->side : card_order(&a->origin, &b->origin);

    order = order ? order : strcmp(a->origin.driver, b->origin.driver);
    return order ? order : strcmp(a->origin.toolkit, b->origin.toolkit);
}

static int by_card_and_time(const void *left, const void *right)
{
    const struct digest_run *a = left, *b = right;
    int order = by_card(a, b);

    order = order ? order : !!a->damage - !!b->damage; /* a card takes its facts from its first run */
    return order ? order : strcmp(a->origin.run, b->origin.run);
}

struct card *cards_of(struct digest *digest, size_t *count)
{
    struct card *cards = calloc(digest->run_count, sizeof *cards);

    *count = 0;
    qsort(digest->runs, digest->run_count, sizeof *digest->runs, by_card_and_time);
    for (size_t i = 0; cards && i < digest->run_count; i++) {
        const struct digest_run *run = &digest->runs[i];

        if (i == 0 || by_card(run - 1, run) != 0)
            cards[(*count)++] = (struct card){&run->origin, run, 0, run->side};
        cards[*count - 1].run_count++;
    }
    return cards;
}

const char *digest_fact(const struct digest *digest, const struct digest_run *run, const char *name)
{
    char case_id[64];

    FORMAT_STRING(case_id, FACT_PREFIX "%s", name);

    const struct entry *entry = digest_entry(run, digest_find(digest, case_id, "value"));

    return entry && entry->status == STATUS_PASS ? entry->answer : "";
}

double digest_fact_number(const struct digest *digest, const struct digest_run *run, const char *name)
{
    struct spelled_number number;

    return number_read(digest_fact(digest, run, name), &number) ? number.value : NAN;
}

bool fact_describes_machine(const struct digest_cell *cell)
{
    for (enum counter counter = 0; starts_with(cell->case_id, FACT_PREFIX) && counter < COUNTER_COUNT; counter++)
        if (starts_with(cell->case_id + strlen(FACT_PREFIX), counters[counter].name))
            return false;
    return cell->row_class == CLASS_FACT && starts_with(cell->case_id, "fact/") &&
           !list_contains(
               "command started complete device pci_address near_node gpu driver serial duration temperature "
               "memory_temperature free_memory_bytes sm_clock_loaded other_processes",
               ' ', cell->case_id + strlen("fact/"));
}

double loss_of(const struct digest_cell *cell, double change)
{
    return cell->better == BETTER_LOWER ? change : -change;
}

const char *change_unit(const struct digest_cell *cell)
{
    return is_share(cell->noise) ? " points" : "%";
}

double other_card_deviation(const struct digest_cell *cell)
{
    bool uneven = cell->kernel && list_contains(cell->kernel->term.tags, ' ', "uneven");

    return fmax(OTHER_CARD_FACTOR * noise_floors[cell->noise].deviation, uneven ? UNEVEN_DEVIATION : 0);
}

bool cell_is_judged(const struct digest_cell *cell)
{
    return cell->row_class == CLASS_MEASUREMENT && cell->better != BETTER_NEITHER && cell->noise != NOISE_SPEEDUP &&
           !cell->unsteady;
}

static bool is_disturbed(const struct entry *entry)
{
    return entry->marks & (MARK_THROTTLED | MARK_SHARED | MARK_BUSY_HOST);
}

static void add_figure(struct pooled *pooled, const struct entry *entry)
{
    double step = entry->level - pooled->level;

    pooled->marks |= entry->marks;
    pooled->level += step / (double)++pooled->figures;
    pooled->squares += step * (entry->level - pooled->level);
    variance_add(&pooled->sampling, (double)entry->error * entry->error,
                 entry->samples ? robust_freedom(entry->samples) : INFINITY);
}

/* A failure is a verdict, so an error in another repeat must not hide it. */
static int gravity(const struct entry *entry)
{
    return entry->status == STATUS_FAIL ? STATUS_COUNT : entry->status;
}

struct pooled card_pool(const struct card *card, size_t cell)
{
    struct pooled pooled = {0};
    bool any_clean = false;

    for (size_t i = 0; i < card->run_count; i++) {
        const struct entry *entry = digest_entry(&card->runs[i], cell);

        if (!entry || (pooled.worst && entry->revision < pooled.worst->revision))
            continue;
        if (!pooled.worst || entry->revision > pooled.worst->revision) {
            pooled = (struct pooled){.worst = entry};
            any_clean = false;
        }
        pooled.answers_vary |= !same_answer(entry->answer, pooled.worst->answer);
        if (gravity(entry) > gravity(pooled.worst))
            pooled.worst = entry;
        if (isnan(entry->level) || (any_clean && is_disturbed(entry)))
            continue;
        if (!any_clean && !is_disturbed(entry)) {
            pooled = (struct pooled){.worst = pooled.worst, .answers_vary = pooled.answers_vary};
            any_clean = true;
        }
        add_figure(&pooled, entry);
    }
    if (pooled.figures > 1) {
        double square = (double)(pooled.figures * pooled.figures);

        pooled.sampling.total /= square;
        pooled.sampling.doubt /= square * square;
    }
    return pooled;
}

const struct entry *card_case_result(const struct digest *digest, const struct card *card, size_t cell)
{
    size_t result = digest_find(digest, digest->cells[cell].case_id, "result");
    const struct entry *entry = result == NO_NAME ? NULL : card_pool(card, result).worst;

    return entry && entry->status != STATUS_PASS ? entry : NULL;
}

/* NAN without repeats. */
static double cell_deviation(const struct card *const *cards, size_t count, size_t cell)
{
    double squares = 0, freedom = 0;

    for (size_t i = 0; i < count; i++) {
        struct pooled pooled = card_pool(cards[i], cell);

        squares += pooled.squares;
        freedom += pooled.figures ? (double)pooled.figures - 1 : 0;
    }
    return freedom > 0 ? sqrt(squares / freedom) : NAN;
}

int cards_measure_noise(const struct digest *digest, const struct card *const *cards, size_t count,
                        double deviations[NOISE_CLASS_COUNT], struct error *error)
{
    double *found = calloc(digest->cell_count + 1, sizeof *found);

    if (!found)
        return error_no_memory(error);
    for (enum noise_class noise = 0; noise < NOISE_CLASS_COUNT; noise++) {
        size_t cells = 0;

        for (size_t cell = 0; cell < digest->cell_count; cell++) {
            if (digest->cells[cell].row_class != CLASS_MEASUREMENT || digest->cells[cell].noise != noise)
                continue;
            found[cells] = cell_deviation(cards, count, cell);
            cells += isnan(found[cells]) ? 0 : 1;
        }
        sort_numbers(found, cells);
        deviations[noise] = cells ? found[cells * 9 / 10] : 0;
    }
    free(found);
    return 0;
}

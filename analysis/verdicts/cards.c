#include "analysis/verdicts/cards.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static int by_card(const struct packed_run *a, const struct packed_run *b)
{
    int order = a->side != b->side ? a->side - b->side : card_order(&a->origin, &b->origin);

    order = order ? order : strcmp(a->origin.driver, b->origin.driver);
    return order ? order : strcmp(a->origin.toolkit, b->origin.toolkit);
}

static int by_card_and_time(const void *left, const void *right)
{
    const struct packed_run *a = left, *b = right;
    int order = by_card(a, b);

    order = order ? order : !!a->damage - !!b->damage; /* a card takes its facts from its first run */
    return order ? order : strcmp(a->origin.run, b->origin.run);
}

struct card *cards_of(struct packed_run *runs, size_t run_count, size_t *count)
{
    struct card *cards = calloc(run_count + 1, sizeof *cards);

    *count = 0;
    qsort(runs, run_count, sizeof *runs, by_card_and_time);
    for (size_t i = 0; cards && i < run_count; i++) {
        const struct packed_run *run = &runs[i];

        if (i == 0 || by_card(run - 1, run) != 0)
            cards[(*count)++] = (struct card){&run->origin, run, 0, run->side};
        cards[*count - 1].run_count++;
    }
    return cards;
}

/* A failure is a verdict, so an error in another repeat must not hide it. */
static int gravity(const struct entry *entry)
{
    return entry->status == STATUS_FAIL ? STATUS_COUNT : entry->status;
}

static void pool_answers(const struct card *card, size_t key, struct standing *standing)
{
    FOR_EACH (const struct packed_run, run, card->runs, card->run_count) {
        const struct entry *entry = run_entry(run, key), *worst = standing->entry;

        if (!entry || (worst && entry->revision < worst->revision))
            continue;
        if (!worst || entry->revision > worst->revision || gravity(entry) > gravity(worst))
            *standing = (struct standing){entry, NULL, no_figure, NAN, entry->marks};
        else if (entry->status == STATUS_PASS && !same_answer(entry->words, worst->words))
            standing->other = entry;
    }
}

/* `levels` has room for four numbers a run. False if no run has such a figure. */
static bool pool_figures(const struct card *card, size_t key, unsigned unwanted, struct standing *standing,
                         double *levels)
{
    double *leasts = levels + card->run_count, *bests = leasts + card->run_count, *scatters = bests + card->run_count;
    unsigned marks = 0, rounds = 0;
    size_t count = 0;

    FOR_EACH (const struct packed_run, run, card->runs, card->run_count) {
        const struct entry *entry = run_entry(run, key);

        if (!entry_has_figure(entry) || entry->revision != standing->entry->revision || (entry->marks & unwanted))
            continue;
        levels[count] = entry->figure.level;
        scatters[count] = entry->figure.scatter;
        leasts[count] = entry->figure.least;
        bests[count++] = entry->figure.best;
        marks |= entry->marks;
        rounds += entry->figure.rounds;
    }
    if (!count)
        return false;
    standing->marks = marks;
    standing->figure = (struct figure){
        (float)nth_best(leasts, count, count / 2), (float)nth_best(levels, count, count / 2),
        (float)nth_best(bests, count, best_sure_one(count)), (float)nth_best(scatters, count, count / 2), rounds};
    standing->lowest = (float)levels[0];
    return true;
}

bool card_standing(const struct run_set *set, const struct card *card, size_t key, struct standing *standing)
{
    *standing = (struct standing){.figure = no_figure};
    pool_answers(card, key, standing);
    if (!standing->entry || set->keys[key].row_class != CLASS_MEASUREMENT)
        return true;

    double for_one_run[4], *levels = card->run_count == 1 ? for_one_run : malloc(card->run_count * sizeof for_one_run);

    if (!levels)
        return false;
    if (!pool_figures(card, key, MARKS_OF_DISTURBANCE, standing, levels))
        pool_figures(card, key, 0, standing, levels);
    if (levels != for_one_run)
        free(levels);
    return true;
}

bool card_standings(const struct run_set *set, const struct card *card, struct standing *standings)
{
    for (size_t key = 0; key < set->key_count; key++)
        if (!card_standing(set, card, key, &standings[key]))
            return false;
    return true;
}

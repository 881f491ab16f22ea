#include "analysis/verdicts/blame.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/verdicts/counters.h"
#include "analysis/verdicts/facts.h"
#include "libmemlens/src/statistics.h"

/* One fault hits cards unequally, so a card may lose so many times what the others do and still share their cause. */
#define UNEQUAL_FACTOR 1.5F

size_t count_hosts(struct card_verdict *const *cards, size_t count)
{
    struct names hosts = {0};

    for (size_t i = 0; i < count; i++)
        cards[i]->decision->failed |= names_add(&hosts, cards[i]->card->origin->host) == NO_NAME;
    count = hosts.count;
    names_free(&hosts);
    return count;
}

float *typical_over_cards(struct card_verdict *const *cards, size_t count, double place,
                          float (*number_of)(const struct difference *difference))
{
    const struct run_set *set = cards[0]->decision->set;
    float *typical = malloc(set->key_count * sizeof *typical), *all = calloc(set->key_count * count, sizeof *all);
    size_t *counts = calloc(set->key_count, sizeof *counts);
    double *numbers = malloc(count * sizeof *numbers);
    bool fine = typical && all && counts && numbers;

    for (size_t i = 0; fine && i < count; i++) {
        FOR_EACH (const struct difference, difference, cards[i]->differences, cards[i]->difference_count) {
            size_t key = difference_has_figures(difference) ? (size_t)(difference->key - set->keys) : NO_NAME;

            if (key != NO_NAME && !isnan(number_of(difference)))
                all[key * count + counts[key]++] = number_of(difference);
        }
    }
    for (size_t key = 0; fine && key < set->key_count; key++) {
        for (size_t i = 0; i < counts[key]; i++)
            numbers[i] = all[key * count + i];
        sort_numbers(numbers, counts[key]);
        typical[key] = counts[key] ? (float)numbers[(size_t)(place * (double)(counts[key] - 1))] : NAN;
    }
    free(all);
    free(counts);
    free(numbers);
    if (!fine)
        free(typical);
    return fine ? typical : NULL;
}

/* How many cards have each failing row. */
struct census {
    struct names rows;
    size_t *cards;
};

static size_t *count_for(struct census *census, const struct difference *difference)
{
    const struct row_key *key = difference->key;
    size_t known = census->rows.count;
    size_t number = names_add_pair(&census->rows, key->case_id, key->fact ? difference->got : key->metric);

    if (number == NO_NAME || (number == known && !MAKE_ROOM(census->cards, known)))
        return NULL;
    return &census->cards[number];
}

/* Blames the software for each failing row of that sort which `quorum` cards have. */
static void blame_rows(struct card_verdict *const *cards, size_t count, size_t quorum,
                       bool (*is_of_sort)(const struct card_verdict *card, const struct difference *difference))
{
    struct decision *decision = cards[0]->decision;
    struct census census = {0};

    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count && !decision->failed; i++) {
            FOR_EACH (struct difference, difference, cards[i]->differences, cards[i]->difference_count) {
                if (difference->weight != CONCLUSION_FINDING || !is_of_sort(cards[i], difference))
                    continue;

                size_t *showing = count_for(&census, difference);

                if (!showing) {
                    decision->failed = true;
                    break;
                }
                if (!pass)
                    ++*showing;
                else if (*showing >= quorum)
                    difference->blame = BLAME_SOFTWARE;
            }
        }
    }
    names_free(&census.rows);
    free(census.cards);
}

static bool is_fact(const struct card_verdict *card, const struct difference *difference)
{
    (void)card;
    return difference->key->fact;
}

static bool is_no_fact(const struct card_verdict *card, const struct difference *difference)
{
    return !card->worse_hardware && !difference->key->fact;
}

static bool is_status(const struct card_verdict *card, const struct difference *difference)
{
    return is_no_fact(card, difference) && !difference_has_figures(difference);
}

/* A fact that the software is blamed for, such as a setting that its installer lost, says nothing of the hardware. */
static void reconsider_hardware(struct card_verdict *card)
{
    bool blamed = false, own = false;

    FOR_EACH (const struct difference, difference, card->differences, card->difference_count) {
        if (difference->key->fact && difference->weight == CONCLUSION_FINDING) {
            blamed |= difference->blame == BLAME_SOFTWARE;
            own |= difference->blame != BLAME_SOFTWARE;
        }
    }
    card->worse_hardware &= own || !blamed;
}

static float loss_in(const struct difference *difference)
{
    return difference->expected_level - difference->level;
}

static void blame_figures(struct card_verdict *card, const float *usual_loss, float *excess, const char **own)
{
    const struct run_set *set = card->decision->set;

    for (size_t key = 0; key < set->key_count; key++)
        excess[key] = NAN;
    FOR_EACH (const struct difference, difference, card->differences, card->difference_count) {
        if (difference_has_figures(difference)) {
            size_t key = (size_t)(difference->key - set->keys);

            excess[key] = (-difference->most_gain - UNEQUAL_FACTOR * fmaxf(0, usual_loss[key])) / difference->limit;
        }
    }
    families_find_losses(&set->families, set->key_count, excess, own);
    FOR_EACH (struct difference, difference, card->differences, card->difference_count)
        if (difference_has_figures(difference) && !own[difference->key - set->keys])
            difference->blame = BLAME_SOFTWARE;
}

void blame_new_software(struct card_verdict *const *cards, size_t count)
{
    struct decision *decision = cards[0]->decision;
    float *usual_loss = typical_over_cards(cards, count, 0.5, loss_in);
    float *excess = malloc(decision->set->key_count * sizeof *excess);
    const char **own = malloc(decision->set->key_count * sizeof *own);

    decision->failed |= !usual_loss || !excess || !own;
    if (count_hosts(cards, count) > 1)
        blame_rows(cards, count, count / 2 + 1, is_fact);
    for (size_t i = 0; usual_loss && excess && own && i < count; i++) {
        reconsider_hardware(cards[i]);
        if (!cards[i]->worse_hardware)
            blame_figures(cards[i], usual_loss, excess, own);
    }
    blame_rows(cards, count, count / 2 + 1, is_status);
    free(usual_loss);
    free(excess);
    free(own);
}

void blame_common_software(struct card_verdict *const *cards, size_t count)
{
    if (count_hosts(cards, count) > 1)
        blame_rows(cards, count, count, is_status);
}

/* The library reports its own needs, what the model is and what a client gets. Other facts are the kernel module's. */
static bool is_trouble_with_card(const struct difference *difference)
{
    const struct fact_rule *rule = difference->key->fact ? fact_rule_named(difference->key->fact) : NULL;

    return difference->weight == CONCLUSION_FINDING && difference->key->fact &&
           !(rule && (rule->of_software || rule->of_model || rule->of_client));
}

void blame_tried_driver(struct card_verdict *card)
{
    bool troubled = run_lost_its_gpu(card->decision->set, card->baseline->runs);

    FOR_EACH (const struct difference, difference, card->differences, card->difference_count)
        troubled |= is_trouble_with_card(difference);
    FOR_EACH (struct difference, difference, card->differences, card->difference_count) {
        difference->blame = BLAME_SOFTWARE;
        if (difference->change == CHANGE_FIXED)
            difference->topic = decision_words(card->decision, "fixed in %s", difference->key->group);
        if (troubled && difference->weight == CONCLUSION_FINDING)
            difference->weight = CONCLUSION_NO_VERDICT;
    }
    if (troubled)
        add_doubt(card, "the card itself is not sound", "", "Run memlens health, and try the drivers on a sound card");
}

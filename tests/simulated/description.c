#include "description.h"

#include <cuda.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/support/common.h"
#include "base/support/text.h"

struct description described[GPUS_MOST];
int listed_gpus;
bool has_faults;

static const struct key {
    const char *name;
    size_t offset;
    bool is_word;
    double least, most;
} keys[] = {
#define NUMBER(member, usual, least, most) {#member, offsetof(struct description, member), false, least, most},
#define WORD(member, usual) {#member, offsetof(struct description, member), .is_word = true},
#include "description.def"
};

static const struct description usual = {
#define NUMBER(member, usual, ...) .member = (usual),
#define WORD(member, usual) .member = usual, /* NOLINT(bugprone-macro-parentheses): a string takes none here */
#include "description.def"
};

static const struct key *key_named(char *name)
{
    for (char *hyphen = name; (hyphen = strchr(hyphen, '-'));)
        *hyphen = '_';
    FOR_EACH (const struct key, key, keys, COUNT_OF(keys))
        if (same_string(key->name, name))
            return key;
    return NULL;
}

/* A word is KEY=VALUE, or GPU:KEY=VALUE. */
static int take_word(const char *word, struct error *error)
{
    char name[WORD_BYTES], *end;
    long only = strtol(word, &end, 10);
    bool for_one = end != word && *end == ':';
    const char *start = for_one ? end + 1 : word, *equals = strchr(start, '=');

    FORMAT_STRING(name, "%.*s", (int)strcspn(start, "="), start);
    const struct key *key = equals ? key_named(name) : NULL;
    if (!key)
        return error_set(error, "'%s' is not KEY=VALUE with a key of tests/simulated/description.def", word);
    if (for_one && (only < 0 || only >= GPUS_MOST || key->offset < offsetof(struct description, fault)))
        return error_set(error, "'%s' needs a GPU from 0 to %d, and a key that GPUs can differ in", word,
                         GPUS_MOST - 1);

    double number = strtod(equals + 1, &end);
    if (key->is_word && strlen(equals + 1) >= WORD_BYTES)
        return error_set(error, "the value of %s is too long", key->name);
    if (!key->is_word && (*end || end == equals + 1 || !(number >= key->least && number <= key->most)))
        return error_set(error, "'%s' needs a number from %g to %g", word, key->least, key->most);

    for (int gpu = 0; gpu < GPUS_MOST; gpu++) {
        char *member = (char *)&described[gpu] + key->offset;

        if (for_one && gpu != only)
            continue;
        if (key->is_word)
            snprintf(member, WORD_BYTES, "%s", equals + 1);
        else
            memcpy(member, &number, sizeof number);
    }
    return 0;
}

static void unless_set(double *number, double otherwise)
{
    if (isnan(*number))
        *number = otherwise;
}

static void derive(struct description *gpu, int slot)
{
    gpu->slot = slot;
    unless_set(&gpu->coherent_link, gpu->ats ? 447 : 0);
    unless_set(&gpu->nvlinks, gpu->gpus > 1 && gpu->peers ? 18 : 0);

    double pcie = ldexp(gpu->lanes / 8 * 128 / 130, (int)gpu->generation);
    double link = gpu->coherent_link > 0 ? gpu->coherent_link : pcie, nvlinks_up = gpu->nvlinks - gpu->nvlinks_down;

    unless_set(&gpu->dram, 0.92 * fmax(100, gpu->memory_clock * gpu->bus_width / 4e3));
    unless_set(&gpu->code_capability, gpu->capability);
    unless_set(&gpu->dram_copy, gpu->dram);
    unless_set(&gpu->loaded_clock, gpu->sm_clock);
    unless_set(&gpu->peer, 0.78 * (nvlinks_up > 0 ? nvlinks_up * NVLINK_RATE : pcie));
    unless_set(&gpu->kernel_read, 0.8 * link);
    unless_set(&gpu->kernel_write, 0.8 * link);
    unless_set(&gpu->copy_in, 0.87 * link);
    unless_set(&gpu->copy_out, 0.87 * link);
    if (!*gpu->kernel_driver)
        memcpy(gpu->kernel_driver, gpu->driver, sizeof gpu->driver);
    if (!*gpu->card)
        FORMAT_STRING(gpu->card, "%.100s %d", gpu->host, slot);
    if (!*gpu->serial)
        FORMAT_STRING(gpu->serial, "%013llu", card_number(slot) % 10000000000000ull);
}

/* As in CUDA, a number that names no GPU ends the list. */
static void list_gpus(const char *visible)
{
    int working[GPUS_MOST], count = 0;
    bool all = !visible;
    char word[WORD_BYTES], *end;

    for (int slot = 0; slot < NODE.gpus; slot++)
        if (!described[slot].absent && !described[slot].lost)
            working[count++] = slot;
    for (listed_gpus = 0; listed_gpus < count; listed_gpus++) {
        long number = listed_gpus;

        if (!all && (!list_next(&visible, ',', word, sizeof word) || (number = strtol(word, &end, 10)) < 0 ||
                     number >= count || end == word))
            return;

        struct description next = described[listed_gpus], *wanted = described;
        while (wanted->slot != working[number])
            wanted++;
        if (wanted < &described[listed_gpus])
            return;
        described[listed_gpus] = *wanted;
        *wanted = next;
    }
}

int describe_node(const char *words, const char *visible, struct error *error)
{
    char word[2 * WORD_BYTES];

    for (int gpu = 0; gpu < GPUS_MOST; gpu++)
        described[gpu] = usual;
    while (list_next(&words, ' ', word, sizeof word))
        if (*word && take_word(word, error) != 0)
            return -1;
    has_faults = false;
    for (int gpu = 0; gpu < GPUS_MOST; gpu++) {
        derive(&described[gpu], gpu);
        has_faults |= *described[gpu].fault != '\0';
    }
    list_gpus(visible);
    return 0;
}

uint64_t card_number(int gpu)
{
    uint64_t number = 0;

    for (const char *letter = described[gpu].card; *letter; letter++)
        number = mix(number, (unsigned char)*letter);
    return number;
}

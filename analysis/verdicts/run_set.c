#include "analysis/verdicts/run_set.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/table/csv.h"
#include "base/table/read.h"
#include "base/table/read_fields.h"

static const char *keep_answer(struct run_set *set, const struct row *row)
{
    if (isnan(row->value))
        return names_keep(&set->strings, row->text);

    struct text answer = {0};

    text_printf(&answer, *row->text ? "%s (" : "%s", row->text);
    csv_append_number(&answer, row->value);
    text_append(&answer, *row->text ? ")" : "");

    const char *kept = answer.failed ? NULL : names_keep(&set->strings, answer.data);

    text_free(&answer);
    return kept;
}

static size_t key_of(struct run_set *set, const struct row *row)
{
    size_t number = names_add_pair(&set->key_names, row->case_id, row->metric);

    if (number != set->key_count)
        return number;
    if (!MAKE_ROOM(set->keys, number) || !MAKE_ROOM(set->wanted, number))
        return NO_NAME;
    set->keys[number].case_id = set->key_names.strings[number];
    set->keys[number].metric = names_second(&set->key_names, number);
    set->wanted[number] = row->row_class == CLASS_FACT || filter_passes(set->filter, row->case_id);
    return set->key_count++;
}

static unsigned marks_of(const struct row *row)
{
    static const struct {
        const char *flag;
        enum mark mark;
    } flags[] = {{"throttled", MARK_THROTTLED},
                 {"shared-gpu", MARK_SHARED},
                 {"unlocked", MARK_SHARED},
                 {"emulated", MARK_EMULATED},
                 {"denied", MARK_DENIED}};
    unsigned marks = 0;

    for (size_t i = 0; *row->flags && i < COUNT_OF(flags); i++)
        marks |= list_contains(row->flags, ' ', flags[i].flag) ? flags[i].mark : 0;
    /* A case's rows share their flags, and only one part or round of it may have been denied. */
    return row->status == STATUS_SKIP ? marks : marks & ~(unsigned)MARK_DENIED;
}

static bool same_size(float a, float b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool same_setup(const struct setup *a, const struct setup *b)
{
    return same_size(a->bytes, b->bytes) && same_size(a->set_aside, b->set_aside) && a->paired == b->paired;
}

static bool keep_setup(struct run_set *set, struct entry *entry, const struct row *row)
{
    struct row_key *key = &set->keys[entry->key];
    bool paired = entry->figure.rounds > 1 && row_is_paired(row);
    const struct setup setup = {(float)row->bytes, (float)row->set_aside, paired ? (uint32_t)set->paired_count + 1 : 0};

    FOR_EACH (const double, sample, row->samples, paired ? entry->figure.rounds : 0) {
        if (!MAKE_ROOM(set->paired_levels, set->paired_count))
            return false;
        set->paired_levels[set->paired_count++] = (float)level_of(key->scale, *sample);
    }
    if (!set->setup_count || !same_setup(&setup, &set->setups[key->last_setup])) {
        if (!MAKE_ROOM(set->setups, set->setup_count))
            return false;
        key->last_setup = (uint32_t)set->setup_count;
        set->setups[set->setup_count++] = setup;
    }
    entry->setup = key->last_setup;
    return true;
}

static bool add_row(struct run_set *set, struct packed_run *run, const struct row *row)
{
    size_t number = key_of(set, row);

    run->row_count++;
    if (strcmp(row->case_id, "fact/complete") == 0)
        run->promised_rows = row->value;
    if (number == NO_NAME || !set->wanted[number])
        return number != NO_NAME;

    struct row_key *key = &set->keys[number];

    if (!key_learn_from(key, row, &set->strings) || !MAKE_ROOM(run->entries, run->entry_count))
        return false;

    struct entry *entry = &run->entries[run->entry_count++];
    struct error why;

    *entry = (struct entry){(uint32_t)number,     .figure = no_figure,    (uint16_t)row->revision,
                            (uint8_t)row->status, (uint8_t)marks_of(row), .words = ""};
    if (row->status != STATUS_PASS) {
        entry->words = names_keep(&set->strings, row->detail);
    } else if (row->row_class == CLASS_FACT || row->row_class == CLASS_OBSERVATION) {
        entry->words = keep_answer(set, row);
    } else if (row_is_impossible(row, NULL, &why)) {
        entry->marks |= MARK_IMPOSSIBLE;
        entry->words = names_keep(&set->strings, why.message);
    } else if (row->row_class == CLASS_MEASUREMENT) {
        entry->marks |= same_string(key->unit, row->unit) ? 0 : MARK_OTHER_UNIT;
        entry->figure = figure_of_row(row, key->scale, key->bound);
    }
    return entry->words && keep_setup(set, entry, row);
}

static bool start_run(struct run_set *set, const struct origin *origin, const char *path, int side)
{
    if (!MAKE_ROOM(set->runs, set->run_count))
        return false;

    struct packed_run *run = &set->runs[set->run_count++];

    *run = (struct packed_run){*origin, names_keep(&set->strings, path), side, .promised_rows = NAN};
    return run->path && origin_keep(&run->origin, &set->strings);
}

struct intake {
    struct run_set *set;
    int side;
    size_t *places; /* in the set, of each run that the reader has numbered */
    size_t run_count;
    struct error first_damage;
};

static int take_row(void *context, const struct row *row, const struct row_place *place, struct error *error)
{
    struct intake *intake = context;
    struct run_set *set = intake->set;

    /* The reader numbers a run even if it then refuses its first row. */
    while (intake->run_count <= place->run_number) {
        if (!MAKE_ROOM(intake->places, intake->run_count))
            return error_no_memory(error);
        intake->places[intake->run_count++] = NO_NAME;
    }

    size_t *number = &intake->places[place->run_number];

    if (*number == NO_NAME && start_run(set, &row->origin, place->path, intake->side))
        *number = set->run_count - 1;
    if (*number == NO_NAME || !add_row(set, &set->runs[*number], row))
        return error_no_memory(error);
    if (set->listen)
        set->listen(set->listener, row, *number);
    return 0;
}

/* The runs that began in the file keep only their origin. If none did, a run without one stands for the file. */
static int take_damage(void *context, const char *path, const char *cause, struct error *error)
{
    struct intake *intake = context;
    struct run_set *set = intake->set;
    const char *kept = names_keep(&set->strings, cause);
    const struct origin unknown = {"", path, "", "", "", "", ""};
    const struct packed_run *last = set->run_count ? &set->runs[set->run_count - 1] : NULL;

    if (!*intake->first_damage.message)
        SET_STRING(intake->first_damage.message, cause);
    if (!kept || (!(last && last->side == intake->side && same_string(last->path, path)) &&
                  !start_run(set, &unknown, path, intake->side)))
        return error_no_memory(error);
    for (size_t i = set->run_count; i-- && set->runs[i].side == intake->side && same_string(set->runs[i].path, path);)
        set->runs[i].damage = kept;
    return 0;
}

int run_set_read(struct run_set *set, const char *const *paths, size_t path_count, int side, struct error *error)
{
    struct intake intake = {.set = set, .side = side};
    size_t first = set->run_count, whole = 0;
    int failed = results_read_on(paths, path_count, take_row, take_damage, &intake, error);

    free(intake.places);
    for (size_t i = first; i < set->run_count; i++) {
        struct packed_run *run = &set->runs[i];

        whole += !run->damage;
        if (run->damage)
            run->entry_count = 0;
    }
    if (failed || whole || !*intake.first_damage.message)
        return failed;
    *error = intake.first_damage;
    return -1;
}

bool run_set_add_row(struct run_set *set, const struct row *row, const char *path, int side)
{
    const struct packed_run *last = set->run_count ? &set->runs[set->run_count - 1] : NULL;
    bool goes_on = last && last->side == side && same_string(last->origin.run, row->origin.run);

    return (goes_on || start_run(set, &row->origin, path, side)) && add_row(set, &set->runs[set->run_count - 1], row);
}

static int by_name(const void *left, const void *right)
{
    const struct row_key *a = left, *b = right;
    int order = strcmp(a->case_id, b->case_id);

    return order ? order : strcmp(a->metric, b->metric);
}

static int by_key(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;

    return (a->key > b->key) - (a->key < b->key);
}

/* Drops the keys that the filter refused and sorts the rest. `places` gets each one's new number, by its old. */
static void sort_keys(struct run_set *set, uint32_t *places)
{
    struct row_key *keys = set->keys;
    size_t count = 0;

    for (size_t i = 0; i < set->key_count; i++) {
        keys[i].case_start = i; /* carries the old number through the sort */
        if (set->wanted[i])
            keys[count++] = keys[i];
    }
    set->key_count = count;
    qsort(keys, count, sizeof *keys, by_name);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && strcmp(keys[end].case_id, keys[start].case_id) == 0)
            end++;
        for (size_t i = start; i < end; i++)
            places[keys[i].case_start] = (uint32_t)i;
        keys_complete_case(keys, start, end);
    }
}

/* Rows come in any order, so what their run's facts say of them is known only at the end. False when out of memory. */
static bool mark_by_facts(struct run_set *set, struct packed_run *run)
{
    struct physics physics = run_physics(set, run);
    bool mps = same_string(run_fact_words(set, run, "mps"), "yes");
    bool mig = same_string(run_fact_words(set, run, "mig"), "yes");
    struct error why;

    FOR_EACH (struct entry, entry, run->entries, run->entry_count) {
        const struct row_key *key = &set->keys[entry->key];
        struct load load = {key->load.limit, key->load.kernel, set->setups[entry->setup].bytes};

        if (entry_has_figure(entry) && key->bound != BOUND_CPU && (mps || (mig && depends_on_host(key->bound))))
            entry->marks |= MARK_PART;
        if (entry_has_figure(entry) && load.limit.base != LIMIT_NONE &&
            is_beyond_physics(value_at(key->scale, entry->figure.level), load, &physics, &why)) {
            entry->marks |= MARK_IMPOSSIBLE;
            if (!(entry->words = names_keep(&set->strings, why.message)))
                return false;
        }
        run->marks |= entry->marks;
    }
    return true;
}

int run_set_seal(struct run_set *set, struct error *error)
{
    if (!set->key_count)
        return error_set(error, "there are no rows");

    uint32_t *places = calloc(set->key_count, sizeof *places);
    bool marked = true;

    if (!places)
        return error_no_memory(error);
    sort_keys(set, places);
    FOR_EACH (struct packed_run, run, set->runs, set->run_count) {
        for (size_t i = 0; i < run->entry_count; i++)
            run->entries[i].key = places[run->entries[i].key];
        if (run->entry_count)
            qsort(run->entries, run->entry_count, sizeof *run->entries, by_key);
        marked = marked && mark_by_facts(set, run);
    }
    free(places);
    families_free(&set->families);
    return marked && families_open(&set->families, set->keys, set->key_count) ? 0 : error_no_memory(error);
}

bool run_set_reopen(struct run_set *set)
{
    struct names renumbered = {0};
    bool fine = true;

    for (size_t i = 0; fine && i < set->key_count; i++) {
        fine = names_add_pair(&renumbered, set->keys[i].case_id, set->keys[i].metric) == i;
        set->wanted[i] = true;
    }
    for (size_t i = 0; fine && i < set->key_count; i++) {
        struct row_key *key = &set->keys[i];

        key->fact = key->fact ? renumbered.strings[i] + (key->fact - key->case_id) : NULL;
        key->case_id = renumbered.strings[i];
        key->metric = names_second(&renumbered, i);
    }
    names_free(fine ? &set->key_names : &renumbered);
    if (fine)
        set->key_names = renumbered;
    return fine;
}

void run_set_drop_last_run(struct run_set *set)
{
    free(set->runs[--set->run_count].entries);
}

void run_set_free(struct run_set *set)
{
    for (size_t i = 0; i < set->run_count; i++)
        free(set->runs[i].entries);
    free(set->runs);
    free(set->keys);
    free(set->wanted);
    free(set->setups);
    free(set->paired_levels);
    families_free(&set->families);
    names_free(&set->key_names);
    names_free(&set->strings);
    *set = (struct run_set){0};
}

const struct entry *run_entry(const struct packed_run *run, size_t key)
{
    struct entry wanted = {.key = (uint32_t)key};

    if (key < run->entry_count && run->entries[key].key == key) /* usually every run has every key */
        return &run->entries[key];
    if (key == NO_NAME || !run->entry_count)
        return NULL;
    return bsearch(&wanted, run->entries, run->entry_count, sizeof wanted, by_key);
}

size_t run_set_find(const struct run_set *set, const char *case_id, const char *metric)
{
    struct row_key wanted = {.case_id = case_id, .metric = metric};
    const struct row_key *found = bsearch(&wanted, set->keys, set->key_count, sizeof wanted, by_name);

    return found ? (size_t)(found - set->keys) : NO_NAME;
}

const struct entry *run_fact_entry(const struct run_set *set, const struct packed_run *run, const char *name)
{
    char case_id[64];

    FORMAT_STRING(case_id, FACT_PREFIX "%s", name);
    return run_entry(run, run_set_find(set, case_id, "value"));
}

const char *run_fact_words(const struct run_set *set, const struct packed_run *run, const char *name)
{
    const struct entry *entry = run_fact_entry(set, run, name);

    return entry && entry->status == STATUS_PASS ? entry->words : "";
}

double run_fact_number(const struct run_set *set, const struct packed_run *run, const char *name)
{
    struct spelled_number number;

    return number_read(run_fact_words(set, run, name), &number) ? number.value : NAN;
}

struct physics run_physics(const struct run_set *set, const struct packed_run *run)
{
    return physics_of(run_fact_number(set, run, "peak_bandwidth"), run_fact_number(set, run, "l2_bytes"),
                      run_fact_words(set, run, "pci_link"), run_fact_words(set, run, "addressing_mode"));
}

bool entry_has_figure(const struct entry *entry)
{
    return entry && entry->figure.rounds && !(entry->marks & MARKS_OF_NO_FIGURE);
}

const float *entry_paired_levels(const struct run_set *set, const struct entry *entry)
{
    uint32_t paired = set->setups[entry->setup].paired;

    return paired ? &set->paired_levels[paired - 1] : NULL;
}

const char *entry_words(const struct entry *entry)
{
    if (!entry)
        return "absent";
    return entry->status == STATUS_PASS && *entry->words ? entry->words : status_names[entry->status];
}

bool run_is_partial(const struct packed_run *run, struct error *why)
{
    if (!run->damage && run->promised_rows == (double)run->row_count)
        return false;
    if (run->damage)
        error_set(why, "%s", run->damage);
    else if (isnan(run->promised_rows))
        error_set(why, "%s: the run is unfinished (it has no fact/complete)", run->path);
    else
        error_set(why,
                  "%s: the run wrote %.0f rows and %zu are here, so the file was cut or edited (to narrow a "
                  "comparison, use --filter)",
                  run->path, run->promised_rows, run->row_count);
    return true;
}

bool same_answer(const char *left, const char *right)
{
    if (left == right || strcmp(left, right) == 0)
        return true;
    if (strcasecmp(left, "true") == 0 || strcasecmp(left, "false") == 0)
        return strcasecmp(left, right) == 0;

    struct spelled_number a, b;
    const char *after_a = number_read(left, &a), *after_b = number_read(right, &b);

    /* Beyond 15 digits, different numbers can round to one double. */
    return after_a && after_b && !*after_a && !*after_b && a.value == b.value && fabs(a.value) < 1e15;
}

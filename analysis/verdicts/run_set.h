/* Many runs, packed to what verdicts need: a fifth of the memory of their rows. */
#ifndef VERDICTS_RUN_SET_H
#define VERDICTS_RUN_SET_H

#include "analysis/verdicts/families.h"
#include "base/support/filter.h"

/* Why a figure may not be the card's own. */
enum mark {
    MARK_THROTTLED = 1,
    MARK_SHARED = 2,   /* another process used the GPU, or could have for want of a lock */
    MARK_PART = 4,     /* it had only a part of the GPU or its link, under MPS or MIG */
    MARK_EMULATED = 8, /* these three are no figures at all */
    MARK_OTHER_UNIT = 16,
    MARK_IMPOSSIBLE = 32,
    MARK_DENIED = 64, /* not a figure's: it was skipped for want of room or permission */
    MARKS_OF_DISTURBANCE = MARK_THROTTLED | MARK_SHARED | MARK_PART,
    MARKS_OF_NO_FIGURE = MARK_EMULATED | MARK_OTHER_UNIT | MARK_IMPOSSIBLE,
};

/* The part of a row that runs seldom differ in, and so share. */
struct setup {
    float bytes, set_aside;
    uint32_t paired; /* see entry_paired_levels */
};

/* One run's row for a key. */
struct entry {
    uint32_t key, setup; /* places in the set's arrays */
    struct figure figure;
    uint16_t revision;
    uint8_t status, marks;
    const char *words; /* a fact or observation; why it did not pass, or is impossible; or "" */
};

struct packed_run {
    struct origin origin;
    const char *path;
    int side;
    const char *damage;   /* why its file cannot be read, in which case it has no entries; or NULL */
    size_t row_count;     /* before any filter */
    double promised_rows; /* by fact/complete; NAN without it */
    unsigned marks;       /* of all its entries */
    struct entry *entries;
    size_t entry_count;
};

/* Starts as {0}, or with a filter that case ids must match; facts always pass. Add to it, seal it, then read it. */
struct run_set {
    const struct filter *filter;
    void (*listen)(void *listener, const struct row *row, size_t run); /* optional: hears what run_set_read takes */
    void *listener;
    struct row_key *keys; /* once sealed, sorted by case id and metric, as each run's entries are */
    size_t key_count;
    struct families families; /* once sealed */
    struct packed_run *runs;
    size_t run_count;
    struct names key_names, strings;
    struct setup *setups;
    float *paired_levels;
    size_t setup_count, paired_count;
    bool *wanted; /* by key, until sealed */
};

/* `side` labels the runs. Among several files, one that cannot be read becomes a damaged run. */
int run_set_read(struct run_set *set, const char *const *paths, size_t path_count, int side, struct error *error);
/* For rows as they are measured, one run after the other. False when out of memory. */
bool run_set_add_row(struct run_set *set, const struct row *row, const char *path, int side);
int run_set_seal(struct run_set *set, struct error *error);
/* Lets a sealed set take more rows, after which it is sealed again. False when out of memory. */
bool run_set_reopen(struct run_set *set);
/* Its keys stay. */
void run_set_drop_last_run(struct run_set *set);
void run_set_free(struct run_set *set);

/* NO_NAME if no run has the key. */
size_t run_set_find(const struct run_set *set, const char *case_id, const char *metric);

/* NULL if the run has no row for the key. */
const struct entry *run_entry(const struct packed_run *run, size_t key);

/* A fact, named without "fact/": NULL if the run lacks its row, and "" or NAN if it is unknown. */
const struct entry *run_fact_entry(const struct run_set *set, const struct packed_run *run, const char *name);
const char *run_fact_words(const struct run_set *set, const struct packed_run *run, const char *name);
double run_fact_number(const struct run_set *set, const struct packed_run *run, const char *name);
struct physics run_physics(const struct run_set *set, const struct packed_run *run);

/* Whether it has a figure that may be judged or published, though perhaps a disturbed one. NULL has none. */
bool entry_has_figure(const struct entry *entry);

/* The level of each of its rounds in order, if they took turns with another run's. Otherwise NULL. */
const float *entry_paired_levels(const struct run_set *set, const struct entry *entry);

/* In a word or two: its answer, its status, or "absent" for NULL. Not for figures. */
const char *entry_words(const struct entry *entry);

/* Writes why a run's rows cannot be taken for all of it, or returns false. */
bool run_is_partial(const struct packed_run *run, struct error *why);

/* Equal, or the same number or truth value as a spreadsheet respells it. */
bool same_answer(const char *left, const char *right);

#endif

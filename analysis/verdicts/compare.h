/* Two sides of runs, judged. The verdicts are data, so that every command shows the same ones. */
#ifndef VERDICTS_COMPARE_H
#define VERDICTS_COMPARE_H

#include "analysis/verdicts/cohorts.h"

/* From worst to best. */
enum verdict {
    VERDICT_BROKEN, /* a status that got worse, or an error */
    VERDICT_MISSING,
    VERDICT_REGRESSION,
    VERDICT_CHANGED, /* an observation, or one status that is no pass for another */
    VERDICT_INCONCLUSIVE,
    VERDICT_FIXED,
    VERDICT_IMPROVEMENT,
    VERDICT_NOT_COMPARABLE,
    VERDICT_ADDED,
    VERDICT_SAME,
    VERDICT_COUNT
};

extern const char *const verdict_names[VERDICT_COUNT];

struct pair {
    const struct card *old, *new; /* `new` is NULL for a card that is missing, and `old` for one with no like */
    const struct card *card;      /* the one to name it by: `new`, or else `old` */
    struct card_verdict *verdict; /* until the decision is closed */
    bool replaces;                /* `new` stands on the host that `old` has left */
    enum likeness likeness;
    const char *absence_excuse; /* why a row may be missing, or NULL */
    const char *accepted;       /* why the card may be missing, or NULL */
    size_t first_finding, finding_count;
    size_t compared;             /* cells that say something about both sides */
    size_t gating, inconclusive; /* measurements that can fail the comparison, and those of them in doubt */
    size_t failures;
};

/* One cell of one pair. */
struct pair_finding {
    const struct pair *pair;
    const struct digest_cell *cell;
    const struct entry *old, *new; /* NULL where a side has no row */
    enum verdict verdict;
    bool measured; /* the figures below are set */
    bool gating;   /* a measurement that fails the comparison if it regresses */
    bool fails;
    uint8_t old_marks, new_marks;
    bool shared;                 /* a regression in which the card lost about as much as most did */
    const struct cohort *cohort; /* with which it regressed, or NULL */
    double old_value, new_value;
    double change, low, high; /* new against old, with its corrected interval: see change_of */
    const char *note;         /* why it does not gate or is in doubt; or "" */
    const char *accepted;     /* the accept file's reason, or NULL */
};

/* The findings that say the same of one cell on different cards, worst first. */
struct change {
    const struct pair_finding *const *findings;
    size_t count;
    const struct pair_finding *median; /* the one in the middle */
};

/* Something that differs between the machines of `pair_count` pairs. */
struct difference {
    const char *name, *old, *new, *unit;
    const struct pair *first_pair;
    size_t pair_count;
    bool fails;
    const char *accepted;
};

/* The measurements of one metric in one group of cases. */
struct group_mean {
    const char *group, *metric;
    bool in_points;
    double change; /* the geometric mean; for a share, the mean difference */
    size_t cells, verdicts[VERDICT_COUNT];
};

/* It must not move. */
struct comparison {
    struct decision decision;
    struct difference *differences; /* those that fail first */
    struct change *changes;         /* all but VERDICT_SAME: those that fail, then by verdict and size */
    struct group_mean *means;
    struct pair *pairs;
    struct pair_finding *findings; /* by pair, then case and metric */
    size_t difference_count, change_count, mean_count, pair_count, finding_count;
    size_t gating, inconclusive; /* over all pairs */
    bool between_models;         /* some pair is of two GPU models, so its timings do not gate */

    struct verdict_options options;
    struct digest digest;
    struct cohorts cohorts;
    struct card *cards;
    size_t card_count;
    const struct pair_finding **ranked;
};

enum side { SIDE_OLD, SIDE_NEW };

/* Each side is a file or a folder. comparison_free is due after any of these calls, whatever it returns. */
int compare_paths(struct comparison *comparison, const char *old, const char *new,
                  const struct verdict_options *options, struct error *error);
int compare_runs(struct comparison *comparison, const struct run *old, const struct run *new,
                 const struct verdict_options *options, struct error *error);
/* For runs of a sealed digest, which must outlive the comparison: each on its own side, or one against one. */
int compare_digested(struct comparison *comparison, const struct digest *digest, const struct digest_run *runs,
                     size_t count, const struct verdict_options *options, struct error *error);
int compare_digested_pair(struct comparison *comparison, const struct digest *digest, const struct digest_run *old,
                          const struct digest_run *new, const struct verdict_options *options, struct error *error);
void comparison_free(struct comparison *comparison);

/* "newly failing", "regression", "fixed" and so on. */
const char *finding_label(const struct pair_finding *finding);

/* True if only one side has the row and that is excused, or if the two cannot be compared. */
bool finding_is_uncompared(const struct pair_finding *finding);

/* Inconclusive in a way that counts. Cells that depend on the host are seldom within the threshold, and do not. */
bool finding_is_in_doubt(const struct pair_finding *finding);

/* One side in a word or two: its answer, its status, or "absent". Not for figures. */
const char *entry_words(const struct entry *entry);

#endif

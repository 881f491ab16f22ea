/*
 * What compare, drivers, fleet and health come to. Each card goes through four steps, which are the same for all of
 * them:
 *
 *   trust       Is a figure possible, whole and undisturbed?      run_set.c, trust.c
 *   yardstick   What should it be?                                compare.c, fleet.c, health.c
 *   difference  Is it worse, beyond the noise of both?            figures.c, pairs.c, answers.c, facts.c
 *   blame       What else changed, and who else shows it?         blame.c
 */
#ifndef VERDICTS_DECISION_H
#define VERDICTS_DECISION_H

#include "analysis/verdicts/accept.h"
#include "analysis/verdicts/cards.h"

#define DEFAULT_THRESHOLD 0.02

/* Which of OLD's cards NEW set out to measure, and so may be missing from it. */
enum coverage { COVERS_FLEET, COVERS_NODE, COVERS_ITS_CARDS };

struct verdict_options {
    double threshold; /* a share: the least change that counts */
    bool strict;
    bool new_chooses_cases; /* what NEW's selection left out was not wanted, and is no doubt */
    enum coverage new_covers;
    const struct filter *filter; /* or NULL */
    struct accept_list *accept;  /* or NULL; must outlive the decision, which points to its reasons */
    /* Optional: what a case claims, and where that is documented. False if it does not know the case. */
    bool (*look_up)(const char *case_id, const char **claim, const char **source);
};

/* From best to worst: a finding outranks a doubt. */
enum conclusion { CONCLUSION_FINE, CONCLUSION_NO_VERDICT, CONCLUSION_FINDING };

/* 0 for fine, 1 for a finding and 3 for no verdict. */
int exit_status_of(enum conclusion conclusion);

/* What became of one row, from worst to best. */
enum change {
    CHANGE_BROKEN, /* a status that got worse, a failure or an error */
    CHANGE_MISSING,
    CHANGE_REGRESSION,
    CHANGE_OTHER, /* another answer, or one status that is no pass for another */
    CHANGE_INCONCLUSIVE,
    CHANGE_FIXED,
    CHANGE_IMPROVEMENT,
    CHANGE_NOT_COMPARABLE,
    CHANGE_ADDED,
    CHANGE_NONE,
    CHANGE_COUNT
};

enum blame { BLAME_CARD, BLAME_NODE, BLAME_SOFTWARE, BLAME_COUNT };

/* One row of a card against its yardstick: a figure, a status or a fact. */
struct difference {
    const struct row_key *key;
    const char *expected, *got; /* in words */
    const char *note;           /* why it is not judged or is in doubt; else what the row says; or "" */
    const char *accepted;       /* the accept file's reason, or NULL */
    const char *topic;          /* of its cause, if it has weight or is what a tried driver gains or mends */
    /* For two figures, in levels; otherwise NAN. */
    float expected_level, level;
    float least_gain, most_gain;   /* given the uncertainty of both */
    float limit;                   /* the most that its families may lose; NAN if it does not gate */
    float excess;                  /* the loss that is sure, over that */
    uint8_t change, weight, blame; /* an enum change, conclusion and blame */
    uint8_t status;                /* of the card's row */
    bool was_so;                   /* the yardstick has the same status, or there is none */
    bool trusted;                  /* of figures: nothing would excuse a loss */
    bool unsettled;                /* of figures: they may differ, and more rounds would tell */
};

/* Who else has a cause. */
enum scope { SCOPE_CARD, SCOPE_NODE, SCOPE_EVERYWHERE };

/* Something that was found on a card, in one row or many. */
struct cause {
    enum conclusion weight; /* CONCLUSION_FINE for a remark */
    enum blame blame;       /* of a finding */
    enum scope scope;
    const char *topic;              /* the same words on every card that has it */
    const char *detail;             /* of a cause without rows; or "" */
    const char *remedy;             /* one sentence without its full stop, or "" */
    bool final;                     /* a doubt that no new run would lift */
    const struct difference **rows; /* the worst first */
    size_t row_count;
    double gain; /* for figures, the mean in levels; otherwise NAN */
};

/* From the most urgent. */
enum action {
    ACTION_DRAIN,    /* the card or its node fails */
    ACTION_RERUN,    /* it has no verdict, or none beyond what the software is blamed for */
    ACTION_HOLD,     /* it fails, and the software is to blame */
    ACTION_REPLACED, /* it is fine, and stands where another card was */
    ACTION_NONE,
    ACTION_COUNT
};

extern const char *const action_names[ACTION_COUNT], *const blame_names[BLAME_COUNT];

struct card_verdict {
    struct decision *decision;
    const struct card *card;
    const char *device, *pci_address; /* "" if unknown */
    struct difference *differences;   /* for each yardstick in turn, by key */
    struct cause *causes;             /* worst first, once the decision is closed */
    size_t difference_count, cause_count;
    size_t rows_measured, rows_judged; /* those that either side has, and those of them that the verdict rests on */
    bool worse_hardware;               /* a fact says so, accepted or not */
    enum conclusion conclusion;
    enum action action;

    /* From compare. For a card that is missing from NEW, `card` is its baseline too. */
    const struct card *baseline; /* NULL if OLD has none like it */
    bool replaces, other_model, new_software;
    /* From fleet. */
    size_t like;                /* cards with one number are alike; 0 for one that cannot be read */
    float medians[BOUND_COUNT]; /* its gain on the best of them, in levels, over its figures of each bound; or NAN */
    /* From health. */
    const char *basis;            /* of its limits: "reference", "published" or "physics"; otherwise NULL */
    double pin_share, link_share; /* its best bandwidth of the pin rate, its slower direction of the link's; or NAN */
};

/* A cause that all cards of a node have, or most cards of several nodes. */
struct shared_cause {
    const struct card *card; /* the first of them, whose cause follows */
    struct cause cause;
    size_t cards;
    double median, least, most; /* for figures, the changes of change_of; otherwise NAN */
};

/* It must not move. */
struct decision {
    const struct run_set *set;
    struct verdict_options options; /* whose accept list is never NULL */
    enum conclusion conclusion;
    struct card_verdict *cards; /* worst first, once closed */
    struct shared_cause *shared;
    size_t card_count, shared_count;
    struct names doubts; /* about the input as a whole */
    bool of_trial;       /* its runs took turns on one card, and each of `cards` is that card under one driver */

    struct packed_run *runs; /* copies of those that were given */
    struct card *all_cards;  /* of both sides */
    size_t run_count, all_card_count;
    struct accept_list accepts_nothing;
    struct names words;
    bool failed; /* out of memory, which decision_close reports */
};

/* For some runs of a sealed set, which must outlive it. decision_free is due, whatever this returns. */
int decision_open(struct decision *decision, const struct run_set *set, const struct packed_run *runs, size_t count,
                  const struct verdict_options *options, struct error *error);
void decision_free(struct decision *decision);

/* Once at most for each of all_cards. */
struct card_verdict *decision_add_card(struct decision *decision, const struct card *card);
void decision_doubt(struct decision *decision, const char *format, ...) PRINTF_LIKE(2);

/* These last as long as the decision. Running out of memory sets `failed`, and gives "" or NULL. */
const char *decision_words(struct decision *decision, const char *format, ...) PRINTF_LIKE(2);
void *decision_allocate(struct decision *decision, size_t count, size_t item_bytes);
/* The set's key for a row, or a new one if no run has it, as for "fact/driver" or "card/UUID". Never NULL. */
const struct row_key *decision_key(struct decision *decision, const char *case_id, const char *metric);

/* A difference of no weight, with no figures and no note. */
struct difference difference_of(const struct row_key *key, enum change change, const char *expected, const char *got);
void add_difference(struct card_verdict *verdict, const struct difference *difference);
bool difference_has_figures(const struct difference *difference);
/* "newly failing", "regression", "fixed" and so on. */
const char *difference_label(const struct difference *difference);

/* A cause that no row stands for. One with the same weight and topic is not added again. */
void add_cause(struct card_verdict *verdict, struct cause cause);
void add_remark(struct card_verdict *verdict, const char *topic, const char *detail);
void add_doubt(struct card_verdict *verdict, const char *topic, const char *detail, const char *remedy);

#endif

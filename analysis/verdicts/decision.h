/* What compare, fleet and health come to: a verdict on each card with its causes, and what the cards share. */
#ifndef VERDICTS_DECISION_H
#define VERDICTS_DECISION_H

#include "analysis/verdicts/accept.h"
#include "analysis/verdicts/cards.h"

#define DEFAULT_THRESHOLD 0.02

struct verdict_options {
    double threshold; /* a share: the least change that counts */
    bool strict;
    const struct filter *filter; /* or NULL */
    struct accept_list *accept;  /* or NULL; must outlive the verdicts, which point to its reasons */
};

/* From best to worst: a finding outranks a doubt. */
enum conclusion { CONCLUSION_FINE, CONCLUSION_NO_VERDICT, CONCLUSION_FINDING };

/* Something that was found on a card, in one row or many. */
struct cause {
    enum conclusion weight; /* CONCLUSION_FINE for a remark */
    const char *topic;      /* the same words on every card that has it */
    const char *detail;     /* of the first row, or of the worst figure */
    size_t rows;
    uint64_t signature;             /* equal on cards where the same rows make it */
    const struct digest_cell *cell; /* for figures, the worst; otherwise NULL */
    double difference, worst_loss;  /* for figures, in levels: the mean, and that cell's */
    bool shared;                    /* it is one of the decision's shared changes */
};

/* From the most urgent. */
enum action {
    ACTION_DRAIN,    /* it fails in a way of its own */
    ACTION_RERUN,    /* it has no verdict, or none beyond what the others share */
    ACTION_HOLD,     /* it fails only as most cards do */
    ACTION_REPLACED, /* it is fine, and stands where another card was */
    ACTION_NONE,
    ACTION_COUNT
};

extern const char *const action_names[ACTION_COUNT];

struct card_verdict {
    struct decision *decision;
    const struct card *card;
    const char *device, *pci_address; /* "" if unknown */
    struct cause *causes;             /* worst first, once the decision is closed */
    size_t cause_count;
    bool replaces;
    enum conclusion conclusion;
    enum action action;
    /* From health alone. */
    const char *basis;            /* of its limits: "reference" or "physics"; otherwise NULL */
    double pin_share, link_share; /* its best bandwidth of the pin rate, its slower direction of the link's; or NAN */
};

/* A cause that most cards have. For figures, the changes are those of change_of. */
struct shared_change {
    const struct cause *example;
    size_t cards;
    double median, least, most;
};

struct decision {
    const struct digest *digest;
    struct accept_list *accept; /* never NULL */
    struct accept_list accepts_nothing;
    double threshold;
    enum conclusion conclusion;
    struct card_verdict *cards; /* worst first, once closed */
    struct shared_change *shared;
    size_t card_count, shared_count, actions[ACTION_COUNT];
    struct names doubts; /* about the input as a whole */
    struct names words;
    bool failed; /* out of memory, which decision_close reports */
};

/* For at most `cards` cards of a sealed digest. It must not move. decision_free is due, whatever this returns. */
int decision_open(struct decision *decision, const struct digest *digest, size_t cards,
                  const struct verdict_options *options, struct error *error);
struct card_verdict *decision_add_card(struct decision *decision, const struct card *card);
void decision_doubt(struct decision *decision, const char *format, ...) PRINTF_LIKE(2);
/* Words that last as long as the decision. */
const char *decision_words(struct decision *decision, const char *format, ...) PRINTF_LIKE(2);

/* Causes that are alike in weight and topic become one. */
void add_cause(struct card_verdict *verdict, enum conclusion weight, const char *topic, const char *detail);
/* For a row: the topic is `what` and the start of its case id. */
void add_row_cause(struct card_verdict *verdict, enum conclusion weight, const char *what,
                   const struct digest_cell *cell, const char *detail);
/* For a figure that is `difference` levels from what it should be. */
void add_figure_cause(struct card_verdict *verdict, enum conclusion weight, const char *topic,
                      const struct digest_cell *cell, double difference);
/* The same for a failing figure in which the card lost as most cards did. */
void add_shared_figure(struct card_verdict *verdict, const char *topic, const struct digest_cell *cell,
                       double difference);

/* Concludes, and sorts the cards, so pointers to them end here. Without `sharing` each card stands alone. */
int decision_close(struct decision *decision, bool sharing, struct error *error);
void decision_free(struct decision *decision);

/* How many rows and facts fail, on all cards. */
size_t decision_failures(const struct decision *decision);

/* One sentence each, without the full stop. */
void describe_cause(const struct cause *cause, struct text *out);
void describe_shared(const struct shared_change *change, struct text *out);
/* "node3, device 1, 0000:3B:00.0", as far as that is known. */
void describe_place(const struct card_verdict *verdict, struct text *out);
/* What health read of the card, and where its limits come from. */
void describe_readings(const struct card_verdict *verdict, struct text *out);
/* How many cards are fine, and how many need each action, in whole sentences. */
void describe_counts(const struct decision *decision, struct text *out);

#endif

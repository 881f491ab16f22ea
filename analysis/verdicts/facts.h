/* Whether a card's facts are worse than its yardstick's: the link, memory, ECC, power, clocks and throttling. */
#ifndef VERDICTS_FACTS_H
#define VERDICTS_FACTS_H

#include "analysis/verdicts/decision.h"

struct fact_rule {
    const char *name;
    double (*grade)(const char *answer); /* higher is better; NAN if the answer says nothing */
    const char *remedy;
    double tolerance; /* the share by which a sound card's may be lower */
    bool either_way;  /* any change of one card counts */
    bool of_node;     /* it is the node's, and only cards of one host or one fleet should agree */
    bool of_model;    /* every card of a model should agree, whatever its site has set */
    bool of_site;     /* a site may set it, so the best card of a fleet is no measure */
    bool of_software; /* the driver decides it, and it cannot be read on a card that is in use */
    bool of_client;   /* it is what a process gets, which its library or an MPS server may withhold */
};

/* It ends with a rule that has no name. */
extern const struct fact_rule fact_rules[];

/* NULL if the fact, named without "fact/", is not judged. */
const struct fact_rule *fact_rule_named(const char *name);

/* False for the facts that tell runs or cards apart without saying how a machine is set up. */
bool fact_describes_machine(const struct row_key *key);

/* The worst answer among the card's runs; "" if none has one. */
const char *worst_fact(const struct run_set *set, const struct card *card, const struct fact_rule *rule);

bool fact_is_worse(const struct fact_rule *rule, const char *answer, const char *usual);

/* Holds the card's answer against the usual one, which is "" if unknown. One that can no longer be read is a doubt. */
void judge_fact(struct card_verdict *verdict, const struct fact_rule *rule, const char *usual);

/* Fails the card for a fact that reads `answer` and not `usual`, unless the accept file allows it. */
void fail_fact(struct card_verdict *verdict, const char *name, const char *answer, const char *usual);

/* Doubts the card if its run has a row for the fact, or for a counter, and could not learn what `usual` says. */
void doubt_lost_fact(struct card_verdict *verdict, const char *name, const char *usual);

/* Lists a fact that differs and is not judged. */
void note_fact(struct card_verdict *verdict, const char *name, const char *answer, const char *usual);

#define NOT_THROTTLED "not throttled"

#endif

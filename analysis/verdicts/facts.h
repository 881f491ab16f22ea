/* The facts that can be worse: the link, ECC, multiprocessors, GPUs, power, clocks and throttling. */
#ifndef VERDICTS_FACTS_H
#define VERDICTS_FACTS_H

#include "analysis/verdicts/decision.h"

struct fact_rule {
    const char *name;
    double (*grade)(const char *answer); /* higher is better; NAN if the answer says nothing */
    bool either_way;                     /* any change counts */
    bool of_host;                        /* only cards of one host, or a fleet's, should agree */
    bool of_model;                       /* every card of a model should agree, whatever its site has set */
};

/* It ends with a rule that has no name. */
extern const struct fact_rule fact_rules[];

/* NULL if the fact, named without "fact/", is not judged. */
const struct fact_rule *fact_rule_named(const char *name);

/* The worst answer among the card's runs; "" if none has one. */
const char *worst_fact(const struct digest *digest, const struct card *card, const struct fact_rule *rule);

bool fact_is_worse(const struct fact_rule *rule, const char *answer, const char *usual);

/* The accept file's reason for a fact that reads `answer` and not `usual`. Without one it fails the card, and is NULL.
 */
const char *fail_fact(struct card_verdict *verdict, const char *name, const char *answer, const char *usual);

/* What the card's runs say of throttling by heat or a brake, in a fact or a row's flags: "not throttled" if nothing. */
const char *card_throttling(const struct digest *digest, const struct card *card);
#define NOT_THROTTLED "not throttled"

/* A link such as "gen5 x16". Both numbers are 0 if it is unknown. */
struct link {
    unsigned lanes;
    double rate; /* GB/s each way, after the line code */
};

struct link link_of(const char *answer);

#endif

/* Many cards, each held against its like. */
#ifndef VERDICTS_FLEET_H
#define VERDICTS_FLEET_H

#include "analysis/verdicts/compare.h"
#include "analysis/verdicts/faults.h"

/* With fewer there is no majority. */
enum { FLEET_GROUP_LEAST = 3 };

struct member {
    const struct card *card;
    const struct fleet_group *group;
    struct card_verdict *verdict; /* until the decision is closed */
    const char *cpu;
    size_t slow, different;                      /* its symptoms that were not accepted; any makes it an outlier */
    size_t held[PART_COUNT], judged[PART_COUNT]; /* its rows, and those of them that stood against the others' */
    const struct symptom *symptoms;              /* worst first */
    size_t symptom_count;
};

/* Cards with one GPU model, architecture, CPU, driver and toolkit. */
struct fleet_group {
    struct member *members;
    size_t count, outliers;
    size_t usual_rows[PART_COUNT]; /* those that most of them have */
    size_t split;                  /* cells on which no answer has a majority */
    const struct digest_cell *first_split;
};

/* A fact that differs and is not judged only helps to explain the other two. */
enum symptom_kind { SYMPTOM_ANSWER, SYMPTOM_SLOW, SYMPTOM_FACT };

struct symptom {
    struct member *member;
    const struct digest_cell *cell;
    enum symptom_kind kind;
    const char *answer, *usual_answer; /* SYMPTOM_ANSWER and SYMPTOM_FACT */
    double value, usual_value, change; /* SYMPTOM_SLOW: against the group's median */
    const char *note, *accepted;
};

/* It must not move. */
struct fleet {
    struct decision decision;
    struct fleet_group *groups;
    struct member *members;   /* by group */
    struct symptom *symptoms; /* by member */
    size_t group_count, member_count, symptom_count;

    struct verdict_options options;
    struct digest digest;
    struct cohorts cohorts;
    struct card *cards;
};

/* fleet_free is due, whatever it returns. */
int fleet_survey(struct fleet *fleet, const char *const *paths, size_t path_count,
                 const struct verdict_options *options, struct error *error);
/* The same for a sealed digest, which must outlive the fleet. */
int fleet_survey_digested(struct fleet *fleet, const struct digest *digest, const struct verdict_options *options,
                          struct error *error);
void fleet_free(struct fleet *fleet);

/* The two halves of a survey of one group. Each returns false when out of memory. */
bool fleet_find_answers(struct fleet *fleet, struct fleet_group *group);
bool fleet_find_slow(struct fleet *fleet, struct fleet_group *group);
bool fleet_add_symptom(struct fleet *fleet, const struct symptom *symptom);

/* The revision of a cell that most of the group has, if any is that common. */
int fleet_usual_revision(const struct fleet_group *group, size_t cell);

#endif

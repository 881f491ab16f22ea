/* The ways to print a decision. Each appends to `out`, and sets out->failed if memory runs out. */
#ifndef CLI_PRINT_VERDICTS_H
#define CLI_PRINT_VERDICTS_H

#include "base/document/print.h"
#include "cli/judging.h"

/* What differs between the commands. */
struct verdict_form {
    const char *command;
    void (*append_for_people)(const struct decision *decision, const struct judging *judging, struct text *out);
    const char *csv_header;
    void (*append_csv)(const struct card_verdict *card, struct text *out);
    bool by_rows; /* its CSV has rows and not cards, and its text lists the accept file's unused entries */
};

extern const struct verdict_form comparison_form, trial_form, fleet_form, health_form;

/* For other programs, with a record for every card. */
void append_json(const char *command, const struct decision *decision, struct text *out);
void append_junit(const char *command, const struct decision *decision, struct text *out);
void append_prometheus(const char *command, const struct decision *decision, struct text *out);

#endif

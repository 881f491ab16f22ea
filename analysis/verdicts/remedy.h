/* What a person can do about a cause: mend it, measure it again, or accept it. */
#ifndef VERDICTS_REMEDY_H
#define VERDICTS_REMEDY_H

#include "analysis/verdicts/decision.h"

/* The cause's own remedy if it has one. One sentence without its full stop; "" for a remark. */
const char *remedy_for(const struct cause *cause);

/* The shell command that measures just the cause's rows again on that card; nothing if it has none. */
void append_rerun_command(const struct card_verdict *card, const struct cause *cause, struct text *out);

/* An accept file that allows what fails the closed decision, and nothing worse. */
void append_accept_file(const struct decision *decision, struct text *out);

#endif

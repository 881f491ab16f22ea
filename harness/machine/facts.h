/* The machine and the run, as rows of class `fact`. */
#ifndef HARNESS_MACHINE_FACTS_H
#define HARNESS_MACHINE_FACTS_H

#include "base/support/text.h"
#include "base/table/recorder.h"
#include "harness/machine/machine.h"

/* A run's identity, and the facts that are not the machine's. */
struct run_identity {
    char run[32], started[32], toolkit[32];
    const char *version, *command, *selection;
    bool strict;
    char trial[32];     /* in a trial of drivers, the installed one's run; otherwise "" */
    size_t trial_place; /* from 0 for that one */
};

/* Names a run that starts now. The caller sets the three pointers. */
void run_identity_start(struct run_identity *identity);

/* The row lives until the callback returns. */
typedef void fact_callback(void *context, const struct row *row);

/* Every fact but fact/complete. The same ids come whatever the machine is. */
void facts_each(const struct run_identity *identity, const struct machine *machine, fact_callback *callback,
                void *context);

/* Begins the recorder's files with those facts. The identity and the machine must outlive the recorder. */
int facts_begin_recording(const struct run_identity *identity, const struct machine *machine, struct recorder *recorder,
                          struct error *error);

/* Adds the id of every fact, in the order written, to a comma list. */
void facts_list(struct text *ids);
/* Adds the facts that only the end of a run tells. */
void facts_record_ending(const struct run_ending *ending, struct recorder *recorder);

#endif

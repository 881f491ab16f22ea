/* The runs that a report is about, what to call them, and how they compare. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "support/text.h"
#include "verdicts/compare.h"

/* As many as stay apart in one plot. */
enum { RUNS_SHOWN_MOST = 6 };

struct subject {
    const struct run *run;
    size_t number;                /* from 1 */
    const char *label;            /* its number, and what sets it apart from the others */
    const char *machine;          /* its GPU, driver and toolkit, or its CPU */
    struct comparison comparison; /* against the first run; empty for that one */
};

/* Running out of memory sets `failed` and yields empty strings and lists, so callers check once, at the end. */
struct report {
    struct subject *subjects;
    size_t count;
    const struct subject *shown, *end; /* the last runs, which get findings, figures and tables */
    const char *in_common;             /* what the runs' machines share */
    const struct verdict_options *options;
    struct arena arena;
    bool failed;
};

/* The runs and options must outlive the report. report_close is due whatever this returns. */
int report_open(struct report *report, const struct runs *runs, const struct verdict_options *options,
                struct error *error);
void report_close(struct report *report);

/* Both last as long as the report. */
void *report_allocate(struct report *report, size_t count, size_t item_bytes);
const char *report_format(struct report *report, const char *format, ...) PRINTF_LIKE(2);

/* "first, second", or the one that is not empty. */
const char *report_join(struct report *report, const char *first, const char *second);

/* A fact's positive number, or NAN; its words, or "". */
double fact_number(const struct run *run, const char *name);
const char *fact_text(const struct run *run, const char *name);

#endif

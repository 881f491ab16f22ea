/* What a report asks of its runs, the verdicts that answer it, and the runs that it shows in full. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "analysis/report/input.h"
#include "analysis/report/results.h"
#include "analysis/verdicts/series.h"
#include "base/document/document.h"

enum question { QUESTION_UPGRADE, QUESTION_FLEET, QUESTION_SERIES, QUESTION_RUN, QUESTION_UNTOLD };

/* A run that gets findings, figures and tables of its own. */
struct subject {
    struct report *report;
    const struct run *run;
    const struct packed_run *packed;
    size_t number;       /* from 1 */
    const char *label;   /* its number, and what sets it apart from the others */
    const char *machine; /* its GPU, driver and toolkit, or its CPU */
    bool whole;

    struct results all;
    struct results by_side;        /* the figures that may be published, of kernels that keep to one side of L2 */
    struct results with_uniform;   /* and of all others */
    struct results figures;        /* those without data that compresses, which outruns the pins */
    struct results host_transfers; /* of those, the copies between the GPU and the host's near node */
    double margin;                 /* see speedup_margin */
    double link_rate;              /* in one direction; NAN if the link is unknown or not PCIe */
    const char *link;              /* the same in words */
};

/* One machine's runs. */
struct history {
    struct series series;
    struct dated_run *runs; /* one for each night */
    size_t count;
    const char *place; /* its host and card, if the report has several histories; or "" */
};

/*
 * It must not move. Running out of memory sets `failed` and yields empty strings and lists, so callers check once, at
 * the end.
 */
struct report {
    const struct report_input *input;
    const struct verdict_options *options;
    enum question question;
    size_t room; /* for lists, as in summary.h */

    /* The answer: histories for a series, and otherwise a decision. */
    struct decision decision;
    struct run_set unfiltered; /* a lone run, as health takes it */
    struct history *histories;
    size_t history_count;

    struct matrix *matrices; /* of the hosts, that with the slowest pair of GPUs first */
    size_t matrix_count;

    struct subject subjects[RUNS_SHOWN_MOST];
    size_t count;
    const char *in_common; /* what the machines share */
    struct names labels;
    struct arena arena;
    bool failed;
};

/* The input and options must outlive the report. report_close is due whatever this returns. */
int report_open(struct report *report, const struct report_input *input, enum question question,
                const struct verdict_options *options, size_t room, struct error *error);
/* For the subject of a lone run, and nothing else: it has no options, decision or matrix. */
void report_open_unjudged(struct report *report, const struct report_input *input);
void report_close(struct report *report);

/* The part of report_open that finds the question, if it is untold, and has it judged. */
int report_judge(struct report *report, struct error *error);

/* Its GPU, driver and toolkit, or its CPU. */
const char *report_machine(struct report *report, const struct packed_run *run);

/* Both last as long as the report. */
void *report_allocate(struct report *report, size_t count, size_t item_bytes);
const char *report_format(struct report *report, const char *format, ...) PRINTF_LIKE(2);

/* "first, second", or the one that is not empty. */
const char *report_join(struct report *report, const char *first, const char *second);

/* Keeps the words as long as the report, and frees the text. */
const char *report_keep(struct report *report, struct text *words);

/* A fact's positive number, or NAN; its words, or "". */
double fact_number(const struct run *run, const char *name);
const char *fact_text(const struct run *run, const char *name);

#endif

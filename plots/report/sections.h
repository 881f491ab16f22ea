/* The parts of the page that are words and tables. Each appends HTML, or nothing if the runs have nothing for it. */
#ifndef PLOTS_REPORT_SECTIONS_H
#define PLOTS_REPORT_SECTIONS_H

#include "plots/report/html.h"
#include "plots/report/words.h"

void write_findings(struct text *out, struct study *study);
void write_verdicts(struct text *out, struct study *study);
void write_conformance(struct text *out, struct study *study);
void write_pointers(struct text *out, struct study *study);
void write_machines(struct text *out, struct study *study);

/* Items of the list of findings. */
void open_finding(struct text *out, enum status tone, const char *badge);
void close_finding(struct text *out);
void write_verdict_finding(struct text *out, struct study *study);
void write_measured_findings(struct text *out, struct study *study, const struct run *run);

/* Folds one run's part of a section, if there are several runs; the last is open. */
void open_run_part(struct text *out, const struct study *study, const struct subject *subject, const char *remark);
void close_run_part(struct text *out, const struct study *study);

#endif

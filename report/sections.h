/* The parts of the page that are words and tables. Each appends HTML, or nothing if the runs have nothing for it. */
#ifndef REPORT_SECTIONS_H
#define REPORT_SECTIONS_H

#include "report/parts.h"

void write_findings(struct text *out, struct report *report);
void write_verdicts(struct text *out, struct report *report);
void write_other_measurements(struct text *out, struct report *report);
void write_conformance(struct text *out, struct report *report);
void write_pointers(struct text *out, struct report *report);
void write_machines(struct text *out, struct report *report);

/* Items that write_findings puts in its list. */
void write_verdict_finding(struct text *out, struct report *report);
void write_measured_findings(struct text *out, struct report *report, const struct run *run);

#endif

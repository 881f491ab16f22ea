/* The parts of the page that are words and tables. Each appends HTML, or nothing if the runs have nothing for it. */
#ifndef REPORT_SECTIONS_H
#define REPORT_SECTIONS_H

#include "analysis/report/parts.h"

void write_findings(struct text *out, struct report *report);
void write_changes(struct text *out, struct report *report);
/* What write_findings has of a lone run, for each run that is shown among several. */
void write_findings_of_runs(struct text *out, struct report *report);
void write_bandwidths(struct text *out, struct report *report);
void write_transfers(struct text *out, struct report *report);
void write_allocations(struct text *out, struct report *report);
void write_other_measurements(struct text *out, struct report *report);
void write_conformance(struct text *out, struct report *report);
void write_pointers(struct text *out, struct report *report);
void write_machines(struct text *out, struct report *report);

/* Items that write_findings puts in its list. */
void write_health_finding(struct text *out, struct report *report);
void write_decision_findings(struct text *out, struct report *report);
void write_differences_finding(struct text *out, struct report *report);
void write_history_findings(struct text *out, struct report *report);
void write_measured_findings(struct text *out, struct report *report, const struct run *run);
void write_transfer_findings(struct text *out, struct report *report, const struct subject *subject);
void write_matrix_finding(struct text *out, struct report *report);
void write_allocation_findings(struct text *out, struct report *report, const struct run *run);

/* Parts of write_changes. */
void write_cards(struct text *out, struct report *report);
void write_outliers(struct text *out, struct report *report);
void write_comparison(struct text *out, const struct comparison *comparison);
void write_nights(struct text *out, struct report *report);

#endif

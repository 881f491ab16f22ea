/* What `report` and `show` say in words and tables. Each adds to the document, or nothing if the runs have nothing. */
#ifndef REPORT_SECTIONS_H
#define REPORT_SECTIONS_H

#include "analysis/report/words.h"

/* A page opens with its verdict and at most so many findings. */
enum { FINDINGS_OPEN_MOST = 5 };

/* Opens a finding beside the word for the conclusion. */
void open_verdict(struct document *doc, enum conclusion conclusion);

/* What the page is about. */
const char *report_title(struct report *report);

/* Of a history's last run against its first. */
enum conclusion last_conclusion(const struct history *history);
const char *last_cause(const struct history *history);

/* Of all the runs. */
void write_answer(struct document *doc, struct report *report);
void write_changes(struct document *doc, struct report *report);
void write_history_findings(struct document *doc, struct report *report);
void write_nights(struct document *doc, struct report *report);
void write_matrix_finding(struct document *doc, struct report *report);
void write_pointers(struct document *doc, struct report *report);
void write_machines(struct document *doc, struct report *report);

/* Of one run. The first includes the next seven. */
void write_run_findings(struct document *doc, const struct subject *subject);
void write_cautions(struct document *doc, const struct subject *subject);
void write_checks(struct document *doc, const struct subject *subject);
void write_chief_hint_findings(struct document *doc, const struct subject *subject);
void write_further_hint_findings(struct document *doc, const struct subject *subject);
void write_chief_speed_findings(struct document *doc, const struct subject *subject);
void write_further_speed_findings(struct document *doc, const struct subject *subject);
void write_allocation_findings(struct document *doc, const struct subject *subject);
void write_bandwidths(struct document *doc, const struct subject *subject);
void write_transfer_table(struct document *doc, const struct subject *subject);
void write_allocation_tables(struct document *doc, const struct subject *subject);
void write_other_measurements(struct document *doc, const struct subject *subject);
void write_conformance(struct document *doc, const struct subject *subject);

/* For `show`. `chosen` has an element for each row of the run. The first two start with the heading. */
void write_overview(struct document *doc, const struct subject *subject);
void write_cells(struct document *doc, const struct subject *subject, const bool *chosen);
void write_run_heading(struct document *doc, const struct subject *subject);
void write_best_hints(struct document *doc, const struct subject *subject);
struct results chosen_measurements(const struct subject *subject, const bool *chosen);

/* What a reader must see even while the run's findings are folded, or "". */
const char *run_remark(const struct subject *subject);

#endif

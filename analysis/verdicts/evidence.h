/* The tables behind a decision's summary. `room` is as in summary.h. */
#ifndef VERDICTS_EVIDENCE_H
#define VERDICTS_EVIDENCE_H

#include "analysis/verdicts/summary.h"

/* How the machines differ, the rows that changed, each bound's mean change, and what was not compared. */
void write_comparison_evidence(struct document *doc, const struct decision *decision, size_t room);

/* The groups of like cards, and the rows in which cards differ from their like. */
void write_fleet_evidence(struct document *doc, const struct decision *decision, size_t room);

#endif

/* What is wrong with a card's runs in themselves, whatever they are held against. */
#ifndef VERDICTS_FAULTS_H
#define VERDICTS_FAULTS_H

#include "analysis/verdicts/decision.h"

/*
 * Doubts the verdict for a run that is damaged or not whole, and for a figure that is missing or that physics forbids.
 * `card` is the verdict's own, or its baseline, in which case `whose` is "OLD: " and not "".
 */
void doubt_unsound_runs(struct card_verdict *verdict, const struct card *card, const char *whose);

/* Doubts it for `error` rows, and fails it for counters that rose, uncorrected errors and row remaps. */
void find_faults(struct card_verdict *verdict);

/* Fails it for `fail` rows, for a card that has no baseline to tell new ones from old. */
void find_failed_rows(struct card_verdict *verdict);

/* In GB/s each way; NAN unless the host's memory is known to be behind a PCIe link. */
double host_link_rate(const struct digest *digest, const struct digest_run *run);

/* What a cell's bandwidth, which counts both directions, comes to in the busier one. */
double one_way_share(const struct digest_cell *cell);

/* The parts of the suite. One that has nothing left to judge is a doubt, however well the others do. */
enum part { PART_ANSWERS, PART_DEVICE, PART_LINK, PART_CPU, PART_COUNT };

extern const char *const part_names[PART_COUNT];

enum part part_of(const struct digest_cell *cell);

#endif

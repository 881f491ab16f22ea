/* Whether a card has what its model should: memory, power, clocks and links. */
#ifndef VERDICTS_EQUIPMENT_H
#define VERDICTS_EQUIPMENT_H

#include "analysis/verdicts/decision.h"
#include "analysis/verdicts/models.h"

/* `path_rate` is that of a slower PCIe link above the card's own, or NAN. */
void judge_equipment(struct card_verdict *verdict, const struct model *model, double path_rate);

#endif

/* Whether a card is as fast as its model's reference run, its data sheet or physics says. */
#ifndef VERDICTS_SPEEDS_H
#define VERDICTS_SPEEDS_H

#include "analysis/verdicts/decision.h"
#include "analysis/verdicts/models.h"

/* The copy to the next device, which is where fact/nvlink_peer_rate leads. */
#define PEER_CASE "transfer/memcpy/from=device/to=device/to-device=1/size=256MiB"

/* The rate of a slower PCIe link above the card's own. NAN if there is none, or if the figures belie it. */
double slower_path_rate(const struct card_verdict *verdict, const struct standing *standings);

/* Also sets the verdict's basis and shares. A share stays NAN if nothing of its sort could be judged. */
void judge_speeds(struct card_verdict *verdict, const struct standing *standings, const struct model *model,
                  double path_rate);

#endif

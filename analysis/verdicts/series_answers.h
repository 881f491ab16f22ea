/* The statuses, answers and facts that changed in a series. */
#ifndef VERDICTS_SERIES_ANSWERS_H
#define VERDICTS_SERIES_ANSWERS_H

#include "analysis/verdicts/moves.h"

/* False when out of memory. */
bool series_find_answers(struct series *series);

#endif

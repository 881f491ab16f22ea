/*
 * What scattering rounds add to a limit. A cell that the host moves from round to round is moved as far from run to
 * run, when one state of the host lasts through all its rounds. Everything here is in levels.
 */
#ifndef VERDICTS_SCATTER_H
#define VERDICTS_SCATTER_H

#include "analysis/verdicts/decision.h"

/*
 * The scatter to go by, for each key that is measured in rounds; `scatter` is left as it is for the others.
 * Five rounds of one cell may agree by chance, so half of it comes from the cell's family that has most.
 */
void pool_scatter(struct decision *decision, const struct standing *standings, const struct standing *norms,
                  float *scatter);

/* That of the family's typical cell, in whichever side scatters more there. 0 if under two cells have one. */
double typical_scatter(struct decision *decision, const struct family *family, const struct standing *side,
                       const struct standing *other_side);

/*
 * How much a loss must exceed its floor by. A floor already allows for the scatter of a quiet host. Few rounds show
 * little of their scatter, so they widen this as they do the floor.
 */
double scatter_allowance(const struct row_key *key, unsigned rounds, double scatter);

#endif

/* Figures as files: the scripts, their data and the SVGs, laid out so that `gnuplot NAME.gp` works in the folder. */
#ifndef REPORT_FOLDER_H
#define REPORT_FOLDER_H

#include "analysis/report/figures.h"

/* Fails if writing would replace a file that was edited, or that memlens did not write. Results are never replaced. */
int folder_check_free(const char *folder, const struct figures *figures, bool force, struct error *error);

/* Creates the folder, but not its parent. */
int folder_write(const char *folder, const struct figures *figures, struct error *error);

#endif

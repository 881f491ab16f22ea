/* Where a sequence of levels, one a night, leaves its usual level: for good, or for a night or two. */
#ifndef VERDICTS_LEVEL_CHANGES_H
#define VERDICTS_LEVEL_CHANGES_H

#include <stdbool.h>
#include <stddef.h>

/* A change lasts if so many nights in a row show it. Nights without a figure are passed over. */
enum { LASTING_NIGHTS = 3 };

enum span { SPAN_LASTING, SPAN_BRIEF, SPAN_RECENT /* it still holds, and is too young to tell */ };

struct shift {
    enum span span;
    size_t first, settled, last;    /* it shows from the first, and the new level is taken from `settled` to `last` */
    size_t usual_first, usual_last; /* and the earlier level */
    double size;                    /* the new level less the usual one */
    bool gradual;                   /* it is a drift, and no night made half of it */
};

/*
 * Finds the shifts of more than `limit`, or of more than the scatter of the levels explains. A night without a figure
 * is NAN. `shifts` has room for one a night, and `scratch` for three numbers. Returns how many there are.
 */
size_t find_shifts(const double *levels, size_t nights, double limit, struct shift *shifts, double *scratch);

/* The median of the levels from `first` to `last`; NAN if none has a figure. */
double level_over(const double *levels, size_t first, size_t last, double *scratch);

#endif

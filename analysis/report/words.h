/* Numbers and cells as people say them. */
#ifndef REPORT_WORDS_H
#define REPORT_WORDS_H

#include "analysis/report/rows.h"

/* "18.75 MiB" */
struct word size_words(double bytes);

/* Enough significant digits to give a set-aside such as 15.625 MiB exactly. */
int size_digits(double amount);

/* Three significant digits or all of the whole part, without an exponent: "4630", "51.4". */
struct word number_words(double number);

/* The unit that suits the row's value, and how many of the row's own it holds. */
struct unit {
    const char *name;
    double scale;
};

struct unit unit_for(const struct row *row);

/* "6.64 µs", "43.1 GB/s" */
struct word value_words(const struct row *row);

/* The row's method, way, move, advice or call: "both ways at once". A value from another version is its own name. */
const char *axis_words(struct report *report, const struct row *row, const char *axis);

/* Its memory, and its data if that compresses. */
const char *kind_words(struct report *report, const struct row *row);

/* "two kernels in turn", for a row of the persistence group. */
const char *workload_words(const struct row *row);

/* How a programmer gives the row's hint: "cuda::annotated_ptr", "a window on the stream". */
const char *route_words(const struct row *row);
const char *hinted_array_words(const struct row *row);

/* The hint and what it is on, with a route and share that are not the usual ones: "streaming traffic". */
const char *hint_words(struct report *report, const struct row *row);

/* Puts groups in the order that the comma list has for their value of `axis`. */
void groups_order(struct groups groups, const char *axis, const char *list);

/* The same in the order of the catalogue, or of axis_words. Memory goes from the nearest to the GPU. */
void groups_order_as_catalogue(struct report *report, struct groups groups, const char *axis);

#endif

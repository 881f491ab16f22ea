/* Rows as RFC 4180 text. */
#ifndef TABLE_CSV_H
#define TABLE_CSV_H

#include "base/support/text.h"
#include "base/table/row.h"

/*
 * True for text that a spreadsheet would run as a formula, also behind leading apostrophes. Such text is written
 * with one more apostrophe in front, and a reader takes one off where this is true of the rest.
 */
bool csv_needs_guard(const char *string);

/* One field of text: guarded, quoted where needed, with bytes that are not UTF-8 replaced. */
void csv_append_text(struct text *out, const char *string);

/* Whole numbers in full, others to six significant digits, nothing for NAN. */
void csv_append_number(struct text *out, double number);
/* The number that a reader gets back. */
double csv_rounded(double number);

void csv_append_header(struct text *out);
void csv_append_row(struct text *out, const struct row *row);

#endif

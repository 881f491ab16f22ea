/* One CSV record as fields, and a field as a number. */
#ifndef TABLE_READ_FIELDS_H
#define TABLE_READ_FIELDS_H

#include "base/table/read_lines.h"

enum { READ_COLUMNS_MOST = 1024 };

/* Starts as {0}. The items are unquoted, have no spaces at either end, and last until the next split. */
struct fields {
    char *items[READ_COLUMNS_MOST];
    size_t count;
    size_t filled; /* how many are not empty */
    bool too_many; /* why fields_split_line failed, if it did */
    struct text storage;
};

/* Splits the current line alone. False if it is no whole record. */
bool fields_split_line(struct fields *fields, const struct lines *lines, char separator);

/* Splits the record that starts on the current line, reading on while a quote is open. */
int fields_split_record(struct fields *fields, struct lines *lines, char separator, struct error *error);

void fields_free(struct fields *fields);

struct spelled_number {
    double value;
    char mark;           /* '.', ',' or NUL */
    bool may_be_grouped; /* like 1,234: the mark could also separate thousands */
};

/* Reads a finite decimal number with either decimal mark. Returns what follows it, or NULL if there is none. */
const char *number_read(const char *string, struct spelled_number *number);

#endif

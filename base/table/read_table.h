/* The rows of one results file. read.h is the interface for commands. */
#ifndef TABLE_READ_TABLE_H
#define TABLE_READ_TABLE_H

#include <stdio.h>

#include "base/support/error.h"
#include "base/table/row.h"

enum { READ_SAMPLES_MOST = 1024 };

/* The row lasts for the call. Returning -1, with the error set, ends the reading. */
typedef int table_visitor(void *context, const struct row *row, size_t line, struct error *error);

/* `path` names the file in messages. */
int table_read(FILE *file, const char *path, table_visitor *visit, void *context, struct error *error);

#endif

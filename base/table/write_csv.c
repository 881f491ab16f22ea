/* The results table itself. */
#include "base/table/csv.h"
#include "base/table/writer.h"

static void begin(struct writing *writing)
{
    csv_append_header(&writing->piece);
}

static void add_row(struct writing *writing, const struct row *row, const char *accepted)
{
    (void)accepted; /* the file keeps what happened */
    csv_append_row(&writing->piece, row);
}

const struct writer csv_writer = {"output", .begin = begin, .row = add_row};

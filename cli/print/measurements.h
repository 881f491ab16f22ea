/* What `show` prints of runs, in each format. docs/formats.md describes those for programs. */
#ifndef CLI_PRINT_MEASUREMENTS_H
#define CLI_PRINT_MEASUREMENTS_H

#include "analysis/report/report.h"
#include "base/table/writer.h"
#include "cli/print/format.h"

enum { GAUGE_COMPLETE = METRIC_COUNT, GAUGE_ROWS, GAUGE_COUNT };

/* Starts as {0}, with a format. */
struct showing {
    enum output_format format;
    bool by_cell; /* for people: the chosen cases, in place of the overview */
    size_t runs;
    struct writing writing;          /* its piece is what is still to be printed */
    struct text gauges[GAUGE_COUNT]; /* Prometheus wants the samples of each together */
    bool failed;
};

/* `chosen` has an element for each row of the run. */
void show_run(struct showing *showing, const struct subject *subject, const bool *chosen);

/* Prints the rest and frees it. False if memory ran out at any time. */
bool show_end(struct showing *showing);

#endif

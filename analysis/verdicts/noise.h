/* Classes of cells that are alike in how much they move from one run to the next. */
#ifndef VERDICTS_NOISE_H
#define VERDICTS_NOISE_H

#include <stdbool.h>

#include "analysis/verdicts/inference.h"
#include "base/table/row.h"

enum noise_class {
    NOISE_DRAM_BANDWIDTH,
    NOISE_CACHE_BANDWIDTH,
    NOISE_HINTED_CACHE, /* what a hint keeps depends on where the pages happen to lie */
    NOISE_DRAM_LATENCY,
    NOISE_CACHE_LATENCY,
    NOISE_PERSISTENCE,
    NOISE_FULL_SET_ASIDE, /* how much of it overflows depends on where the pages happen to lie */
    NOISE_RESIDENT,
    /* These two stand for the three above in rows whose samples are from different pages, and so show that noise. */
    NOISE_PLACED,
    NOISE_PLACED_RESIDENT,
    NOISE_SPEEDUP,
    NOISE_LINK_BANDWIDTH,
    NOISE_LINK_BOTH_WAYS, /* one direction of two: hosts share their link out very differently */
    NOISE_LINK_LATENCY,
    NOISE_CPU_BANDWIDTH,      /* this and the following ones are on the CPU */
    NOISE_CPU_WRITE_COMBINED, /* reads of it make one short pass, since they may be a thousand times slower */
    NOISE_CPU_LATENCY,
    NOISE_DRIVER_BANDWIDTH,
    NOISE_DRIVER_LATENCY,
    NOISE_CONTEXT, /* one cell, but of a second's work */
    NOISE_CLASS_COUNT
};

/* What a figure is held against. */
enum likeness { SAME_CARD, OTHER_HOST, OTHER_CPU };

/* The factors by which a figure may be worse: the median of a large cohort, and a cell alone. */
struct limits {
    double cohort, cell;
};

struct noise_floor {
    const char *name, *title;
    double deviation; /* between runs of one card, in levels */
    double layout; /* between runs whose buffers lie on other pages. Repeats share a layout, so they cannot lower it */
    /* Only for the classes that depend on the host, whose scatter is far from normal and shared between cells. */
    struct limits same_card, other_host;
};

extern const struct noise_floor noise_floors[NOISE_CLASS_COUNT];

/* About the critical value of one default run against another. */
#define USUAL_CRITICAL 4.2

/* Two cards of one model differ by more than two runs of one card: an allowance, as a multiple of the floor. */
#define OTHER_CARD_FACTOR 2.0
/* The least such allowance for a kernel that the catalogue calls uneven. */
#define UNEVEN_DEVIATION 0.012

bool class_depends_on_host(enum noise_class noise);
bool is_on_cpu(enum noise_class noise);
bool is_share(enum noise_class noise);
bool is_placed(enum noise_class noise);

/* In levels. For the other classes, they are what one run a side shows without sampling error. */
struct limits limits_of(enum noise_class noise, enum likeness likeness);

/* The least loss in one cell, in levels, that noise is never allowed to explain. */
double large_loss(enum noise_class noise, enum likeness likeness);

enum noise_class noise_class_of(const struct row *row);

/* The scale on which noise adds: a share is its own level, and any other value has its logarithm. */
double level_of(enum noise_class noise, double value);
double value_at(enum noise_class noise, double level);

/* A difference of levels as people read it: in absolute points for a share, otherwise relative. 0.05 is 5%. */
double change_of(enum noise_class noise, double difference);

/* What replaces a noisy class's floor, and the critical value that goes with it, where the data show `deviation`. */
double own_noise(enum noise_class noise, double deviation);
double own_noise_critical(struct critical_values *corrected, double freedom);

#endif

/*
 * What exists. Each sort of thing has one table in this folder, whose order is the order that users see. The help, the
 * flags, the presets, the CTest tests, the verdicts and the report all read these tables.
 */
#ifndef CATALOGUE_CATALOGUE_H
#define CATALOGUE_CATALOGUE_H

#include "base/catalogue/ids.h"
#include "base/catalogue/needs.h"
#include "base/support/text.h"

/* The first member of every row. */
struct term {
    const char *name, *help;
    const char *tags; /* separated by spaces; in a list of names, @TAG stands for the terms that have it */
    int rank;         /* orders the terms of one tag, before their place in the table does */
};

/* Any of the tables, seen only as a list of terms. */
struct vocabulary {
    const char *title;
    const void *rows;
    size_t count, row_bytes;
};

extern const struct vocabulary all_groups, all_kernels, all_hints, all_routes, all_kinds, all_metrics, all_bounds;

const struct term *term_at(const struct vocabulary *vocabulary, size_t index);
/* The row's number, or the table's count if there is none. */
size_t term_index(const struct vocabulary *vocabulary, const char *name);
/* False also for the table's count, since a file from another version may hold a name that the table lacks. */
bool term_has_tag(const struct vocabulary *vocabulary, size_t index, const char *tag);

/* Appends to a comma list the names that have the tag, or all for NULL. Returns how many those are. */
size_t terms_append(const struct vocabulary *vocabulary, const char *tag, struct text *list);

extern const struct term counters[COUNTER_COUNT];

struct kernel_row {
    struct term term;
    unsigned reads, writes; /* arrays, each once a pass */
};

/* NULL if there is no such kernel. */
const struct kernel_row *kernel_named(const char *name);

struct route_row {
    struct term term;
    const char *hints; /* separated by spaces */
    unsigned needs;
};

extern const struct route_row routes[ROUTE_COUNT];

/* Whether a case id starts with a group. */
bool is_in_a_group(const char *case_id);

/* Where the pages are while the GPU works on them, from the nearest. */
enum memory_place { PLACE_CHIP, PLACE_DEVICE, PLACE_PEER, PLACE_HOST, PLACE_COUNT };
/* What the allocator made, which is the truth that pointer queries are checked against. */
enum memory_type { TYPE_DEVICE, TYPE_PINNED, TYPE_MANAGED, TYPE_PAGEABLE, TYPE_SHARED };

struct memory_kind {
    struct term term;
    enum memory_type type;
    enum memory_place place;
    unsigned needs;      /* to allocate it */
    unsigned gpu_needs;  /* in addition, for a kernel to reach it */
    bool write_combined; /* the CPU reads it uncached, and very slowly */
    bool compressible;   /* with suitable data it is faster than the pins */
};

extern const struct memory_kind memory_kinds[];

/* NULL if there is no such kind. */
const struct memory_kind *memory_kind_named(const char *name);
bool memory_kind_has_cpu_access(const struct memory_kind *kind);
/* Appends every kind to a comma list, the nearest to the GPU first. */
void memory_kinds_by_place(struct text *list);

enum better { BETTER_NEITHER, BETTER_HIGHER, BETTER_LOWER, BETTER_COUNT };

struct metric {
    struct term term;
    const char *unit;
    enum better better;
    double least, most;
};

extern const struct metric metrics[METRIC_COUNT];

/* NULL if there is no such metric. */
const struct metric *metric_named(const char *name);

struct bound_row {
    struct term term;
    const char *noise;
    double drift, between;
};

extern const struct bound_row bound_rows[BOUND_COUNT];

/* Whether a neighbour on the host can slow such a figure at all, and whether by any amount. */
bool is_measured_in_rounds(enum bound bound);
bool depends_on_host(enum bound bound);
/* Whether the node's CPUs set its pace, and not one card or its link. */
bool is_the_hosts_speed(enum bound bound);

/* What a run takes unless told otherwise, and what the judge's floors are for. */
enum { USUAL_ROUNDS = 5 };

#endif

/* The figures: each is a gnuplot script of that name in plots/, and a function that fills its data file. */
#ifndef REPORT_FIGURES_H
#define REPORT_FIGURES_H

#include "analysis/report/figure_data.h"

enum chapter {
    CHAPTER_NONE,
    CHAPTER_CHANGES,
    CHAPTER_HINTS,
    CHAPTER_GPU,
    CHAPTER_TRANSFERS,
    CHAPTER_ALLOCATION,
    CHAPTER_CPU,
    CHAPTER_POINTERS
};

/* What a figure is drawn once for. A heat map cannot overlay runs, so each has its own. */
enum drawn_for { FOR_REPORT, FOR_EACH_RUN, FOR_EACH_HISTORY, FOR_EACH_HOST, FOR_SLIDES };

enum figure_rank { LEADS, FOLLOWS };

struct figure_kind {
    const char *name;
    enum chapter chapter;
    enum figure_rank rank;
    enum drawn_for scope;
    void (*fill)(struct figure_data *data);
    const char *caption;
};

struct drawing {
    const struct figure_kind *kind;
    const char *name;  /* of its files */
    const char *label; /* if its kind has several, what sets it apart; or NULL */
    struct record *records;
    size_t record_count;
    struct text picture;
    struct error failure; /* why gnuplot did not draw it, or "" */
};

/* The same figures are laid out anew for each. */
enum medium { MEDIUM_PAGE, MEDIUM_PNG, MEDIUM_PDF, MEDIUM_PHONE, MEDIUM_COUNT };

extern const struct medium_row {
    const char *name, *suffix;
    const char *start, *end; /* what a whole file has in its first and last lines */
} media[MEDIUM_COUNT];

struct figures {
    enum medium medium;
    struct drawing *items;
    size_t count, left_out;
};

/* The figures that the runs have data for, for the page and not yet drawn. */
struct figures figures_of(struct report *report);
/* The one that only slides have. */
struct figures opening_slide(struct report *report);
/* For another medium: one for one on a phone, and otherwise a slide for each panel, as many as there is room for. */
struct figures figures_for(struct report *report, const struct figures *figures, enum medium medium);
void figures_free(struct figures *figures);

#define FIGURE(name, chapter, rank, scope, fill, caption) void fill(struct figure_data *data);
#include "analysis/report/figures.def"
#undef FIGURE

#endif

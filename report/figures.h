/* The figures: each is a gnuplot script of that name in plots/, and a function that fills its data file. */
#ifndef REPORT_FIGURES_H
#define REPORT_FIGURES_H

#include "report/figure_data.h"

enum chapter { CHAPTER_NONE, CHAPTER_CHANGES, CHAPTER_HINTS, CHAPTER_GPU, CHAPTER_CPU, CHAPTER_POINTERS };

struct figure_kind {
    const char *name;
    enum chapter chapter;
    bool one_run; /* a heat map cannot overlay runs, so each has its own */
    void (*fill)(struct figure_data *data);
    const char *caption;
};

struct figure {
    const struct figure_kind *kind;
    const struct subject *subject; /* if it shows one run */
    const char *name;              /* of its files */
    struct text data, svg;
    struct error failure; /* why gnuplot did not draw it, or "" */
};

struct figures {
    struct figure *items;
    size_t count;
};

/* The figures that the runs have data for, not yet drawn. */
struct figures figures_of(struct report *report);
void figures_free(struct figures *figures);

void fill_trend(struct figure_data *data);
void fill_speedup_grid(struct figure_data *data);
void fill_speedup(struct figure_data *data);
void fill_residency(struct figure_data *data);
void fill_set_aside_cost(struct figure_data *data);
void fill_hit_ratio(struct figure_data *data);
void fill_share(struct figure_data *data);
void fill_residency_map(struct figure_data *data);
void fill_kernels(struct figure_data *data);
void fill_bandwidth(struct figure_data *data);
void fill_memory_hints(struct figure_data *data);
void fill_latency(struct figure_data *data);
void fill_memory_latency(struct figure_data *data);
void fill_cpu_kernels(struct figure_data *data);
void fill_cpu_bandwidth(struct figure_data *data);
void fill_cpu_memory(struct figure_data *data);
void fill_query_latency(struct figure_data *data);

#endif

/* What is known of a model of GPU: its reference run in results/, and what has been published. */
#ifndef VERDICTS_MODELS_H
#define VERDICTS_MODELS_H

#include "analysis/verdicts/run_set.h"

/* The rows of results/ that are built into the program. references_free is due, whatever loading returns. */
struct references {
    struct run_set set;
};

int references_load(struct references *references, struct error *error);
void references_free(struct references *references);

/* A number is 0 where it is not known. */
struct data_sheet {
    const char *pattern;  /* for the GPU's name after a space */
    double pin_share;     /* that a sound card reaches */
    double gigabytes;     /* of memory, as sold */
    const char *link;     /* the least that servers give it, or NULL */
    bool on_board;        /* it sits on a board that joins it to its neighbours by NVLink */
    double coherent_rate; /* GB/s each way to a Grace processor */
};

struct model {
    const struct run_set *set;
    const struct packed_run *reference; /* or NULL */
    struct data_sheet sheet;
    bool is_slice, is_integrated, is_coherent;
};

/* A MIG slice has no reference, and of the data sheet only what concerns the link to the host. */
struct model model_of(const struct references *references, const struct run_set *set, const struct packed_run *run);

/* The reference's answer, or "". */
const char *model_fact(const struct model *model, const char *name);

#endif

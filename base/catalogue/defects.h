/* The defects that shipping toolkits are known to have. */
#ifndef CATALOGUE_DEFECTS_H
#define CATALOGUE_DEFECTS_H

enum defect {
    DEFECT_FRACTION_IGNORED,   /* every fraction below 1 acts as one sixteenth */
    DEFECT_HOST_PROPERTY_LOST, /* a tag or fraction property built on the host at run time does nothing */
    DEFECT_HOST_RANGE_GARBLED, /* a range property built on the host can fault the GPU */
    DEFECT_COUNT
};

#define CCCL_RELEASE(major, minor) ((major)*1000 + (minor))

struct defect_row {
    const char *name;
    int first, last; /* CCCL releases, both included; a release that has not been tried stays out */
    const char *symptom, *workaround, *reproducer;
};

extern const struct defect_row defects[DEFECT_COUNT];

#endif

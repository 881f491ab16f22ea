/* Sizes as users and case ids write them: 64MiB, 1.5GB, 4097, 0.5L2, and for the set-aside 0.5max and default. */
#ifndef HARNESS_MATRIX_QUANTITY_H
#define HARNESS_MATRIX_QUANTITY_H

#include "harness/machine/machine.h"

enum quantity_base { BASE_BYTES, BASE_L2, BASE_SET_ASIDE_MAX, BASE_SET_ASIDE_DEFAULT };

struct quantity {
    double factor;
    enum quantity_base base;
};

/* False for anything but a plain decimal number and a known unit, and for more than 1 TiB. */
bool quantity_parse(const char *text, struct quantity *quantity);

/* The one spelling that ids use. */
void quantity_format(struct quantity quantity, char *text, size_t capacity);

/* A multiple of L2 is rounded down to whole KiB. */
size_t quantity_bytes(struct quantity quantity, const struct gpu *gpu);

#endif

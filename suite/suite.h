#ifndef SUITE_SUITE_H
#define SUITE_SUITE_H

#include "harness/matrix/cell.h"

/* Every case that memlens has. */
extern const struct suite memlens_suite;

#endif

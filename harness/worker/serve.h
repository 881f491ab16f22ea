/* The worker's side: answers the parent's requests until the channel closes. */
#ifndef HARNESS_WORKER_SERVE_H
#define HARNESS_WORKER_SERVE_H

#include "harness/matrix/cell.h"

int worker_serve(const struct suite *suite, struct error *error);

#endif

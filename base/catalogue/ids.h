/* The rows that code names, as enumerations. Device code includes this too. */
#ifndef CATALOGUE_IDS_H
#define CATALOGUE_IDS_H

enum kernel {
#define KERNEL(id, ...) KERNEL_##id,
#include "base/catalogue/kernels.def"
#undef KERNEL
    KERNEL_COUNT
};

enum hint {
#define HINT(id, ...) HINT_##id,
#include "base/catalogue/hints.def"
#undef HINT
    HINT_COUNT
};

enum route {
#define ROUTE(id, ...) ROUTE_##id,
#include "base/catalogue/routes.def"
#undef ROUTE
    ROUTE_COUNT
};

enum counter {
#define COUNTER(id, ...) COUNTER_##id,
#include "base/catalogue/counters.def"
#undef COUNTER
    COUNTER_COUNT
};

enum bound {
#define BOUND(id, ...) BOUND_##id,
#include "base/catalogue/bounds.def"
#undef BOUND
    BOUND_COUNT
};

enum metric_id {
#define METRIC(id, ...) METRIC_##id,
#include "base/catalogue/metrics.def"
#undef METRIC
    METRIC_COUNT
};

#endif

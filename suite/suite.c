#include "suite/suite.h"

#define CHECK(name) extern const struct check name;
#define BENCHMARK(name) extern const struct benchmark name;
#include "suite/cases.h"

static const struct check *const checks[] = {
#define CHECK(name) &(name),
#define BENCHMARK(name)
#include "suite/cases.h"
    NULL,
};

static const struct benchmark *const benchmarks[] = {
#define CHECK(name)
#define BENCHMARK(name) &(name),
#include "suite/cases.h"
    NULL,
};

const struct suite memlens_suite = {checks, benchmarks};

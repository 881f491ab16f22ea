/* Google Benchmark, for C. */
#ifndef HARNESS_TIMING_SHIM_H
#define HARNESS_TIMING_SHIM_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct shim_job {
    const char *name;
    int repetitions;
    /* One repetition, which times itself. A negative time is a failure, after which it is not called again. */
    double (*repeat)(void *context);
    /* Optional. Gets the reported runs as JSON objects separated by commas, named exactly `name`. */
    void (*take_json)(void *context, const char *json);
    void *context;
};

/* Google Benchmark reads BENCHMARK_* as it is loaded. The first such setting, as NAME=VALUE, or NULL. */
const char *shim_foreign_setting(void);

/* Fills `seconds` with the time that Google Benchmark reports for each repetition. False unless all ran. */
bool shim_time(const struct shim_job *job, double *seconds);

#ifdef __cplusplus
}
#endif

#endif

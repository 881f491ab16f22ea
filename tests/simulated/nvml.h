#ifndef TESTS_SIMULATED_NVML_H
#define TESTS_SIMULATED_NVML_H

/* The simulated NVML's function of that name, or NULL. */
void *nvml_function_named(const char *name);

#endif

/*
 * A faulty driver: preloaded, it stands between a program and the real one, and makes the mistake that MEMLENS_FAULT
 * names. No fault touches memory that the program does not own, so none can fault the GPU.
 */
#ifndef TESTS_DRIVER_WRAPPER_H
#define TESTS_DRIVER_WRAPPER_H

#include <cuda.h>
#include <stdbool.h>

struct hook {
    const char *name;
    int since; /* the first version of the call with these parameters */
    void **real;
    void *replacement;
    struct hook *next;
};

void add_hook(struct hook *hook);

/* Starts the definition of a call's replacement, in which real_NAME is the driver's. */
#define HOOK(name, since, ...)                                                                                         \
    static CUresult (*real_##name)(__VA_ARGS__), hook_##name(__VA_ARGS__);                                             \
    __attribute__((constructor)) static void add_##name(void)                                                          \
    {                                                                                                                  \
        static struct hook hook = {#name, since, (void **)&real_##name, (void *)hook_##name, 0};                       \
        add_hook(&hook);                                                                                               \
    }                                                                                                                  \
    static CUresult hook_##name(__VA_ARGS__)

bool fault(const char *name);

/* Another call of the driver, for a replacement to make. */
void *driver_call(const char *name);
#define CALL_BY_NAME(name) ((__typeof__(name) *)driver_call(#name))
#define DRIVER(name) CALL_BY_NAME(name) /* which gets the name of its current version */

/* A stream that waits for no other. */
CUstream side_stream(void);
bool is_captured(CUstream stream);

/* What the real driver says, or 0. */
unsigned long long pointer_attribute(CUdeviceptr pointer, CUpointer_attribute attribute);

double now(void);
/* With that fault, spins until the call that began at `start` has taken `factor` times as long. Returns `result`. */
CUresult slowed(const char *name, double factor, double start, CUresult result);
#define SLOWED(name, factor, call)                                                                                     \
    __extension__({                                                                                                    \
        double start = now();                                                                                          \
        slowed(name, factor, start, call);                                                                             \
    })

#endif

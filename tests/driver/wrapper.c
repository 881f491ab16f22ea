/* Programs find the driver's calls with dlsym and cuGetProcAddress, so those are what is replaced. */
#include "wrapper.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static struct hook *hooks;
static const char *chosen;
static double slowdown; /* in place of each fault's own, or 0 */

/* In a trial of drivers, only the workers of a tried one have its links on the loader's path. */
void add_hook(struct hook *hook)
{
    const char *libraries = getenv("LD_LIBRARY_PATH"), *factor = getenv("MEMLENS_SLOWDOWN");

    chosen = getenv(libraries && strstr(libraries, "/memlens-driver-") ? "MEMLENS_TRIED_FAULT" : "MEMLENS_FAULT");
    slowdown = factor ? strtod(factor, NULL) : 0;
    hook->next = hooks;
    hooks = hook;
}

bool fault(const char *name)
{
    return chosen && strcmp(chosen, name) == 0;
}

static void *replaced(const char *name, size_t length, int version, void *address)
{
    for (struct hook *hook = hooks; address && hook; hook = hook->next) {
        if (strlen(hook->name) == length && strncmp(hook->name, name, length) == 0 && version >= hook->since) {
            *hook->real = address;
            return hook->replacement;
        }
    }
    return address;
}

static void *real_dlsym(void *library, const char *name)
{
    static void *(*real)(void *, const char *);
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5"};

    for (size_t i = 0; !real && i < sizeof versions / sizeof *versions; i++)
        real = (void *(*)(void *, const char *))dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return real ? real(library, name) : NULL;
}

/* A name that ends in _v2 is taken for the newest version, and a plain one for the oldest. */
void *dlsym(void *library, const char *name)
{
    size_t length = strcspn(name, "_");
    void *address = real_dlsym(library, name);

    return name[length] && strcmp(name + length, "_v2") != 0
               ? address
               : replaced(name, length, name[length] ? CUDA_VERSION : 0, address);
}

HOOK(cuGetProcAddress, 12000, const char *name, void **address, int version, cuuint64_t flags, void *status)
{
    CUresult result = real_cuGetProcAddress(name, address, version, flags, status);

    if (result == CUDA_SUCCESS && !(flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM))
        *address = replaced(name, strlen(name), version, *address);
    return result;
}

void *driver_call(const char *name)
{
    return real_dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
}

unsigned long long pointer_attribute(CUdeviceptr pointer, CUpointer_attribute attribute)
{
    static __typeof__(cuPointerGetAttributes) *ask;
    unsigned long long answer = 0;
    void *slot = &answer;

    if (!ask)
        ask = DRIVER(cuPointerGetAttributes);
    ask(1, &attribute, &slot, pointer);
    return answer;
}

double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

CUresult slowed(const char *name, double factor, double start, CUresult result)
{
    for (double end = fault(name) ? start + (slowdown > 0 ? slowdown : factor) * (now() - start) : 0;
         end > 0 && now() < end;)
        continue;
    return result;
}

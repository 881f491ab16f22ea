#include "libmemlens/src/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static struct {
    pthread_once_t once;
    void *library;
    struct driver table;
} loaded = {.once = PTHREAD_ONCE_INIT};

static CUresult not_in_this_driver(void)
{
    return CUDA_ERROR_NOT_FOUND;
}

/* The plain name serves a driver older than the header: cuEventElapsedTime got a version in 12.8. */
static void resolve(void *slot, const char *versioned_name, const char *plain_name)
{
    CUresult (*const missing)(void) = not_in_this_driver;
    void *address = dlsym(loaded.library, versioned_name);

    if (!address)
        address = dlsym(loaded.library, plain_name);
    memcpy(slot, address ? (const void *)&address : (const void *)&missing, sizeof address);
}

#define EXPANDED_NAME(name) #name
#define RESOLVE(name) resolve(&loaded.table.name, EXPANDED_NAME(name), #name);

static void load(void)
{
    loaded.library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (loaded.library) {
        DRIVER_FUNCTIONS(RESOLVE)
    }
}

const struct driver *driver_open(void)
{
    pthread_once(&loaded.once, load);
    return loaded.library ? &loaded.table : NULL;
}

const char *driver_error_name(CUresult result)
{
    const struct driver *driver = driver_open();
    const char *name = NULL;

    if (driver && driver->cuGetErrorName(result, &name) == CUDA_SUCCESS && name)
        return name;
    return "an unnamed driver error";
}

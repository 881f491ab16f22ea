/* Which release a file of the user-mode driver belongs to. No call tells, and the kernel module's may be another. */
#ifndef HARNESS_MACHINE_RELEASE_H
#define HARNESS_MACHINE_RELEASE_H

struct release {
    char name[32]; /* such as "595.45.04", or "" */
};

/* By the file's name, as in libcuda.so.595.45.04. */
struct release release_in_name(const char *path);

/* For libcuda: by its name, or else by what it holds. */
struct release release_of_library(const char *path);

#endif

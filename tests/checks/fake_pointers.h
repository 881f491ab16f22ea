/* A driver and a runtime that know one allocation, and can be made to answer wrongly about it. */
#ifndef TESTS_CHECKS_FAKE_POINTERS_H
#define TESTS_CHECKS_FAKE_POINTERS_H

#include <cuda_runtime_api.h>

#include "harness/memory/buffer.h"
#include "libmemlens/src/driver.h"

/* All zeros is a correct CUDA. */
struct pointer_faults {
    bool no_driver;
    CUresult driver_result;
    bool runtime_says_host, driver_says_host, managed_flag_lost, foreign_is_an_error, last_byte_unknown;
    bool kernel_reads_wrongly, no_alias_for_pageable;
    int ordinal_error;
    size_t size_error;
};

extern struct fake_pointers {
    struct pointer_faults faults;
    struct buffer buffer; /* made by trial_buffer or fake_allocate */
    bool pageable_access, host_granted, only_reserved;
    int singular_calls, plural_calls, handles_held;
} fake;

/* Forgets everything. */
void fake_reset(struct pointer_faults faults);

const struct buffer *fake_allocate(const char *kind, size_t bytes, int ordinal);

#endif

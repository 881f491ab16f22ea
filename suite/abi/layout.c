/* Sizes and alignments in host C, host C++ and a running kernel. */

#include "kernels/checks/layout.h"
#include "harness/trial/trial.h"
#if MEMLENS_HAVE_CUDA
#include "harness/trial/gpu.h"
#endif

#define NAME_OF(type) #type,

static const char *const type_names[LAYOUT_TYPE_COUNT] = {LAYOUT_TYPES(NAME_OF)};
static const struct layout in_c = LAYOUT_HERE;

static const char *signedness(bool is_signed)
{
    return is_signed ? "signed" : "unsigned";
}

static void record_c(struct trial *t)
{
    char what[96];

    for (size_t i = 0; i < LAYOUT_TYPE_COUNT; i++) {
        FORMAT_STRING(what, "%s size", type_names[i]);
        observe_number(t, what, in_c.types[i].size, "bytes");
        FORMAT_STRING(what, "%s alignment", type_names[i]);
        observe_number(t, what, in_c.types[i].alignment, "bytes");
    }
    observe_text(t, "char", "%s", signedness(in_c.char_is_signed));
    observe_text(t, "wchar_t", "%s", signedness((wchar_t)-1 < (wchar_t)1));
}

const struct check abi_layout_c = {
    .id = "abi/layout/c",
    .claim = "The size and alignment of each type in host C, and whether char is signed.",
    .source = "the platform's ABI",
    .strength = CLASS_OBSERVATION,
    .run = record_c,
};

static void round_trip(struct trial *t, const char *what, const void *pointer)
{
    volatile uintptr_t as_unsigned = (uintptr_t)pointer;
    volatile intptr_t as_signed = (intptr_t)pointer;

    expect_that(t, what, (void *)as_unsigned == pointer && (void *)as_signed == pointer,
                "expected the same pointer back from uintptr_t and intptr_t, got another");
#if MEMLENS_HAVE_CUDA
    volatile CUdeviceptr as_driver = (CUdeviceptr)pointer;

    expect_that(t, what, (void *)as_driver == pointer, "expected the same pointer back from CUdeviceptr, got another");
#endif
}

static void round_trips(struct trial *t)
{
    round_trip(t, "stack", &t);
    round_trip(t, "static", &in_c);
    round_trip(t, "heap", trial_allocate(t, 1));
    round_trip(t, "zero", NULL);
    round_trip(t, "all bits set", (void *)UINTPTR_MAX);
}

const struct check abi_host_round_trip = {
    .id = "abi/round-trip/host",
    .claim = "Host pointers survive intptr_t, uintptr_t and CUdeviceptr.",
    .source = "C11 7.20.1.4; CUdeviceptr",
    .run = round_trips,
};

#if MEMLENS_HAVE_CUDA
static void describe(const struct layout *layout, size_t index, char text[64])
{
    snprintf(text, 64, "%u bytes aligned to %u", layout->types[index].size, layout->types[index].alignment);
}

static void expect_as_in_c(struct trial *t, const struct layout *layout)
{
    char got[64], expected[64];

    for (size_t i = 0; i < LAYOUT_TYPE_COUNT; i++) {
        describe(layout, i, got);
        describe(&in_c, i, expected);
        expect_text(t, type_names[i], got, expected);
    }
    expect_text(t, "char", signedness(layout->char_is_signed), signedness(in_c.char_is_signed));
}

static void compare_cpp(struct trial *t)
{
    struct layout layout = layout_in_host_cpp();

    expect_as_in_c(t, &layout);
}

static void compare_kernel(struct trial *t)
{
    struct layout layout;

    if (RUNTIME_OK(t, layout_in_kernel, trial_scratch(t), &layout))
        expect_as_in_c(t, &layout);
}

const struct check abi_layout_cpp = {
    .id = "abi/layout/cpp",
    .claim = "Host C++, as nvcc compiles it, lays out each type as host C does.",
    .source = "the platform's ABI",
    .run = compare_cpp,
};

const struct check abi_layout_kernel = {
    .id = "abi/layout/kernel",
    .claim = "A running kernel sees each type as host C does.",
    .source = "nvcc follows the host's ABI",
    .needs = NEEDS_GPU,
    .run = compare_kernel,
};
#endif

/* Small macros that every layer from the harness up uses. */
#ifndef SUPPORT_COMMON_H
#define SUPPORT_COMMON_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* An empty array may be NULL, to which C forbids adding even 0. */
#define END_OF(array, count) ((count) ? (array) + (count) : (array))
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type takes none */
#define FOR_EACH(type, item, array, count) for (type *item = (array); item != END_OF(array, count); item++)
/* -1, 0 or 1, for qsort. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

/* Lets a table that every build has refer to something that only a CUDA build defines. */
#if MEMLENS_HAVE_CUDA
#define CUDA_ONLY(pointer) (pointer)
#else
#define CUDA_ONLY(pointer) NULL
#endif

#endif

/*
 * libmemlens: asks CUDA about memory from inside your own program. Plain C, usable from C++, and needs no CUDA header.
 * The library prints nothing and never exits. It opens the driver at run time, so programs start without one.
 */
#ifndef MEMLENS_H
#define MEMLENS_H

#include <stddef.h>
#include <stdint.h>

#define MEMLENS_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define MEMLENS_STATIC_ASSERT static_assert
#define MEMLENS_ALIGNOF alignof
extern "C" {
#else
#define MEMLENS_STATIC_ASSERT _Static_assert
#define MEMLENS_ALIGNOF _Alignof
#endif

/*
 * Stops the compilation unless `type` is laid out like a void *. That makes it safe to keep such a handle in a void *,
 * and to let CUDA write one there, as in cudaStreamCreate((cudaStream_t *)&void_pointer).
 */
#define MEMLENS_ASSERT_LIKE_VOID_POINTER(type)                                                                         \
    MEMLENS_STATIC_ASSERT(sizeof(type) == sizeof(void *) && MEMLENS_ALIGNOF(type) == MEMLENS_ALIGNOF(void *),          \
                          #type " must have the size and alignment of void *")

struct CUstream_st; /* cudaStream_t and CUstream point to this */
struct CUevent_st;  /* cudaEvent_t and CUevent point to this */

MEMLENS_ASSERT_LIKE_VOID_POINTER(struct CUstream_st *);
MEMLENS_ASSERT_LIKE_VOID_POINTER(struct CUevent_st *);
MEMLENS_ASSERT_LIKE_VOID_POINTER(uintptr_t);

/* CUDA's own names are checked too when its headers come first. */
#ifdef CUDART_VERSION
MEMLENS_ASSERT_LIKE_VOID_POINTER(cudaStream_t);
MEMLENS_ASSERT_LIKE_VOID_POINTER(cudaEvent_t);
#endif
#ifdef CU_STREAM_LEGACY
MEMLENS_ASSERT_LIKE_VOID_POINTER(CUstream);
MEMLENS_ASSERT_LIKE_VOID_POINTER(CUdeviceptr);
#endif

/* What the functions return. */
enum memlens_status { MEMLENS_OK = 0, MEMLENS_INVALID_ARGUMENT = 1 };

enum memlens_kind {
    MEMLENS_KIND_UNKNOWN = 0,  /* the driver could not be asked: none is installed, before cuInit, after a fork */
    MEMLENS_KIND_PAGEABLE = 1, /* no CUDA memory is there, which does not say that the address can be read */
    MEMLENS_KIND_PINNED = 2,   /* host memory that CUDA allocated or registered */
    MEMLENS_KIND_DEVICE = 3,
    MEMLENS_KIND_MANAGED = 4
};

struct memlens_pointer {
    enum memlens_kind kind;
    int device; /* holds the memory, or was current when host or managed memory was made; -1 if there is none */
    void *base; /* of the allocation, or of the whole reservation for cuMemMap memory; NULL if there is none */
    size_t size;
    uint64_t reserved[5]; /* set to zero */
};

/*
 * Says what kind of memory is at any address, without dereferencing it. It makes one driver call that is not an error
 * for foreign addresses, so compute-sanitizer stays quiet. It is thread-safe, does not initialise CUDA, creates no
 * context and leaves the runtime's last error alone. It fails only if `out` is NULL.
 */
MEMLENS_API int memlens_classify(const void *pointer, struct memlens_pointer *out);

enum memlens_access {
    MEMLENS_ACCESS_UNKNOWN = 0,
    MEMLENS_ACCESS_NO = 1,
    MEMLENS_ACCESS_YES = 2,
    MEMLENS_ACCESS_IF_MAPPED = 3 /* if the process has readable pages there, which CUDA cannot tell */
};

enum memlens_allocator {
    MEMLENS_ALLOCATOR_UNKNOWN = 0, /* also for memory that is not CUDA's */
    MEMLENS_ALLOCATOR_PLAIN = 1,   /* cudaMalloc and its like, registration, or a module's variable */
    MEMLENS_ALLOCATOR_POOL = 2,    /* the stream-ordered allocator */
    MEMLENS_ALLOCATOR_VMM = 3      /* cuMemAddressReserve, with or without a mapping */
};

struct memlens_pointer_details {
    struct memlens_pointer pointer;
    enum memlens_access host_access;
    enum memlens_access device_access; /* from the calling thread's current context; unknown without one */
    enum memlens_allocator allocator;
    void *host_address, *device_address; /* what each side must use; NULL where its access is no or unknown */
    uint64_t reserved[4];                /* set to zero */
};

/* The same promises and more answers, from several driver calls. */
MEMLENS_API int memlens_inspect(const void *pointer, struct memlens_pointer_details *out);

#ifdef __cplusplus
}
#endif

#endif

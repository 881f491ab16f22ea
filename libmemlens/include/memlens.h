/*
 * libmemlens: asks CUDA about memory from inside your own program. Plain C, usable from C++, and needs no CUDA header.
 * The library prints nothing and never exits. It opens the driver at run time, so programs start without one.
 */
#ifndef MEMLENS_H
#define MEMLENS_H

#include <stddef.h>
#include <stdint.h>

#define MEMLENS_API __attribute__((visibility("default")))

#ifdef __CUDACC__
#define MEMLENS_INLINE static inline __host__ __device__
#else
#define MEMLENS_INLINE static inline
#endif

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
enum memlens_status {
    MEMLENS_OK = 0,
    MEMLENS_INVALID_ARGUMENT = 1,
    MEMLENS_CUDA_FAILED = 2,   /* also for no driver, and no current context */
    MEMLENS_OUT_OF_MEMORY = 3, /* on the host */
    MEMLENS_UNCLEAR = 4,       /* timings do not tell L2's hits from its misses, or one side from the other */
    MEMLENS_CALLBACK_FAILED = 5,
    MEMLENS_ONE_SIDE = 6 /* this GPU's L2 shows no two sides */
};

/* The cause of a failure, in words. Functions that take one accept NULL. */
struct memlens_error {
    char message[256];
};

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
    void *base; /* of the allocation, or of the whole reservation for cuMemMap memory; NULL if not known */
    size_t size;
    uint64_t reserved[5]; /* set to zero */
};

/*
 * Says what kind of memory is at any address, without dereferencing it. It uses only a driver call that is no error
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

/*
 * Residency: what share of a buffer is in L2, and where, from timed loads of up to 8,192 sampled lines.
 *
 * These and the tuning functions work in the calling thread's current context. `stream` is a cudaStream_t or CUstream
 * that is not being captured; NULL is the legacy default stream. They wait for it, and other work on the GPU spoils
 * their timing. One object serves one thread at a time.
 */
struct memlens_residency;

enum { MEMLENS_MAP_PARTS = 64, MEMLENS_RESIDENCY_LEAST_BYTES = 65536 };

struct memlens_reading {
    double resident;               /* 0 to 1 */
    double error;                  /* the true share lies within this of it, with about 95% confidence */
    double map[MEMLENS_MAP_PARTS]; /* the share for each equal part of the buffer; NaN for one without samples */
};

/*
 * Calibrates on a buffer of any alignment, which must stay allocated and where it is. THIS EMPTIES L2 and demotes all
 * persisting lines, so call it before the work that you want to look at. For that it briefly allocates four times the
 * size of L2. The buffer is only read, and neither the set-aside nor any window changes.
 */
MEMLENS_API int memlens_residency_create(const void *buffer, size_t bytes, void *stream,
                                         struct memlens_residency **residency, struct memlens_error *error);

/* Waits for the stream, then looks. Looking loads the sampled lines, so run the work again before the next reading. */
MEMLENS_API int memlens_residency_read(struct memlens_residency *residency, struct memlens_reading *reading,
                                       struct memlens_error *error);

/* Before the context is destroyed. Accepts NULL. */
MEMLENS_API void memlens_residency_destroy(struct memlens_residency *residency);

/* Tuning: the set-aside and access-policy window that make your own work fastest. */
struct memlens_setting {
    size_t set_aside;        /* cudaLimitPersistingL2CacheSize */
    const void *window_base; /* hits in the window persist */
    size_t window_bytes;     /* 0 for no window */
    float hit_ratio;
    int misses_stream; /* the window's missProp: streaming if set, and otherwise normal */
    int variant;       /* which of your kernel variants to run, from 0 */
    int index;         /* one number is always one setting; 0 is the untouched baseline */
};

/*
 * Enqueues work in `stream`, whose window and set-aside are already the candidate's, and returns 0. Anything else ends
 * the search. A replayed graph ignores a later window: capture again when candidate->index changes. The first two steps
 * after a change are not timed. A gain is confirmed under new indices, and so on fresh captures.
 */
typedef int memlens_callback(void *user, const struct memlens_setting *candidate, void *stream);

struct memlens_candidate {
    struct memlens_setting setting;
    double speedup; /* over the baseline, as seen during the search; slow candidates are timed only once */
};

enum { MEMLENS_VARIANTS_MOST = 16 };

/* Zero it, then set what you need. */
struct memlens_workload {
    const void *hot; /* the device buffer that the work reads again and again */
    size_t hot_bytes;
    void *stream;
    memlens_callback *step;  /* one whole, repeatable step of the work */
    memlens_callback *reset; /* optional: runs before every step, and is not timed */
    void *user;
    int variants; /* how many kernel variants `step` can choose from; 0 means one. Variant 0 is today's code */
    struct memlens_candidate *ranking; /* optional: gets the candidates, fastest first */
    size_t ranking_capacity;
    /*
     * Set it if the step is meant to change the hot data, as a stencil does. Otherwise a change that `reset` does not
     * undo ends the search with MEMLENS_INVALID_ARGUMENT, so that a training step is not run thousands of times.
     */
    int changes_hot;
    double seconds; /* the search ends within this time of its first step; 0 means 10 */
    uint64_t reserved[2];
};

enum memlens_advice {
    MEMLENS_ADVICE_APPLY = 0, /* all others mean: change nothing */
    MEMLENS_ADVICE_ALREADY_RESIDENT = 1,
    MEMLENS_ADVICE_TOO_LARGE = 2,
    MEMLENS_ADVICE_NO_EFFECT = 3, /* nothing that was tried made the buffer persist */
    MEMLENS_ADVICE_NO_GAIN = 4,   /* something did, or that could not be measured, but the step was not surely faster */
    MEMLENS_ADVICE_UNAVAILABLE = 5, /* no control of the set-aside: MIG, MPS, or a GPU before sm_80 */
    MEMLENS_ADVICE_OUT_OF_TIME = 6  /* `seconds` did not suffice to try every method and confirm a gain */
};

struct memlens_tuning {
    enum memlens_advice advice;
    const char *reason;                     /* the advice in words; static */
    struct memlens_setting setting;         /* the baseline, unless the advice is to apply it */
    double speedup, low, high;              /* the median of fresh, interleaved runs and its 95% interval; else 1 */
    double baseline_seconds;                /* of one step */
    double resident_before, resident_after; /* the hot buffer's share in L2 after a step; NaN if unclear */
    double copy_speed;                      /* of an unhinted copy under the setting, as a share of its speed now */
    size_t ranked;                          /* how many candidates went to the workload's `ranking` */
    uint64_t reserved[4];
};

/*
 * Searches the set-aside, the window and the variants against the state that it finds. Among ties variant 0 wins, and
 * then the smallest set-aside. It runs up to thousands of steps, and refuses one whose work the stream does not wait
 * for. Whatever happens, the set-aside and the stream's window are afterwards as they were; L2 has been emptied.
 */
MEMLENS_API int memlens_tune(const struct memlens_workload *workload, struct memlens_tuning *tuning,
                             struct memlens_error *error);

/* What memlens_apply replaced. */
struct memlens_undo {
    uint64_t opaque[12];
};

/* Sets the context's set-aside and the stream's window; running the variant is up to you. `undo` may be NULL. */
MEMLENS_API int memlens_apply(const struct memlens_setting *setting, void *stream, struct memlens_undo *undo,
                              struct memlens_error *error);

/* Waits for the stream, puts both back, and demotes all persisting lines. */
MEMLENS_API int memlens_restore(const struct memlens_undo *undo, struct memlens_error *error);

/* Plans: tuning over several buffers, also for kernels and graphs that a stream's window does not reach. */
enum { MEMLENS_AXES_MOST = 8, MEMLENS_STEPS_MOST = 16 };

struct memlens_axis {
    size_t count;     /* 0 for no axis */
    ptrdiff_t stride; /* in bytes */
};

/* `bytes` at `base`, all in one allocation. A strided view repeats them along its axes. */
struct memlens_buffer {
    const void *base;
    size_t bytes;
    struct memlens_axis axes[MEMLENS_AXES_MOST];
};

/* One of several steps that a plan must serve, such as one model at two batch sizes. */
struct memlens_step {
    memlens_callback *run;
    double weight; /* how often it runs, against the others; with 0 it only must not get slower */
};

struct CUgraph_st; /* cudaGraph_t and CUgraph point to this */

/* Zero it, then set what you need. The members that a memlens_workload has too mean the same. */
struct memlens_program {
    const struct memlens_buffer *buffers; /* in any allocations */
    size_t buffer_count;
    void *stream;
    memlens_callback *step, *reset;
    void *user;
    int variants;
    /*
     * Optional: captures the work anew, for `step` to launch from then on. It is called before the first step and again
     * while a gain is confirmed, so that no advice rests on one lucky capture.
     */
    memlens_callback *capture;
    /*
     * Optional, both or neither: where you keep the graph that `step` launches, whose nodes may then get windows, and a
     * callback that replaces the step's executable with a new one from that graph. A plan calls it too.
     */
    struct CUgraph_st *const *graph;
    memlens_callback *instantiate;
    /* Optional, in place of `step`. The plan shortens their weighted mean time, and slows none by over 1%. */
    const struct memlens_step *steps;
    int step_count;
    int changes_hot;
    double seconds;
    uint64_t reserved[1];
};

enum memlens_method {
    MEMLENS_METHOD_NONE = 0,
    MEMLENS_METHOD_SET_ASIDE = 1,    /* the set-aside or the variant alone */
    MEMLENS_METHOD_WINDOW = 2,       /* the stream's window */
    MEMLENS_METHOD_NODE_WINDOWS = 3, /* a window for each kernel node that is handed a kept buffer */
    MEMLENS_METHOD_MARKS = 4         /* persisting reads of our own: the lines stay for any kernel, stream or graph */
};

struct memlens_plan;

struct memlens_plan_summary {
    struct memlens_tuning tuning; /* its shares in L2 are of all buffers together */
    enum memlens_method method;
    enum memlens_access window_reaches; /* whether a stream's window makes the step's own accesses persist */
    double scatter;                     /* the share by which two timings of the untouched step differed */
    const double *kept;                 /* for each buffer, the share that is to persist; lives as long as the plan */
    const double *step_speedups;        /* for each step; lives as long as the plan */
    double renew_seconds;               /* how often to call memlens_plan_renew; 0 if the plan was not seen to fade */
    uint64_t reserved[2];
};

/*
 * Searches as memlens_tune does, with every method, and chooses which buffers to keep. A plan that changes nothing is
 * applied like any other. The buffers, and what `graph` and `user` point to, must last while it is in use.
 * `summary` may be NULL.
 */
MEMLENS_API int memlens_plan_create(const struct memlens_program *program, struct memlens_plan **plan,
                                    struct memlens_plan_summary *summary, struct memlens_error *error);

/*
 * Makes a plan again without a search, from a summary that you have kept: its `method`, its `kept` and its setting,
 * whose `window_base` is ignored. The GPU must be of the same model, and the buffers of the same sizes and in the same
 * order. The program needs no step, and its `capture` is called once.
 */
MEMLENS_API int memlens_plan_load(const struct memlens_program *program, const struct memlens_plan_summary *saved,
                                  struct memlens_plan **plan, struct memlens_error *error);

/*
 * Puts the plan in force for work in `stream`, after waiting for it. All or nothing. The set-aside and the persisting
 * lines belong to the context, so while a plan is applied, neither another plan nor a search is accepted there.
 */
MEMLENS_API int memlens_plan_apply(struct memlens_plan *plan, void *stream, struct memlens_error *error);

/* Enqueues an applied plan's marking again, and does not wait. The other methods renew their lines in every step. */
MEMLENS_API int memlens_plan_renew(struct memlens_plan *plan, void *stream, struct memlens_error *error);

/* Waits for the stream that it was applied in, puts back what was there, and demotes all persisting lines. */
MEMLENS_API int memlens_plan_undo(struct memlens_plan *plan, struct memlens_error *error);

/* Undoes it first if it is applied. Accepts NULL. */
MEMLENS_API void memlens_plan_destroy(struct memlens_plan *plan);

struct memlens_share {
    double resident, error; /* as in a memlens_reading */
};

/*
 * Fills in each buffer's share in L2 after a step. The buffers may have any size. A look at one buffer displaces the
 * lines of others, so for each of them L2 is emptied, an applied plan is renewed, and three steps are run.
 * With MEMLENS_UNCLEAR the buffers without a figure have NaN, and the others are valid.
 */
MEMLENS_API int memlens_census(const struct memlens_program *program, struct memlens_share *shares,
                               struct memlens_error *error);

/*
 * Sides: a large GPU's L2 has two, and each multiprocessor and each chunk of memory belongs to one. A multiprocessor
 * that loads from the other side keeps a second copy on its own. Of an aligned pair of chunks, each side has one.
 */
struct memlens_sides;

enum { MEMLENS_CHUNK_BYTES = 4096, MEMLENS_PAGE_BYTES = 2 << 20, MEMLENS_NO_SIDE = 255 };

/* Sides are 0 and 1. All maps of one GPU number them alike. */
struct memlens_side_map {
    const unsigned char *multiprocessors; /* the side of each, by %smid; MEMLENS_NO_SIDE for a number that has none */
    const unsigned char *pages;           /* the side of each page's first chunk */
    uintptr_t first_page;                 /* the address of the page in which the buffer begins */
    uint32_t mask;                        /* each of these bits of an address changes the side */
    uint32_t multiprocessor_count;        /* of entries */
};

/*
 * Learns the GPU's rule from timed atomics, and maps a buffer in this GPU's own memory. The buffer must be writable, as
 * 0 is added to some of its words, and its address and size must be multiples of 4. The map holds while the buffer
 * keeps its physical pages. Context and stream are as for residency. Under MIG the result is MEMLENS_UNCLEAR.
 */
MEMLENS_API int memlens_sides_create(void *buffer, size_t bytes, void *stream, struct memlens_sides **sides,
                                     struct memlens_error *error);

/* The map with its tables in device memory, to pass to a kernel, or in host memory. They live as long as `sides`. */
MEMLENS_API struct memlens_side_map memlens_sides_for_kernel(const struct memlens_sides *sides);
MEMLENS_API struct memlens_side_map memlens_sides_for_host(const struct memlens_sides *sides);

/* Before the context is destroyed. Accepts NULL. */
MEMLENS_API void memlens_sides_destroy(struct memlens_sides *sides);

/* The side of an address in the buffer. */
MEMLENS_INLINE unsigned memlens_sides_at(struct memlens_side_map map, const void *address)
{
    uint32_t bits = (uint32_t)(uintptr_t)address & map.mask;

    for (unsigned shift = 16; shift; shift /= 2)
        bits ^= bits >> shift;
    return (bits & 1) ^ map.pages[((uintptr_t)address - map.first_page) / MEMLENS_PAGE_BYTES];
}

#ifdef __CUDACC__
/* The side of the multiprocessor that runs this thread. Preemption can move a block, so read it once for the block. */
static inline __device__ unsigned memlens_sides_here(struct memlens_side_map map)
{
    unsigned self;

    asm volatile("mov.u32 %0, %%smid;" : "=r"(self));
    return self < map.multiprocessor_count && map.multiprocessors[self] == 1;
}
#endif

#ifdef __cplusplus
}
#endif

#endif

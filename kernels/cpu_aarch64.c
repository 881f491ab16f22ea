/* NEON has no intrinsics for the non-temporal pair instructions. */
#include "kernels/cpu.h"

#define FINISH_STREAMING() __asm__ volatile("dmb ishst" ::: "memory")
#define COPY_INTERLEAVED false

#define NAMED(name) neon_##name
#define TARGET
#define VECTOR_BYTES 16
#define LOAD_STREAMING(v, p) __asm__ volatile("ldnp %q0, %q1, [%2]" : "=w"((v)[0]), "=w"((v)[1]) : "r"(p) : "memory")
#define STORE_STREAMING(p, v) __asm__ volatile("stnp %q0, %q1, [%2]" ::"w"((v)[0]), "w"((v)[1]), "r"(p) : "memory")
#include "kernels/cpu_loops.h"

static const struct cpu_code neon = {"neon", NULL, neon_read, neon_write, neon_copy};

const struct cpu_code *const cpu_codes[] = {&neon, NULL};

/*
 * What a cubin says beside its code, which nvdisasm prints only together with all of the cubin's data. NVIDIA does not
 * document the records; `cuobjdump -elf` shows them by name.
 */
#ifndef BINARIES_CUBIN_H
#define BINARIES_CUBIN_H

#include "analysis/binaries/origins.h"
#include "base/support/store.h"

struct span {
    const unsigned char *bytes;
    size_t size;
};

/* Starts as {0}, which describes no function. */
struct cubin {
    size_t code_bytes;
    struct span symbols, symbol_names;
    struct names functions;
    struct span *records; /* by function */
    bool failed;          /* out of memory */
};

/* False if it is no whole ELF file. The bytes must outlive the cubin. */
bool cubin_read(struct cubin *cubin, struct span file);
void cubin_free(struct cubin *cubin);

struct function_facts {
    size_t arguments_at;                                    /* in constant bank 0 */
    uint32_t pointers[ARGUMENT_BYTES_MOST / POINTER_BYTES]; /* what each 64-bit word from there on would be */
    struct span driver_calls; /* the 32-bit offsets of the instructions that call the driver's functions */
    bool driver_only_prints;  /* all such functions are of that sort */
};

void cubin_describe(const struct cubin *cubin, const char *symbol, struct function_facts *facts);

/* The pointer whose high half is at that byte of constant bank 0, or NO_POINTER. */
uint32_t pointer_ending_at(const struct function_facts *facts, size_t byte);

/* Whether the call at that offset of the function's code is of printf or assert. */
bool call_only_prints(const struct function_facts *facts, size_t offset);

/* The same by the callee's name. Those two touch no memory that a hint is for. */
bool function_only_prints(const char *symbol);

#endif

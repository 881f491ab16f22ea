#include "analysis/binaries/cubin.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

/* Empty unless all of it is inside. */
static struct span part_of(struct span whole, size_t at, size_t size)
{
    return size && at <= whole.size && size <= whole.size - at ? (struct span){whole.bytes + at, size}
                                                               : (struct span){0};
}

/* Little-endian; 0 beyond the end. */
static size_t number_at(struct span whole, size_t at, size_t size)
{
    struct span part = part_of(whole, at, size);
    size_t number = 0;

    while (part.size)
        number = number << 8 | part.bytes[--part.size];
    return number;
}

#define FIELD(span, type, member) number_at(span, offsetof(type, member), sizeof((type){0}.member))

static const char *string_at(struct span table, size_t at)
{
    return at < table.size && !table.bytes[table.size - 1] ? (const char *)table.bytes + at : "";
}

static struct span section_header(struct span file, size_t number)
{
    return part_of(file, FIELD(file, Elf64_Ehdr, e_shoff) + number * sizeof(Elf64_Shdr), sizeof(Elf64_Shdr));
}

static struct span section(struct span file, size_t number)
{
    struct span header = section_header(file, number);

    return part_of(file, FIELD(header, Elf64_Shdr, sh_offset), FIELD(header, Elf64_Shdr, sh_size));
}

static void add_function(struct cubin *cubin, const char *symbol, struct span records)
{
    size_t number = MAKE_ROOM(cubin->records, cubin->functions.count) ? names_add(&cubin->functions, symbol) : NO_NAME;

    cubin->failed |= number == NO_NAME;
    if (number != NO_NAME)
        cubin->records[number] = records;
}

bool cubin_read(struct cubin *cubin, struct span file)
{
    static const char records[] = ".nv.info.";
    size_t count = FIELD(file, Elf64_Ehdr, e_shnum), names = FIELD(file, Elf64_Ehdr, e_shstrndx);

    if (file.size < sizeof(Elf64_Ehdr) || memcmp(file.bytes, ELFMAG "\2\1", SELFMAG + 2) != 0)
        return false;
    /* Numbers too large for the file's header are in the first section's. */
    if (!count && FIELD(file, Elf64_Ehdr, e_shoff))
        count = FIELD(section_header(file, 0), Elf64_Shdr, sh_size);
    if (names == SHN_XINDEX)
        names = FIELD(section_header(file, 0), Elf64_Shdr, sh_link);
    for (size_t i = 0; i < count; i++) {
        struct span header = section_header(file, i);
        const char *name = string_at(section(file, names), FIELD(header, Elf64_Shdr, sh_name));

        if (!header.size)
            return false;
        if (starts_with(name, ".text."))
            cubin->code_bytes += FIELD(header, Elf64_Shdr, sh_size);
        if (starts_with(name, records))
            add_function(cubin, name + strlen(records), section(file, i));
        if (FIELD(header, Elf64_Shdr, sh_type) == SHT_SYMTAB) {
            cubin->symbols = section(file, i);
            cubin->symbol_names = section(file, FIELD(header, Elf64_Shdr, sh_link));
        }
    }
    return true;
}

void cubin_free(struct cubin *cubin)
{
    names_free(&cubin->functions);
    free(cubin->records);
}

bool function_only_prints(const char *symbol)
{
    return same_string(symbol, "vprintf") || same_string(symbol, "__assertfail");
}

/* `numbers` are those of symbols, 32 bits each. */
static bool all_only_print(const struct cubin *cubin, struct span numbers)
{
    for (size_t at = 0; at < numbers.size; at += 4) {
        struct span symbol = part_of(cubin->symbols, number_at(numbers, at, 4) * sizeof(Elf64_Sym), sizeof(Elf64_Sym));

        if (!function_only_prints(string_at(cubin->symbol_names, FIELD(symbol, Elf64_Sym, st_name))))
            return false;
    }
    return true;
}

/* The record has 32 bits of no use here, and then 16 each for the argument's number and its first byte. */
static void add_argument(struct function_facts *facts, struct span record, size_t size)
{
    size_t first = number_at(record, 6, 2);

    for (size_t word = (first + POINTER_BYTES - 1) / POINTER_BYTES;
         word < (first + size) / POINTER_BYTES && word < COUNT_OF(facts->pointers); word++)
        facts->pointers[word] = pointer_at(number_at(record, 4, 2), word * POINTER_BYTES - first);
}

/* A record starts with a byte for its form, one for its subject, and 16 bits that in one form count the rest. */
void cubin_describe(const struct cubin *cubin, const char *symbol, struct function_facts *facts)
{
    enum { HEAD_BYTES = 4, FORM_WITH_SIZE = 4 };
    enum { PARAM_CBANK = 0x0A, EXTERNS = 0x0F, KPARAM_INFO = 0x17, KPARAM_INFO_V2 = 0x45, SYSCALL_OFFSETS = 0x46 };
    size_t number = names_find_pair(&cubin->functions, symbol, "");
    struct span all = number == NO_NAME ? (struct span){0} : cubin->records[number];

    *facts = (struct function_facts){.arguments_at = SIZE_MAX};
    for (size_t at = 0, size; at < all.size; at += HEAD_BYTES + size) {
        size_t subject = number_at(all, at + 1, 1);

        size = all.bytes[at] == FORM_WITH_SIZE ? number_at(all, at + 2, 2) : 0;

        struct span record = part_of(all, at + HEAD_BYTES, size);

        if (subject == PARAM_CBANK)
            facts->arguments_at = number_at(record, 4, 2);
        else if (subject == KPARAM_INFO)
            add_argument(facts, record, number_at(record, 10, 2) >> 2);
        else if (subject == KPARAM_INFO_V2)
            add_argument(facts, record, number_at(record, 8, 2));
        else if (subject == EXTERNS)
            facts->driver_only_prints = all_only_print(cubin, record);
        else if (subject == SYSCALL_OFFSETS)
            facts->driver_calls = record;
    }
}

uint32_t pointer_ending_at(const struct function_facts *facts, size_t byte)
{
    size_t at = byte - facts->arguments_at;

    return byte > facts->arguments_at && at < ARGUMENT_BYTES_MOST && at % POINTER_BYTES == POINTER_BYTES / 2
               ? facts->pointers[at / POINTER_BYTES]
               : NO_POINTER;
}

bool call_only_prints(const struct function_facts *facts, size_t offset)
{
    for (size_t at = 0; facts->driver_only_prints && at < facts->driver_calls.size; at += 4)
        if (number_at(facts->driver_calls, at, 4) == offset)
            return true;
    return false;
}

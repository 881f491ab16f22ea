#include "analysis/binaries/origins.h"

enum { FIRST_IN_ARGUMENTS = POINTER_TO_VARIABLE + 1 };

uint32_t pointer_at(size_t argument, size_t byte)
{
    return argument < ARGUMENTS_MOST && byte < ARGUMENT_BYTES_MOST
               ? (uint32_t)(FIRST_IN_ARGUMENTS + argument * ARGUMENT_BYTES_MOST + byte)
               : NO_POINTER;
}

#define PLACE (UINT32_C(1) << 31)

uint32_t place_of_argument(size_t argument)
{
    return argument < ARGUMENTS_MOST ? PLACE + (uint32_t)argument : NO_POINTER;
}

static int argument_of(uint32_t pointer)
{
    return pointer > POINTER_TO_VARIABLE ? (int)((pointer - FIRST_IN_ARGUMENTS) / ARGUMENT_BYTES_MOST) : NO_ARGUMENT;
}

/* Inserts it in order. With no room left the last one drops out, and counts as something unknown. */
static void include_pointer(struct origin *origin, uint32_t pointer)
{
    for (uint32_t *slot = origin->pointers; slot < origin->pointers + POINTERS_MOST; slot++) {
        uint32_t held = *slot;

        if (held == pointer)
            return;
        if (held == NO_POINTER || (pointer != NO_POINTER && pointer < held)) {
            *slot = pointer;
            pointer = held;
        }
    }
    origin->may_be_other |= pointer != NO_POINTER;
}

int origin_order(const struct origin *a, const struct origin *b)
{
    if (a->may_be_other != b->may_be_other)
        return ORDER(a->may_be_other, b->may_be_other);
    for (int i = 0; i < POINTERS_MOST; i++)
        if (a->pointers[i] != b->pointers[i])
            return ORDER(a->pointers[i], b->pointers[i]);
    return ORDER(2 * a->may_be_offset + a->may_be_small, 2 * b->may_be_offset + b->may_be_small);
}

bool origin_include(struct origin *origin, struct origin other)
{
    struct origin before = *origin;

    for (int i = 0; i < POINTERS_MOST && other.pointers[i]; i++)
        include_pointer(origin, other.pointers[i]);
    origin->may_be_small |= other.may_be_small;
    origin->may_be_offset |= other.may_be_offset;
    origin->may_be_other |= other.may_be_other;
    return origin_order(&before, origin) != 0;
}

struct origin origin_loaded_from(struct origin place, size_t byte)
{
    struct origin loaded = {.may_be_other = place.may_be_other || place.may_be_offset || place.may_be_small};

    for (int i = 0; i < POINTERS_MOST && place.pointers[i]; i++) {
        uint32_t pointer = place.pointers[i] < PLACE ? NO_POINTER : pointer_at(place.pointers[i] - PLACE, byte);

        origin_include(&loaded, (struct origin){{pointer}, .may_be_other = pointer == NO_POINTER});
    }
    return loaded;
}

struct origin origin_without_places(struct origin origin)
{
    for (int i = 0; i < POINTERS_MOST; i++) {
        origin.may_be_other |= origin.pointers[i] >= PLACE;
        origin.pointers[i] = origin.pointers[i] < PLACE ? origin.pointers[i] : NO_POINTER;
    }
    return origin;
}

struct origin origin_of_terms(unsigned terms, const struct origin inputs[3])
{
    struct origin result = {.may_be_offset = (terms & TERM_OFFSET) != 0, .may_be_other = !terms};
    bool has_pointer = false;

    for (int i = 0; i < 3; i++) {
        if (!(terms >> i & TERM_A))
            continue;
        if (origin_order(&inputs[i], &(struct origin){0}) == 0)
            return inputs[i];
        has_pointer |= inputs[i].pointers[0] && !inputs[i].may_be_offset;
        origin_include(&result, inputs[i]);
    }
    if (has_pointer && !(terms & ONE_OF_THE_TERMS))
        result.may_be_small = result.may_be_offset = false;
    return result;
}

struct origin origin_of_address(struct origin origin)
{
    origin.may_be_other |= origin.may_be_offset || !origin.pointers[0];
    origin.may_be_small = origin.may_be_offset = false;
    return origin;
}

int origin_argument(const struct origin *origin)
{
    int argument = origin->may_be_other ? NO_ARGUMENT : argument_of(origin->pointers[0]);

    for (int i = 1; i < POINTERS_MOST && origin->pointers[i]; i++)
        argument = argument_of(origin->pointers[i]) == argument ? argument : NO_ARGUMENT;
    return argument;
}

bool origin_names(const struct origin *origin, int argument, int byte)
{
    for (int i = 0; i < POINTERS_MOST; i++)
        if (byte == ANY_BYTE ? argument_of(origin->pointers[i]) == argument
                             : origin->pointers[i] == pointer_at((size_t)argument, (size_t)byte))
            return true;
    return false;
}

uint32_t pointer_in_common(const struct origin *a, const struct origin *b)
{
    for (int i = 0; i < POINTERS_MOST; i++)
        for (int j = 0; j < POINTERS_MOST; j++)
            if (a->pointers[i] > POINTER_TO_VARIABLE && a->pointers[i] == b->pointers[j])
                return a->pointers[i];
    return NO_POINTER;
}

void describe_origin(const struct origin *origin, struct text *out)
{
    for (int i = 0; i < POINTERS_MOST && origin->pointers[i]; i++) {
        uint32_t pointer = origin->pointers[i], byte = (pointer - FIRST_IN_ARGUMENTS) % ARGUMENT_BYTES_MOST;

        text_append(out, i ? " or " : "");
        if (pointer == POINTER_TO_VARIABLE)
            text_append(out, "variable");
        else
            text_printf(out, "%d%s%.0u", argument_of(pointer), byte ? "+" : "", byte);
    }
    if (origin->may_be_other)
        text_append(out, origin->pointers[0] ? " or unknown" : "unknown");
}

#include "analysis/binaries/values.h"

#include <string.h>

#include "analysis/binaries/policy_bits.h"

static const struct bits unknown = {0};

static uint64_t low_bits(uint64_t count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static struct bits exactly(uint64_t number)
{
    return (struct bits){UINT64_MAX, number};
}

static bool is_exact(struct bits bits)
{
    return bits.known == UINT64_MAX;
}

static struct bits cut_to(struct bits bits, unsigned width)
{
    return (struct bits){bits.known | ~low_bits(width), bits.ones & low_bits(width)};
}

static struct bits in_common(struct bits a, struct bits b)
{
    uint64_t known = a.known & b.known & ~(a.ones ^ b.ones);

    return (struct bits){known, a.ones & known};
}

/* With no room left, the alternatives give way to what they have in common. */
static bool include_bits(struct value *value, struct bits bits)
{
    for (unsigned i = 0; i < value->count; i++)
        if (in_common(value->alternatives[i], bits).known == value->alternatives[i].known)
            return false;
    if (value->count == ALTERNATIVES_MOST)
        while (value->count)
            bits = in_common(bits, value->alternatives[--value->count]);
    value->alternatives[value->count++] = bits;
    return true;
}

bool value_include(struct value *value, const struct value *other)
{
    bool grew = other->may_be_default && !value->may_be_default;

    value->may_be_default |= other->may_be_default;
    for (unsigned i = 0; i < other->count; i++)
        grew |= include_bits(value, other->alternatives[i]);
    return grew;
}

static uint64_t where_it_may_be(struct bits bits, unsigned bit)
{
    return bit ? bits.ones | ~bits.known : ~bits.ones;
}

static struct bits look_up(unsigned table, struct bits a, struct bits b, struct bits c)
{
    uint64_t may_be[2] = {0};

    for (unsigned row = 0; row < 8; row++)
        may_be[table >> row & 1] |=
            where_it_may_be(a, row & 4) & where_it_may_be(b, row & 2) & where_it_may_be(c, row & 1);
    return (struct bits){may_be[0] ^ may_be[1], may_be[1] & ~may_be[0]};
}

static struct bits shifted_left(struct bits bits, uint64_t count)
{
    return (struct bits){bits.known << count | low_bits(count), bits.ones << count};
}

static struct bits either_set(struct bits a, struct bits b)
{
    return look_up(TABLE_A | TABLE_B, a, b, unknown);
}

/* Compilers move, shift and join fields with it, and those uses keep what is known of a. */
static struct bits multiply_add(struct bits a, struct bits b, struct bits c)
{
    if (!is_exact(b))
        return unknown;
    if (is_exact(a) || !b.ones)
        a = exactly(a.ones * b.ones);
    else
        a = b.ones & (b.ones - 1) ? unknown : shifted_left(a, (uint64_t)__builtin_ctzll(b.ones));
    if (is_exact(a) && is_exact(c))
        return exactly(a.ones + c.ones);
    return where_it_may_be(a, 1) & where_it_may_be(c, 1) ? unknown : either_set(a, c);
}

/* -1 if it is not known. */
static float as_float(struct bits bits)
{
    uint32_t word = (uint32_t)bits.ones;
    float number;

    memcpy(&number, &word, sizeof number);
    return is_exact(cut_to(bits, 32)) ? number : -1;
}

static struct bits with_share(struct bits policy, float share)
{
    enum { SHIFT = 32 + POLICY_SHARE_SHIFT };

    /* ptxas rounds so. */
    return either_set(
        policy,
        shifted_left(share > 0 && share <= 1 ? exactly((uint64_t)(share * 15.99F)) : cut_to(unknown, 4), SHIFT));
}

static struct bits compute(struct formula formula, struct bits a, struct bits b, struct bits c)
{
    switch (formula.operation) {
    case OP_LOGIC:
        return look_up(formula.table, a, b, c);
    case OP_SHIFT_LEFT:
        return is_exact(b) && b.ones < formula.width ? shifted_left(a, b.ones) : unknown;
    case OP_SHIFT_RIGHT:
        a = cut_to(a, formula.width);
        return is_exact(b) && b.ones < formula.width ? (struct bits){~(~a.known >> b.ones), a.ones >> b.ones} : unknown;
    case OP_MULTIPLY_ADD:
        return multiply_add(a, b, c);
    case OP_PACK:
        return either_set(cut_to(a, 32), shifted_left(b, 32));
    case OP_EQUAL:
    case OP_UNEQUAL:
        a = cut_to(a, formula.width);
        b = cut_to(b, formula.width);
        return is_exact(a) && is_exact(b) ? exactly((a.ones == b.ones) == (formula.operation == OP_EQUAL)) : unknown;
    case OP_TRUNCATE:
        return as_float(a) >= 0 && as_float(a) < 1e9F ? exactly((uint64_t)as_float(a)) : unknown;
    case OP_ADD_SHARE:
        return with_share(a, as_float(b));
    default:
        return unknown;
    }
}

static void include_cut(struct value *result, const struct value *input, unsigned width)
{
    result->may_be_default |= input->may_be_default;
    for (unsigned i = 0; i < input->count; i++)
        include_bits(result, cut_to(input->alternatives[i], width));
}

struct value value_of_formula(struct formula formula, const struct value inputs[3])
{
    struct value result = {0}, numbers[3];

    for (int i = 0; i < 3; i++)
        numbers[i] = inputs[i].may_be_default ? VALUE_UNKNOWN : inputs[i];
    if (formula.operation == OP_MOVE) {
        include_cut(&result, &inputs[0], formula.width);
        return result;
    }
    for (const struct bits *c = numbers[2].alternatives; c < numbers[2].alternatives + numbers[2].count; c++) {
        if (formula.operation == OP_SELECT) {
            for (unsigned truth = 0; truth < 2; truth++)
                if (where_it_may_be(*c, truth) & 1)
                    include_cut(&result, &inputs[!truth], formula.width);
            continue;
        }
        for (unsigned a = 0; a < numbers[0].count; a++)
            for (unsigned b = 0; b < numbers[1].count; b++)
                include_bits(&result,
                             cut_to(compute(formula, numbers[0].alternatives[a], numbers[1].alternatives[b], *c),
                                    formula.width));
    }
    return result;
}

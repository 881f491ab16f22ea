#include "analysis/binaries/policy.h"

#include <string.h>

#include "base/catalogue/catalogue.h"

const char *hint_name(enum hint hint)
{
    return hint == HINT_UNKNOWN ? "unknown" : term_at(&all_hints, hint)->name;
}

static bool is_known(struct bits word, uint32_t field)
{
    return (word.known & field) == field;
}

static struct policy decode(struct bits word)
{
    static const enum hint priorities[] = {HINT_GLOBAL, HINT_STREAMING, HINT_PERSISTING, HINT_NORMAL};
    uint32_t ones = (uint32_t)word.ones, mode = ones & POLICY_MODE, sixteenths = (ones >> POLICY_SHARE_SHIFT & 15) + 1;
    struct policy policy = {priorities[ones >> POLICY_PRIORITY_SHIFT & 3], NO_DEFECT, ""};
    const char *rest = ones & POLICY_REST_STREAMS ? ", the rest streaming" : "";

    if (!is_known(word, 0xFF000000))
        return (struct policy){HINT_UNKNOWN, NO_DEFECT, "the policy is not a constant of the code"};
    if (is_known(word, UINT32_MAX) && !ones)
        return (struct policy){HINT_NONE, DEFECT_HOST_PROPERTY_LOST, "the policy is 0"};
    if (mode == POLICY_BY_RANGE && ones >> 29)
        return (struct policy){HINT_UNKNOWN, DEFECT_HOST_RANGE_GARBLED, "a range with stray bits"};
    if (ones >> 29 || mode < POLICY_BY_SHARE || (mode == POLICY_BY_SHARE && ones % (1 << POLICY_SHARE_SHIFT)))
        return (struct policy){HINT_UNKNOWN, NO_DEFECT, "the policy has no known encoding"};
    if (policy.hint == (*rest ? HINT_STREAMING : HINT_GLOBAL))
        return policy; /* the part and the rest are treated alike */
    if (mode == POLICY_BY_RANGE) {
        FORMAT_STRING(policy.detail, "a range%s", rest);
    } else if (!is_known(word, 15 << POLICY_SHARE_SHIFT)) {
        FORMAT_STRING(policy.detail, "a share set at run time%s", rest);
    } else if (sixteenths < 16) {
        FORMAT_STRING(policy.detail, "%u/16 of the accesses%s", sixteenths, rest);
        policy.defect = sixteenths == 1 ? DEFECT_FRACTION_IGNORED : NO_DEFECT;
    }
    return policy;
}

/* ptxas makes one beside a range whose size it does not know, for the case that the size is 0. */
static bool is_empty_range(struct bits word)
{
    uint32_t fields = 0xFF000000 | POLICY_RANGE_LENGTH;

    return is_known(word, fields) && (word.ones & fields) == POLICY_BY_RANGE;
}

static void name_the_choices(struct policy *policy, unsigned hints)
{
    size_t length = 0;

    for (enum hint hint = 0; hint < HINT_COUNT; hint++)
        if (hints >> hint & 1)
            length += (size_t)snprintf(policy->detail + length, sizeof policy->detail - length, "%s%s",
                                       length ? " or " : "", hint_name(hint));
    policy->hint = HINT_UNKNOWN;
}

struct policy policy_of(const struct value *high)
{
    struct policy result = {HINT_NONE, NO_DEFECT, ""};
    unsigned hints = high->may_be_default ? 1U << HINT_NONE : 0;

    for (unsigned i = 0; i < high->count; i++) {
        struct policy one = decode(high->alternatives[i]);

        if (one.hint == HINT_UNKNOWN)
            return one;
        if (high->count > 1 && is_empty_range(high->alternatives[i]))
            continue;
        if (!hints)
            result = one;
        else if (!same_string(one.detail, result.detail))
            SET_STRING(result.detail, "in one of several forms");
        if (one.defect != NO_DEFECT)
            result.defect = one.defect;
        hints |= 1U << one.hint;
    }
    if (!hints)
        return (struct policy){HINT_UNKNOWN, NO_DEFECT, "no way to reach it was found"};
    if (hints & (hints - 1))
        name_the_choices(&result, hints);
    return result;
}

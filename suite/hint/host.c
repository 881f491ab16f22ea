/* Access properties in host code, and the toolkit defects that show there. */
#include <inttypes.h>
#include <string.h>

#include "kernels/checks/properties.h"
#include "kernels/pattern.h"
#include "suite/common/check_support.h"
#include "suite/common/defects.h"

#define WORD "0x%016" PRIX64

enum { WORDS = 256, INDEX = 77 };

static const char *const tag_names[TAG_COUNT] = {"global", "normal", "streaming", "persisting"};

static void fill(uint32_t words[WORDS])
{
    for (size_t i = 0; i < WORDS; i++)
        words[i] = pattern(1, i);
}

static void on_host(struct trial *t)
{
    uint32_t words[WORDS], original[WORDS];

    fill(words);
    fill(original);
    for (enum property_tag tag = 0; tag < TAG_COUNT; tag++)
        expect_text(t, tag_names[tag], address_word(property_associate(words, tag), words), "same");
    property_apply(words, sizeof words);
    expect_text(t, "contents unchanged", yes_or_no(memcmp(words, original, sizeof words) == 0), "yes");
}

const struct check hint_on_host = {
    .id = "hint/on-host",
    .claim = "On the host, associating or applying a property changes neither pointer nor contents.",
    .source = "cuda::associate_access_property; cuda::apply_access_property",
    .run = on_host,
};

static const struct annotated_input {
    struct input input;
    bool dynamic;
} annotated_inputs[] = {{{"static", 0}, false}, {{"dynamic", 0}, true}};

static void annotated(struct trial *t)
{
    const struct annotated_input *input = trial_input(t);
    uint32_t words[WORDS];

    fill(words);

    struct annotated_use use = property_use_annotated(words, INDEX, input->dynamic);

    expect_text(t, "default pointer", address_word(use.default_pointer, words), "zero");
    expect_text(t, "default is true", yes_or_no(use.default_is_true), "no");
    expect_text(t, "is true", yes_or_no(use.is_true), "yes");
    expect_text(t, "get", address_word(use.pointer, words), "same");
    expect_text(t, "converted to const", address_word(use.converted, words), "same");
    expect_text(t, "address of an element", address_word(use.element, &words[INDEX]), "same");
    expect_equal(t, "dereferenced", use.first, words[0]);
    expect_equal(t, "indexed", use.indexed, words[INDEX]);
    expect_equal(t, "difference", use.difference, INDEX);
}

const struct check hint_annotated_ptr = {
    .id = "hint/annotated-ptr",
    .claim = "An annotated_ptr starts null, and tests, indexes and subtracts like the raw pointer.",
    .source = "cuda::annotated_ptr",
    .run = annotated,
    INPUTS(annotated_inputs),
};

static void encoding(struct trial *t)
{
    const uintptr_t address = (uintptr_t)1 << 40;
    struct property_words words = property_constant_words();
    char what[64];

    expect_that(t, "default is global", words.by_default == words.tags[TAG_GLOBAL], "expected " WORD ", got " WORD,
                words.tags[TAG_GLOBAL], words.by_default);
    for (enum property_tag tag = 0; tag < TAG_COUNT; tag++) {
        observe_text(t, tag_names[tag], WORD, words.tags[tag]);
        for (enum property_tag other = 0; other < tag; other++)
            expect_that(t, "tags differ", words.tags[tag] != words.tags[other],
                        "expected %s and %s to differ, got " WORD " for both", tag_names[other], tag_names[tag],
                        words.tags[tag]);
        FORMAT_STRING(what, "%s is its fraction 1", tag_names[tag]);
        if (tag != TAG_GLOBAL)
            expect_that(t, what, words.tags[tag] == words.whole[tag], "expected " WORD ", got " WORD, words.whole[tag],
                        words.tags[tag]);
    }
    observe_text(t, "range of 16 MiB", WORD, property_range_word(address, 4 * MIB, 16 * MIB));
    observe_text(t, "range of 4 GiB less a byte", WORD, property_range_word(address, GIB, 4 * GIB - 1));
}

const struct check hint_encoding = {
    .id = "hint/encoding",
    .claim = "The default property is global, the four tags differ, and a bare tag has the fraction 1.",
    .source = "cuda::access_property",
    .run = encoding,
};

/* Constants, so that the other defect cannot pass for this one. */
static void fraction(struct trial *t)
{
    struct property_words words = property_constant_words();
    const uint64_t *quarters = words.quarters;
    bool alike = false;

    for (size_t i = 1; i < PROPERTY_QUARTERS; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            alike |= quarters[i] == quarters[earlier];
    report_defect(t, "fractions differ", DEFECT_FRACTION_IGNORED, alike,
                  "0.25, 0.5, 0.75 and 1 encode as " WORD ", " WORD ", " WORD " and " WORD, quarters[0], quarters[1],
                  quarters[2], quarters[3]);
}

const struct check hint_fraction = {
    .id = "hint/fraction-is-encoded",
    .claim = "Properties with different fractions are different.",
    .source = "cuda::access_property",
    .strength = CLASS_EXPECTATION,
    .run = fraction,
};

static void run_time(struct trial *t)
{
    struct property_words constant = property_constant_words(), built = property_run_time_words();

    report_defect(t, "same as the constant", DEFECT_HOST_PROPERTY_LOST, memcmp(&constant, &built, sizeof built) != 0,
                  "persisting encodes as " WORD " in a constant and as " WORD " at run time",
                  constant.whole[TAG_PERSISTING], built.whole[TAG_PERSISTING]);
}

const struct check hint_run_time = {
    .id = "hint/built-on-host",
    .claim = "A property that the host builds at run time equals the same one built as a constant.",
    .source = "cuda::access_property",
    .strength = CLASS_EXPECTATION,
    .run = run_time,
};

static void range(struct trial *t)
{
    uint64_t words[2];
    bool garbled = host_range_is_garbled(words);

    report_defect(t, "same policy", DEFECT_HOST_RANGE_GARBLED, garbled,
                  "one range encodes as " WORD " and as " WORD " at two addresses", words[0], words[1]);
}

const struct check hint_host_range = {
    .id = "hint/range-built-on-host",
    .claim = "The eviction policy of a range property that the host builds does not depend on the address.",
    .source = "cuda::access_property",
    .strength = CLASS_EXPECTATION,
    .run = range,
};

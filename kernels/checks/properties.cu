#include "kernels/checks/properties.h"

#include <cstring>
#include <cuda/annotated_ptr>

using property = cuda::access_property;
using dynamic_pointer = cuda::annotated_ptr<uint32_t, property>;
using static_pointer = cuda::annotated_ptr<uint32_t, property::persisting>;

static constexpr uint64_t word(property of)
{
    return static_cast<uint64_t>(of);
}

static constexpr property_words words_with(float one)
{
    return {
        word(property{}),
        {word(property::global{}), word(property::normal{}), word(property::streaming{}), word(property::persisting{})},
        {0, word({property::normal{}, one}), word({property::streaming{}, one}), word({property::persisting{}, one})},
        {word({property::persisting{}, one / 4}), word({property::persisting{}, one / 2}),
         word({property::persisting{}, one * 3 / 4}), word({property::persisting{}, one})},
    };
}

property_words property_constant_words()
{
    constexpr property_words words = words_with(1);

    return words;
}

property_words property_run_time_words()
{
    volatile float one = 1;

    return words_with(one);
}

uint64_t property_range_word(uintptr_t address, size_t leading_bytes, size_t total_bytes)
{
    return word({reinterpret_cast<void *>(address), leading_bytes, total_bytes, property::persisting{}});
}

property_traits property_types()
{
    return {sizeof(static_pointer),
            sizeof(cuda::annotated_ptr<uint32_t, property::shared>),
            sizeof(dynamic_pointer),
            {-1, cudaAccessProperty(property::normal{}), cudaAccessProperty(property::streaming{}),
             cudaAccessProperty(property::persisting{})}};
}

template <typename Property>
static annotated_use use(cuda::annotated_ptr<uint32_t, Property> pointer, decltype(pointer) later, ptrdiff_t index)
{
    decltype(pointer) unset{};
    cuda::annotated_ptr<const uint32_t, Property> converted(pointer);

    return {unset.get(),   pointer.get(), converted.get(), &pointer[index], bool(unset),
            bool(pointer), *pointer,      pointer[index],  later - pointer};
}

annotated_use property_use_annotated(uint32_t *words, ptrdiff_t index, bool dynamic)
{
    if (dynamic)
        return use(dynamic_pointer(words, property::streaming{}), dynamic_pointer(words + index, property::normal{}),
                   index);
    return use(static_pointer(words), static_pointer(words + index), index);
}

const void *property_associate(uint32_t *words, property_tag tag)
{
    switch (tag) {
    case TAG_NORMAL:
        return cuda::associate_access_property(words, property::normal{});
    case TAG_STREAMING:
        return cuda::associate_access_property(words, property::streaming{});
    case TAG_PERSISTING:
        return cuda::associate_access_property(words, property::persisting{});
    default:
        return cuda::associate_access_property(words, property::global{});
    }
}

void property_apply(void *memory, size_t bytes)
{
    cuda::apply_access_property(memory, bytes, property::persisting{});
    cuda::apply_access_property(memory, bytes, property::normal{});
}

void property_annotate(uint32_t *words, size_t count, uint64_t bytes[2])
{
    size_t total = count * sizeof *words;
    dynamic_pointer pointer(words, property(words, total, total, property::persisting{}));

    static_assert(sizeof pointer <= 2 * sizeof *bytes);
    std::memcpy(bytes, &pointer, sizeof pointer);
}

#include "kernels/integrity.h"

#include "kernels/launch.cuh"

namespace
{

__device__ uint32_t word_for(const integrity_part &part, uint64_t index)
{
    return scramble(part.seed, part.first_index + index) ^ part.flip;
}

struct Fill {
    integrity_part part;

    __device__ uint32_t operator()(uint64_t index) const
    {
        part.words[index] = word_for(part, index);
        return 0;
    }
};

struct Check {
    integrity_part part;
    audit *found;

    __device__ uint32_t operator()(uint64_t index) const
    {
        if (part.words[index] != word_for(part, index))
            note_wrong_word(found, part.first_index + index);
        return 0;
    }
};

} // namespace

cudaError_t integrity_fill(const integrity_part *part, cudaStream_t stream)
{
    return each_word(part->count, Fill{*part}, nullptr, stream);
}

cudaError_t integrity_audit(const integrity_part *part, audit *found, cudaStream_t stream)
{
    return each_word(part->count, Check{*part, found}, nullptr, stream);
}

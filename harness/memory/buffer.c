#include "harness/memory/buffer.h"

#define CUDA_KIND(name, type, place, operations, ...) extern const struct memory_operations operations;
#define HOST_KIND CUDA_KIND
#define CHIP_KIND(...)
#include "base/catalogue/kinds.def"
#undef CUDA_KIND
#undef HOST_KIND
#undef CHIP_KIND

static const struct memory_operations *const operations_by_kind[] = {
#define CUDA_KIND(name, type, place, operations, ...) CUDA_ONLY(&(operations)),
#define HOST_KIND(name, type, place, operations, ...) &(operations),
#define CHIP_KIND(...) NULL,
#include "base/catalogue/kinds.def"
};

const struct memory_operations *operations_of(const struct memory_kind *kind)
{
    return operations_by_kind[kind - memory_kinds];
}

bool buffer_may_leave_host(const struct buffer *buffer, const struct gpu *gpu)
{
    const struct memory_operations *operations = operations_of(buffer->kind);

    return !gpu->integrated && operations->may_leave_host && operations->may_leave_host(gpu);
}

void *buffer_address(const struct buffer *buffer)
{
    return buffer->device ? buffer->device : buffer->host;
}

/* Faults in copies and memsets. Those that write too much do so at sizes that only a case with guard bytes has. */
#include "wrapper.h"

enum { MIB = 1 << 20 };

static unsigned long long type_of(CUdeviceptr pointer)
{
    return pointer_attribute(pointer, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
}

/* One large copy in a hundred leaves out its last byte. */
static size_t rarely_short(const char *name, size_t bytes)
{
    static unsigned turn;

    return bytes - (fault(name) && bytes >= MIB && ++turn % 100 == 0);
}

HOOK(cuMemcpyAsync, 0, CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    if (fault("large-copy-to-host-cut-short") && bytes > 32 * MIB && type_of(to) == CU_MEMORYTYPE_HOST)
        bytes -= 4096;
    if (fault("copy-into-pool-lost") && pointer_attribute(to, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE))
        return CUDA_SUCCESS;
    if (fault("last-staged-piece-lost") && bytes > (size_t)2 * MIB && !type_of(from))
        bytes -= bytes % MIB;
    if ((fault("slow-copy-to-device") && type_of(from) == CU_MEMORYTYPE_HOST) ||
        (fault("slow-copy-to-host") && type_of(to) == CU_MEMORYTYPE_HOST) ||
        (fault("slow-pageable-copy") && (!type_of(from) || !type_of(to))))
        real_cuMemcpyAsync(to, from, bytes, stream);
    return real_cuMemcpyAsync(to, from, bytes, stream);
}

HOOK(cuMemcpy, 0, CUdeviceptr to, CUdeviceptr from, size_t bytes)
{
    return real_cuMemcpy(to, from, bytes + (fault("copy-overruns") && bytes == 4099));
}

HOOK(cuMemcpyHtoD, 0, CUdeviceptr to, const void *from, size_t bytes)
{
    return real_cuMemcpyHtoD(to, from, bytes - (fault("byte-lost-above-64KiB") && bytes == 65537));
}

HOOK(cuMemcpyDtoHAsync, 0, void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    if (fault("copy-jumps-the-queue") && bytes == 4)
        stream = side_stream();
    return real_cuMemcpyDtoHAsync(to, fault("source-rounded-down") ? from & ~3ull : from,
                                  rarely_short("rare-byte-to-host", bytes), stream);
}

HOOK(cuMemcpyHtoDAsync, 0, CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    if (fault("copy-blocks"))
        DRIVER(cuStreamSynchronize)(stream);
    return real_cuMemcpyHtoDAsync(to, from, rarely_short("rare-byte-to-device", bytes), stream);
}

HOOK(cuMemcpy2DAsync, 0, const CUDA_MEMCPY2D *asked, CUstream stream)
{
    CUDA_MEMCPY2D copy = *asked;

    if (fault("captured-copy-lost") && is_captured(stream))
        return CUDA_SUCCESS;
    copy.Height -= fault("last-row-lost") && copy.Height > 1;
    if (fault("slow-2d-copy"))
        real_cuMemcpy2DAsync(&copy, stream);
    return real_cuMemcpy2DAsync(&copy, stream);
}

HOOK(cuMemcpy3D, 0, const CUDA_MEMCPY3D *asked)
{
    CUDA_MEMCPY3D copy = *asked;

    if (fault("3d-offset-ignored-in-pool") && pointer_attribute(copy.srcDevice, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE))
        copy.srcZ = 0;
    return real_cuMemcpy3D(&copy);
}

HOOK(cuMemcpyPeerAsync, 0, CUdeviceptr to, CUcontext there, CUdeviceptr from, CUcontext here, size_t bytes,
     CUstream stream)
{
    return fault("peer-copy-lost") ? CUDA_SUCCESS : real_cuMemcpyPeerAsync(to, there, from, here, bytes, stream);
}

HOOK(cuMemsetD8, 0, CUdeviceptr to, unsigned char value, size_t bytes)
{
    return real_cuMemsetD8(to, value, fault("memset-tail-lost") && bytes > 4096 ? bytes & ~(size_t)3 : bytes);
}

HOOK(cuMemsetD8Async, 0, CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream)
{
    if (fault("memset-blocks"))
        DRIVER(cuStreamSynchronize)(stream);
    if (fault("memset-escapes-capture") && is_captured(stream))
        stream = side_stream();
    return real_cuMemsetD8Async(to, value, bytes, stream);
}

HOOK(cuMemsetD2D8Async, 0, CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height,
     CUstream stream)
{
    return real_cuMemsetD2D8Async(to, pitch, value, fault("memset-fills-the-pitch") && width == 101 ? pitch : width,
                                  height, stream);
}

HOOK(cuMemsetD16, 0, CUdeviceptr to, unsigned short value, size_t count)
{
    return real_cuMemsetD16(to, fault("memset-swaps-bytes") ? __builtin_bswap16(value) : value, count);
}

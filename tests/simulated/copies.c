/* The forms of copy and memset. Where tests/driver/ has a fault in the driver's call, the runtime's form takes it. */
#include <stdlib.h>

#include "bytes.h"
#include "driver.h"
#include "streams.h"

struct cudaArray {
    char *start;
    size_t pitch;
};

static cudaError_t and_wait(cudaError_t result)
{
    return (cudaError_t)then_wait((CUresult)result);
}

static struct layers rows_at(const void *start, size_t pitch)
{
    return (struct layers){start, pitch, 0};
}

static struct layers box_at(const void *buffer, size_t pitch, size_t rows, struct cudaPos at)
{
    return (struct layers){(const char *)buffer + (at.z * rows + at.y) * pitch + at.x, pitch, rows};
}

static CUresult copy_rows(struct layers to, struct layers from, size_t width, size_t height, CUstream stream)
{
    return submit_copy(work_in(stream), to, from, (struct cudaExtent){width, height, 1}, false);
}

/* A source that spans several mappings is copied one mapping at a time. */
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    for (const struct block *block;
         (block = block_at((void *)from)) && block->handle && !block_holds(block, (void *)from, bytes);) {
        size_t part = (uintptr_t)block->address + block->bytes - from;
        CUresult result = copy_rows(rows_at((void *)to, 0), rows_at((void *)from, 0), part, 1, stream);

        if (result)
            return result;
        to += part, from += part, bytes -= part;
    }
    return copy_rows(rows_at((void *)to, 0), rows_at((void *)from, 0), bytes, 1, stream);
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes)
{
    return then_wait(cuMemcpyAsync(to, from, bytes, NULL));
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes)
{
    return cuMemcpy(to, (CUdeviceptr)from, bytes);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    return cuMemcpyAsync(to, (CUdeviceptr)from, bytes, stream);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return cuMemcpyAsync((CUdeviceptr)to, from, bytes, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return cuMemcpyAsync(to, from, bytes, stream);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext there, CUdeviceptr from, CUcontext here, size_t bytes,
                           CUstream stream)
{
    if (block_place(block_at((void *)to)) != there - contexts || block_place(block_at((void *)from)) != here - contexts)
        return CUDA_ERROR_INVALID_VALUE;
    return cuMemcpyAsync(to, from, bytes, stream);
}

/* These two take unified addresses only. */
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream)
{
    return copy_rows(rows_at((void *)copy->dstDevice, copy->dstPitch), rows_at((void *)copy->srcDevice, copy->srcPitch),
                     copy->WidthInBytes, copy->Height, stream);
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy)
{
    struct cudaPos to = {copy->dstXInBytes, copy->dstY, copy->dstZ}, from = {copy->srcXInBytes, copy->srcY, copy->srcZ};

    return then_wait(submit_copy(work_in(NULL), box_at((void *)copy->dstDevice, copy->dstPitch, copy->dstHeight, to),
                                 box_at((void *)copy->srcDevice, copy->srcPitch, copy->srcHeight, from),
                                 (struct cudaExtent){copy->WidthInBytes, copy->Height, copy->Depth}, false));
}

static CUresult set_rows(CUdeviceptr to, size_t pitch, uint32_t value, size_t element_bytes, size_t width,
                         size_t height, CUstream stream)
{
    return submit_memset(work_in(stream), rows_at((void *)to, pitch), value, element_bytes,
                         (struct cudaExtent){width, height, 1});
}

#define MEMSETS(bits, type)                                                                                            \
    CUresult cuMemsetD##bits##Async(CUdeviceptr to, type value, size_t count, CUstream stream)                         \
    {                                                                                                                  \
        return set_rows(to, 0, value, sizeof value, count, 1, stream);                                                 \
    }                                                                                                                  \
    CUresult cuMemsetD##bits(CUdeviceptr to, type value, size_t count)                                                 \
    {                                                                                                                  \
        return then_wait(set_rows(to, 0, value, sizeof value, count, 1, NULL));                                        \
    }                                                                                                                  \
    CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, type value, size_t width, size_t height,           \
                                      CUstream stream)                                                                 \
    {                                                                                                                  \
        return set_rows(to, pitch, value, sizeof value, width, height, stream);                                        \
    }                                                                                                                  \
    CUresult cuMemsetD2D##bits(CUdeviceptr to, size_t pitch, type value, size_t width, size_t height)                  \
    {                                                                                                                  \
        return then_wait(set_rows(to, pitch, value, sizeof value, width, height, NULL));                               \
    }

MEMSETS(8, unsigned char)
MEMSETS(16, unsigned short)
MEMSETS(32, unsigned)

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    return RUNTIME(kind == cudaMemcpyHostToDevice ? entry.cuMemcpyHtoD((CUdeviceptr)to, from, bytes)
                                                  : entry.cuMemcpy((CUdeviceptr)to, (CUdeviceptr)from, bytes));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    if (kind == cudaMemcpyHostToDevice)
        return RUNTIME(entry.cuMemcpyHtoDAsync((CUdeviceptr)to, from, bytes, stream));
    return RUNTIME(kind == cudaMemcpyDeviceToHost
                       ? entry.cuMemcpyDtoHAsync(to, (CUdeviceptr)from, bytes, stream)
                       : entry.cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, bytes, stream));
}

cudaError_t cudaMemcpyPeerAsync(void *to, int there, const void *from, int here, size_t bytes, cudaStream_t stream)
{
    return RUNTIME(
        entry.cuMemcpyPeerAsync((CUdeviceptr)to, &contexts[there], (CUdeviceptr)from, &contexts[here], bytes, stream));
}

cudaError_t cudaMemcpyPeer(void *to, int there, const void *from, int here, size_t bytes)
{
    return and_wait(cudaMemcpyPeerAsync(to, there, from, here, bytes, NULL));
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    const CUDA_MEMCPY2D copy = {.srcDevice = (CUdeviceptr)from,
                                .srcPitch = from_pitch,
                                .dstDevice = (CUdeviceptr)to,
                                .dstPitch = to_pitch,
                                .WidthInBytes = width,
                                .Height = height};

    return RUNTIME(entry.cuMemcpy2DAsync(&copy, stream));
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                         enum cudaMemcpyKind kind)
{
    return and_wait(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, NULL));
}

static struct layers pitched(struct cudaPitchedPtr buffer, struct cudaPos at)
{
    return box_at(buffer.ptr, buffer.pitch, buffer.ysize, at);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    return RUNTIME(submit_copy(work_in(stream), pitched(copy->dstPtr, copy->dstPos),
                               pitched(copy->srcPtr, copy->srcPos), copy->extent, false));
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *asked)
{
    const CUDA_MEMCPY3D copy = {.srcXInBytes = asked->srcPos.x,
                                .srcY = asked->srcPos.y,
                                .srcZ = asked->srcPos.z,
                                .srcDevice = (CUdeviceptr)asked->srcPtr.ptr,
                                .srcPitch = asked->srcPtr.pitch,
                                .srcHeight = asked->srcPtr.ysize,
                                .dstXInBytes = asked->dstPos.x,
                                .dstY = asked->dstPos.y,
                                .dstZ = asked->dstPos.z,
                                .dstDevice = (CUdeviceptr)asked->dstPtr.ptr,
                                .dstPitch = asked->dstPtr.pitch,
                                .dstHeight = asked->dstPtr.ysize,
                                .WidthInBytes = asked->extent.width,
                                .Height = asked->extent.height,
                                .Depth = asked->extent.depth};

    return RUNTIME(entry.cuMemcpy3D(&copy));
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *copy, cudaStream_t stream)
{
    return RUNTIME(submit_copy(work_in(stream), pitched(copy->dstPtr, copy->dstPos),
                               pitched(copy->srcPtr, copy->srcPos), copy->extent, false));
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *copy)
{
    return and_wait(cudaMemcpy3DPeerAsync(copy, NULL));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return cudaMemcpyAsync((char *)symbol + offset, from, bytes, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    return cudaMemcpy((char *)symbol + offset, from, bytes, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return cudaMemcpyAsync(to, (const char *)symbol + offset, bytes, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    return cudaMemcpy(to, (const char *)symbol + offset, bytes, kind);
}

/* An array is rows of device memory. */
cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format, size_t width, size_t height,
                            unsigned flags)
{
    *array = malloc(sizeof **array);
    if (!*array)
        return runtime_answer(CUDA_ERROR_OUT_OF_MEMORY);
    (*array)->pitch = width * (size_t)(format->x + format->y + format->z + format->w) / 8;
    return cudaMalloc((void **)&(*array)->start, (*array)->pitch * height);
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    cudaError_t result = cudaFree(array->start);

    free(array);
    return result;
}

static struct layers in_array(cudaArray_const_t array, size_t x, size_t y)
{
    return rows_at(array->start + y * array->pitch + x, array->pitch);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
                                     size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return RUNTIME(copy_rows(in_array(to, x, y), rows_at(from, pitch), width, height, stream));
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
                                size_t height, enum cudaMemcpyKind kind)
{
    return and_wait(cudaMemcpy2DToArrayAsync(to, x, y, from, pitch, width, height, kind, NULL));
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                       size_t height, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return RUNTIME(copy_rows(rows_at(to, pitch), in_array(from, x, y), width, height, stream));
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, enum cudaMemcpyKind kind)
{
    return and_wait(cudaMemcpy2DFromArrayAsync(to, pitch, from, x, y, width, height, kind, NULL));
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t width, size_t height, enum cudaMemcpyKind kind)
{
    return RUNTIME(then_wait(copy_rows(in_array(to, to_x, to_y), in_array(from, from_x, from_y), width, height, NULL)));
}

#if CUDART_VERSION >= 12080
#if CUDART_VERSION >= 13000
cudaError_t cudaMemcpyBatchAsync(void *const *to, const void *const *from, const size_t *bytes, size_t count,
                                 struct cudaMemcpyAttributes *attributes, size_t *firsts, size_t attribute_count,
                                 cudaStream_t stream)
#else
cudaError_t cudaMemcpyBatchAsync(void **to, void **from, size_t *bytes, size_t count,
                                 struct cudaMemcpyAttributes *attributes, size_t *firsts, size_t attribute_count,
                                 size_t *failed, cudaStream_t stream)
#endif
{
    CUresult result = runtime_enter();

    for (size_t i = 0; i < count && !result; i++)
        result = submit_copy(work_in(stream), rows_at(to[i], 0), rows_at(from[i], 0),
                             (struct cudaExtent){bytes[i], 1, 1}, count * bytes[0] >= LARGE_BYTES);
    return runtime_answer(result);
}

static struct layers operand(const struct cudaMemcpy3DOperand *of)
{
    return (struct layers){of->op.ptr.ptr, of->op.ptr.rowLength, of->op.ptr.layerHeight};
}

cudaError_t cudaMemcpy3DBatchAsync(size_t count, struct cudaMemcpy3DBatchOp *copies,
#if CUDART_VERSION < 13000
                                   size_t *failed,
#endif
                                   unsigned long long flags, cudaStream_t stream)
{
    CUresult result = runtime_enter();

    for (size_t i = 0; i < count && !result; i++)
        result =
            submit_copy(work_in(stream), operand(&copies[i].dst), operand(&copies[i].src), copies[i].extent, false);
    return runtime_answer(result);
}
#endif

cudaError_t cudaMemset(void *to, int value, size_t bytes)
{
    return RUNTIME(entry.cuMemsetD8((CUdeviceptr)to, (unsigned char)value, bytes));
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream)
{
    return RUNTIME(entry.cuMemsetD8Async((CUdeviceptr)to, (unsigned char)value, bytes, stream));
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream)
{
    return RUNTIME(entry.cuMemsetD2D8Async((CUdeviceptr)to, pitch, (unsigned char)value, width, height, stream));
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    return and_wait(cudaMemset2DAsync(to, pitch, value, width, height, NULL));
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent, cudaStream_t stream)
{
    return RUNTIME(submit_memset(work_in(stream), pitched(to, (struct cudaPos){0}), (uint32_t)value, 1, extent));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent)
{
    return and_wait(cudaMemset3DAsync(to, value, extent, NULL));
}

/* A node is added by capturing its work. */
cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                                     size_t count, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    struct CUstream_st stream = {.gpu = current_gpu(), .capture = graph};
    cudaError_t result = RUNTIME(cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, bytes, &stream));

    *node = graph->latest;
    return result;
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count,
                                   const struct cudaMemsetParams *set)
{
    struct CUstream_st stream = {.gpu = current_gpu(), .capture = graph};
    cudaError_t result = RUNTIME(
        set_rows((CUdeviceptr)set->dst, set->pitch, set->value, set->elementSize, set->width, set->height, &stream));

    *node = graph->latest;
    return result;
}

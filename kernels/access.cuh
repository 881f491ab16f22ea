// One accessor type for each hint and route. A kernel is a template on it, so that hinted and unhinted kernels differ
// in nothing else. Tags are static: properties built at run time are broken in some toolkits.
#ifndef KERNELS_ACCESS_CUH
#define KERNELS_ACCESS_CUH

#include <cuda/annotated_ptr>

#include "kernels/access.h"

using Property = cuda::access_property;

struct Plain {
    __device__ uint4 load(const uint4 *array, size_t index) const
    {
        return array[index];
    }
    __device__ void store(uint4 *array, size_t index, uint4 vector) const
    {
        array[index] = vector;
    }
};

struct BypassL1 : Plain {
    __device__ uint4 load(const uint4 *array, size_t index) const
    {
        return __ldcg(array + index);
    }
};

// The CCCL routes take a source of the property, and the PTX route a source of the policy word.
template <class Tag>
struct Static {
    __device__ Tag operator()() const
    {
        return {};
    }
};

struct BuiltInKernel {
    float share;
    __device__ Property operator()() const
    {
        return {Property::persisting{}, share};
    }
};

struct BuiltOnHost {
    Property property;
    __device__ Property operator()() const
    {
        return property;
    }
};

template <class Source>
struct Associated {
    Source source;

    __device__ uint4 load(const uint4 *array, size_t index) const
    {
        return cuda::associate_access_property(array, source())[index];
    }
    __device__ void store(uint4 *array, size_t index, uint4 vector) const
    {
        cuda::associate_access_property(array, source())[index] = vector;
    }
};

template <class Source>
struct Annotated {
    Source source;

    template <class Element>
    __device__ auto pointer(Element *array) const
    {
        using Kind = decltype(source());

        if constexpr (cuda::std::is_same<Kind, Property>::value)
            return cuda::annotated_ptr<Element, Kind>(array, source());
        else
            return cuda::annotated_ptr<Element, Kind>(array);
    }
    __device__ uint4 load(const uint4 *array, size_t index) const
    {
        return pointer(array)[index];
    }
    __device__ void store(uint4 *array, size_t index, uint4 vector) const
    {
        pointer(array)[index] = vector;
    }
};

#if __CUDA_ARCH__ >= 800
#define CREATE_POLICY(...) asm(__VA_ARGS__)
#else
#define CREATE_POLICY(...)
#endif

template <hint Hint>
struct WholePolicy {
    __device__ uint64_t operator()() const
    {
        uint64_t policy = 0;

        if (Hint == HINT_GLOBAL) {
            CREATE_POLICY("createpolicy.fractional.L2::evict_unchanged.b64 %0, 1.0;" : "=l"(policy));
        } else if (Hint == HINT_NORMAL) {
            CREATE_POLICY("createpolicy.fractional.L2::evict_normal.b64 %0, 1.0;" : "=l"(policy));
        } else if (Hint == HINT_STREAMING) {
            CREATE_POLICY("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
        } else {
            CREATE_POLICY("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(policy));
        }
        return policy;
    }
};

struct InterleavedPolicy {
    float share;

    __device__ uint64_t operator()() const
    {
        uint64_t policy = 0;

        CREATE_POLICY("createpolicy.fractional.L2::evict_last.b64 %0, %1;" : "=l"(policy) : "f"(share));
        return policy;
    }
};

struct RangePolicy {
    const void *base;
    uint32_t leading_bytes, total_bytes;

    __device__ uint64_t operator()() const
    {
        uint64_t policy = 0;

        CREATE_POLICY("createpolicy.range.global.L2::evict_last.b64 %0, [%1], %2, %3;"
                      : "=l"(policy)
                      : "l"(base), "r"(leading_bytes), "r"(total_bytes));
        return policy;
    }
};

// Before sm_80 it is plain, as the CCCL routes are.
template <class Source>
struct Ptx : Plain {
    Source source;

#if __CUDA_ARCH__ >= 800
    __device__ uint4 load(const uint4 *array, size_t index) const
    {
        uint4 v;

        asm volatile("ld.global.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
                     : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                     : "l"(array + index), "l"(source()));
        return v;
    }
    __device__ void store(uint4 *array, size_t index, uint4 v) const
    {
        asm volatile("st.global.L2::cache_hint.v4.u32 [%0], {%1, %2, %3, %4}, %5;" ::"l"(array + index), "r"(v.x),
                     "r"(v.y), "r"(v.z), "r"(v.w), "l"(source())
                     : "memory");
    }
#endif
};

template <route Route, hint Hint, class Tag>
auto static_accessor()
{
    if constexpr (Route == ROUTE_ASSOCIATE)
        return Associated<Static<Tag>>{};
    else if constexpr (Route == ROUTE_ANNOTATED)
        return Annotated<Static<Tag>>{};
    else
        return Ptx<WholePolicy<Hint>>{};
}

// Calls use(route), with an in-kernel route as a compile-time constant.
template <class Use>
cudaError_t with_route(route chosen, Use use)
{
    switch (chosen) {
    case ROUTE_ASSOCIATE:
        return use(cuda::std::integral_constant<route, ROUTE_ASSOCIATE>{});
    case ROUTE_ANNOTATED:
        return use(cuda::std::integral_constant<route, ROUTE_ANNOTATED>{});
    case ROUTE_PTX:
        return use(cuda::std::integral_constant<route, ROUTE_PTX>{});
    default:
        return cudaErrorInvalidValue;
    }
}

// Calls use(accessor) for a hint on a whole array in global memory.
template <class Use>
cudaError_t with_accessor(const struct access &access, Use use)
{
    if (access.hint == HINT_NONE)
        return use(Plain{});
    return with_route(access.route, [&](auto chosen) {
        constexpr route Route = decltype(chosen)::value;

        switch (access.hint) {
        case HINT_GLOBAL:
            return use(static_accessor<Route, HINT_GLOBAL, Property::global>());
        case HINT_NORMAL:
            return use(static_accessor<Route, HINT_NORMAL, Property::normal>());
        case HINT_STREAMING:
            return use(static_accessor<Route, HINT_STREAMING, Property::streaming>());
        case HINT_PERSISTING:
            return use(static_accessor<Route, HINT_PERSISTING, Property::persisting>());
        default:
            return cudaErrorInvalidValue;
        }
    });
}

#endif

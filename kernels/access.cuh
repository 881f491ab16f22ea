// One accessor type for each hint and route. A kernel is a template on it, so that hinted and unhinted kernels differ
// in nothing else. Tags are static: properties built at run time are broken in some toolkits.
#ifndef KERNELS_ACCESS_CUH
#define KERNELS_ACCESS_CUH

#include <cuda/annotated_ptr>
#include <type_traits>

#include "kernels/launch.cuh"
#include "kernels/policy.cuh"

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
    __device__ void count(uint32_t *table, size_t index) const
    {
        atomicAdd(table + index, 1);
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
    __device__ void count(uint32_t *table, size_t index) const
    {
        atomicAdd(cuda::associate_access_property(table, source()) + index, 1);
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
    __device__ void count(uint32_t *table, size_t index) const
    {
        atomicAdd(&pointer(table)[index], 1);
    }
};

template <hint Hint>
struct WholePolicy {
    __device__ uint64_t operator()() const
    {
        return policy_of(Hint);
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

template <bool RestStreams>
struct RangePolicy {
    const void *base;
    uint32_t leading_bytes, total_bytes;

    __device__ uint64_t operator()() const
    {
        uint64_t policy = 0;

        if constexpr (RestStreams) {
            CREATE_POLICY("createpolicy.range.global.L2::evict_last.L2::evict_first.b64 %0, [%1], %2, %3;"
                          : "=l"(policy)
                          : "l"(base), "r"(leading_bytes), "r"(total_bytes));
        } else {
            CREATE_POLICY("createpolicy.range.global.L2::evict_last.b64 %0, [%1], %2, %3;"
                          : "=l"(policy)
                          : "l"(base), "r"(leading_bytes), "r"(total_bytes));
        }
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
    __device__ void count(uint32_t *table, size_t index) const
    {
        asm volatile("red.global.add.L2::cache_hint.u32 [%0], 1, %1;" ::"l"(table + index), "l"(source()) : "memory");
    }
#endif
};

// The hint is on a prefetch, and the load that follows is plain.
template <route Route, hint Hint>
struct Prefetched : Plain {
    __device__ uint4 load(const uint4 *array, size_t index) const
    {
        constexpr unsigned line_vectors = 8;

        if (Route == ROUTE_PREFETCH && Hint == HINT_PERSISTING)
            SINCE_80("prefetch.global.L2::evict_last [%0];" ::"l"(array + index) : "memory");
        else if (Route == ROUTE_PREFETCH)
            SINCE_80("prefetch.global.L2::evict_normal [%0];" ::"l"(array + index) : "memory");
        else if (index % line_vectors == 0)
            SINCE_90("cp.async.bulk.prefetch.L2.global.L2::cache_hint [%0], 128, %1;" ::"l"(array + index),
                     "l"(policy_of(Hint))
                     : "memory");
        return array[index];
    }
};

#define QUALIFIED(Name, qualifier)                                                                                     \
    struct Name {                                                                                                      \
        __device__ uint4 load(const uint4 *array, size_t index) const                                                  \
        {                                                                                                              \
            uint4 v;                                                                                                   \
                                                                                                                       \
            asm volatile("ld.global" qualifier ".v4.u32 {%0, %1, %2, %3}, [%4];"                                       \
                         : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)                                                  \
                         : "l"(array + index));                                                                        \
            return v;                                                                                                  \
        }                                                                                                              \
        __device__ void store(uint4 *array, size_t index, uint4 v) const                                               \
        {                                                                                                              \
            asm volatile("st.global" qualifier ".v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(array + index), "r"(v.x),       \
                         "r"(v.y), "r"(v.z), "r"(v.w)                                                                  \
                         : "memory");                                                                                  \
        }                                                                                                              \
    };

QUALIFIED(L1First, ".L1::evict_first")
QUALIFIED(L1Last, ".L1::evict_last")
QUALIFIED(NoAllocate, ".L1::no_allocate")

struct Streamed {
    __device__ uint4 load(const uint4 *array, size_t index) const
    {
        return __ldcs(array + index);
    }
    __device__ void store(uint4 *array, size_t index, uint4 vector) const
    {
        __stcs(array + index, vector);
    }
};

template <class Loads, class Stores>
struct Sides {
    __device__ uint4 load(const uint4 *array, size_t index) const
    {
        return Loads{}.load(array, index);
    }
    __device__ void store(uint4 *array, size_t index, uint4 vector) const
    {
        Stores{}.store(array, index, vector);
    }
};

template <route Route, hint Hint>
auto static_accessor()
{
    using Tag = std::conditional_t<
        Hint == HINT_GLOBAL, Property::global,
        std::conditional_t<Hint == HINT_NORMAL, Property::normal,
                           std::conditional_t<Hint == HINT_STREAMING, Property::streaming, Property::persisting>>>;

    if constexpr (Route == ROUTE_ASSOCIATE)
        return Associated<Static<Tag>>{};
    else if constexpr (Route == ROUTE_ANNOTATED)
        return Annotated<Static<Tag>>{};
    else
        return Ptx<WholePolicy<Hint>>{};
}

template <class Use>
cudaError_t with_property_route(route chosen, Use use)
{
    return with_one_of<ROUTE_ASSOCIATE, ROUTE_ANNOTATED, ROUTE_PTX>(chosen, use);
}

template <hint... Hints, class Use>
cudaError_t with_property(const struct access &access, Use use)
{
    return with_property_route(access.route, [&](auto by) {
        return with_one_of<Hints...>(access.hint, [&](auto chosen) {
            return use(static_accessor<decltype(by)::value, decltype(chosen)::value>());
        });
    });
}

template <class Use>
cudaError_t with_operator(const struct access &access, Use use)
{
    if (access.route == ROUTE_OPERATOR_L1)
        return access.hint == HINT_PERSISTING ? use(L1Last{}) : use(L1First{});
    return access.route == ROUTE_OPERATOR ? use(Streamed{}) : use(NoAllocate{});
}

// Calls use(accessor) for an access property on a whole array in global memory.
template <class Use>
cudaError_t with_property_accessor(const struct access &access, Use use)
{
    if (access.hint == HINT_NONE)
        return use(Plain{});
    return with_property<HINT_GLOBAL, HINT_NORMAL, HINT_STREAMING, HINT_PERSISTING>(access, use);
}

// The same for any route that stands on loads and stores and is not staged.
template <class Use>
cudaError_t with_accessor(const struct access &access, Use use)
{
    const bool persisting = access.hint == HINT_PERSISTING;

    switch (access.hint == HINT_NONE ? ROUTE_ASSOCIATE : access.route) {
    case ROUTE_PREFETCH:
        return persisting ? use(Prefetched<ROUTE_PREFETCH, HINT_PERSISTING>{})
                          : use(Prefetched<ROUTE_PREFETCH, HINT_NORMAL>{});
    case ROUTE_PREFETCH_BULK:
        return persisting ? use(Prefetched<ROUTE_PREFETCH_BULK, HINT_PERSISTING>{})
                          : use(Prefetched<ROUTE_PREFETCH_BULK, HINT_NORMAL>{});
    case ROUTE_OPERATOR:
    case ROUTE_OPERATOR_L1:
    case ROUTE_OPERATOR_NO_ALLOCATE:
        return with_operator(access, use);
    default:
        return with_property_accessor(access, use);
    }
}

// The same for a kernel that both loads and stores, of which only one kind may have the hint. Each hint is two more
// kernels to compile, so only streaming and persisting are offered.
template <class Use>
cudaError_t with_two_way_accessor(const struct access &access, Use use)
{
    if (access.on == ALL_ACCESSES || access.hint == HINT_NONE || access.route == ROUTE_PREFETCH ||
        access.route == ROUTE_PREFETCH_BULK)
        return with_accessor(access, use);

    auto one_way = [&](auto accessor) {
        using Access = decltype(accessor);

        return access.on == ONLY_LOADS ? use(Sides<Access, Plain>{}) : use(Sides<Plain, Access>{});
    };

    if (access.route == ROUTE_OPERATOR || access.route == ROUTE_OPERATOR_L1 ||
        access.route == ROUTE_OPERATOR_NO_ALLOCATE)
        return with_operator(access, one_way);
    return with_property<HINT_STREAMING, HINT_PERSISTING>(access, one_way);
}

#endif

#include "suite/classify/reservation.h"

static void release(void *resource)
{
    const struct reservation *reservation = resource;
    const struct driver *driver = driver_open();

    for (size_t i = 0; i < reservation->mapped; i++) {
        driver->cuMemUnmap(reservation->address + i * reservation->granule, reservation->granule);
        driver->cuMemRelease(reservation->handles[i]);
    }
    driver->cuMemAddressFree(reservation->address, reservation->bytes);
}

static bool map_next(struct trial *t, struct reservation *reservation)
{
    CUmemGenericAllocationHandle *handle = &reservation->handles[reservation->mapped];
    size_t granule = reservation->granule;

    if (!DRIVER_OK(t, cuMemCreate, handle, granule, &reservation->properties, 0))
        return false;
    if (!DRIVER_OK(t, cuMemMap, reservation->address + reservation->mapped * granule, granule, 0, *handle, 0)) {
        driver_open()->cuMemRelease(*handle);
        return false;
    }
    reservation->mapped++;
    return true;
}

const struct reservation *trial_reservation(struct trial *t, bool on_host, size_t mapped)
{
    struct reservation *reservation = trial_allocate(t, sizeof *reservation);
    CUmemLocation location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = t->machine->gpu.ordinal};

    if (on_host)
        location = (CUmemLocation){.type = CU_MEM_LOCATION_TYPE_HOST_NUMA, .id = trial_node(t)};
    if (t->ended)
        return NULL;
    reservation->properties = (CUmemAllocationProp){.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = location};
    if (!DRIVER_OK(t, cuMemGetAllocationGranularity, &reservation->granule, &reservation->properties,
                   CU_MEM_ALLOC_GRANULARITY_RECOMMENDED))
        return NULL;
    reservation->bytes = RESERVED_GRANULES * reservation->granule;
    if (!DRIVER_OK(t, cuMemAddressReserve, &reservation->address, reservation->bytes, reservation->granule, 0, 0))
        return NULL;
    trial_defer(t, release, reservation);
    while (reservation->mapped < mapped)
        if (!map_next(t, reservation))
            return NULL;
    return reservation;
}

bool reservation_grant(struct trial *t, const struct reservation *reservation)
{
    CUmemAccessDesc access = {reservation->properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};

    return DRIVER_OK(t, cuMemSetAccess, reservation->address, reservation->mapped * reservation->granule, &access, 1);
}

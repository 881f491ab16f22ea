/* A card's links: PCIe, NVLink to other cards, and the coherent link of a Grace system. */
#include <math.h>

#include "base/support/text.h"
#include "harness/machine/nvml.h"
#include "harness/machine/nvml_calls.h"

enum { LINKS_MOST = 64, FAR_END_IS_SWITCH = 2 };
enum {
    FIELD_NVLINK_COMMON_SPEED = 90,
    FIELD_NVLINK_COUNT = 91,
    FIELD_NVLINK_SPEED = 164,
    FIELD_NVLINK_STATE = 165,
    FIELD_COHERENT_COUNT = 170,
    FIELD_COHERENT_SPEED = 172,
};

bool nvml_describe_link(const struct nvml *nvml, struct gpu *gpu)
{
    unsigned generation = nvml_number(nvml, "nvmlDeviceGetCurrPcieLinkGeneration");
    unsigned lanes = nvml_number(nvml, "nvmlDeviceGetCurrPcieLinkWidth");
    unsigned best_generation = nvml_number(nvml, "nvmlDeviceGetMaxPcieLinkGeneration");
    unsigned most_lanes = nvml_number(nvml, "nvmlDeviceGetMaxPcieLinkWidth");

    if (generation && lanes)
        FORMAT_STRING(gpu->pci_link, "gen%u x%u", generation, lanes);
    if (best_generation && most_lanes)
        FORMAT_STRING(gpu->pci_link_max, "gen%u x%u", best_generation, most_lanes);
    return generation && lanes && (generation < best_generation || lanes < most_lanes);
}

static unsigned count_links(const struct nvml *nvml, unsigned field)
{
    return (unsigned)fmin(fmax(0, nvml_field(nvml, field, 0)), LINKS_MOST);
}

/* 0 if down, NAN if unknown. Only newer cards have the field, which tells a sleeping link from a dead one. */
static double nvlink_state(const struct nvml *nvml, unsigned link)
{
    double state = nvml_field(nvml, FIELD_NVLINK_STATE, link);

    return isnan(state) ? nvml_number_for(nvml, "nvmlDeviceGetNvLinkState", link) : state;
}

static bool leads_to(const struct nvml *nvml, unsigned link, const struct nvml *other)
{
    struct {
        char short_address[16];
        unsigned domain, bus, device, device_id, subsystem_id;
        char address[32];
    } far_end;
    int (*get)(void *, unsigned, void *) =
        NVML_DEVICE_FUNCTION(nvml, "nvmlDeviceGetNvLinkRemotePciInfo_v2", unsigned, void *);

    return other->device && get && get(nvml->device, link, &far_end) == NVML_OK &&
           nvml_for_address(nvml, far_end.address).device == other->device;
}

/* `next_rate` counts the links that lead to `other` or to a switch. */
static struct nvlinks survey_nvlinks(const struct nvml *nvml, const struct nvml *other)
{
    struct nvlinks links = {0};
    unsigned count = count_links(nvml, FIELD_NVLINK_COUNT), useful = 0;
    double megabytes = 0;

    for (unsigned link = 0; link < count; link++) {
        double state = nvlink_state(nvml, link);

        links.up += state > 0;
        links.down += state == 0;
        if (!(state > 0))
            continue;

        bool to_switch = nvml_number_for(nvml, "nvmlDeviceGetNvLinkRemoteDeviceType", link) == FAR_END_IS_SWITCH;

        links.switched |= to_switch;
        useful += to_switch || leads_to(nvml, link, other);
        if (other->device && megabytes == 0)
            megabytes = fmax(
                0, fmax(nvml_field(nvml, FIELD_NVLINK_SPEED, link), nvml_field(nvml, FIELD_NVLINK_COMMON_SPEED, 0)));
    }
    links.next_rate = useful * megabytes / 1e3;
    return links;
}

/* With all its links, since only those that are up have a speed. */
static double coherent_link_rate(const struct nvml *nvml)
{
    unsigned count = count_links(nvml, FIELD_COHERENT_COUNT);
    double megabytes = 0;

    for (unsigned link = 0; link < count; link++)
        megabytes = fmax(megabytes, nvml_field(nvml, FIELD_COHERENT_SPEED, link));
    return count * megabytes / 1e3;
}

void nvml_describe_nvlinks(const struct nvml *nvml, struct gpu *gpu)
{
    if (!nvml)
        return;

    const struct nvml next = nvml_for_address(nvml, gpu->next_pci_address);

    gpu->coherent_link_rate = coherent_link_rate(nvml);
    if (gpu->mig) /* NVML calls every link of such a card down */
        return;
    gpu->nvlinks = survey_nvlinks(nvml, &next);
    if (gpu->nvlinks.next_rate > 0) /* so that this card is not blamed for links that the other has lost */
        gpu->nvlinks.next_rate = fmin(gpu->nvlinks.next_rate, survey_nvlinks(&next, nvml).next_rate);
}

#include "base/catalogue/defects.h"

const struct defect_row defects[DEFECT_COUNT] = {
    [DEFECT_FRACTION_IGNORED] = {"fraction-ignored", CCCL_RELEASE(2, 3), CCCL_RELEASE(3, 0),
                                 "cuda::access_property ignores its fraction",
                                 "use a range property, a window's hitRatio or PTX createpolicy.fractional",
                                 "docs/defects/fraction_ignored.cu"},
    [DEFECT_HOST_PROPERTY_LOST] = {"host-property-lost", CCCL_RELEASE(3, 1), CCCL_RELEASE(3, 5),
                                   "a cuda::access_property built on the host at run time is lost",
                                   "declare the property constexpr, or build it in the kernel",
                                   "docs/defects/host_property_lost.cu"},
    [DEFECT_HOST_RANGE_GARBLED] = {"host-range-garbled", CCCL_RELEASE(3, 1), CCCL_RELEASE(3, 5),
                                   "a range cuda::access_property built on the host is garbled and can fault the GPU",
                                   "use PTX createpolicy.range, or a window over the leading part",
                                   "docs/defects/host_range_garbled.cu"},
};

#include "suite/common/defects.h"

#include <stdarg.h>

#include "kernels/checks/properties.h"

#define RELEASE(major, minor) ((major)*1000 + (minor))

static const struct {
    int first, last; /* CCCL releases, both included; a release that has not been tried stays out */
    const char *symptom, *workaround, *reproducer;
} defects[DEFECT_COUNT] = {
    [DEFECT_FRACTION_IGNORED] = {RELEASE(2, 3), RELEASE(3, 0), "cuda::access_property ignores its fraction",
                                 "use a range property, a window's hitRatio or PTX createpolicy.fractional",
                                 "docs/defects/fraction_ignored.cu"},
    [DEFECT_HOST_PROPERTY_LOST] = {RELEASE(3, 1), RELEASE(3, 5),
                                   "a cuda::access_property built on the host at run time is lost",
                                   "declare the property constexpr, or build it in the kernel",
                                   "docs/defects/host_property_lost.cu"},
    [DEFECT_HOST_RANGE_GARBLED] = {RELEASE(3, 1), RELEASE(3, 5),
                                   "a range cuda::access_property built on the host is garbled and can fault the GPU",
                                   "use PTX createpolicy.range, or a window over the leading part",
                                   "docs/defects/host_range_garbled.cu"},
};

/* The top byte holds the policy and the descriptor's mode. */
bool host_range_is_garbled(uint64_t words[2])
{
    words[0] = property_range_word(0x7F0000000000, 4 * MIB, 16 * MIB);
    words[1] = property_range_word(0x7F1FE0000000, 4 * MIB, 16 * MIB);
    return words[0] >> 56 != words[1] >> 56;
}

const char *host_range_hazard(void)
{
    uint64_t words[2];

    return host_range_is_garbled(words)
               ? "this toolkit garbles a range property built on the host; see hint/range-built-on-host"
               : NULL;
}

bool defect_is_listed(enum defect defect, struct version cccl)
{
    int release = RELEASE(cccl.major, cccl.minor);

    return defects[defect].first <= release && release <= defects[defect].last;
}

struct finding *report_defect(struct trial *t, const char *what, enum defect defect, bool showed, const char *evidence,
                              ...)
{
    struct version cccl = toolkit_cccl_version();
    bool listed = defect_is_listed(defect, cccl);
    char seen[400];
    va_list arguments;

    va_start(arguments, evidence);
    vsnprintf(seen, sizeof seen, evidence, arguments);
    va_end(arguments);
    if (showed)
        return trial_report(t, what, listed ? STATUS_KNOWN : STATUS_WARN,
                            "%s (%s CCCL %d.%d.%d): %s; workaround: %s; reproducer: %s", defects[defect].symptom,
                            listed ? "a known defect of" : "not listed for", cccl.major, cccl.minor, cccl.patch, seen,
                            defects[defect].workaround, defects[defect].reproducer);
    if (listed)
        return trial_report(t, what, STATUS_PASS, "a defect listed for CCCL %d.%d.%d no longer shows (%s): %s",
                            cccl.major, cccl.minor, cccl.patch, defects[defect].symptom, seen);
    return trial_report(t, what, STATUS_PASS, "%s", "");
}

#include "suite/common/defects.h"

#include <stdarg.h>

#include "kernels/checks/properties.h"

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
    int release = CCCL_RELEASE(cccl.major, cccl.minor);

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

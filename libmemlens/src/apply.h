/* Reads, sets and restores the set-aside and one stream's window together. */
#ifndef LIB_APPLY_H
#define LIB_APPLY_H

#include "libmemlens/src/gpu_tools.h"
#include "memlens.h"

struct l2_policy {
    CUstream stream;
    size_t set_aside;
    CUaccessPolicyWindow window;
};

/* Whether this GPU takes the setting, as a memlens_status. */
int check_setting(struct gpu_tools *tools, const struct memlens_setting *setting);

struct l2_policy policy_of_setting(const struct memlens_setting *setting, CUstream stream);
bool policy_get(struct gpu_tools *tools, CUstream stream, struct l2_policy *policy);
bool policy_set(struct gpu_tools *tools, const struct l2_policy *policy);

/* Also demotes the lines that have become persisting. A step that fails does not stop the others. */
bool policy_restore(struct gpu_tools *tools, const struct l2_policy *policy);

#endif

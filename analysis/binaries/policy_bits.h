/*
 * An L2 policy is 64 bits, whose high half says what it does. NVIDIA does not document them: the fields here are those
 * that libcu++ and ptxas give, from sm_80 to sm_121.
 */
#ifndef BINARIES_POLICY_BITS_H
#define BINARIES_POLICY_BITS_H

enum {
    POLICY_MODE = 3 << 27,
    POLICY_BY_SHARE = 2 << 27,
    POLICY_BY_RANGE = 3 << 27,
    POLICY_PRIORITY_SHIFT = 25, /* two bits: unchanged, evict first, evict last, normal */
    POLICY_REST_STREAMS = 1 << 24,
    POLICY_SHARE_SHIFT = 20, /* four bits: the sixteenths, less one */
    POLICY_RANGE_FIELDS = 0xF7FFE0,
    POLICY_RANGE_LENGTH = 0xFE0,
};

#endif

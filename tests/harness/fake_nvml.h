#ifndef TESTS_HARNESS_FAKE_NVML_H
#define TESTS_HARNESS_FAKE_NVML_H

/* What the fake libnvidia-ml.so.1 answers. A test that links it gets it from dlopen too. */
struct fake_nvml {
    unsigned long long throttle_reasons;
    unsigned processes;
    int refusal;                /* the code for every query, if not 0 */
    unsigned generation, lanes; /* of the link now; at its best it is gen5 x16 */
    unsigned corrected, replays, remap_pending, remap_failed;
    unsigned mps_clients, confidential;
};

extern struct fake_nvml fake_nvml;

#endif

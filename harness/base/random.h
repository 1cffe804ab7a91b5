/* Counter-based random numbers: a value depends on its key and index alone, never on order or threads. Stored results
 * name their data by these functions, so they never change. */
#ifndef HARNESS_BASE_RANDOM_H
#define HARNESS_BASE_RANDOM_H

#include <stdint.h>

/* Output `index` of the SplitMix64 sequence that starts at `key`. Also serves to derive further keys. */
static inline uint64_t random_bits(uint64_t key, uint64_t index) {
    uint64_t bits = key + (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline int64_t random_below(uint64_t key, uint64_t index, int64_t limit) {
    return (int64_t)(random_bits(key, index) % (uint64_t)limit);
}

/* In [0, 1), and exact in f32. */
static inline double random_unit(uint64_t key, uint64_t index) {
    return (double)(random_bits(key, index) >> 40) * 0x1p-24;
}

/* A key for a named purpose. */
static inline uint64_t random_key(uint64_t key, const char *name) {
    for (; *name; name++)
        key = random_bits(key, (uint8_t)*name);
    return key;
}

#endif

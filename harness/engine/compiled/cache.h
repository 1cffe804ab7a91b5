/* Where compiled kernels are kept. An entry is named by a digest of all that decides it, and appears whole or not at
 * all, so any number of runs can share the folder without a lock. */
#ifndef HARNESS_ENGINE_COMPILED_CACHE_H
#define HARNESS_ENGINE_COMPILED_CACHE_H

#include "core/base/base.h"

/* A folder that only this user can enter; free it. Entries that no run has used for a month are removed. */
cvp_status cache_open(char **folder);

/* Free it. */
char *cache_entry(const char *folder, uint64_t key, const char *ending);

/* Whether the entry is there. It then counts as used. */
bool cache_holds(const char *entry);

cvp_status cache_store(const char *entry, const char *file);

#endif

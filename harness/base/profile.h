/* How much a judge demands. The freedoms of `portable` are listed in docs/method.md. */
#ifndef HARNESS_BASE_PROFILE_H
#define HARNESS_BASE_PROFILE_H

/* `strict` is the whole contract. `portable` frees what other people's implementations may fairly choose otherwise. */
typedef enum profile { PROFILE_STRICT, PROFILE_PORTABLE } profile;

static inline const char *profile_name(profile p) {
    return p == PROFILE_PORTABLE ? "portable" : "strict";
}

#endif

/* cmocka with the headers that it needs, and assertions on statuses. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "core/base/base.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(text, part)                                                                                    \
    do {                                                                                                               \
        if (!strstr(text, part))                                                                                       \
            fail_msg("'%s' lacks '%s'", text, part);                                                                   \
    } while (0)

#define assert_status(expression, wanted_code, part)                                                                   \
    do {                                                                                                               \
        const cvp_status asserted = (expression);                                                                      \
        if (asserted.code != (wanted_code))                                                                            \
            fail_msg("status %d, not %d: %s", asserted.code, wanted_code, asserted.message);                           \
        assert_contains(asserted.message, part);                                                                       \
    } while (0)

#define assert_ok(expression) assert_status(expression, CVP_OK, "")
#define assert_refused(expression, part) assert_status(expression, CVP_BAD_ARGUMENT, part)

#endif

/* The command that repeats one outcome. */
#ifndef HARNESS_CLI_COMMON_REPRO_H
#define HARNESS_CLI_COMMON_REPRO_H

#include "harness/cli/common/session.h"

/* As text that a shell reads back unchanged; free it. */
char *repro_command(const session *s, const test_case *c, const outcome *result, int32_t mode);

#endif

/* Command lines as text that a shell reads back unchanged. Free what these return. */
#ifndef HARNESS_CLI_REPRO_H
#define HARNESS_CLI_REPRO_H

#include "harness/cli/session.h"

char *shell_line(const char *const *words, int32_t count);

/* The command that repeats one outcome. */
char *repro_command(const session *s, const test_case *c, const outcome *result, int32_t mode);

#endif

/* For scripts/aarch64, which links it with --wrap=posix_spawn. Under qemu-user, the kernel can start a worker only if
 * root has registered qemu with binfmt_misc. This starts qemu for it, so that the script needs no such change. */
#include <errno.h>
#include <spawn.h>
#include <stddef.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming) */
int __wrap_posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                       const posix_spawnattr_t *attributes, char *const arguments[], char *const variables[]) {
    enum { MOST_WORDS = 16 };
    char qemu[] = "qemu-aarch64", *words[MOST_WORDS + 1] = {qemu};
    (void)path; /* it is also the first argument */
    for (size_t i = 0; arguments[i]; i++) {
        if (i + 1 == MOST_WORDS)
            return E2BIG;
        words[i + 1] = arguments[i];
    }
    return posix_spawnp(child, qemu, actions, attributes, words, variables);
}

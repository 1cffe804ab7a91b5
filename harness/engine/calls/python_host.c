#include "harness/engine/calls/python_host.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"

static python_loader loader;

bool is_python_file(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, PYTHON_ENDING) == 0;
}

/* It is in the program's build folder, its prefix, or the package that pip installed. NULL if it is nowhere. */
static char *find_launcher(void) {
    const char *const packages[] = {"python/cvparity", "../lib/cvparity/python", ".."};
    char *program = program_path(), *found = NULL;
    const char *home = dirname(program);
    for (int32_t i = 0; i < CVP_COUNT(packages) && !found; i++) {
        char *candidate = format_text("%s/%s/_host/launch.py", home, packages[i]);
        found = realpath(candidate, NULL);
        free(candidate);
    }
    free(program);
    return found;
}

cvp_status python_enter(char *const *argv) {
    if (loader)
        return cvp_ok();
    char *launcher = find_launcher();
    if (!launcher)
        return cvp_fail(CVP_BAD_ARGUMENT, "this build cannot run Python files; build all targets, with CVP_PYTHON on");
    int32_t count = 0;
    while (argv[count])
        count++;

    char usual[] = "python3", unbuffered[] = "-u", *chosen = getenv("CVPARITY_PYTHON"), *program = program_path();
    char *const start[] = {chosen && *chosen ? chosen : usual, unbuffered, launcher, program};
    char **words = allocate(CVP_COUNT(start) + count + 1, sizeof(char *));
    memcpy((void *)words, (const void *)start, sizeof start);
    memcpy((void *)(words + CVP_COUNT(start)), (const void *)argv, (size_t)count * sizeof(char *));
    execvp(words[0], words);

    const cvp_status status =
        cvp_fail(CVP_BAD_ARGUMENT, "cannot start %s: %s; put python3 on PATH, or name one in CVPARITY_PYTHON", words[0],
                 strerror(errno));
    free((void *)words);
    free(program);
    free(launcher);
    return status;
}

void python_set_loader(python_loader load) {
    loader = load;
}

bool python_is_host(void) {
    return loader != NULL;
}

cvp_status python_backend_load(const char *path, const tunables *tuned, cvp_backend *backend) {
    return loader ? loader(path, tuned, backend)
                  : cvp_fail(CVP_BAD_ARGUMENT, "'%s': a Python file is given with --backend or --against", path);
}

#include "harness/base/memory_limit.h"

#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A matrix exists several times over: the original, a backend's copy, its known contents and what was read back. */
enum { COPIES_OF_A_MATRIX = 4 };

static struct {
    double bytes;
    const char *source;
} limit = {HUGE_VAL, ""};

/* Infinite if the file is absent, or says "max". */
static double number_in(const char *path) {
    char text[32] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return HUGE_VAL;
    const double number = fgets(text, sizeof text, file) ? strtod(text, NULL) : 0;
    fclose(file);
    return number > 0 ? number : HUGE_VAL;
}

/* A container may show its own group at the top, so folders that do not exist are passed over. */
static double lowest_up_from(char *group, const char *mount, const char *controller, const char *name) {
    double lowest = HUGE_VAL;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, "%s/%s%s/%s", mount, controller, group, name) < (int32_t)sizeof path)
            lowest = fmin(lowest, number_in(path));
    }
    return lowest;
}

double control_group_limit(const char *membership, const char *mount) {
    double lowest = HUGE_VAL;
    FILE *file = fopen(membership, "re");
    if (!file)
        return lowest;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) { /* NUMBER:CONTROLLER:GROUP */
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        const char *controller = strsep(&group, ":");
        if (group && (!*controller || strcmp(controller, "memory") == 0))
            lowest = fmin(
                lowest, lowest_up_from(group, mount, controller, *controller ? "memory.limit_in_bytes" : "memory.max"));
    }
    fclose(file);
    return lowest;
}

static void lower_limit(double bytes, const char *source) {
    if (bytes < limit.bytes) {
        limit.bytes = bytes;
        limit.source = source;
    }
}

static void find_limit(void) {
    lower_limit((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), "this machine has");
    lower_limit(control_group_limit("/proc/self/cgroup", "/sys/fs/cgroup"), "this process's control group allows");
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0)
        lower_limit((double)space.rlim_cur, "`ulimit -v` allows");
}

cvp_status memory_admits(const char *what, double bytes) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_limit);
    if (bytes * COPIES_OF_A_MATRIX <= limit.bytes)
        return cvp_ok();
    return cvp_fail(CVP_OUT_OF_MEMORY, "%s needs %.1f GB with its working copies; %s %.1f GB", what,
                    bytes * COPIES_OF_A_MATRIX / 1e9, limit.source, limit.bytes / 1e9);
}

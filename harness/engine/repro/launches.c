#include "harness/engine/repro/launches.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/text_pool.h"
#include "harness/engine/repro/launch_reports.h"

typedef union function {
    void *address;
    int32_t (*subscribe)(void **subscriber, launch_callback callback, void *context);
    int32_t (*enable)(uint32_t is_on, void *subscriber, int32_t domain, uint32_t id);
} function;

/* The compiler puts a file's name into those of the kernels that are local to it. */
static bool is_suites_own(const char *kernel) {
    return strstr(kernel, "_probes_cu_") || strstr(kernel, "_buffer_kernels_cu_");
}

static void note_launch(void *log, int32_t domain, uint32_t id, const driver_call *call) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static text_pool seen;
    (void)domain;
    if (call->site != CALL_ENTERS || !call->kernel || is_suites_own(call->kernel))
        return;
    const bool is_extended = id == LAUNCH_EXTENDED || id == LAUNCH_EXTENDED_PER_THREAD;
    const launch_shape *shape = is_extended ? call->arguments->configuration : &call->arguments->shape;
    char *line = format_text("%s<<<(%u, %u, %u), (%u, %u, %u), %u>>>\n", call->kernel, shape->grid[0], shape->grid[1],
                             shape->grid[2], shape->block[0], shape->block[1], shape->block[2], shape->shared_bytes);
    pthread_mutex_lock(&lock);
    const int64_t known = seen.count;
    if (text_pool_number(&seen, line) == known && fputs(line, log) >= 0)
        fflush(log);
    pthread_mutex_unlock(&lock);
    free(line);
}

/* It comes with the toolkit, and often lies outside the loader's path. */
static void *load_cupti(const char *toolkit) {
    const char *home = getenv("CUDA_HOME") ? getenv("CUDA_HOME") : "/usr/local/cuda";
    static const char *const folders[] = {NULL, "/lib64/", "/extras/CUPTI/lib64/"};
    void *library = NULL;
    for (int32_t i = 0; i < CVP_COUNT(folders) && !library; i++) {
        char *path = format_text("%s%slibcupti.so.%.*s", folders[i] ? home : "", folders[i] ? folders[i] : "",
                                 (int32_t)strcspn(toolkit, "."), toolkit);
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
        free(path);
    }
    return library;
}

static cvp_status subscribe(const cvp_platform *platform, FILE *log) {
    static const uint32_t launches[] = {LAUNCH,          LAUNCH_PER_THREAD,
                                        LAUNCH_EXTENDED, LAUNCH_EXTENDED_PER_THREAD,
                                        LAUNCH_TOGETHER, LAUNCH_TOGETHER_PER_THREAD};
    if (platform->info.is_foreign)
        return cvp_fail(CVP_UNSUPPORTED, "the plug-in has a device of its own, and only CUDA reports launches");
    if (platform->memory == CVP_HOST)
        return cvp_fail(CVP_UNSUPPORTED, "the backend takes its operands on the host, so no card was watched");
    void *library = load_cupti(platform->info.toolkit), *subscriber = NULL;
    if (!library)
        return cvp_fail(CVP_UNSUPPORTED, "CUPTI of CUDA %s is neither on the loader's path nor under CUDA_HOME",
                        platform->info.toolkit);
    const function join = {dlsym(library, "cuptiSubscribe")}, watch = {dlsym(library, "cuptiEnableCallback")};
    int32_t error = join.subscribe && watch.enable ? join.subscribe(&subscriber, note_launch, log) : -1;
    for (int32_t i = 0; i < CVP_COUNT(launches) && error == 0; i++)
        error = watch.enable(1, subscriber, DRIVER_DOMAIN, launches[i]);
    return error == 0 ? cvp_ok() : cvp_fail(CVP_UNSUPPORTED, "CUPTI refused to watch them (its error %d)", error);
}

cvp_status log_launches(const cvp_platform *platform, const char *folder) {
    static FILE *log;
    if (log)
        return cvp_ok();
    char *path = format_text("%s/" LAUNCHES_FILE, folder);
    log = fopen(path, "wbe");
    const cvp_status watched = log ? subscribe(platform, log) : cvp_ok();
    if (log && watched.code == CVP_OK)
        fputs("Each different launch that CUPTI saw, in order; c++filt makes the names readable.\n", log);
    else if (log)
        fprintf(log, "The kernels are not known: %s.\n", watched.message);
    const cvp_status status = log && fflush(log) == 0 ? cvp_ok() : io_failure("write", path);
    free(path);
    return status;
}

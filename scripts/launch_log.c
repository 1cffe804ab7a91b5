/* For scripts/unlaunched. CUDA loads this library into each process that CUDA_INJECTION64_PATH reaches, and it appends
 * the name of every kernel to the file $LAUNCH_LOG at its first launch, so a crash loses none. */
#include <cupti.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int log_file;

static int by_name(const void *a, const void *b) {
    return strcmp(a, b);
}

static void CUPTIAPI note_launch(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *seen;
    (void)unused, (void)domain, (void)id;
    const CUpti_CallbackData *call = data;
    if (call->callbackSite != CUPTI_API_ENTER || !call->symbolName)
        return;
    pthread_mutex_lock(&lock);
    if (!tfind(call->symbolName, &seen, by_name)) {
        tsearch(strdup(call->symbolName), &seen, by_name);
        dprintf(log_file, "%s\n", call->symbolName);
    }
    pthread_mutex_unlock(&lock);
}

int InitializeInjection(void) {
    const CUpti_CallbackId launches[] = {
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel_ptsz,
        CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx, CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx_ptsz};
    const char *path = getenv("LAUNCH_LOG");
    CUpti_SubscriberHandle subscriber;
    log_file = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (log_file < 0 || cuptiSubscribe(&subscriber, note_launch, NULL) != CUPTI_SUCCESS)
        return 0;
    for (size_t i = 0; i < sizeof launches / sizeof *launches; i++)
        cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, launches[i]);
    return 1;
}

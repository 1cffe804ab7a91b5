/* Stands in for CUPTI, with the types of its real headers. */
#include "tests/gpu/mock_cupti.h"

static CUpti_CallbackFunc subscriber;
static void *subscribed;
static char is_enabled[CUPTI_DRIVER_TRACE_CBID_SIZE];

__attribute__((visibility("default"))) CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle,
                                                                  CUpti_CallbackFunc callback, void *context) {
    *handle = NULL;
    subscriber = callback;
    subscribed = context;
    return CUPTI_SUCCESS;
}

__attribute__((visibility("default"))) CUptiResult
cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle handle, CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    (void)handle;
    is_enabled[id] = enable && domain == CUPTI_CB_DOMAIN_DRIVER_API;
    return CUPTI_SUCCESS;
}

void mock_launch(CUpti_CallbackId id, const char *kernel, const void *parameters) {
    CUpti_CallbackData call = {.callbackSite = CUPTI_API_ENTER, .symbolName = kernel, .functionParams = parameters};
    if (is_enabled[id])
        subscriber(subscribed, CUPTI_CB_DOMAIN_DRIVER_API, id, &call);
}

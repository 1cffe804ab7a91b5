/* Stands in for CUPTI, with the types of its real headers. */
#include "tests/gpu/mock_cupti.h"

static CUpti_CallbackFunc listener;
static void *subscribed;
static char is_enabled[CUPTI_DRIVER_TRACE_CBID_SIZE];

__attribute__((visibility("default"))) CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber,
                                                                  CUpti_CallbackFunc callback, void *userdata) {
    *subscriber = NULL;
    listener = callback;
    subscribed = userdata;
    return CUPTI_SUCCESS;
}

__attribute__((visibility("default"))) CUptiResult cuptiEnableCallback(uint32_t enable,
                                                                       CUpti_SubscriberHandle subscriber,
                                                                       CUpti_CallbackDomain domain,
                                                                       CUpti_CallbackId cbid) {
    (void)subscriber;
    is_enabled[cbid] = enable && domain == CUPTI_CB_DOMAIN_DRIVER_API;
    return CUPTI_SUCCESS;
}

void mock_launch(CUpti_CallbackId id, const char *kernel, const void *parameters) {
    CUpti_CallbackData call = {.callbackSite = CUPTI_API_ENTER, .symbolName = kernel, .functionParams = parameters};
    if (is_enabled[id])
        listener(subscribed, CUPTI_CB_DOMAIN_DRIVER_API, id, &call);
}

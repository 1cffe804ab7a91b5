/* What every call returns. The library never prints, exits or aborts. */
#ifndef CVPARITY_STATUS_H
#define CVPARITY_STATUS_H

#ifdef __cplusplus
#define CVP_API extern "C" __attribute__((visibility("default")))
#else
#define CVP_API __attribute__((visibility("default")))
#endif

typedef enum cvp_code {
    CVP_OK = 0,
    CVP_BAD_ARGUMENT = 1, /* refused before any write */
    CVP_UNSUPPORTED = 2,  /* a valid call that this implementation or variant does not cover */
    CVP_OUT_OF_MEMORY = 3,
    CVP_NO_DEVICE = 4,
    CVP_DEVICE_ERROR = 5,
    CVP_IO_ERROR = 6
} cvp_code;

/* The message travels by value, so there is no "last error" to share between threads. A later release may add
 * codes. */
typedef struct cvp_status {
    cvp_code code;
    char message[508]; /* empty for CVP_OK; otherwise names the argument and the cause */
} cvp_status;

#endif

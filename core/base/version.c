#include "cvparity/version.h"

const char *cvp_version(void) {
    return CVP_VERSION;
}

#include "harness/engine/mode.h"

const char *mode_name(int32_t mode) {
    return mode == MODE_DEFAULT ? "default" : NULL;
}

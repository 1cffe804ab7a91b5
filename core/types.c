#include "core/types.h"

#include <float.h>
#include <math.h>

static inline double saturate(double value, double lowest, double highest) {
    if (isnan(value))
        return 0;
    return rint(value < lowest ? lowest : value > highest ? highest : value);
}

#define ROW_FUNCTIONS(name, T, narrowed)                                                                               \
    static void load_##name(const void *from, int64_t count, double *to) {                                             \
        for (int64_t i = 0; i < count; i++)                                                                            \
            to[i] = (double)((const T *)from)[i];                                                                      \
    }                                                                                                                  \
    static void store_##name(const double *from, int64_t count, void *to) {                                            \
        for (int64_t i = 0; i < count; i++)                                                                            \
            ((T *)to)[i] = (T)(narrowed);                                                                              \
    }

ROW_FUNCTIONS(u8, uint8_t, saturate(from[i], 0, UINT8_MAX))
ROW_FUNCTIONS(s8, int8_t, saturate(from[i], INT8_MIN, INT8_MAX))
ROW_FUNCTIONS(u16, uint16_t, saturate(from[i], 0, UINT16_MAX))
ROW_FUNCTIONS(s16, int16_t, saturate(from[i], INT16_MIN, INT16_MAX))
ROW_FUNCTIONS(s32, int32_t, saturate(from[i], INT32_MIN, INT32_MAX))
ROW_FUNCTIONS(f32, float, from[i])
ROW_FUNCTIONS(f64, double, from[i])

static const cvp_traits traits[] = {
    [CVP_U8] = {"u8", 1, false, 0, UINT8_MAX, load_u8, store_u8},
    [CVP_S8] = {"s8", 1, false, INT8_MIN, INT8_MAX, load_s8, store_s8},
    [CVP_U16] = {"u16", 2, false, 0, UINT16_MAX, load_u16, store_u16},
    [CVP_S16] = {"s16", 2, false, INT16_MIN, INT16_MAX, load_s16, store_s16},
    [CVP_S32] = {"s32", 4, false, INT32_MIN, INT32_MAX, load_s32, store_s32},
    [CVP_F32] = {"f32", 4, true, -(double)FLT_MAX, (double)FLT_MAX, load_f32, store_f32},
    [CVP_F64] = {"f64", 8, true, -DBL_MAX, DBL_MAX, load_f64, store_f64},
};

const cvp_traits *cvp_traits_of(cvp_type type) {
    return type >= CVP_U8 && (uint32_t)type < (uint32_t)CVP_COUNT(traits) ? &traits[type] : NULL;
}

const char *cvp_type_name(cvp_type type) {
    const cvp_traits *found = cvp_traits_of(type);
    return found ? found->name : "unset or unknown";
}

int32_t cvp_type_size(cvp_type type) {
    const cvp_traits *found = cvp_traits_of(type);
    return found ? found->size : 0;
}

#include "core/base/types.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/hot.h"

#define HIGHEST_S64 (0x1p63 - 1024) /* that a double holds */

static inline double saturate(double value, double lowest, double highest) {
    const double number = isnan(value) ? 0 : value, raised = number > lowest ? number : lowest;
    return rint(raised < highest ? raised : highest);
}

typedef union f32_bits {
    uint32_t bits;
    float value;
} f32_bits;

/* The significand times a power of two. Only integers are chosen between, which lets loops vectorise. */
static inline double half_value(uint16_t bits) {
    enum { INFINITE = 0x7f800000, QUIET = 0x400000, BIAS_OF_LAST_PLACE = 127 - 25 };
    const uint32_t exponent = bits >> 10 & 31U, fraction = bits & 1023U, is_normal = exponent != 0;
    const f32_bits last_place = {.bits = (exponent + !is_normal + BIAS_OF_LAST_PLACE) << 23};
    const f32_bits finite = {.value = (float)(int32_t)(fraction | is_normal << 10) * last_place.value};
    const uint32_t special = INFINITE | (fraction != 0) * (uint32_t)QUIET, if_special = -(uint32_t)(exponent == 31);
    const uint32_t magnitude = (special & if_special) | (finite.bits & ~if_special);
    return (double)(f32_bits){.bits = (bits & 0x8000U) << 16 | magnitude}.value;
}

static inline int32_t half_bits(double value) {
    const int32_t sign = signbit(value) ? 0x8000 : 0;
    if (!(fabs(value) < 0x1p16))
        return sign | (isnan(value) ? 0x7e00 : 0x7c00);
    /* Subnormals share the lowest exponent, and a fraction that rounds up carries into the next. */
    const int32_t exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    return sign | (((exponent + 14) << 10) + (int32_t)rint(fabs(value) * 0x1p24 / (1 << (exponent + 14))));
}

#define ROW_FUNCTIONS(name, T, widen, narrowed)                                                                        \
    CVP_HOT static void load_##name(const void *from, int64_t count, double *to) {                                     \
        for (int64_t i = 0; i < count; i++)                                                                            \
            to[i] = widen(((const T *)from)[i]);                                                                       \
    }                                                                                                                  \
    CVP_HOT static void store_##name(const double *from, int64_t count, void *to) {                                    \
        for (int64_t i = 0; i < count; i++)                                                                            \
            ((T *)to)[i] = (T)(narrowed);                                                                              \
    }

ROW_FUNCTIONS(u8, uint8_t, (double), saturate(from[i], 0, UINT8_MAX))
ROW_FUNCTIONS(s8, int8_t, (double), saturate(from[i], INT8_MIN, INT8_MAX))
ROW_FUNCTIONS(u16, uint16_t, (double), saturate(from[i], 0, UINT16_MAX))
ROW_FUNCTIONS(s16, int16_t, (double), saturate(from[i], INT16_MIN, INT16_MAX))
ROW_FUNCTIONS(s32, int32_t, (double), saturate(from[i], INT32_MIN, INT32_MAX))
ROW_FUNCTIONS(f32, float, (double), from[i])
ROW_FUNCTIONS(f64, double, (double), from[i])
ROW_FUNCTIONS(f16, uint16_t, half_value, half_bits(from[i]))
ROW_FUNCTIONS(u32, uint32_t, (double), saturate(from[i], 0, UINT32_MAX))
ROW_FUNCTIONS(s64, int64_t, (double), saturate(from[i], -0x1p63, HIGHEST_S64))

static const cvp_traits traits[] = {
    [CVP_U8] = {"u8", 1, false, 0, UINT8_MAX, load_u8, store_u8},
    [CVP_S8] = {"s8", 1, false, INT8_MIN, INT8_MAX, load_s8, store_s8},
    [CVP_U16] = {"u16", 2, false, 0, UINT16_MAX, load_u16, store_u16},
    [CVP_S16] = {"s16", 2, false, INT16_MIN, INT16_MAX, load_s16, store_s16},
    [CVP_S32] = {"s32", 4, false, INT32_MIN, INT32_MAX, load_s32, store_s32},
    [CVP_F32] = {"f32", 4, true, -(double)FLT_MAX, (double)FLT_MAX, load_f32, store_f32},
    [CVP_F64] = {"f64", 8, true, -DBL_MAX, DBL_MAX, load_f64, store_f64},
    [CVP_F16] = {"f16", 2, true, -65504, 65504, load_f16, store_f16},
    [CVP_S64] = {"s64", 8, false, -0x1p63, HIGHEST_S64, load_s64, store_s64},
    [CVP_U32] = {"u32", 4, false, 0, UINT32_MAX, load_u32, store_u32},
};

const cvp_traits *cvp_traits_of(cvp_type type) {
    return type >= CVP_U8 && (uint32_t)type < (uint32_t)CVP_COUNT(traits) ? &traits[type] : NULL;
}

cvp_type cvp_type_named(const char *name) {
    cvp_type type = CVP_U32;
    while (type != CVP_TYPE_UNSET && strcmp(traits[type].name, name) != 0)
        type--;
    return type;
}

const char *cvp_type_name(cvp_type type) {
    const cvp_traits *found = cvp_traits_of(type);
    return found ? found->name : "unset or unknown";
}

int32_t cvp_type_size(cvp_type type) {
    const cvp_traits *found = cvp_traits_of(type);
    return found ? found->size : 0;
}

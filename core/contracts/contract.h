/* A routine's one description: the fields of its argument struct, its validation, and its dispatch features. */
#ifndef CORE_CONTRACTS_CONTRACT_H
#define CORE_CONTRACTS_CONTRACT_H

#include "core/contracts/features.h"
#include "core/routines.h"

typedef enum cvp_role {
    CVP_ROLE_DATA,    /* an input whose contents may differ in every call */
    CVP_ROLE_SETTING, /* a number, or an input such as a filter's taps, which a backend may study beforehand */
    CVP_ROLE_UPDATED, /* an output that keeps the values which the call does not select */
    CVP_ROLE_OUTPUT
} cvp_role;

typedef enum cvp_field_kind {
    CVP_FIELD_MATRIX,
    CVP_FIELD_ENUM, /* of 32 bits, with 0 for unset */
    CVP_FIELD_S32,
    CVP_FIELD_S64,
    CVP_FIELD_F32,
    CVP_FIELD_F64
} cvp_field_kind;

enum {
    CVP_OPTIONAL = 1,
    CVP_REPEATS = 2,     /* a call may have several of this name */
    CVP_TYPED = 4,       /* has the type and channels by which the call is known */
    CVP_DESCRIPTORS = 8, /* a descriptor in each row */
    CVP_MASK = 16,
    CVP_LISTED = 32, /* the member is a cvp_mat_list */
    CVP_ON_HOST = 64 /* whatever the backend's memory */
};

/* Sets of types, and of numbers of channels. */
#define CVP_BIT(member) (1U << (member))
enum {
    CVP_DEPTHS = CVP_BIT(CVP_U8) | CVP_BIT(CVP_S8) | CVP_BIT(CVP_U16) | CVP_BIT(CVP_S16) | CVP_BIT(CVP_S32) |
                 CVP_BIT(CVP_F32) | CVP_BIT(CVP_F64),
    CVP_ONE_CHANNEL = CVP_BIT(1),
    CVP_GREY_OR_COLOUR = CVP_BIT(1) | CVP_BIT(3) | CVP_BIT(4),
    CVP_ANY_CHANNELS = CVP_BIT(1) | CVP_BIT(2) | CVP_BIT(3) | CVP_BIT(4)
};

typedef struct cvp_field {
    const char *name; /* as users know it, which is not always the member's name */
    cvp_role role;
    cvp_field_kind kind;
    uint32_t offset, bytes; /* of the member, which may be an array */
    /* For a matrix: what some valid call has. Validation also relates the operands to each other. */
    uint32_t types, channels, flags;
} cvp_field;

typedef struct cvp_contract {
    const char *name;
    uint32_t args_size;
    const void *defaults;
    const cvp_field *fields; /* the first is a matrix, and the last has a NULL name */
    cvp_status (*validate)(const void *args, cvp_memory memory);
    void (*add_features)(const void *args, cvp_features *features);
} cvp_contract;

#define CVP_DECLARE_CONTRACT(routine, variants) extern const cvp_contract cvp_##routine##_contract;
CVP_ROUTINES(CVP_DECLARE_CONTRACT)
#undef CVP_DECLARE_CONTRACT

/* The call as a dispatch table sees it. The arguments are valid, or the routine's defaults. */
CVP_INTERNAL cvp_features cvp_features_of(const cvp_contract *contract, const void *args);

/* NULL if the routine has no matrix of that name. */
CVP_INTERNAL const cvp_field *cvp_operand_named(const cvp_contract *contract, const char *name);

/* Whether the caller fills this field with a matrix of values. */
static inline bool cvp_is_input(const cvp_field *field) {
    return field->kind == CVP_FIELD_MATRIX && field->role != CVP_ROLE_OUTPUT;
}

/* The views that a matrix field has in `args`, whether they are given or not. */
static inline cvp_mat_list cvp_views_of(const cvp_field *field, const void *args) {
    const void *member = (const uint8_t *)args + field->offset;
    if (field->flags & CVP_LISTED)
        return *(const cvp_mat_list *)member;
    const cvp_mat_list in_place = {(const cvp_mat *)member, (int64_t)(field->bytes / sizeof(cvp_mat))};
    return in_place;
}

/* clang-format off */ /* NOLINTBEGIN(bugprone-macro-parentheses): names and members cannot take them */
#define CVP_MEMBER(routine, member) (((cvp_##routine##_args *)NULL)->member)
#define CVP_KIND_OF(member)                                                                                            \
    _Generic(member, cvp_mat: CVP_FIELD_MATRIX, cvp_mat *: CVP_FIELD_MATRIX, cvp_mat_list: CVP_FIELD_MATRIX,           \
             uint32_t: CVP_FIELD_ENUM, int32_t: CVP_FIELD_S32, int32_t *: CVP_FIELD_S32, int64_t: CVP_FIELD_S64,       \
             float: CVP_FIELD_F32, double: CVP_FIELD_F64, double *: CVP_FIELD_F64)

/* The start of a field's initialiser. */
#define CVP_NAMED(text, what, routine, member)                                                                         \
    .name = text, .role = CVP_ROLE_##what, .kind = CVP_KIND_OF(CVP_MEMBER(routine, member)),                           \
    .offset = offsetof(cvp_##routine##_args, member), .bytes = sizeof CVP_MEMBER(routine, member)
#define CVP_DATA(routine, member) CVP_NAMED(#member, DATA, routine, member)
#define CVP_SETTING(routine, member) CVP_NAMED(#member, SETTING, routine, member)
#define CVP_OUTPUT(routine, member) CVP_NAMED(#member, OUTPUT, routine, member)

/* Its rest, for the usual matrices. */
#define CVP_PLANE(type) .types = CVP_BIT(type), .channels = CVP_ONE_CHANNEL
#define CVP_IMAGE(type_set, channel_set) .types = (type_set), .channels = (channel_set), .flags = CVP_TYPED
#define CVP_FRAME CVP_IMAGE(CVP_BIT(CVP_U8) | CVP_BIT(CVP_U16) | CVP_BIT(CVP_F32), CVP_GREY_OR_COLOUR)
#define CVP_OPTIONAL_MASK CVP_PLANE(CVP_U8), .flags = CVP_OPTIONAL | CVP_MASK

/* Defines cvp_ROUTINE_contract. `form` is the type in which cvp_validate_ROUTINE gives the checked call, and
 * `features` an expression that adds those of `args` to `found`. The fields follow. */
#define CVP_CONTRACT(routine, initial, form, features, ...)                                                            \
    static cvp_status validate_##routine(const void *args, cvp_memory memory) {                                        \
        return cvp_validate_##routine(args, memory, &(form){0});                                                       \
    }                                                                                                                  \
    static void add_##routine##_features(const void *untyped, cvp_features *found) {                                   \
        const cvp_##routine##_args *args = untyped;                                                                    \
        features;                                                                                                      \
    }                                                                                                                  \
    const cvp_contract cvp_##routine##_contract = {                                                                    \
        #routine, sizeof(cvp_##routine##_args), &(const cvp_##routine##_args)initial,                                  \
        (const cvp_field[]){__VA_ARGS__, {0}}, validate_##routine, add_##routine##_features}
/* clang-format on */ /* NOLINTEND(bugprone-macro-parentheses) */

#endif

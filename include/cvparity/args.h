/* What all argument structs share. Start one from its CVP_..._DEFAULTS, and set fields by name.
 *
 * `size` is the struct's size, which no release changes. A struct that states another is refused. */
#ifndef CVPARITY_ARGS_H
#define CVPARITY_ARGS_H

/* The parts of the CVP_..._DEFAULTS; not for use elsewhere. C++ has designated initialisers only from C++20. */
/* clang-format off */ /* NOLINTBEGIN(bugprone-macro-parentheses): types and braces cannot take them */
#ifdef __cplusplus
#define CVP_ARGS_WITH(type, fields) ([] { type cvp_a = type(); cvp_a.size = sizeof(type); fields return cvp_a; }())
#define CVP_FIELD(name, value) cvp_a.name = value;
#else
#define CVP_ARGS_WITH(type, fields) {.size = sizeof(type), fields}
#define CVP_FIELD(name, value) .name = value,
#endif
#define CVP_ARGS(type) CVP_ARGS_WITH(type, )
/* clang-format on */ /* NOLINTEND(bugprone-macro-parentheses) */

#endif

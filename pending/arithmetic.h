#define CVP_ARITHMETIC_ROUTINES(X) X(min, elementwise) X(pow, elementwise) X(lshift, elementwise) X(blend_linear, elementwise)

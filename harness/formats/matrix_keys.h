/* What the user says of a matrix in CSV where the file does not: header=, columns= and the others. */
#ifndef HARNESS_FORMATS_MATRIX_KEYS_H
#define HARNESS_FORMATS_MATRIX_KEYS_H

#include "core/base/base.h"

typedef enum header_key {
    HEADER_UNSAID,
    HEADER_NO,
    HEADER_YES,
    HEADER_ONCE,    /* and whatever looks like one below it is data */
    HEADER_REPEATED /* and so is every row that equals it */
} header_key;

typedef enum empty_key { EMPTY_UNSAID, EMPTY_NAN, EMPTY_SKIP } empty_key;

/* All zero if nothing was said. */
typedef struct matrix_keys {
    char address[64]; /* what a message puts before a key, such as "query." */
    header_key header;
    empty_key empty;
    char separator, decimal_mark;
    const char *columns, *skip; /* lists, which point into the user's words */
    bool holds_pairs;           /* of indices, which may well count; the operand says this, not a key */
} matrix_keys;

/* A word's place among words that spaces part, in any case; -1 if it has none. */
int32_t place_in(const char *list, const char *word);

/* Up to a NULL. */
extern const char *const matrix_key_names[];

/* Whether a word is KEY=VALUE with one of those keys. */
bool is_matrix_key(const char *word);

cvp_status matrix_keys_assign(matrix_keys *keys, const char *word);

typedef struct number_range {
    int64_t first, last; /* counted from 1; INT64_MAX if it is open */
} number_range;

/* Steps through a list such as "1,4..6,9..", up to its end or a word. */
bool next_range(const char **list, number_range *range);

#endif

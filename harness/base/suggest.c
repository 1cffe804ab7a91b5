#include "harness/base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 96, SHORTEST_STEM = 3 };

typedef struct spelling {
    char letters[LONGEST_NAME];
    int32_t length;
} spelling;

/* The dashes of an option would make all options look alike. */
static spelling spelling_of(const char *word) {
    spelling plain = {0};
    for (word += strspn(word, "-"); *word && plain.length < LONGEST_NAME; word++)
        plain.letters[plain.length++] = (char)(*word == '_' ? '-' : tolower((uint8_t)*word));
    return plain;
}

/* The fewest letters to add, drop, change, or swap with a neighbour. */
static int32_t edit_distance(const spelling *a, const spelling *b) {
    int32_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1] = {0};
    for (int32_t i = 0; i <= a->length; i++) {
        for (int32_t j = 0; j <= b->length; j++) {
            int64_t least = i + j;
            if (i > 0 && j > 0)
                least = cvp_min(cvp_min(edits[i - 1][j], edits[i][j - 1]) + 1,
                                edits[i - 1][j - 1] + (a->letters[i - 1] != b->letters[j - 1]));
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] && a->letters[i - 2] == b->letters[j - 1])
                least = cvp_min(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = (int32_t)least;
        }
    }
    return edits[a->length][b->length];
}

void suggest(suggestion *near, const char *name) {
    const spelling typed = spelling_of(near->typed), known = spelling_of(name);
    const int32_t distance = edit_distance(&typed, &known);
    const int64_t shorter = cvp_min(typed.length, known.length);
    /* One edit in three letters is a slip; so is a word cut short or spelt out, as "length" for "len". */
    const bool is_near = distance <= cvp_max(typed.length, known.length) / 3 ||
                         (shorter >= SHORTEST_STEM && memcmp(typed.letters, known.letters, (size_t)shorter) == 0);
    if (is_near && (!*near->hint || distance < near->distance)) {
        near->distance = distance;
        snprintf(near->hint, sizeof near->hint, " (did you mean '%.*s'?)", LONGEST_NAME, name);
    }
}

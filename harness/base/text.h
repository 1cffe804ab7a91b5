/* Text in buffers of a fixed size. */
#ifndef HARNESS_BASE_TEXT_H
#define HARNESS_BASE_TEXT_H

#include "core/base/base.h"

typedef struct short_text {
    char text[384];
} short_text;

/* The shortest text that parses back to the value. */
short_text number_text(double value);

/* Whether a list of words, parted by spaces, has this one. */
bool has_word(const char *list, const char *word);

/* For text from a file on its way to a terminal: each control character becomes '?'. */
void hide_controls(char *text);

/* Appends to a zero-terminated buffer, and cuts what does not fit. */
void append_text(char *buffer, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));

#endif

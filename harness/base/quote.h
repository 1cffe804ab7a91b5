/* Text from users and plug-ins, made safe for the language that it is written into. */
#ifndef HARNESS_BASE_QUOTE_H
#define HARNESS_BASE_QUOTE_H

#include <stdint.h>
#include <stdio.h>

/* One word of a POSIX shell command. */
void put_shell_word(FILE *stream, const char *text);

/* A whole command; free it. */
char *shell_line(const char *const *words, int32_t count);

/* Character data or an attribute's value. What XML cannot hold becomes '?'. */
void put_xml_text(FILE *stream, const char *text);

/* With its quotes. A byte that is not UTF-8 becomes U+FFFD. */
void put_json_string(FILE *stream, const char *text);

/* A label's value, with its quotes. What it cannot hold becomes '?'. */
void put_prometheus_string(FILE *stream, const char *text);

enum { MOST_MARKDOWN_SPAN = 210 }; /* bytes; longer text is cut */

/* A code span, in which GitHub makes no mention, link or HTML; nothing for no text. A backtick becomes an apostrophe.
 * The second form is for a table's cell. */
void put_markdown_span(FILE *stream, const char *text);
void put_markdown_cell(FILE *stream, const char *text);

/* A string literal of C and C++, with its quotes. */
void put_c_string(FILE *stream, const char *text);

/* A gnuplot string, with its quotes. */
void put_gnuplot_string(FILE *stream, const char *text);

#endif

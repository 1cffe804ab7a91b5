/* Text from users and plug-ins, made safe for the language that it is written into. */
#ifndef HARNESS_IO_QUOTE_H
#define HARNESS_IO_QUOTE_H

#include <stdio.h>

/* One word of a POSIX shell command. */
void put_shell_word(FILE *stream, const char *text);

/* Character data or an attribute's value. What XML cannot hold becomes '?'. */
void put_xml_text(FILE *stream, const char *text);

/* A gnuplot string, with its quotes. */
void put_gnuplot_string(FILE *stream, const char *text);

#endif

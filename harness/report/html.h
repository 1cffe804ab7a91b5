/* The markup that the report's sections are written with. */
#ifndef HARNESS_REPORT_HTML_H
#define HARNESS_REPORT_HTML_H

#include <stdio.h>

#include "harness/engine/calls/outcome.h"

/* As fprintf, but every %s is escaped, so markup can only come from the format. Takes only %s, %d, PRId64 and %g. */
void html(FILE *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* How a thing stands. Each tone has a sign as well as a colour. */
typedef enum tone { TONE_GOOD, TONE_BAD, TONE_CAUTION, TONE_PLAIN } tone;

const char *tone_class(tone t);
tone tone_of(verdict v);
void put_badge(FILE *out, tone t, const char *text);

/* A table that report.js lets the reader search and sort: begin_list, a put_column for each column after the first,
 * begin_rows, the rows, and end_list. A row opens with begin_case, whose details end at end_case. */
void begin_list(FILE *out, const char *id, const char *label);
void put_column(FILE *out, const char *title);
void begin_rows(FILE *out);
void end_list(FILE *out);

/* After the row's <tr>. `remark` may be empty. */
void begin_case(FILE *out, const char *id, const char *remark, bool is_open);
void end_case(FILE *out);

/* After begin_case: lets a link to #KIND-NUMBER show and open the row. */
void put_anchor(FILE *out, const char *kind, int64_t number);

/* Opens a cell that sorts by `value`, or last if that is NaN. */
void begin_number(FILE *out, double value);

#endif

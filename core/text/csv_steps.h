/* The steps by which the files of core/text/csv_table.h make a table. */
#ifndef CORE_TEXT_CSV_STEPS_H
#define CORE_TEXT_CSV_STEPS_H

#include "core/text/csv_table.h"

bool cvp_csv_is_comment(const char *line);

/* Excel's first line "sep=;". Returns 0 if there is none. */
char cvp_csv_stated_separator(const char *text);

/* A title may hold anything, so the last row tells. `decimal_mark` may be 0. */
char cvp_csv_separator_of_last_row(char *text, char decimal_mark);

/* Makes rows of the text at `from`, which is line `line`, and overwrites it with their cells. Needs the table's source
 * and separator. */
cvp_status cvp_csv_split(cvp_csv *csv, char *from, int64_t line, bool has_comments);

char cvp_csv_decimal_mark(const cvp_csv *csv);

#endif

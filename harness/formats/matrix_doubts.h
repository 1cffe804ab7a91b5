/* Signs that a table of numbers can be read in two ways. A doubt changes no value: it refuses the file, and names the
 * key that settles it. */
#ifndef HARNESS_FORMATS_MATRIX_DOUBTS_H
#define HARNESS_FORMATS_MATRIX_DOUBTS_H

#include "harness/formats/matrix_sheet.h"

/* Whether the row is ",0,1,2", with which pandas heads an index and unnamed columns. */
bool is_pandas_header(const sheet *s, int64_t row);

/* Whether the first column, which has no name, is beyond doubt an index. */
bool holds_row_names(const sheet *s);

/* For a table without a header, and for any row of data. */
cvp_status doubt_first_row(const sheet *s, int64_t row);
cvp_status doubt_later_names(const sheet *s, int64_t row);

cvp_status doubt_separator(const sheet *s);
cvp_status doubt_columns(const sheet *s);

#endif

/* Text files as editors and spreadsheets save them. */
#ifndef CORE_TEXT_TEXT_FILE_H
#define CORE_TEXT_TEXT_FILE_H

#include <stdio.h>

#include "core/base/base.h"

enum { CVP_MOST_LIST_MIB = 64, CVP_MOST_DATA_MIB = 2048 };

/* Gives a file's text as one string, without its byte-order mark; UTF-16 with a mark becomes UTF-8. Line ends stay as
 * they are. The message of a failure names the file, and leaves `*text` NULL. Free the text. */
CVP_INTERNAL cvp_status cvp_text_read(const char *path, int32_t most_mib, char **text);

/* The same for a file that is open. */
CVP_INTERNAL cvp_status cvp_text_read_stream(FILE *file, const char *path, int32_t most_mib, char **text);

/* The same for a file's bytes, which are copied. */
CVP_INTERNAL cvp_status cvp_text_decode(const char *source, const char *bytes, size_t size, char **text);

CVP_INTERNAL bool cvp_has_utf16_mark(const char *bytes);

/* Where the next line begins, after LF, CRLF or CR; at the end of the text, its terminator. */
CVP_INTERNAL char *cvp_next_line(char *line);

/* "'SOURCE', line N: " before the message of a failure. */
CVP_INTERNAL cvp_status cvp_at_line(const char *source, int64_t line, cvp_status status);

#endif

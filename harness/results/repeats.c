#include "harness/results/repeats.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/folder.h"

/* For the last line of a row. No comma is quoted in the columns that it replaces. */
static void put_line_with_repeats(FILE *to, char *line, repeat_tally again) {
    for (int32_t i = 0; i < REPEAT_COLUMNS && strchr(line, ','); i++)
        *strrchr(line, ',') = '\0';
    fputs(line, to);
    csv_row row = {.stream = to, .begun = true};
    put_repeats(&row, again);
    csv_end_row(&row);
}

static void copy_with_repeats(FILE *from, FILE *to, const repeated_row *rows, int64_t count) {
    const repeated_row *next = rows;
    char *line = NULL;
    size_t room = 0;
    bool quoted = false;
    for (int64_t number = -1; getline(&line, &room, from) > 0; number += !quoted) {
        quoted = ends_quoted(line, quoted);
        if (!quoted && next < rows + count && next->number == number)
            put_line_with_repeats(to, line, next++->again);
        else
            fputs(line, to);
    }
    free(line);
}

static cvp_status rewrite_with_repeats(FILE *from, const char *path, const repeated_row *rows, int64_t count) {
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    copy_with_repeats(from, file.stream, rows, count);
    if (feof(from))
        return commit_synced(&file);
    const cvp_status status = io_failure("read", path);
    new_file_discard(&file);
    return status;
}

cvp_status result_table_close_with_repeats(result_table *table, const repeated_row *rows, int64_t count) {
    FILE *from = fopen(table->path, "rbe");
    if (!from)
        return io_failure("read", table->path);
    const cvp_status status = rewrite_with_repeats(from, table->path, rows, count);
    fclose(from);
    CVP_TRY(status);
    return result_table_close(table);
}

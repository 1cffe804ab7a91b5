#include "harness/results/resume/reopen.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"

static bool tells_of_fault(const char *line) {
    return strstr(line, ",fail,") || strstr(line, ",crash,") || strstr(line, ",timeout,");
}

/* Where the rows of the last case begin, or 0 if the header is not whole. If that case has a fault, which might not
 * show a second time, where they end. A row without its line end does not count. */
static int64_t kept_length(FILE *stream) {
    int64_t offset = 0, found = 0;
    char *line = NULL;
    size_t room = 0;
    case_id latest = {""};
    bool quoted = false, has_fault = false;
    for (ssize_t length; (length = getline(&line, &room, stream)) > 0 && line[length - 1] == '\n'; offset += length) {
        case_id id = {""};
        append_text(id.text, sizeof id.text, "%.*s", (int32_t)strcspn(line, ","), line);
        if (!quoted && strcmp(id.text, latest.text) != 0) {
            found = offset > 0 ? offset : length;
            latest = id;
            has_fault = false;
        }
        has_fault |= !quoted && tells_of_fault(line);
        quoted = ends_quoted(line, quoted);
        if (has_fault && !quoted)
            found = offset + length;
    }
    free(line);
    return found;
}

/* Where the whole rows end. A power cut can leave zeros in place of what had not reached the disk. */
static int64_t whole_length(FILE *stream, int64_t *rows) {
    int64_t offset = 0, found = 0;
    char *line = NULL;
    size_t room = 0;
    bool quoted = false;
    for (ssize_t length; (length = getline(&line, &room, stream)) > 0;) {
        if (line[length - 1] != '\n' || strlen(line) != (size_t)length)
            break;
        offset += length;
        quoted = ends_quoted(line, quoted);
        *rows += !quoted && found > 0;
        found = quoted ? found : offset;
    }
    free(line);
    return found;
}

/* Rows can be added only to a file of the same separators, columns and encoding. The header may be cut short. */
static bool has_own_header(const result_table *table) {
    const char *header = table_header(table->id);
    short_text found;
    const size_t length = fread(found.text, 1, strlen(header), table->stream);
    return fseeko(table->stream, 0, SEEK_SET) == 0 && memcmp(found.text, header, length) == 0;
}

bool result_table_can_resume(const char *folder, table_id id) {
    char *path = table_path(folder, id);
    const result_table table = {.id = id, .stream = fopen(path, "rbe")};
    free(path);
    if (!table.stream)
        return true;
    const bool is_own = has_own_header(&table);
    fclose(table.stream);
    return is_own;
}

cvp_status result_table_resume(result_table *table, const char *folder, table_id id) {
    *table = (result_table){.id = id, .path = format_text("%s/%s.csv", folder, table_specs[id].name)};
    table->stream = fopen(table->path, "a+be");
    if (!table->stream)
        return io_failure("write", table->path);
    if (!has_own_header(table))
        return cvp_fail(CVP_BAD_ARGUMENT,
                        "'%s', line 1: another program saved this file, so it cannot be resumed; delete it, or choose "
                        "another --out",
                        table->path);
    const int64_t kept = id == TABLE_CHECK ? whole_length(table->stream, &table->rows) : kept_length(table->stream);
    if (ferror(table->stream))
        return io_failure("read", table->path);
    if (ftruncate(fileno(table->stream), kept) != 0 || fseeko(table->stream, 0, SEEK_END) != 0)
        return io_failure("write", table->path);
    return kept > 0 ? cvp_ok() : result_table_write_header(table);
}

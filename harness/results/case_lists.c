#include "harness/results/case_lists.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/text/text_file.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"

static cvp_status read_shipped(const char *version, text_pool *filters);

/* `version` is that of a shipped list, which may name only earlier ones. */
static cvp_status read_lines(const char *path, long version, text_pool *filters) {
    char *text = NULL;
    CVP_TRY(cvp_text_read(path, CVP_MOST_LIST_MIB, &text));
    bool has_filter = false;
    cvp_status status = cvp_ok();
    for (char *rest = text; rest && status.code == CVP_OK;) {
        char *line = strsep(&rest, "\r\n");
        line += strspn(line, " \t\xEF\xBB\xBF"); /* blanks, or the byte-order mark of a file that was appended */
        size_t length = strcspn(line, "#");
        while (length > 0 && strchr(" \t", line[length - 1]))
            length--;
        line[length] = '\0';
        if (length == 0)
            continue;
        has_filter = true;
        if (!is_shipped_list(line))
            text_pool_number(filters, line);
        else if (strtol(line, NULL, 10) < version)
            status = read_shipped(line, filters);
        else
            status = cvp_fail(CVP_BAD_ARGUMENT, "'%s' cannot include list %s", path, line);
    }
    free(text);
    return has_filter ? status : cvp_fail(CVP_BAD_ARGUMENT, "'%s' holds no filter", path);
}

static cvp_status read_shipped(const char *version, text_pool *filters) {
    char *shipped = format_text("must-pass/%s.txt", version), *path = dataset_path(shipped);
    const cvp_status status = read_lines(path, strtol(version, NULL, 10), filters);
    free(path);
    free(shipped);
    return status;
}

cvp_status filters_read(const char *path, text_pool *filters) {
    return read_lines(path, LONG_MAX, filters);
}

bool is_shipped_list(const char *name) {
    return name[strspn(name, "0123456789")] == '\0';
}

cvp_status must_pass_read(const char *name, text_pool *filters) {
    return is_shipped_list(name) ? read_shipped(name, filters) : filters_read(name, filters);
}

#include "harness/results/case_lists.h"

#include <stdlib.h>
#include <string.h>

#include "core/text/text_file.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"

cvp_status filters_read(const char *path, text_pool *filters) {
    char *text = NULL;
    CVP_TRY(cvp_text_read(path, CVP_MOST_LIST_MIB, &text));
    bool has_filter = false;
    for (char *rest = text; rest;) {
        char *line = strsep(&rest, "\r\n");
        line += strspn(line, " \t\xEF\xBB\xBF"); /* blanks, or the byte-order mark of a file that was appended */
        size_t length = strcspn(line, "#");
        while (length > 0 && strchr(" \t", line[length - 1]))
            length--;
        line[length] = '\0';
        if (length > 0)
            text_pool_number(filters, line);
        has_filter |= length > 0;
    }
    free(text);
    return has_filter ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "'%s' holds no filter", path);
}

bool is_shipped_list(const char *name) {
    return name[strspn(name, "0123456789")] == '\0';
}

cvp_status must_pass_read(const char *name, text_pool *filters) {
    if (!is_shipped_list(name))
        return filters_read(name, filters);
    char *shipped = format_text("must-pass/%s.txt", name), *path = dataset_path(shipped);
    const cvp_status status = filters_read(path, filters);
    free(path);
    free(shipped);
    return status;
}

#include "harness/results/junit.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/results/stored_names.h"

void junit_begin(junit *j, const char *shard) {
    *j = (junit){.shard = shard};
    j->body = text_stream(&j->text, &j->size);
}

cvp_status junit_open(junit *j, const char *path, const char *shard) {
    *j = (junit){0};
    /* Only a trial, so that a bad path shows at once and an interrupted run leaves nothing behind. */
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    new_file_discard(&file);
    junit_begin(j, shard);
    j->path = path;
    return cvp_ok();
}

void junit_add_stored(junit *j, const char *group, const stored_row *row, const char *repro) {
    j->tests++;
    const bool has_mode = has_own_mode(row);
    char *routine = routine_of(row->id), *class_name = format_text("%s%s.%s", group, row->backend, routine);
    char *name = format_text("%s%s%s%s%s", row->id, *row->variant ? " " : "", row->variant, has_mode ? " " : "",
                             has_mode ? row->mode : "");
    fputs("    <testcase classname=\"", j->body);
    put_xml_text(j->body, class_name);
    fputs("\" name=\"", j->body);
    put_xml_text(j->body, name);
    free(routine);
    free(class_name);
    free(name);
    if (row->verdict == VERDICT_PASS) {
        fputs("\"/>\n", j->body);
        return;
    }
    const bool failed = row->verdict == VERDICT_FAIL, broke = !failed && is_fault(row->verdict);
    *(failed ? &j->failures : broke ? &j->errors : &j->skipped) += 1;
    const char *element = failed ? "failure" : broke ? "error" : "skipped";
    fprintf(j->body, "\"><%s message=\"%s: ", element, verdict_name(row->verdict));
    put_xml_text(j->body, row->detail);
    fputs("\">", j->body);
    put_xml_text(j->body, repro);
    fprintf(j->body, "</%s></testcase>\n", element);
}

void junit_add(junit *j, const result_row *row, const char *repro) {
    const case_id id = case_format(row->c);
    const stored_row as_stored = {.id = id.text,
                                  .backend = row->backend,
                                  .variant = row->outcome->variant,
                                  .mode = row->mode,
                                  .detail = row->outcome->finding.detail,
                                  .verdict = row->outcome->verdict};
    junit_add_stored(j, "", &as_stored, repro);
}

void junit_add_error(junit *j, const char *cause) {
    j->tests++;
    j->errors++;
    fputs("    <testcase classname=\"cvparity\" name=\"the run finishes\"><error message=\"", j->body);
    put_xml_text(j->body, cause);
    fputs("\"/></testcase>\n", j->body);
}

void junit_write(junit *j, FILE *stream) {
    fclose(j->body);
    fprintf(stream, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"cvparity%s",
            *j->shard ? ", only shard " : "");
    put_xml_text(stream, j->shard);
    fprintf(stream,
            "\" tests=\"%" PRId64 "\" failures=\"%" PRId64 "\" errors=\"%" PRId64 "\" skipped=\"%" PRId64 "\">\n",
            j->tests, j->failures, j->errors, j->skipped);
    fwrite(j->text, 1, j->size, stream);
    fputs("  </testsuite>\n</testsuites>\n", stream);
    free(j->text);
}

cvp_status junit_close(junit *j) {
    new_file file;
    const cvp_status opened = new_file_open(&file, j->path);
    if (opened.code != CVP_OK) {
        fclose(j->body);
        free(j->text);
        return opened;
    }
    junit_write(j, file.stream);
    return new_file_commit(&file);
}

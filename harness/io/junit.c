#include "harness/io/junit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/engine/memory.h"
#include "harness/engine/mode.h"
#include "harness/engine/suite.h"
#include "harness/io/quote.h"

cvp_status junit_open(junit *j, const char *path) {
    *j = (junit){.path = path};
    /* Only a trial, so that a bad path shows at once and an interrupted run leaves nothing behind. */
    new_file file;
    CVP_TRY(new_file_open(&file, path));
    new_file_discard(&file);
    j->body = text_stream(&j->text, &j->size);
    return cvp_ok();
}

void junit_add(junit *j, const result_row *row, const char *repro) {
    const test_case *c = row->c;
    const outcome *result = row->outcome;
    j->tests++;
    fputs("    <testcase classname=\"", j->body);
    put_xml_text(j->body, row->backend);
    fprintf(j->body, ".%s\" name=\"%s ", c->suite->name, case_format(c).text);
    put_xml_text(j->body, result->variant);
    if (strcmp(row->mode, mode_name(MODE_DEFAULT)) != 0)
        fprintf(j->body, " %s", row->mode);
    if (result->verdict == VERDICT_PASS) {
        fputs("\"/>\n", j->body);
        return;
    }
    const bool failed = result->verdict == VERDICT_FAIL, broke = !failed && is_fault(result->verdict);
    *(failed ? &j->failures : broke ? &j->errors : &j->skipped) += 1;
    const char *element = failed ? "failure" : broke ? "error" : "skipped";
    fprintf(j->body, "\"><%s message=\"%s: ", element, verdict_name(result->verdict));
    put_xml_text(j->body, result->finding.detail);
    fputs("\">", j->body);
    put_xml_text(j->body, repro);
    fprintf(j->body, "</%s></testcase>\n", element);
}

void junit_add_error(junit *j, const char *cause) {
    j->tests++;
    j->errors++;
    fputs("    <testcase classname=\"cvparity\" name=\"the run finishes\"><error message=\"", j->body);
    put_xml_text(j->body, cause);
    fputs("\"/></testcase>\n", j->body);
}

static cvp_status write_report(const junit *j) {
    new_file file;
    CVP_TRY(new_file_open(&file, j->path));
    fprintf(file.stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"cvparity\" tests=\"%" PRId64
            "\" failures=\"%" PRId64 "\" errors=\"%" PRId64 "\" skipped=\"%" PRId64 "\">\n",
            j->tests, j->failures, j->errors, j->skipped);
    fwrite(j->text, 1, j->size, file.stream);
    fputs("  </testsuite>\n</testsuites>\n", file.stream);
    return new_file_commit(&file);
}

cvp_status junit_close(junit *j) {
    fclose(j->body);
    const cvp_status status = write_report(j);
    free(j->text);
    return status;
}

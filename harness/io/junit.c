#include "harness/io/junit.h"

#include <inttypes.h>
#include <stdlib.h>

#include "harness/engine/memory.h"
#include "harness/engine/suite.h"
#include "harness/io/quote.h"

cvp_status junit_open(junit *j, const char *path) {
    *j = (junit){0};
    CVP_TRY(new_file_open(&j->file, path));
    j->body = text_stream(&j->text, &j->size);
    return cvp_ok();
}

void junit_add(junit *j, const test_case *c, const char *backend, const outcome *result, const char *repro) {
    j->tests++;
    fputs("    <testcase classname=\"", j->body);
    put_xml_text(j->body, backend);
    fprintf(j->body, ".%s\" name=\"%s ", c->suite->name, case_format(c).text);
    put_xml_text(j->body, result->variant);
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

cvp_status junit_close(junit *j) {
    fclose(j->body);
    fprintf(j->file.stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"cvparity\" tests=\"%" PRId64
            "\" failures=\"%" PRId64 "\" errors=\"%" PRId64 "\" skipped=\"%" PRId64 "\">\n",
            j->tests, j->failures, j->errors, j->skipped);
    fwrite(j->text, 1, j->size, j->file.stream);
    fputs("  </testsuite>\n</testsuites>\n", j->file.stream);
    free(j->text);
    return new_file_commit(&j->file);
}

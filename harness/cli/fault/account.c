#include "harness/cli/fault/account.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "cvparity/version.h"
#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "harness/base/quote.h"
#include "harness/cli/common/display.h"
#include "harness/cli/common/repro.h"
#include "harness/engine/calls/backend.h"
#include "harness/engine/calls/mode.h"
#include "harness/engine/calls/python_host.h"
#include "harness/engine/repro/launches.h"
#include "harness/engine/repro/program.h"
#include "harness/engine/trials/evidence.h"
#include "harness/results/machine.h"

#define TABLE_COPY "table.csv"

static void put_machine(FILE *out, const session *s) {
    const cvp_device_info *device = &s->supervisor.setting.device;
    const backend_label *backend = &s->supervisor.setting.backends[0];
    fprintf(out, "\nbackend:  %s %s\nsuite:    %s (%s)\nmachine:  %s\n", backend->name, backend->version, CVP_VERSION,
            build_commit(), session_machine(s).text);
    if (*device->name)
        fprintf(out, "card:     %s%s%s\ndriver:   %s\ntoolkit:  %s\n", *device->uuid ? device->uuid : "no UUID",
                *device->bus_id ? " at " : "", device->bus_id, device->driver,
                *device->toolkit ? device->toolkit : "none");
}

/* As a build folder or a prefix has it, or else by the name that the loader looks for; free it. */
static char *own_library(void) {
    static const char *const places[] = {".", "../lib", "../lib64"};
    char *program = program_path(), *found = NULL;
    const char *home = dirname(program);
    char *name = format_text("libcvparity.so.%d", CVP_VERSION_MAJOR);
    for (int32_t i = 0; i < CVP_COUNT(places) && !found; i++) {
        char *path = format_text("%s/%s/%s", home, places[i], name);
        found = realpath(path, NULL);
        free(path);
    }
    free(program);
    if (!found)
        return name;
    free(name);
    return found;
}

/* What the program is to load; free it. */
static char *library_of(const run_plan *plan) {
    const char *backend = plan->backends[0];
    if (*plan->builds[0])
        return format_text("./" KERNEL_LIBRARY);
    if (backend_is_built_in(backend) || is_python_file(backend))
        return own_library();
    char *path = realpath(backend, NULL);
    return path ? path : format_text("%s", backend);
}

/* NULL if none had a say in the call. */
static const char *table_of(const run_plan *plan, const fault_report *saved) {
    const char *table = *plan->table || strcmp(plan->backends[0], "gpu") != 0 ? plan->table : getenv("CVPARITY_TABLE");
    return table && *table && strcmp(saved->outcome.variant, AUTO_VARIANT) == 0 ? table : NULL;
}

static bool copy_table(const char *table, const char *folder) {
    char *copy = format_text("%s/" TABLE_COPY, folder);
    const bool is_copied = copy_file(table, copy).code == CVP_OK;
    free(copy);
    return is_copied;
}

static void put_limits(FILE *out, const run_plan *plan, const fault_report *saved, const char *library) {
    const char *backend = plan->backends[0];
    if (!strchr(library, '/'))
        fprintf(out, "%s was not found beside the program; it is the CMake target cvparity_shared.\n", library);
    if (is_python_file(backend))
        fputs("C cannot call a Python backend, so that line calls cvparity's own library on the same inputs.\n", out);
    else if (backend_is_built_in(backend) && strchr(backend, ':'))
        fputs("A planted fault is in no library, so that line calls cvparity's own without it.\n", out);
    if (saved->c.drill != DRILL_NONE)
        fprintf(out, "The program makes no drill, and this fault may need drill=%s.\n", drill_names[saved->c.drill]);
}

static void put_program(FILE *out, const session *s, const char *folder, const fault_report *saved) {
    const run_plan *plan = &s->supervisor.plan;
    if (!folder_has(folder, LAUNCHES_FILE)) {
        fputs("\nThe case could not be saved as a program.\n", out);
        return;
    }
    const char *table = table_of(plan, saved);
    const bool passes_table = table && strcmp(plan->backends[0], "gpu") == 0 && copy_table(table, folder);
    char *library = library_of(plan), *device = format_text("%d", plan->device);
    const bool is_stand_in = is_python_file(plan->backends[0]);
    const char *const words[] = {"./repro", library, is_stand_in ? AUTO_VARIANT : saved->outcome.variant, device};
    char *line = shell_line(words, CVP_COUNT(words));
    const short_text setting = mode_setting(saved->mode);
    fprintf(out, "kernels:  see " LAUNCHES_FILE "\n\nWithout the suite, in this folder:\n");
    fprintf(out, "build:    %s -I. -o repro " REPRO_SOURCE " -ldl\n",
            s->supervisor.setting.backends[0].on_cuda ? "nvcc" : "cc");
    fprintf(out, "run:      %s%s%s%s\n", setting.text, *setting.text ? " " : "",
            passes_table ? "CVPARITY_TABLE=" TABLE_COPY " " : "", line);
    put_limits(out, plan, saved, library);
    if (table && !passes_table)
        fputs("The program reads no dispatch table; in place of auto, name the variant that the table chose.\n", out);
    free(line);
    free(device);
    free(library);
}

cvp_status write_account(const session *s, const char *draft, const char *folder, const fault_report *original,
                         const fault_report *saved, bool recurred) {
    char *path = format_text("%s/fault.txt", draft);
    new_file file;
    const cvp_status opened = new_file_open(&file, path);
    free(path);
    CVP_TRY(opened);
    char *repro = repro_command(s, &saved->c, &saved->outcome, saved->mode);
    fprintf(file.stream, "found in: %s\nsaved:    %s\n%s: %s\nrepeat: %s\n%s", case_format(&original->c).text,
            case_format(&saved->c).text, verdict_name(saved->outcome.verdict), saved->outcome.finding.detail, repro,
            recurred ? "" : "The fault did not show again when these matrices were saved.\n");
    const short_text steadiness = steadiness_text(original->again);
    fprintf(file.stream, "%s%s", steadiness.text, *steadiness.text ? "\n" : "");
    put_machine(file.stream, s);
    put_program(file.stream, s, draft, saved);
    printf("%s%s\n  %s\n  repeat: %s\n  matrices: %s\n",
           recurred ? "smallest: " : "did not recur: ", case_format(&saved->c).text,
           printable(saved->outcome.finding).detail, repro, folder);
    if (*steadiness.text)
        printf("  the case as found is %s\n", steadiness.text);
    free(repro);
    return new_file_commit(&file);
}

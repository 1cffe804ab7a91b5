#include "harness/results/machine.h"

#include <stdio.h>
#include <sys/utsname.h>
#include <time.h>

#include "commit.h"

const char *build_commit(void) {
    return BUILD_COMMIT;
}

short_text processor_name(void) {
    short_text name = {""};
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[512];
    while (file && fgets(line, sizeof line, file) && sscanf(line, "model name : %255[^\n]", name.text) != 1)
        continue;
    if (file)
        fclose(file);
    struct utsname system;
    if (!*name.text && uname(&system) == 0)
        append_text(name.text, sizeof name.text, "%s", system.machine);
    return name;
}

short_text utc_now(const char *format) {
    short_text text = {""};
    const time_t now = time(NULL);
    struct tm parts;
    strftime(text.text, sizeof text.text, format, gmtime_r(&now, &parts));
    return text;
}

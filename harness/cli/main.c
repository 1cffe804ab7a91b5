#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cvparity/version.h"
#include "harness/cli/options.h"
#include "harness/engine/protocol.h"
#include "harness/io/machine.h"
#include "harness/io/paths.h"

static const command *const commands[] = {&info_command,     &list_command,   &check_command,   &bench_command,
                                          &sweep_command,    &tune_command,   &audit_command,   &run_command,
                                          &selftest_command, &soak_command,   &compare_command, &trend_command,
                                          &report_command,   &export_command, &merge_command};

static void print_usage(FILE *stream) {
    fputs("cvparity checks GPU vision routines against an OpenMP reference, and times them.\n\n"
          "Usage: cvparity COMMAND [ARGUMENT...]\n\n",
          stream);
    for (int32_t i = 0; i < CVP_COUNT(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs(
        "\n`cvparity COMMAND --help` describes one.\n"
        "Exit codes: 0 all well; 1 a fault was found; 2 a wrong call or bad input; 3 the run could not be completed;\n"
        "77 no CUDA device where one was needed.\n",
        stream);
}

static exit_code run_chosen(const command *chosen, int32_t argc, char *const *argv) {
    options o;
    exit_code code = conclude(options_parse(&o, chosen, argc, argv));
    if (code == EXIT_WELL && o.given[OPTION_HELP])
        print_command_help(chosen);
    else if (code == EXIT_WELL)
        code = chosen->run(&o);
    free((void *)o.words);
    return code;
}

static exit_code dispatch(int32_t argc, char *const *argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_WRONG_CALL;
    }
    const char *name = argv[1];
    for (int32_t i = 0; i < CVP_COUNT(commands); i++)
        if (strcmp(name, commands[i]->name) == 0)
            return run_chosen(commands[i], argc, argv);
    if (strcmp(name, "--version") == 0)
        printf("cvparity %s (%s)\n", CVP_VERSION, build_commit());
    else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        print_usage(stdout);
    else
        return conclude(cvp_fail(CVP_BAD_ARGUMENT, "there is no command '%s'; see `cvparity --help`", name));
    return EXIT_WELL;
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], WORKER_COMMAND) == 0)
        return serve_cases();
    const exit_code code = dispatch(argc, argv);
    if (code == EXIT_WELL && (fflush(stdout) != 0 || ferror(stdout)))
        return (int)conclude(io_failure("write", "standard output"));
    return (int)code;
}

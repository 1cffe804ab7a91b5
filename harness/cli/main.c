#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cvparity/version.h"
#include "harness/base/suggest.h"
#include "harness/cli/cards/cards.h"
#include "harness/cli/common/display.h"
#include "harness/cli/common/options.h"
#include "harness/engine/calls/python_host.h"
#include "harness/engine/workers/interrupt.h"
#include "harness/engine/workers/protocol.h"
#include "harness/results/machine.h"

static const command *const commands[] = {&info_command,     &list_command,   &check_command,   &bench_command,
                                          &sweep_command,    &tune_command,   &audit_command,   &run_command,
                                          &selftest_command, &soak_command,   &compare_command, &trend_command,
                                          &report_command,   &export_command, &merge_command,   &verify_command};

static void print_usage(FILE *stream) {
    fputs("cvparity checks GPU vision routines against an OpenMP reference, and times them.\n\n"
          "Usage: cvparity COMMAND [ARGUMENT...]\n\n",
          stream);
    for (int32_t i = 0; i < CVP_COUNT(commands); i++)
        fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs(
        "\n`cvparity help COMMAND` or `cvparity COMMAND --help` describes one; `cvparity --version` gives the "
        "version.\n"
        "Exit codes: 0 all well; 1 a fault was found; 2 a wrong call or bad input; 3 the run could not be completed;\n"
        "77 no CUDA device where one was needed.\n",
        stream);
}

static cvp_status enter_python_for(void *argv, const char *backend) {
    return is_python_file(backend) ? python_enter(argv) : cvp_ok();
}

static exit_code run_in_its_host(const options *o, char **argv) {
    cvp_status status = enter_python_for((void *)argv, option_text(o, OPTION_BACKEND, ""));
    if (status.code == CVP_OK)
        status = for_each_item(option_text(o, OPTION_AGAINST, ""), enter_python_for, (void *)argv);
    if (status.code != CVP_OK)
        return conclude(status);
    return names_several_devices(o) ? run_on_cards(o) : o->command->run(o);
}

static exit_code run_chosen(const command *chosen, int32_t argc, char **argv) {
    options o;
    exit_code code = conclude(options_parse(&o, chosen, argc, argv));
    if (code == EXIT_WELL && o.given[OPTION_HELP])
        print_command_help(chosen);
    else if (code == EXIT_WELL)
        code = run_in_its_host(&o, argv);
    free((void *)o.words);
    return code;
}

static cvp_status command_named(const char *name, const command **found) {
    suggestion near = {.typed = name};
    for (int32_t i = 0; i < CVP_COUNT(commands); i++) {
        *found = commands[i];
        if (strcmp(name, commands[i]->name) == 0)
            return cvp_ok();
        suggest(&near, commands[i]->name);
    }
    suggest(&near, "--help");
    suggest(&near, "--version");
    return cvp_fail(CVP_BAD_ARGUMENT, "there is no command '%s'%s; %ssee `cvparity --help`", name, near.hint,
                    *name == '-' ? "options come after the command; " : "");
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static cvp_status print_help(const char *topic) {
    if (!topic || asks_for_help(topic)) {
        print_usage(stdout);
        return cvp_ok();
    }
    const command *chosen = NULL;
    CVP_TRY(command_named(topic, &chosen));
    print_command_help(chosen);
    return cvp_ok();
}

static exit_code dispatch(int32_t argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_WRONG_CALL;
    }
    if (asks_for_help(argv[1]))
        return conclude(print_help(argv[2]));
    if (strcmp(argv[1], "--version") == 0) {
        printf("cvparity %s (%s)\n", CVP_VERSION, build_commit());
        return EXIT_WELL;
    }
    const command *chosen = NULL;
    const cvp_status found = command_named(argv[1], &chosen);
    return found.code == CVP_OK ? run_chosen(chosen, argc, argv) : conclude(found);
}

int main(int argc, char **argv) {
    if (argc >= 2 && strcmp(argv[1], WORKER_COMMAND) == 0) {
        interrupts_ignore();
        const cvp_status hosted = argc == 3 && strcmp(argv[2], WORKER_IN_PYTHON) == 0 ? python_enter(argv) : cvp_ok();
        return hosted.code == CVP_OK ? serve_cases() : (int)conclude(hosted);
    }
    const exit_code code = dispatch(argc, argv);
    return (int)(code == EXIT_WELL ? conclude(flush_output()) : code);
}

#include "harness/cli/cards/children.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/cli/common/exit_code.h"
#include "harness/engine/workers/interrupt.h"

enum { LOOK_EVERY_MS = 50 };

static _Noreturn void become(const char *program, const char *const *words, pid_t parent, int32_t out, int32_t errors) {
    char *const *arguments;
    memcpy((void *)&arguments, (const void *)&words, sizeof arguments); /* execv changes none, whatever its type says */
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent && dup2(out, STDOUT_FILENO) >= 0 &&
        dup2(errors, STDERR_FILENO) >= 0)
        execv(program, arguments);
    _exit(EXIT_INCOMPLETE);
}

cvp_status child_start(child *c, int32_t label, const char *const *words) {
    int32_t out[2] = {-1, -1}, errors[2] = {-1, -1};
    char *program = program_path();
    const pid_t parent = getpid();
    const pid_t process = pipe2(out, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0 ? fork() : -1;
    if (process == 0)
        become(program, words, parent, out[1], errors[1]);
    const cvp_status status = process > 0 ? cvp_ok() : io_failure("start", program);
    free(program);
    const int32_t ends[] = {out[1], errors[1], out[0], errors[0]};
    for (int32_t i = 0; i < (process > 0 ? 2 : CVP_COUNT(ends)); i++)
        if (ends[i] >= 0)
            close(ends[i]);
    if (process > 0)
        *c = (child){.label = label, .process = process, .streams = {{.pipe = out[0]}, {.pipe = errors[0]}}};
    return status;
}

static void put_line(FILE *to, int32_t label, const char *line, size_t length) {
    fprintf(to, "[%d] %.*s\n", label, (int32_t)length, line);
    fflush(to);
}

/* Passes on what has come. False if nothing has. */
static bool pass_on(child *c, int32_t stream) {
    relay *r = &c->streams[stream];
    if (r->pipe < 0 || poll(&(struct pollfd){.fd = r->pipe, .events = POLLIN}, 1, 0) <= 0)
        return false;
    FILE *to = stream == 0 ? stdout : stderr;
    const ssize_t got = read(r->pipe, r->pending + r->length, sizeof r->pending - r->length);
    r->length += got > 0 ? (size_t)got : 0;
    const char *line = r->pending, *end = r->pending + r->length;
    for (const char *line_end; (line_end = memchr(line, '\n', (size_t)(end - line))); line = line_end + 1)
        put_line(to, c->label, line, (size_t)(line_end - line));
    r->length = (size_t)(end - line);
    memmove(r->pending, line, r->length);
    if (r->length == sizeof r->pending || (got <= 0 && r->length > 0)) {
        put_line(to, c->label, r->pending, r->length);
        r->length = 0;
    }
    if (got <= 0) {
        close(r->pipe);
        r->pipe = -1;
    }
    return got > 0;
}

/* A worker that hangs in a driver can keep the pipes open, so their end is not waited for. */
static void attend(child *c) {
    const bool has_ended = waitpid(c->process, &c->ending, WNOHANG) == c->process;
    for (int32_t stream = 0; stream < CVP_COUNT(c->streams); stream++) {
        while (pass_on(c, stream) && has_ended)
            continue;
        if (has_ended && c->streams[stream].pipe >= 0)
            close(c->streams[stream].pipe);
    }
    if (has_ended)
        c->process = 0;
}

void children_await(child *all, int32_t count) {
    struct pollfd *pipes = allocate(2 * (int64_t)count, sizeof *pipes);
    for (bool has_told = false;;) {
        const bool tells = is_interrupted() && !has_told;
        has_told |= tells;
        nfds_t watched = 0;
        for (child *c = all; c < all + count; c++) {
            if (c->process > 0 && tells)
                kill(c->process, interrupting_signal());
            if (c->process > 0)
                attend(c);
            for (int32_t stream = 0; c->process > 0 && stream < CVP_COUNT(c->streams); stream++)
                pipes[watched++] = (struct pollfd){.fd = c->streams[stream].pipe, .events = POLLIN};
        }
        if (watched == 0)
            break;
        poll(pipes, watched, LOOK_EVERY_MS);
    }
    free(pipes);
}

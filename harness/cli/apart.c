#include "harness/cli/apart.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/paths.h"
#include "harness/base/text.h"
#include "harness/cli/common/display.h"

/* In memory that both processes see. */
typedef struct headway {
    bool uses_backend, has_returned;
    exit_code code;
} headway;

static exit_code judge_ending(const headway *h, int32_t ending) {
    if (h->has_returned && WIFEXITED(ending) && WEXITSTATUS(ending) == (int32_t)h->code)
        return h->code;
    short_text how = {""};
    if (WIFEXITED(ending))
        append_text(how.text, sizeof how.text, "exit code %d", WEXITSTATUS(ending));
    else
        append_text(how.text, sizeof how.text, "signal %d (%s)", WTERMSIG(ending), strsignal(WTERMSIG(ending)));
    const char *when = h->has_returned ? "after" : "before";
    /* These two come from a closed pipe and from a lack of memory, whoever was running. */
    const bool is_from_outside = WIFSIGNALED(ending) && (WTERMSIG(ending) == SIGPIPE || WTERMSIG(ending) == SIGKILL);
    if (!h->uses_backend || is_from_outside)
        return conclude(cvp_fail(CVP_IO_ERROR, "the process ended with %s %s its work was done", how.text, when));
    fprintf(stderr, "cvparity: the backend is at fault: it ended the process with %s %s the work was done\n", how.text,
            when);
    return EXIT_FAULT;
}

static exit_code await(pid_t child, const headway *h) {
    int ending = 0;
    while (waitpid(child, &ending, 0) < 0)
        if (errno != EINTR)
            return conclude(io_failure("wait for", "a child process"));
    return judge_ending(h, ending);
}

exit_code work_apart(exit_code (*work)(const options *o, bool *uses_backend), const options *o) {
    headway *h = mmap(NULL, sizeof *h, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (h == MAP_FAILED)
        return conclude(io_failure("share memory with", "a child process"));
    signal(SIGCHLD, SIG_DFL); /* were it ignored, the child's ending would be lost */
    const pid_t parent = getpid(), child = fork();
    if (child == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() != parent)
            _exit(EXIT_INCOMPLETE);
        const exit_code code = work(o, &h->uses_backend);
        h->code = code == EXIT_WELL ? conclude(flush_output()) : code;
        h->has_returned = true;
        exit((int)h->code);
    }
    const exit_code code = child < 0 ? conclude(io_failure("start", "a child process")) : await(child, h);
    munmap(h, sizeof *h);
    return code;
}

#include "harness/engine/compiled/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "core/text/text_file.h"
#include "harness/base/folder.h"
#include "harness/base/memory.h"
#include "harness/base/random.h"

/* The two folders as the compiler sees them. These names are the same in every run, so they spoil no digest. */
enum { WORKSHOP_DESCRIPTOR = 3, HOME_DESCRIPTOR = 4 };
#define WORKSHOP "/proc/self/fd/3"
#define HOME "/proc/self/fd/4"

#define FIND_HEADERS ("-I" WORKSHOP)

#define PLAIN_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_./-"
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct language {
    const char *ending;
    const char *const *always, *const *linking;
    const char *const *passes[3]; /* of the preprocessor, which together show all code */
} language;

/* -dD keeps the macros, among them the compiler's release and the processor's features. */
static const language c_language = {
    ".c",
    WORDS("-O2", "-g", "-Werror=return-type", "-fPIC", "-fvisibility=hidden", FIND_HEADERS, "-iquote", HOME),
    WORDS("-shared", "-Wl,--no-undefined", "-lm"),
    {WORDS("-E", "-P", "-dD")}};

static const language cuda_language = {
    ".cu",
    WORDS("-lineinfo", "-Xcompiler=-O2,-fPIC,-fvisibility=hidden", FIND_HEADERS, ("-Xcompiler=-iquote," HOME)),
    WORDS("-shared", "-Xlinker=--no-undefined"),
    {WORDS("-E", "-Xcompiler=-P,-dD"), WORDS("-E", "-Xcompiler=-P,-dD,-U__CUDA_ARCH__")}};

static const char *const linkers_flags[] = {"-l",       "-L", "-Wl,",  "-Xlinker",       "--library",
                                            "--linker", "@",  "-optf", "--options-file", NULL};
static const char *const nvcc_variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"};

static const language *language_of(const compiler *c) {
    return c->source->is_cuda ? &cuda_language : &c_language;
}

/* To a list that ends with NULL, and owns its words. */
static void add_word(char ***list, const char *word) {
    int64_t count = 0;
    while (*list && (*list)[count])
        count++;
    char **longer = allocate(count + 2, sizeof *longer);
    for (int64_t i = 0; i < count; i++)
        longer[i] = (*list)[i];
    longer[count] = format_text("%s", word);
    free((void *)*list);
    *list = longer;
}

static void add_words(char ***list, const char *const *words) {
    for (; words && *words; words++)
        add_word(list, *words);
}

static void free_words(char **list) {
    for (char **word = list; word && *word; word++)
        free(*word);
    free((void *)list);
}

static cvp_status split_words(const char *what, const char *text, char ***list) {
    wordexp_t split;
    if (wordexp(text ? text : "", &split, WRDE_NOCMD) != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "%s must be words as in a shell, without commands: %s", what, text);
    add_words(list, (const char *const *)split.we_wordv);
    wordfree(&split);
    return cvp_ok();
}

/* The toolkit's installer leaves nvcc outside PATH, so its usual folders are tried next. */
static char *nvcc_path(void) {
    const char *path = getenv("PATH");
    char *folders = format_text("%s", path ? path : ""), *found = NULL;
    char **places = NULL;
    for (char *rest = folders, *folder; (folder = strsep(&rest, ":"));)
        add_word(&places, folder);
    const char *const roots[] = {getenv("CUDA_PATH"), getenv("CUDA_HOME"), "/usr/local/cuda"};
    for (int32_t i = 0; i < CVP_COUNT(roots); i++) {
        char *programs = format_text("%s/bin", roots[i] ? roots[i] : "");
        add_word(&places, roots[i] ? programs : "");
        free(programs);
    }
    for (char **place = places; *place && !found; place++) {
        char *candidate = format_text("%s/nvcc", *place);
        if (**place && access(candidate, X_OK) == 0)
            found = candidate;
        else
            free(candidate);
    }
    free_words(places);
    free(folders);
    return found ? found : format_text("nvcc");
}

static const char *program_variable(const compiler *c) {
    return c->source->is_cuda ? "CUDACXX" : "CC";
}

static cvp_status choose_program(compiler *c) {
    CVP_TRY(split_words(program_variable(c), getenv(program_variable(c)), &c->program));
    if (c->program)
        return cvp_ok();
    char *usual = c->source->is_cuda ? nvcc_path() : format_text("cc");
    add_word(&c->program, usual);
    free(usual);
    return cvp_ok();
}

static bool starts_with_any(const char *word, const char *const *starts) {
    for (; *starts; starts++)
        if (strncmp(word, *starts, strlen(*starts)) == 0)
            return true;
    return false;
}

static bool is_file(const char *word) {
    struct stat found;
    return stat(word, &found) == 0 && S_ISREG(found.st_mode);
}

static cvp_status take_flags(compiler *c, const char *flags) {
    CVP_TRY(split_words("--flags", flags, &c->flags));
    for (char **flag = c->flags; flag && *flag; flag++) {
        c->links_files |= is_file(*flag) || starts_with_any(*flag, linkers_flags);
        if (starts_with_any(*flag, WORDS("-arch", "--gpu-architecture", "-gencode", "--generate-code")))
            c->architecture = 0;
    }
    return cvp_ok();
}

static cvp_status open_workshop(compiler *c) {
    const char *parent = temporary_folder();
    const bool is_plain = parent[strspn(parent, PLAIN_CHARACTERS)] == '\0';
    char *folder = format_text("%s/cvparity-XXXXXX", is_plain ? parent : "/tmp");
    if (!mkdtemp(folder)) {
        const cvp_status status = io_failure("create the folder", folder);
        free(folder);
        return status;
    }
    c->workshop = folder;
    char *setting = format_text("TMPDIR=%s", folder);
    add_word(&c->environment, setting);
    free(setting);
    for (char **inherited = environ; *inherited; inherited++)
        if (!starts_with_any(*inherited, WORDS("TMPDIR=")))
            add_word(&c->environment, *inherited);
    return write_headers(folder);
}

cvp_status compiler_open(compiler *c, const kernel_source *source, const char *flags, int32_t architecture) {
    *c = (compiler){.source = source, .architecture = architecture};
    char *path = format_text("%s", source->path);
    c->home = format_text("%s", dirname(path));
    free(path);
    CVP_TRY(choose_program(c));
    CVP_TRY(take_flags(c, flags));
    return open_workshop(c);
}

void compiler_close(compiler *c) {
    if (c->workshop)
        remove_tree(c->workshop);
    free(c->workshop);
    free(c->home);
    free_words(c->program);
    free_words(c->flags);
    free_words(c->environment);
}

char *compiler_file(const compiler *c, int32_t combination, const char *ending) {
    return format_text("%s/%d%s", c->workshop, combination, ending);
}

static cvp_status run_words(const compiler *c, char *const *words, const char *log) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, WORKSHOP_DESCRIPTOR, c->workshop, O_PATH, 0);
    posix_spawn_file_actions_addopen(&actions, HOME_DESCRIPTOR, c->home, O_PATH, 0);
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    int32_t state = 0;
    const int32_t error = posix_spawnp(&child, words[0], &actions, &attributes, words, c->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        return cvp_fail(CVP_BAD_ARGUMENT, "cannot run the compiler '%s': %s; %s names another", words[0],
                        strerror(error), program_variable(c));
    if (waitpid(child, &state, 0) != child)
        return io_failure("wait for", words[0]);
    return state == 0 ? cvp_ok() : cvp_fail(CVP_UNSUPPORTED, "it does not compile");
}

/* The user's flags follow the unit, where a library must stand, and overrule the usual ones. */
static cvp_status run_step(const compiler *c, int32_t combination, const char *const *step, const char *ending) {
    char *unit = format_text(WORKSHOP "/%d%s", combination, language_of(c)->ending);
    char *output = compiler_file(c, combination, ending), *log = compiler_file(c, combination, ".log");
    char *target = format_text("-arch=sm_%d", c->architecture);
    char **words = NULL;
    add_words(&words, (const char *const *)c->program);
    add_words(&words, language_of(c)->always);
    add_words(&words, c->architecture ? WORDS(target) : NULL);
    add_words(&words, WORDS("-o", output, unit));
    add_words(&words, (const char *const *)c->flags);
    add_words(&words, step);
    const cvp_status status = run_words(c, words, log);
    free_words(words);
    free(target);
    free(log);
    free(output);
    free(unit);
    return status;
}

static cvp_status digest_file(const char *path, code_digest *digest) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return io_failure("read", path);
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&line, &room, stream)) > 0;) {
        uint64_t of_line = 0;
        for (ssize_t i = 0; i < length; i++)
            of_line = random_bits(of_line, (uint8_t)line[i]);
        digest->whole = random_bits(digest->whole, of_line);
        if (!starts_with_any(line, WORDS("#define ")))
            digest->effect = random_bits(digest->effect, of_line);
    }
    const cvp_status status = ferror(stream) ? io_failure("read", path) : cvp_ok();
    free(line);
    fclose(stream);
    return status;
}

static void digest_words(const char *const *words, code_digest *digest) {
    for (; words && *words; words++)
        digest->whole = random_key(digest->whole + 1, *words);
}

static cvp_status digest_settings(const compiler *c, code_digest *digest) {
    *digest = (code_digest){.whole = random_key((uint64_t)c->architecture, c->source->text)};
    digest_words((const char *const *)c->program + 1, digest);
    digest_words(language_of(c)->always, digest);
    digest_words(language_of(c)->linking, digest);
    digest_words((const char *const *)c->flags, digest);
    for (int32_t i = 0; c->source->is_cuda && i < CVP_COUNT(nvcc_variables); i++)
        digest_words(WORDS(nvcc_variables[i], getenv(nvcc_variables[i])), digest);
    for (char **flag = c->flags; flag && *flag; flag++)
        if (is_file(*flag))
            CVP_TRY(digest_file(*flag, digest));
    return cvp_ok();
}

cvp_status compiler_digest(const compiler *c, int32_t combination, code_digest *digest) {
    char *unit = compiler_file(c, combination, language_of(c)->ending), *code = compiler_file(c, combination, ".i");
    cvp_status status = write_unit(c->source, combination, unit);
    if (status.code == CVP_OK)
        status = digest_settings(c, digest);
    for (const char *const *const *pass = language_of(c)->passes; *pass && status.code == CVP_OK; pass++) {
        status = run_step(c, combination, *pass, ".i");
        if (status.code == CVP_OK)
            status = digest_file(code, digest);
    }
    unlink(code);
    free(code);
    free(unit);
    return status;
}

cvp_status compiler_compile(const compiler *c, int32_t combination) {
    return run_step(c, combination, language_of(c)->linking, ".so");
}

char *compiler_messages(const compiler *c, int32_t combination) {
    char *log = compiler_file(c, combination, ".log"), *raw = NULL, *text = NULL;
    cvp_text_read(log, CVP_MOST_LIST_MIB, &raw);
    size_t size = 0;
    FILE *stream = text_stream(&text, &size);
    for (const char *rest = raw ? raw : ""; *rest;) {
        if (starts_with_any(rest, WORDS(HOME "/"))) {
            fputs(c->home, stream);
            rest += strlen(HOME);
        } else if (starts_with_any(rest, WORDS(WORKSHOP "/"))) {
            rest += strlen(WORKSHOP "/");
        } else {
            fputc(*rest++, stream);
        }
    }
    fclose(stream);
    free(raw);
    free(log);
    return text;
}

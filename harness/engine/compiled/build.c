#include "harness/engine/compiled/build.h"

#include <ctype.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/platform.h"
#include "core/text/text_file.h"
#include "harness/base/memory.h"
#include "harness/base/paths.h"
#include "harness/base/random.h"
#include "harness/engine/cases/suite.h"
#include "harness/engine/compiled/cache.h"
#include "harness/engine/compiled/compiler.h"

enum { USUAL_ARCHITECTURE = 90, LONGEST_NAME = 95 };

static const int32_t ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct product {
    cvp_status status;
    code_digest digest;
    uint64_t key; /* in the cache */
    char *messages;
} product;

typedef struct build_job {
    kernel_source source;
    compiler compiler;
    char *cache;
    product *products;
    int32_t count;
} build_job;

static bool ends_with(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ending) == 0;
}

bool is_compiled_source(const char *path) {
    return ends_with(path, ".c") || ends_with(path, ".cu");
}

static cvp_status go_on(void) {
    sigset_t pending;
    sigpending(&pending);
    for (int32_t i = 0; i < CVP_COUNT(ending_signals); i++)
        if (sigismember(&pending, ending_signals[i]))
            return cvp_fail(CVP_IO_ERROR, "interrupted while compiling");
    return cvp_ok();
}

/* A header that was saved meanwhile would put new code under the old key, so the digest is taken again. */
static cvp_status compile_into(const compiler *c, int32_t combination, product *made, const char *entry) {
    const cvp_status compiled = compiler_compile(c, combination);
    made->messages = compiler_messages(c, combination);
    CVP_TRY(compiled);
    code_digest afterwards;
    if (compiler_digest(c, combination, &afterwards).code != CVP_OK || afterwards.whole != made->digest.whole)
        return cvp_fail(CVP_BAD_ARGUMENT, "what '%s' includes changed while it was compiled", c->source->path);
    char *library = compiler_file(c, combination, ".so");
    const cvp_status status = cache_store(entry, library);
    unlink(library);
    free(library);
    return status;
}

static cvp_status make_product(const build_job *job, int32_t combination, product *made) {
    const compiler *c = &job->compiler;
    CVP_TRY(go_on());
    const cvp_status read = compiler_digest(c, combination, &made->digest);
    if (read.code != CVP_OK) {
        made->messages = compiler_messages(c, combination);
        return read;
    }
    /* Debuggers find the source by its path. The workshop's random name makes a key that no other run has. */
    made->key = random_key(made->digest.whole, c->links_files ? c->workshop : job->source.path);
    char *entry = cache_entry(job->cache, made->key, ".so");
    const cvp_status status = cache_holds(entry) ? cvp_ok() : compile_into(c, combination, made, entry);
    free(entry);
    return status;
}

static bool was_shown(const build_job *job, const product *made) {
    for (const product *earlier = job->products; earlier < made; earlier++)
        if (earlier->messages && strcmp(earlier->messages, made->messages) == 0)
            return true;
    return false;
}

static cvp_status report_products(const build_job *job) {
    int32_t compiled = 0;
    for (int32_t i = 0; i < job->count; i++) {
        const product *made = &job->products[i];
        if (made->status.code != CVP_UNSUPPORTED)
            CVP_TRY(made->status);
        compiled += made->status.code == CVP_OK;
        if (made->messages && !was_shown(job, made))
            fputs(made->messages, stderr);
        if (made->status.code != CVP_OK && job->source.tuned->count > 0)
            fprintf(stderr, "cvparity: the variant %s does not compile\n", tunables_variant(job->source.tuned, i).text);
    }
    return compiled > 0 ? cvp_ok() : cvp_fail(CVP_BAD_ARGUMENT, "'%s' does not compile", job->source.path);
}

/* A mistyped name would leave variants that differ by noise alone. */
static void report_idle_tunables(const build_job *job) {
    const tunables *tuned = job->source.tuned;
    int32_t stride = job->count;
    for (const tunable *one = tuned->items; one < tuned->items + tuned->count; one++) {
        stride /= one->count;
        bool matters = one->count == 1;
        for (int32_t i = 0; i < job->count; i++)
            if (i / stride % one->count > 0)
                matters |= job->products[i].digest.effect != job->products[i - stride].digest.effect;
        if (!matters)
            fprintf(stderr, "cvparity: --define %s changes no code in '%s'\n", one->name, job->source.path);
    }
}

/* A mistyped name would leave its routine untested, in a run that passes. */
static void report_strays(const kernel_source *source, const char *prefix) {
    for (const char *at = source->text; (at = strstr(at, prefix));) {
        at += strlen(prefix);
        const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_");
        char *name = format_text("%.*s", (int)length, at);
        const suite *routine = NULL;
        const cvp_status found = length > 0 && at[length] == '(' ? suite_named(name, &routine) : cvp_ok();
        if (found.code != CVP_OK)
            fprintf(stderr, "cvparity: %s%s in '%s' is left out: %s\n", prefix, name, source->path, found.message);
        free(name);
    }
}

static void put_name(FILE *stream, const char *path) {
    const char *name = basename(path);
    for (int32_t i = 0; name[i] && i < LONGEST_NAME; i++)
        fputc(isalnum((unsigned char)name[i]) || strchr(".-", name[i]) ? name[i] : '_', stream);
}

/* Free it. */
static char *build_text(const build_job *job) {
    uint64_t digest = 0;
    for (int32_t i = 0; i < job->count; i++)
        digest = random_bits(digest, job->products[i].digest.whole);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&text, &size);
    put_name(stream, job->source.path);
    fprintf(stream, "\n%016" PRIx64 "\n", digest);
    for (const product *made = job->products; made < job->products + job->count; made++) {
        char *entry = cache_entry(job->cache, made->key, ".so");
        fprintf(stream, "%s\n", made->status.code == CVP_OK ? basename(entry) : BUILD_FAILED);
        free(entry);
    }
    fclose(stream);
    return text;
}

static cvp_status store_text(const build_job *job, const char *entry, const char *text) {
    if (cache_holds(entry))
        return cvp_ok();
    char *draft = compiler_file(&job->compiler, 0, ".txt");
    cvp_status status = write_text_file(draft, text);
    if (status.code == CVP_OK)
        status = cache_store(entry, draft);
    free(draft);
    return status;
}

static cvp_status store_build(const build_job *job, char **build) {
    char *text = build_text(job);
    *build = cache_entry(job->cache, random_key(0, text), BUILD_ENDING);
    char *copy = format_text("%s" BUILD_SOURCE_ENDING, *build);
    cvp_status status = store_text(job, copy, job->source.text);
    if (status.code == CVP_OK)
        status = store_text(job, *build, text);
    free(copy);
    free(text);
    return status;
}

static cvp_status conduct(build_job *job, const char *flags, int32_t device, char **build) {
    int32_t architecture = 0;
    if (job->source.is_cuda && cvp_device_architecture(device, &architecture).code != CVP_OK)
        architecture = USUAL_ARCHITECTURE;
    CVP_TRY(cache_open(&job->cache));
    CVP_TRY(compiler_open(&job->compiler, &job->source, flags, architecture));
#pragma omp parallel for schedule(dynamic)
    for (int32_t i = 0; i < job->count; i++)
        job->products[i].status = make_product(job, i, &job->products[i]);
    CVP_TRY(go_on());
    CVP_TRY(report_products(job));
    report_idle_tunables(job);
    report_strays(&job->source, "cvp_kernel_");
    report_strays(&job->source, "cvp_scratch_");
    return store_build(job, build);
}

cvp_status build_source(const char *path, const tunables *tuned, const char *flags, int32_t device, char **build) {
    *build = NULL;
    build_job job = {.source = {.path = path, .is_cuda = ends_with(path, ".cu"), .tuned = tuned},
                     .count = tunables_combinations(tuned)};
    const cvp_status read = cvp_text_read(path, CVP_MOST_LIST_MIB, &job.source.text);
    if (read.code != CVP_OK)
        return cvp_with_code(CVP_BAD_ARGUMENT, read);
    job.products = allocate(job.count, sizeof(product));
    signal(SIGCHLD, SIG_DFL); /* were it ignored, a compiler's ending would be lost */

    /* A signal takes effect once the temporary files are gone. */
    sigset_t held, before;
    sigemptyset(&held);
    for (int32_t i = 0; i < CVP_COUNT(ending_signals); i++) {
        struct sigaction inherited;
        if (sigaction(ending_signals[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&held, ending_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, &before);
    const cvp_status status = conduct(&job, flags, device, build);
    compiler_close(&job.compiler);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    for (int32_t i = 0; i < job.count; i++)
        free(job.products[i].messages);
    free(job.products);
    free(job.cache);
    free(job.source.text);
    return status;
}

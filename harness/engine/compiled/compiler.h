/* Running cc or nvcc. nvcc hands the names of files to a shell, so it is given none of the user's: it works on copies
 * in a folder with a plain name, and reaches the folder of the source through a descriptor. */
#ifndef HARNESS_ENGINE_COMPILED_COMPILER_H
#define HARNESS_ENGINE_COMPILED_COMPILER_H

#include "harness/engine/compiled/unit.h"

typedef struct compiler {
    const kernel_source *source;
    char *home, *workshop;   /* the source's folder, and the temporary one */
    char **program, **flags; /* each ends with NULL */
    char **environment;
    int32_t architecture; /* 0 if the flags choose it, or the source is C */
    bool links_files;     /* the flags may bring in code that the preprocessor does not see */
} compiler;

/* `flags` may be NULL. Close the compiler whatever this returns. */
cvp_status compiler_open(compiler *c, const kernel_source *source, const char *flags, int32_t architecture);
void compiler_close(compiler *c);

/* A file of one combination in the workshop; free it. */
char *compiler_file(const compiler *c, int32_t combination, const char *ending);

typedef struct code_digest {
    uint64_t whole;  /* of all that decides the library, but for what `links_files` stands for */
    uint64_t effect; /* of the code that is left after preprocessing */
} code_digest;

/* These two may run on several threads, and give CVP_UNSUPPORTED if the compiler rejects the code. The second needs
 * the first, and makes the file ".so". */
cvp_status compiler_digest(const compiler *c, int32_t combination, code_digest *digest);
cvp_status compiler_compile(const compiler *c, int32_t combination);

/* What the latest of them printed; free it. */
char *compiler_messages(const compiler *c, int32_t combination);

#endif

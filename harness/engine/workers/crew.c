#include "harness/engine/workers/crew.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/memory.h"

/* Malloc gives a thread's freed memory back to the system unless it pads the thread's heap to its full size. */
enum { THREAD_HEAP_BYTES = 64 << 20 };

struct crew {
    const run_plan *plan;
    const contestant *contestants;
    pthread_t threads[MOST_JOBS];
    int32_t thread_count;
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_room;
    case_request waiting[MOST_UNDER_WAY];
    int64_t assigned, taken;
    bool is_closing;
};

crew *crew_open(const run_plan *plan, const contestant *contestants) {
    crew *c = allocate(1, sizeof *c);
    c->plan = plan;
    c->contestants = contestants;
    pthread_mutex_init(&c->lock, NULL);
    pthread_cond_init(&c->has_work, NULL);
    pthread_cond_init(&c->has_room, NULL);
    return c;
}

static bool take_request(crew *c, case_request *request) {
    pthread_mutex_lock(&c->lock);
    while (c->taken == c->assigned && !c->is_closing)
        pthread_cond_wait(&c->has_work, &c->lock);
    const bool goes_on = !c->is_closing;
    if (goes_on)
        *request = c->waiting[c->taken++ % MOST_UNDER_WAY];
    pthread_cond_signal(&c->has_room);
    pthread_mutex_unlock(&c->lock);
    return goes_on;
}

static cvp_status open_own_platforms(const crew *c, contestant *own) {
    for (int32_t i = 0; i < c->plan->backend_count; i++) {
        const cvp_platform *shared = c->contestants[i].platform;
        own[i] = c->contestants[i];
        CVP_TRY(shared->open_sibling(shared, &own[i].platform));
    }
    return cvp_ok();
}

/* The supervisor takes the worker's end for a mishap of the cases under way, and runs each of them alone. */
static void *work_through_requests(void *context) {
    crew *c = context;
    contestant own[MAX_BACKENDS] = {0};
    const cvp_status opened = open_own_platforms(c, own);
    if (opened.code != CVP_OK) {
        fprintf(stderr, "cvparity: %s; try --jobs 1\n", opened.message);
        _exit(EXIT_FAILURE);
    }
    for (case_request request; take_request(c, &request);) {
        if (!serve_case(c->plan, own, &request))
            _exit(EXIT_FAILURE);
    }
    for (int32_t i = 0; i < MAX_BACKENDS && own[i].platform; i++)
        own[i].platform->close(own[i].platform);
    return NULL;
}

/* With fewer threads than jobs the work only takes longer. */
static void add_thread(crew *c) {
    mallopt(M_TOP_PAD, THREAD_HEAP_BYTES);
    const int32_t error = pthread_create(&c->threads[c->thread_count], NULL, work_through_requests, c);
    c->thread_count += error == 0;
    if (c->thread_count == 0) {
        fprintf(stderr, "cvparity: cannot start a thread: %s; try --jobs 1\n", strerror(error));
        _exit(EXIT_FAILURE);
    }
}

void crew_assign(crew *c, const case_request *request) {
    if (c->thread_count < request->jobs)
        add_thread(c);
    pthread_mutex_lock(&c->lock);
    while (c->assigned - c->taken == MOST_UNDER_WAY)
        pthread_cond_wait(&c->has_room, &c->lock);
    c->waiting[c->assigned++ % MOST_UNDER_WAY] = *request;
    pthread_cond_signal(&c->has_work);
    pthread_mutex_unlock(&c->lock);
}

void crew_close(crew *c) {
    pthread_mutex_lock(&c->lock);
    c->is_closing = true;
    pthread_cond_broadcast(&c->has_work);
    pthread_mutex_unlock(&c->lock);
    for (int32_t i = 0; i < c->thread_count; i++)
        pthread_join(c->threads[i], NULL);
    pthread_cond_destroy(&c->has_work);
    pthread_cond_destroy(&c->has_room);
    pthread_mutex_destroy(&c->lock);
    free(c);
}

#include "failing_allocator.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

/* The loader allocates before a sanitizer is ready. */
#define EARLY __attribute__((no_sanitize("address", "thread", "undefined")))
#define REPLACEMENT EARLY __attribute__((visibility("default")))

/* Declares a replacement, the sanitizer's function if there is one, and glibc's. */
#define DECLARE(type, name, parameters)                                                            \
    REPLACEMENT type name parameters;                                                              \
    __attribute__((weak, visibility("default")))                                                   \
    type sanitizer_##name parameters __asm__("__interceptor_" #name);                              \
    type libc_##name parameters __asm__("__libc_" #name)

#define REAL(name) (sanitizer_##name ? sanitizer_##name : libc_##name)

DECLARE(void *, malloc, (size_t bytes));
DECLARE(void *, calloc, (size_t count, size_t bytes));
DECLARE(void *, realloc, (void *block, size_t bytes));
DECLARE(void *, memalign, (size_t alignment, size_t bytes));
DECLARE(void, free, (void *block));
REPLACEMENT void *aligned_alloc(size_t alignment, size_t bytes);

static atomic_bool armed;
static atomic_bool keeps_failing;
static atomic_long successes_left;
static atomic_long live;
static _Thread_local bool spared;

void fail_allocation_after(size_t successes, bool lasting) {
    successes_left = (long)successes;
    keeps_failing = lasting;
    armed = true;
}

bool stop_failing_allocations(void) {
    armed = false;
    return successes_left < 0;
}

long live_allocations(void) {
    return live;
}

EARLY static bool fails(void) {
    long left = armed && !spared ? successes_left-- : 1;
    if (left == 0 || (left < 0 && keeps_failing)) {
        errno = ENOMEM;
        return true;
    }
    return false;
}

EARLY static void *counted(void *block) {
    live += block != NULL;
    return block;
}

void *malloc(size_t bytes) {
    return fails() ? NULL : counted(REAL(malloc)(bytes));
}

void *calloc(size_t count, size_t bytes) {
    return fails() ? NULL : counted(REAL(calloc)(count, bytes));
}

void *realloc(void *block, size_t bytes) {
    void *moved = fails() ? NULL : REAL(realloc)(block, bytes);
    return block ? moved : counted(moved);
}

void *memalign(size_t alignment, size_t bytes) {
    return fails() ? NULL : counted(REAL(memalign)(alignment, bytes));
}

void *aligned_alloc(size_t alignment, size_t bytes) {
    return memalign(alignment, bytes);
}

/* A sanitizer's own strdup would not come through malloc. */
REPLACEMENT char *
strdup(const char *text) { // NOLINT(readability-inconsistent-declaration-parameter-name)
    size_t bytes = strlen(text) + 1;
    char *copy = malloc(bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

void free(void *block) {
    live -= block != NULL;
    REAL(free)(block);
}

/* A sanitizer calls this as a thread starts, and dies if it cannot allocate. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
REPLACEMENT int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    int (*real)(pthread_t, pthread_attr_t *) = NULL;
    spared = true;
    *(void **)&real = dlsym(RTLD_NEXT, "pthread_getattr_np");
    int failure = real(thread, attributes);
    spared = false;
    return failure;
}

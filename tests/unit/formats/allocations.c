#include "allocations.h"

#include "failing_allocator.h"
#include "support/check.h"

#include <sightline/formats.h>
#include <sightline/sightline.h>

#include <stdio.h>

static sl_status load_hash(const char *path, uint64_t *hash, sl_error *error) {
    sl_scene *scene = NULL;
    sl_world *world = NULL;
    sl_status status = sl_scene_read(path, NULL, &scene, error);
    if (status == SL_OK) {
        status = sl_world_create(scene, &world, error);
    }
    *hash = world ? sl_world_describe(world)->hash : 0;
    sl_world_release(world);
    sl_scene_destroy(scene);
    return status;
}

/* Returns false if the load needs no more allocations than that. */
static bool check_failure(const char *path, uint64_t right_hash, long before, size_t successes,
                          bool lasting) {
    uint64_t hash = 0;
    sl_error error = {0};
    fail_allocation_after(successes, lasting);
    sl_status status = load_hash(path, &hash, &error);
    bool failed = stop_failing_allocations();
    long leaked = live_allocations() - before;
    if (leaked > 0 || (status == SL_OK ? hash != right_hash : status != SL_NO_MEMORY)) {
        fail_msg("failing allocation %zu%s: %ld leaked, status %d, %s", successes,
                 lasting ? " onward" : "", leaked, status,
                 status == SL_OK ? "compare the world" : error.message);
    }
    return failed;
}

void assert_survives_lack_of_memory(const char *path) {
    uint64_t hash = 0;
    sl_error error;
    assert_ok(load_hash(path, &hash, &error), &error);
    /* A load may leave fewer, since glibc can fail to renew its copy of the time zone. */
    long before = live_allocations();
    size_t count = 0;
    while (check_failure(path, hash, before, count, false) &&
           check_failure(path, hash, before, count, true)) {
        count++;
    }
    printf("%zu allocations failed in turn\n", count);
    assert_true(count > 10);
}

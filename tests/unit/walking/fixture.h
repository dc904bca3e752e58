/* Asking one thing at a time, with the scratch of the vector path being tested. */
#ifndef TEST_WALKING_FIXTURE_H
#define TEST_WALKING_FIXTURE_H

#include "support/paths.h"
#include "support/scene_builder.h"

#include <math.h>
#include <string.h>

/* A result is valid until the next query. */

static inline sl_walk_result walk(const sl_world *world, sl_walk_query query, const float *start,
                                  const float *target) {
    sl_walk_result result;
    sl_error error;
    query.starts = start;
    query.targets = target;
    query.count = query.count > 0 ? query.count : 1;
    assert_ok(sl_world_walk(world, scratch, &query, &result, &error), &error);
    return result;
}

static inline sl_ground_result ground(const sl_world *world, sl_ground_query query,
                                      const float *point) {
    sl_ground_result result;
    sl_error error;
    query.points = point;
    query.count = query.count > 0 ? query.count : 1;
    assert_ok(sl_world_ground(world, scratch, &query, &result, &error), &error);
    return result;
}

static inline sl_snap_result snap(const sl_world *world, sl_snap_query query, const float *point) {
    sl_snap_result result;
    sl_error error;
    query.points = point;
    query.count = query.count > 0 ? query.count : 1;
    assert_ok(sl_world_snap(world, scratch, &query, &result, &error), &error);
    return result;
}

static inline sl_random_points_result
random_points(const sl_world *world, sl_random_points_query query, const float *center) {
    sl_random_points_result result;
    sl_error error;
    query.centers = center;
    query.count = query.count > 0 ? query.count : 1;
    assert_ok(sl_world_random_points(world, scratch, &query, &result, &error), &error);
    return result;
}

#define assert_point(point, x, y, z) check_point((point), FLOATS(x, y, z), __FILE__, __LINE__)

/* To within the default tolerance. */
static inline void check_point(const float *point, const float *expected, const char *file,
                               int line) {
    for (int axis = 0; axis < 3; axis++) {
        check_near(point[axis], expected[axis], SL_DEFAULT_TOLERANCE, file, line);
    }
}

#define assert_end(result, status, x, y, z)                                                        \
    check_end((result), (status), FLOATS(x, y, z), __FILE__, __LINE__)

static inline void check_end(sl_walk_result result, sl_walk_status status, const float *expected,
                             const char *file, int line) {
    check_near(result.statuses[0], status, 0, file, line);
    check_point(result.ends, expected, file, line);
}

/* In all that a query with ids and memories gives. */
void assert_same_walks(const sl_walk_result *a, const sl_walk_result *b);

/* A copy that outlasts the result. */
typedef struct memory {
    uint32_t words[SL_MEMORY_WORDS];
} memory;

static inline memory memory_from(const uint32_t *words) {
    memory copy;
    memcpy(copy.words, words, sizeof copy.words);
    return copy;
}

/* Each test has an empty builder, and may make an instance of its world. Both are freed for it. */
extern scene_builder builder;

/* Writes a box's twelve triangles, with their fronts outward. */
void box_triangles(sl_box box, float vertices[12 * 9]);

/* Adds the six faces of a box to the scene, as one solid object. */
sl_object *builder_box(sl_box box);

sl_instance *new_instance(sl_world *world);

/* Adds a box with the given flags. */
void put_mover(sl_instance *instance, uint64_t id, uint32_t flags, sl_box box);

/* Reads and builds a file. The world lasts until the next is loaded or the test ends. */
sl_world *load_world(const char *path);

int clear_scene(void **state);

#define scene_test(name) cmocka_unit_test_teardown(name, clear_scene)

#endif

#include "loading.h"

#include "support/random.h"

enum {
    DAMAGED_COPIES = 1500
};

static sl_scene *scene;
static sl_world *world;
static sl_scratch *scratch;

static void unload(void) {
    sl_scene_destroy(scene);
    sl_world_release(world);
    scene = NULL;
    world = NULL;
}

static void release_all(void) {
    unload();
    sl_scratch_destroy(scratch);
}

static sl_status try_load(const char *path, const sl_read_options *options, sl_error *error) {
    if (!scratch) {
        assert_ok(sl_scratch_create(SL_VECTOR_AUTO, &scratch, error), error);
        atexit(release_all);
    }
    unload();
    sl_status status = sl_scene_read(path, options, &scene, error);
    return status == SL_OK ? sl_world_create(scene, &world, error) : status;
}

const sl_description *load_with(const char *path, sl_read_options options) {
    sl_error error = {0};
    assert_ok(try_load(path, &options, &error), &error);
    return sl_world_describe(world);
}

const sl_description *load(const char *path) {
    return load_with(path, (sl_read_options){0});
}

const sl_scene *loaded_scene(void) {
    return scene;
}

const char *write_json(const char *name, const char *text) {
    char *json = strdup(text);
    require(json);
    for (char *quote = json; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    const char *path = write_text(name, json);
    free(json);
    return path;
}

void check_refused(const char *path, sl_status status, const char *part, const char *file,
                   int line) {
    sl_error error = {0};
    sl_status actual = try_load(path, NULL, &error);
    check_contains(error.message, part, file, line);
    _assert_int_equal(actual, status, file, line);
}

static bool loads_or_explains(const char *path, const char *reported_name) {
    sl_error error = {0};
    if (try_load(path, NULL, &error) == SL_OK) {
        return true;
    }
    assert_contains(error.message, reported_name);
    return false;
}

size_t load_damaged(const char *entry, const char *reported_name, const char *name,
                    const void *bytes, size_t size) {
    /* Besides random bytes: the ends of integers' ranges, and what means something in text. */
    static const uint8_t telling[] = "\0\1\x7F\x80\xFF\n\\-#09e ";
    size_t loaded_count = 0;
    for (size_t length = 0; length < size; length++) {
        const char *path = write_file(name, bytes, length);
        loaded_count += loads_or_explains(entry, reported_name);
        remove(path); /* Overwriting a file makes some file systems wait for the disk. */
    }
    rng random = rng_seeded(2);
    uint8_t *copy = malloc(size + 1);
    require(copy && size > 0);
    for (int i = 0; i < DAMAGED_COPIES; i++) {
        memcpy(copy, bytes, size);
        for (int changes = 1 + i % 3; changes > 0; changes--) {
            uint8_t byte = i % 2 ? (uint8_t)rng_next(&random)
                                 : telling[rng_below(&random, sizeof telling - 1)];
            copy[rng_below(&random, size)] = byte;
        }
        const char *path = write_file(name, copy, size);
        loads_or_explains(entry, reported_name);
        remove(path);
    }
    free(copy);
    write_file(name, bytes, size);
    load(entry);
    return loaded_count;
}

void assert_box(sl_box box, const float min[3], const float max[3], double tolerance) {
    for (int axis = 0; axis < 3; axis++) {
        assert_near(box.min[axis], min[axis], tolerance);
        assert_near(box.max[axis], max[axis], tolerance);
    }
}

const sl_object_info *object_named(const char *name) {
    const sl_description *description = sl_world_describe(world);
    for (size_t i = 0; i < description->object_count; i++) {
        if (strcmp(description->objects[i].name, name) == 0) {
            return &description->objects[i];
        }
    }
    fail_msg("no object is named \"%s\"", name);
    abort();
}

sl_ground_result ground_with(const float point[3], sl_ground_query query) {
    sl_ground_result result;
    sl_error error;
    query.points = point;
    query.count = 1;
    query.normals = query.ids = true;
    assert_ok(sl_world_ground(world, scratch, &query, &result, &error), &error);
    return result;
}

sl_walk_result walk_with(const float start[3], const float target[3], sl_walk_query query) {
    sl_walk_result result;
    sl_error error;
    query.starts = start;
    query.targets = target;
    query.count = 1;
    assert_ok(sl_world_walk(world, scratch, &query, &result, &error), &error);
    return result;
}

sl_sight_result sight_with(const float from[3], const float to[3], sl_sight_query query) {
    sl_sight_result result;
    sl_error error;
    query.origins = from;
    query.targets = to;
    query.count = 1;
    assert_ok(sl_world_sight(world, scratch, &query, &result, &error), &error);
    return result;
}

float ground_at(const float point[3]) {
    return ground_with(point, (sl_ground_query){.above = {true, 0.5F}}).heights[0];
}

bool is_blocked(const float from[3], const float to[3]) {
    uint8_t status = sight_with(from, to, (sl_sight_query){0}).statuses[0];
    assert_int_not_equal(status, SL_SIGHT_INVALID);
    assert_int_equal(sight_with(to, from, (sl_sight_query){0}).statuses[0], status);
    return status == SL_SIGHT_BLOCKED;
}

bool sees(const float eye[3], const float forward[3], const char *shut_door, const char *name) {
    sl_visible_query query = {.shut = {.names = &shut_door, .name_count = shut_door ? 1 : 0}};
    memcpy(query.camera.eye, eye, sizeof query.camera.eye);
    memcpy(query.camera.forward, forward, sizeof query.camera.forward);
    sl_visible_result result;
    sl_error error;
    assert_ok(sl_world_visible(world, scratch, &query, &result, &error), &error);
    object_named(name); /* A mistyped name must not pass for a hidden object. */
    for (size_t i = 0; i < result.object_count; i++) {
        if (strcmp(sl_world_describe(world)->objects[result.objects[i]].name, name) == 0) {
            return true;
        }
    }
    return false;
}

const char *volumes_at(const float point[3]) {
    static char names[1024];
    sl_locate_result result;
    sl_error error;
    sl_locate_query query = {.points = point, .count = 1};
    assert_ok(sl_world_locate(world, scratch, &query, &result, &error), &error);
    *names = 0;
    for (uint32_t i = 0; i < result.first_volumes[1]; i++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i > 0 ? ", " : "",
                 sl_world_describe(world)->volumes[result.volumes[i]].name);
    }
    return names;
}

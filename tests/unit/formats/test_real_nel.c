/* Real instance groups and shapes, against nel/expected.json. */
#include "alike.h"

#include <jansson.h>
#include <strings.h>

static const char *nel_path(const char *name) {
    char relative[256];
    snprintf(relative, sizeof relative, "nel/%s", name);
    return outside_path("SIGHTLINE_TEST_DATA", relative);
}

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    require(text);
    return text;
}

static bool flag_of(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static double number_in(const json_t *object, const char *key, size_t index) {
    const json_t *number = json_array_get(json_object_get(object, key), index);
    require(number);
    return json_number_value(number);
}

static sl_box box_of(const json_t *object) {
    const json_t *stored = json_object_get(object, "box");
    sl_box box;
    for (size_t axis = 0; axis < 3; axis++) {
        box.min[axis] =
            (float)(number_in(stored, "center", axis) - number_in(stored, "half", axis));
        box.max[axis] =
            (float)(number_in(stored, "center", axis) + number_in(stored, "half", axis));
    }
    return box;
}

static void check_cluster(const sl_cluster *cluster, const json_t *expected) {
    assert_string_equal(cluster->name, text_of(expected, "name"));
    assert_int_equal(cluster->plane_count,
                     json_integer_value(json_object_get(expected, "n_planes")));
    assert_int_equal(
        cluster->flags,
        (flag_of(expected, "father_visible") ? SL_CLUSTER_PARENT_VISIBLE : 0) |
            (flag_of(expected, "visible_from_father") ? SL_CLUSTER_VISIBLE_FROM_PARENT : 0));
}

static void check_portal(const sl_portal *portal, const json_t *expected) {
    assert_string_equal(portal->name, text_of(expected, "name"));
    assert_int_equal((portal->flags & SL_PORTAL_DOOR) != 0, flag_of(expected, "dynamic"));
    assert_near(portal->clusters[0], number_in(expected, "joins", 0), 0);
    assert_near(portal->clusters[1], number_in(expected, "joins", 1), 0);
    const json_t *vertices = json_object_get(expected, "vertices");
    assert_int_equal(portal->mesh.vertex_count, json_array_size(vertices));
    for (size_t i = 0; i < 3 * portal->mesh.vertex_count; i++) {
        assert_near(portal->mesh.vertices[i],
                    json_number_value(json_array_get(json_array_get(vertices, i / 3), i % 3)), 0);
    }
}

static const json_t *find_shape(json_t *files, const char *group, const char *shape) {
    char wanted[256];
    snprintf(wanted, sizeof wanted, "%.*s/%s.shape", (int)strcspn(group, "/"), group, shape);
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        if (strcasecmp(json_object_iter_key(at), wanted) == 0) {
            return json_object_iter_value(at);
        }
    }
    return NULL;
}

static void check_object(const sl_object *object, const json_t *expected, const json_t *shape) {
    const char *name = text_of(expected, "name");
    assert_string_equal(object->name, *name ? name : text_of(expected, "shape"));
    assert_int_equal(object->cluster_count, json_array_size(json_object_get(expected, "clusters")));
    for (size_t i = 0; i < object->cluster_count; i++) {
        assert_near(object->clusters[i], number_in(expected, "clusters", i), 0);
    }
    bool shown = shape && flag_of(expected, "visible") && !flag_of(expected, "dont_add");
    assert_int_equal(!(object->flags & SL_OBJECT_HIDDEN), shown);
    assert_int_equal(object->mesh.triangle_count,
                     json_integer_value(json_object_get(shape, "triangles")));
    assert_int_equal(object->mesh.vertex_count,
                     json_integer_value(json_object_get(shape, "vertices")));
    if (shape) {
        sl_box box = box_of(shape);
        assert_box(object->box, box.min, box.max, 0);
    }
}

/* Returns how many of its instances have shapes. */
static size_t check_group(json_t *files, const char *name) {
    const json_t *clusters = json_object_get(json_object_get(files, name), "clusters");
    const json_t *portals = json_object_get(json_object_get(files, name), "portals");
    const json_t *instances = json_object_get(json_object_get(files, name), "instances");
    const sl_description *world = load(nel_path(name));
    const sl_scene *scene = loaded_scene();
    assert_int_equal(scene->cluster_count, json_array_size(clusters));
    assert_int_equal(scene->portal_count, json_array_size(portals));
    assert_int_equal(scene->object_count, json_array_size(instances));
    for (size_t i = 0; i < scene->cluster_count; i++) {
        check_cluster(&scene->clusters[i], json_array_get(clusters, i));
        /* The world finds the box from the planes. Floats are 0.002 apart in the apartments. */
        sl_box box = box_of(json_array_get(clusters, i));
        assert_box(world->clusters[i].bounds, box.min, box.max, 0.02);
    }
    for (size_t i = 0; i < scene->portal_count; i++) {
        check_portal(&scene->portals[i], json_array_get(portals, i));
    }
    size_t shape_count = 0;
    for (size_t i = 0; i < scene->object_count; i++) {
        const json_t *instance = json_array_get(instances, i);
        const json_t *shape = find_shape(files, name, text_of(instance, "shape"));
        check_object(&scene->objects[i], instance, shape);
        shape_count += shape != NULL;
    }
    return shape_count;
}

static void every_group_and_shape_parses_to_what_is_expected(void **state) {
    (void)state;
    json_t *files = json_load_file(nel_path("expected.json"), 0, NULL);
    require(files);
    size_t checked_count = 0;
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        if (json_object_get(json_object_iter_value(at), "instances")) {
            checked_count += 1 + check_group(files, json_object_iter_key(at));
        }
    }
    assert_int_equal(checked_count, json_object_size(files));
    json_decref(files);
}

static void exported_groups_give_the_same_answers(void **state) {
    assert_survives_export(outside_path("SIGHTLINE_TEST_DATA", "nel/street/street.ig"));
    assert_survives_export(outside_path("SIGHTLINE_TEST_DATA", "nel/apartments/tr_appart.ig"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_group_and_shape_parses_to_what_is_expected),
        cmocka_unit_test(exported_groups_give_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

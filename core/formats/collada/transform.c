#include "transform.h"

#include "common/nodes.h"

#include <stdlib.h>
#include <string.h>

typedef struct parameters {
    double values[16];
} parameters;

/* Zeros after a failure. */
static parameters read_exactly(const sl_collada *document, const xmlNode *element, size_t count) {
    parameters found = {{0}};
    sl_collada_numbers numbers = {0};
    sl_collada_read_numbers(document, element, &numbers);
    if (numbers.items && numbers.count == count) {
        memcpy(found.values, numbers.items, count * sizeof *numbers.items);
    } else {
        sl_collada_fail(document, element, "must have %zu numbers, but has %zu", count,
                        numbers.count);
    }
    free(numbers.items);
    return found;
}

static sl_vec3 vector_at(parameters given, size_t first) {
    return (sl_vec3){given.values[first], given.values[first + 1], given.values[first + 2]};
}

/* Puts the origin at the eye, with -Z toward the target. */
static sl_placement look_at(sl_vec3 eye, sl_vec3 target, sl_vec3 up) {
    sl_vec3 z = sl_normalize(sl_sub(eye, target));
    sl_vec3 x = sl_normalize(sl_cross(up, z));
    sl_vec3 y = sl_cross(z, x);
    return (sl_placement){{x.x, y.x, z.x, eye.x, x.y, y.y, z.y, eye.y, x.z, y.z, z.z, eye.z}};
}

sl_placement sl_collada_transform(const sl_collada *document, const xmlNode *element) {
    sl_placement made = sl_placement_compose(NULL, NULL);
    if (sl_collada_is(element, "matrix") || sl_collada_is(element, "bind_shape_matrix")) {
        parameters given = read_exactly(document, element, 16);
        memcpy(made.rows, given.values, sizeof made.rows);
    } else if (sl_collada_is(element, "translate")) {
        sl_vec3 by = vector_at(read_exactly(document, element, 3), 0);
        made = (sl_placement){{1, 0, 0, by.x, 0, 1, 0, by.y, 0, 0, 1, by.z}};
    } else if (sl_collada_is(element, "scale")) {
        sl_vec3 by = vector_at(read_exactly(document, element, 3), 0);
        made = (sl_placement){{[0] = by.x, [5] = by.y, [10] = by.z}};
    } else if (sl_collada_is(element, "rotate")) {
        parameters given = read_exactly(document, element, 4);
        made = sl_nodes_rotation(vector_at(given, 0), given.values[3]);
    } else if (sl_collada_is(element, "lookat")) {
        parameters given = read_exactly(document, element, 9);
        made = look_at(vector_at(given, 0), vector_at(given, 3), vector_at(given, 6));
    } else if (sl_collada_is(element, "skew") &&
               vector_at(read_exactly(document, element, 7), 0).x != 0) {
        sl_collada_fail(document, element, "is not read; export transforms as matrices");
    }
    return made;
}

sl_placement sl_collada_own_placement(const sl_collada *document, const xmlNode *node) {
    sl_placement placement = sl_placement_compose(NULL, NULL);
    for (const xmlNode *each = sl_collada_child(node, NULL); each;
         each = sl_collada_next(each, NULL)) {
        sl_placement step = sl_collada_transform(document, each);
        placement = sl_placement_compose(placement.rows, step.rows);
    }
    return placement;
}

sl_placement sl_collada_world_placement(const sl_collada *document, const xmlNode *node) {
    sl_placement placement = sl_placement_compose(NULL, NULL);
    for (; sl_collada_is(node, "node"); node = node->parent) {
        sl_placement own = sl_collada_own_placement(document, node);
        placement = sl_nodes_place(&own, placement);
    }
    return placement;
}

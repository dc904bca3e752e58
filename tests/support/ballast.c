#include "support/ballast.h"

#include "support/check.h"

#include <string.h>

enum {
    USUAL_TRIANGLES = 1024
};

void ballast_add(scene_builder *builder, size_t triangle_count, size_t copies) {
    float *vertices = sl_pool_allocate(&builder->pool, 9 * triangle_count, sizeof *vertices);
    require(vertices);
    for (size_t i = 0; i < triangle_count; i++) {
        float x = (float)(i % 512);
        float y = (float)(i >> 9);
        memcpy(&vertices[9 * i], FLOATS(x, y, 0, x + 1, y, 0, x, y + 1, 0), sizeof(float[9]));
    }
    const float *point = builder->objects.items[0].mesh.vertices;
    const double shrunk[12] = {[3] = point[0], [7] = point[1], [11] = point[2]};
    const double *placement = sl_pool_copy(&builder->pool, shrunk, 12, sizeof *shrunk);
    for (size_t i = 0; i < copies; i++) {
        sl_object *object = builder_marker(builder, "", 0, 0, 0);
        object->placement = placement;
        object->flags = SL_OBJECT_HIDDEN;
        object->mesh = (sl_mesh){vertices, 3 * triangle_count, NULL, triangle_count, false};
    }
}

void ballast_add_enough(scene_builder *builder) {
    ballast_add(builder, USUAL_TRIANGLES, SL_MAX_COPIED_TRIANGLES / USUAL_TRIANGLES + 2);
}

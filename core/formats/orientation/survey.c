#include "survey.h"

#include "common/placed.h"
#include "originals.h"

#include <stdlib.h>

enum {
    /* Of a line against a triangle. Real levels need a few hundred thousand at most. */
    MAX_TESTS = 1 << 22
};

typedef struct triangle {
    double corners[3][3];
    double normal[3]; /* As long as twice the area. */
} triangle;

/* Of a great many copies of meshes, it visits only some. */
static void visit_ground(sl_draft *draft, void (*visit)(void *, const triangle *), void *context) {
    const sl_scene *scene = &draft->scene;
    int32_t *originals = sl_find_originals(scene->objects, scene->object_count);
    if (!sl_allocated(&draft->error, originals != NULL)) {
        return;
    }
    size_t copied = sl_count_copied_triangles(scene->objects, originals, scene->object_count);
    size_t stride = (copied / SL_MAX_COPIED_TRIANGLES) | 1;
    for (size_t i = 0, copies = 0; i < scene->object_count; i++) {
        const sl_object *object = &scene->objects[i];
        if (((size_t)originals[i] != i && ++copies % stride != 0) ||
            (object->flags & (SL_OBJECT_GROUND | SL_OBJECT_TWO_SIDED)) != SL_OBJECT_GROUND) {
            continue;
        }
        sl_placement placement = sl_placement_in_world(scene, object->system, object->placement);
        bool reversed = sl_mesh_is_reversed(&object->mesh, &placement);
        for (size_t j = 0; j < object->mesh.triangle_count; j++) {
            sl_vec3 p[3];
            for (size_t k = 0; k < 3; k++) {
                p[k] = sl_mesh_point(&object->mesh, &placement,
                                     sl_mesh_corner(&object->mesh, j, k, reversed));
            }
            sl_vec3 normal = sl_cross(sl_sub(p[1], p[0]), sl_sub(p[2], p[0]));
            double size = sl_dot(normal, normal);
            if (size > 0 && isfinite(size)) {
                visit(context, &(triangle){{{p[0].x, p[0].y, p[0].z},
                                            {p[1].x, p[1].y, p[1].z},
                                            {p[2].x, p[2].y, p[2].z}},
                                           {normal.x, normal.y, normal.z}});
            }
        }
    }
    free(originals);
}

static double least(const triangle *face, int axis) {
    return sl_min(face->corners[0][axis], sl_min(face->corners[1][axis], face->corners[2][axis]));
}

static double greatest(const triangle *face, int axis) {
    return sl_max(face->corners[0][axis], sl_max(face->corners[1][axis], face->corners[2][axis]));
}

typedef struct measuring {
    sl_shape_survey shape;
    double max[3];
    sl_vec3 normal_sum;
    int up;
} measuring;

static void measure(void *context, const triangle *face) {
    measuring *state = context;
    const double *normal = face->normal;
    double weight = 1 / sl_length((sl_vec3){normal[0], normal[1], normal[2]});
    for (int axis = 0; axis < 3; axis++) {
        state->shape.min[axis] = sl_min(state->shape.min[axis], least(face, axis));
        state->max[axis] = sl_max(state->max[axis], greatest(face, axis));
        state->shape.facing[axis] += weight * normal[axis] * normal[axis];
    }
    state->normal_sum = sl_add(state->normal_sum, (sl_vec3){normal[0], normal[1], normal[2]});
    state->shape.has_ground |= normal[state->up] > 0;
}

sl_shape_survey sl_survey_shape(sl_draft *draft) {
    const sl_scene *scene = &draft->scene;
    measuring state = {.shape.min = {INFINITY, INFINITY, INFINITY},
                       .max = {-INFINITY, -INFINITY, -INFINITY},
                       .up = scene->up == SL_AXIS_Y ? 1 : 2};
    visit_ground(draft, measure, &state);
    for (int axis = 0; axis < 3; axis++) {
        state.shape.size[axis] = state.max[axis] - state.shape.min[axis];
    }
    const double *facing = state.shape.facing;
    state.shape.closed = sl_length(state.normal_sum) < 1e-4 * (facing[0] + facing[1] + facing[2]);
    for (size_t i = 0; i < scene->object_count; i++) {
        state.shape.clockwise |= scene->objects[i].mesh.clockwise;
    }
    return state.shape;
}

typedef struct probing {
    sl_error *error;
    const sl_shape_survey *shape;
    int axis;
    size_t tests;
    sl_probe_hits hits;
} probing;

static void cross(probing *state, const triangle *face, const double point[2], uint32_t line) {
    int u = (state->axis + 1) % 3;
    int v = (state->axis + 2) % 3;
    double height = 0;
    for (int i = 0; i < 3; i++) {
        const double *a = face->corners[(i + 1) % 3];
        const double *b = face->corners[(i + 2) % 3];
        double share =
            ((a[u] - point[0]) * (b[v] - point[1]) - (a[v] - point[1]) * (b[u] - point[0])) /
            face->normal[state->axis];
        if (share < 0) {
            return;
        }
        height += share * face->corners[i][state->axis];
    }
    if (!SL_APPEND(state->error, state->hits,
                   (sl_probe_hit){height, line, face->normal[state->axis] > 0})) {
        state->tests = MAX_TESTS;
    }
}

static void probe(void *context, const triangle *face) {
    /* Within each cell, off the edges and diagonals of any regular mesh. */
    static const double offsets[2] = {0.4142135, 0.7320508};
    probing *state = context;
    if (face->normal[state->axis] == 0) {
        return;
    }
    double origin[2];
    double step[2];
    int first[2];
    int end[2];
    for (int i = 0; i < 2; i++) {
        int axis = (state->axis + 1 + i) % 3;
        step[i] = state->shape->size[axis] / SL_PROBE_SIDE;
        origin[i] = state->shape->min[axis] + offsets[i] * step[i];
        first[i] = (int)((least(face, axis) - origin[i]) / step[i] + 1);
        end[i] = (int)((greatest(face, axis) - origin[i]) / step[i] + 1);
    }
    for (int i = first[0]; i < end[0] && state->tests < MAX_TESTS; i++) {
        for (int j = first[1]; j < end[1]; j++, state->tests++) {
            cross(state, face, (const double[2]){origin[0] + i * step[0], origin[1] + j * step[1]},
                  (uint32_t)(i * SL_PROBE_SIDE + j));
        }
    }
}

static int by_line_and_height(const void *left, const void *right) {
    const sl_probe_hit *a = left;
    const sl_probe_hit *b = right;
    if (a->line != b->line) {
        return a->line < b->line ? -1 : 1;
    }
    if (a->height != b->height) {
        return a->height < b->height ? -1 : 1;
    }
    return b->faces_up - a->faces_up;
}

sl_probe_hits sl_survey_probe(sl_draft *draft, const sl_shape_survey *shape, int axis) {
    probing state = {.error = &draft->error, .shape = shape, .axis = axis};
    visit_ground(draft, probe, &state);
    if (state.tests >= MAX_TESTS) {
        state.hits.count = 0;
    } else if (state.hits.count > 0) {
        qsort(state.hits.items, state.hits.count, sizeof *state.hits.items, by_line_and_height);
    }
    return state.hits;
}

#include "oracle/occluders.h"

#include "oracle/points.h"

#include <stdlib.h>

enum {
    LEAF_FACES = 4
};

/* The triangles that stand for a sphere lie between this share of its radius and its surface. */
static const double sphere_core = 0.95;

static const oracle_box nothing = {{INFINITY, INFINITY, INFINITY},
                                   {-INFINITY, -INFINITY, -INFINITY}};

static void *checked(void *memory) {
    if (!memory) {
        abort();
    }
    return memory;
}

static void cover(oracle_box *box, oracle_point p) {
    box->min = least(box->min, p);
    box->max = greatest(box->max, p);
}

static bool is_opaque(uint32_t flags) {
    return (flags & SL_OBJECT_OPAQUE) ||
           ((flags & SL_OBJECT_BLOCKS_SIGHT) && !(flags & SL_OBJECT_TRANSLUCENT));
}

/* Of the world's triangles, by number. */
static size_t first_of(const oracle *reference, int32_t object) {
    size_t first = 0;
    for (int32_t i = 0; i < object; i++) {
        first += reference->scene->objects[i].mesh.triangle_count;
    }
    return first;
}

static oracle_face face_of(const oracle_triangle *triangle) {
    const float(*v)[3] = triangle->vertices;
    return (oracle_face){{point_at(v[0]), point_at(v[1]), point_at(v[2])}, triangle, NULL};
}

/* The tree. */

#define FACE_ORDER(axis)                                                                           \
    static int by_##axis(const void *a, const void *b) {                                           \
        const oracle_point *p = ((const oracle_face *)a)->corners;                                 \
        const oracle_point *q = ((const oracle_face *)b)->corners;                                 \
        double first = p[0].axis + p[1].axis + p[2].axis;                                          \
        double second = q[0].axis + q[1].axis + q[2].axis;                                         \
        return (first > second) - (first < second);                                                \
    }
FACE_ORDER(x)
FACE_ORDER(y)
FACE_ORDER(z)

static void divide(oracle_occluders *self, size_t node, oracle_face *faces, size_t count) {
    oracle_box centers = self->nodes[node] = nothing;
    for (size_t i = 0; i < count; i++) {
        const oracle_point *corners = faces[i].corners;
        cover(&centers, plus(corners[0], plus(corners[1], corners[2])));
        for (int j = 0; j < 3; j++) {
            cover(&self->nodes[node], corners[j]);
        }
    }
    if (count > LEAF_FACES) {
        oracle_point size = minus(centers.max, centers.min);
        qsort(faces, count, sizeof *faces,
              size.x > fmax(size.y, size.z) ? by_x : (size.y > size.z ? by_y : by_z));
        divide(self, 2 * node + 1, faces, count / 2);
        divide(self, 2 * node + 2, faces + count / 2, count - count / 2);
    }
}

oracle_occluders oracle_occluders_create(const oracle *reference) {
    const sl_scene *scene = reference->scene;
    oracle_occluders self = {
        .reference = reference,
        .seam = oracle_tolerance(reference),
        .shut = checked(calloc(scene->portal_count + 1, sizeof(bool))),
        .moved = checked(calloc(scene->object_count + 1, sizeof(bool))),
        .faces = checked(calloc(reference->triangle_count + 1, sizeof(oracle_face))),
        .nodes = checked(calloc(reference->triangle_count + 1, sizeof(oracle_box)))};
    for (size_t i = 0, first = 0; i < reference->triangle_count; i++) {
        const oracle_triangle *triangle = &reference->triangles[i];
        first = triangle->object == reference->triangles[first].object ? first : i;
        const sl_object *object =
            triangle->object == SL_NONE ? NULL : &scene->objects[triangle->object];
        if (!object || (is_opaque(object->flags) &&
                        !(object->translucent && object->translucent[i - first]))) {
            self.faces[self.face_count++] = face_of(triangle);
        }
    }
    divide(&self, 0, self.faces, self.face_count);
    return self;
}

void oracle_occluders_destroy(oracle_occluders *self) {
    free(self->shut);
    free(self->moved);
    free(self->faces);
    free(self->nodes);
    free(self->moving_faces);
    free(self->spheres);
}

/* Movers. */

/* With a `sense` of -1, it turns the point back. */
static oracle_point turned(const oracle_mover *mover, double sense, oracle_point p) {
    oracle_point axis = times(sense, point_at(mover->rotation));
    double w = mover->rotation[3];
    oracle_point twice = times(2 / (inner(axis, axis) + w * w), outer(axis, p));
    return plus(p, plus(times(w, twice), outer(axis, twice)));
}

static oracle_point posed(const oracle_mover *mover, oracle_point p) {
    p = (oracle_point){p.x * mover->scale[0], p.y * mover->scale[1], p.z * mover->scale[2]};
    return plus(turned(mover, 1, p), point_at(mover->position));
}

/* Bit i of the corner chooses the greater end of axis i. */
static oracle_point posed_corner(const oracle_mover *mover, int corner) {
    const float *ends[2] = {mover->box.min, mover->box.max};
    return posed(
        mover, (oracle_point){ends[corner & 1][0], ends[corner >> 1 & 1][1], ends[corner >> 2][2]});
}

static int32_t mesh_of(const oracle_mover *mover) {
    return mover->object == SL_MOVER ? mover->mesh : mover->object;
}

oracle_box oracle_mover_bounds(const oracle *reference, const oracle_mover *mover) {
    oracle_box bounds = nothing;
    int32_t mesh = mesh_of(mover);
    for (int corner = 0; mesh < 0 && corner < 8; corner++) {
        cover(&bounds, posed_corner(mover, corner));
    }
    const oracle_triangle *triangles = &reference->triangles[first_of(reference, mesh)];
    for (size_t i = 0; mesh >= 0 && i < 3 * reference->scene->objects[mesh].mesh.triangle_count;
         i++) {
        cover(&bounds, posed(mover, point_at(triangles[i / 3].vertices[i % 3])));
    }
    return bounds;
}

static void add_moving_face(oracle_occluders *self, const oracle_mover *mover, oracle_point a,
                            oracle_point b, oracle_point c) {
    self->moving_faces =
        checked(realloc(self->moving_faces, (self->moving_face_count + 1) * sizeof(oracle_face)));
    self->moving_faces[self->moving_face_count++] = (oracle_face){{a, b, c}, NULL, mover};
}

static void add_box(oracle_occluders *self, const oracle_mover *mover) {
    for (int side = 0; side < 6; side++) {
        int first = side / 3 << side % 3;
        int u = 1 << (side + 1) % 3;
        int v = 1 << (side + 2) % 3;
        for (int half = 0; half < 2; half++) {
            add_moving_face(self, mover, posed_corner(mover, first),
                            posed_corner(mover, first + (half ? u : v)),
                            posed_corner(mover, first + u + v));
        }
    }
}

static void add_mesh(oracle_occluders *self, const oracle_mover *mover) {
    const sl_object *object = &self->reference->scene->objects[mesh_of(mover)];
    const oracle_triangle *triangles =
        &self->reference->triangles[first_of(self->reference, mesh_of(mover))];
    bool as_its_object = mover->object == SL_MOVER ? !(mover->flags & SL_OBJECT_TRANSLUCENT)
                                                   : is_opaque(mover->flags);
    bool opaque = (mover->flags & SL_OBJECT_OPAQUE) || (as_its_object && is_opaque(object->flags));
    for (size_t i = 0; opaque && i < object->mesh.triangle_count; i++) {
        if (!object->translucent || !object->translucent[i]) {
            oracle_face face = face_of(&triangles[i]);
            add_moving_face(self, mover, posed(mover, face.corners[0]),
                            posed(mover, face.corners[1]), posed(mover, face.corners[2]));
        }
    }
}

void oracle_occluders_move(oracle_occluders *self, const oracle_mover *movers, size_t count) {
    self->moving_face_count = self->sphere_count = 0;
    self->spheres = checked(realloc(self->spheres, (count + 1) * sizeof(const oracle_mover *)));
    for (const oracle_mover *mover = movers; mover < movers + count; mover++) {
        if (mover->object != SL_MOVER) {
            self->moved[mover->object] = true;
        }
        if (!mover->present) {
            continue;
        }
        if (mesh_of(mover) >= 0) {
            add_mesh(self, mover);
        } else if ((mover->flags & SL_OBJECT_OPAQUE) && mover->mesh == SL_SPHERE) {
            self->spheres[self->sphere_count++] = mover;
        } else if (mover->flags & SL_OBJECT_OPAQUE) {
            add_box(self, mover);
        }
    }
}

/* Lines. */

static double distance_to_segment(oracle_point p, oracle_point from, oracle_point to) {
    oracle_point along = minus(to, from);
    double share = fmin(1, fmax(0, inner(minus(p, from), along) / inner(along, along)));
    oracle_point gap = minus(minus(p, from), times(share, along));
    return sqrt(inner(gap, gap));
}

static double distance_between(oracle_point a, oracle_point b, oracle_point c, oracle_point d) {
    oracle_point normal = outer(minus(b, a), minus(d, c));
    double s = inner(outer(minus(c, a), minus(d, c)), normal) / inner(normal, normal);
    double t = inner(outer(minus(c, a), minus(b, a)), normal) / inner(normal, normal);
    if (s > 0 && s < 1 && t > 0 && t < 1) {
        return fabs(inner(minus(c, a), unit(normal)));
    }
    return fmin(fmin(distance_to_segment(a, c, d), distance_to_segment(b, c, d)),
                fmin(distance_to_segment(c, a, b), distance_to_segment(d, a, b)));
}

/* Whether the endless line through the point passes inside the triangle. */
static bool pierces(const oracle_point v[3], oracle_point point, oracle_point direction) {
    oracle_point a = minus(v[0], point);
    oracle_point b = minus(v[1], point);
    oracle_point c = minus(v[2], point);
    double ab = inner(direction, outer(a, b));
    double bc = inner(direction, outer(b, c));
    double ca = inner(direction, outer(c, a));
    return (ab > 0 && bc > 0 && ca > 0) || (ab < 0 && bc < 0 && ca < 0);
}

static bool comes_within(const oracle_point v[3], oracle_point from, oracle_point to,
                         double reach) {
    oracle_point normal = outer(minus(v[1], v[0]), minus(v[2], v[0]));
    double heights[2] = {inner(minus(from, v[0]), normal), inner(minus(to, v[0]), normal)};
    bool crosses = (heights[0] < 0) != (heights[1] < 0);
    if (crosses && pierces(v, from, minus(to, from))) {
        return true;
    }
    double near = reach * sqrt(inner(normal, normal));
    if (!crosses && fabs(heights[0]) > near && fabs(heights[1]) > near) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        if (distance_between(from, to, v[i], v[(i + 1) % 3]) <= reach) {
            return true;
        }
    }
    return (fabs(heights[0]) <= near && pierces(v, from, normal)) ||
           (fabs(heights[1]) <= near && pierces(v, to, normal));
}

static bool mover_counts(const oracle_mover *mover, const oracle_line *line) {
    return (mover->layers & line->layers) &&
           (mover->object != SL_MOVER ||
            (mover->id != line->ignored[0] && mover->id != line->ignored[1]));
}

/* A line and how near a face must come to stop it. */
typedef struct cast {
    const oracle_occluders *occluders;
    const oracle_line *line;
    double reach;
} cast;

static bool face_stops(const cast *self, const oracle_face *face) {
    const oracle_line *line = self->line;
    if (face->mover) {
        oracle_point travel = times(line->time, point_at(face->mover->velocity));
        return mover_counts(face->mover, line) &&
               comes_within(face->corners, minus(line->from, travel), minus(line->to, travel),
                            self->reach);
    }
    const oracle_triangle *triangle = face->triangle;
    bool counts = triangle->door != SL_NONE ? self->occluders->shut[triangle->door]
                                            : (triangle->layers & line->layers) &&
                                                  !self->occluders->moved[triangle->object];
    return counts && comes_within(face->corners, line->from, line->to, self->reach);
}

static bool sphere_stops(const oracle_mover *mover, const oracle_line *line) {
    const sl_box *box = &mover->box;
    oracle_point center = plus(times(0.5, plus(posed_corner(mover, 0), posed_corner(mover, 7))),
                               times(line->time, point_at(mover->velocity)));
    double radii[3];
    for (int axis = 0; axis < 3; axis++) {
        radii[axis] = ((double)box->max[axis] - box->min[axis]) / 2 * fabsf(mover->scale[axis]);
    }
    /* This keeps a flat one from dividing by 0. */
    double thinnest = 0x1p-30 * (radii[0] + radii[1] + radii[2]);
    oracle_point ends[2] = {line->from, line->to};
    for (int i = 0; i < 2; i++) {
        oracle_point p = turned(mover, -1, minus(ends[i], center));
        ends[i] = (oracle_point){p.x / (radii[0] + thinnest), p.y / (radii[1] + thinnest),
                                 p.z / (radii[2] + thinnest)};
    }
    return mover_counts(mover, line) &&
           distance_to_segment((oracle_point){0}, ends[0], ends[1]) <= 1 &&
           fmax(inner(ends[0], ends[0]), inner(ends[1], ends[1])) > sphere_core * sphere_core;
}

static bool may_touch(const cast *self, const oracle_box *box) {
    oracle_point along = times(0.5, minus(self->line->to, self->line->from));
    oracle_point half = plus(times(0.5, minus(box->max, box->min)),
                             times(2 * self->reach, (oracle_point){1, 1, 1}));
    oracle_point gap = minus(times(0.5, plus(box->min, box->max)), plus(self->line->from, along));
    oracle_point side = outer(along, gap);
    along = greatest(along, times(-1, along));
    return fabs(gap.x) <= half.x + along.x && fabs(gap.y) <= half.y + along.y &&
           fabs(gap.z) <= half.z + along.z && fabs(side.x) <= half.y * along.z + half.z * along.y &&
           fabs(side.y) <= half.z * along.x + half.x * along.z &&
           fabs(side.z) <= half.x * along.y + half.y * along.x;
}

static const oracle_face *first_to_stop(const cast *self, const oracle_face *faces, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (face_stops(self, &faces[i])) {
            return &faces[i];
        }
    }
    return NULL;
}

static const oracle_face *search(const cast *self, size_t node, const oracle_face *faces,
                                 size_t count) {
    if (count == 0 || !may_touch(self, &self->occluders->nodes[node])) {
        return NULL;
    }
    if (count <= LEAF_FACES) {
        return first_to_stop(self, faces, count);
    }
    const oracle_face *found = search(self, 2 * node + 1, faces, count / 2);
    return found ? found : search(self, 2 * node + 2, faces + count / 2, count - count / 2);
}

bool oracle_line_is_clear(const oracle_occluders *self, const oracle_line *line,
                          const oracle_face **face) {
    double rounding = 0x1p-40 * sqrt(inner(line->from, line->from) + inner(line->to, line->to));
    cast along = {self, line, self->seam / 2 + rounding};
    if (*face && face_stops(&along, *face)) {
        return false;
    }
    *face = search(&along, 0, self->faces, self->face_count);
    *face = *face ? *face : first_to_stop(&along, self->moving_faces, self->moving_face_count);
    for (size_t i = 0; !*face && i < self->sphere_count; i++) {
        if (sphere_stops(self->spheres[i], line)) {
            return false;
        }
    }
    return !*face;
}

/* Polygons become triangles by ear clipping. Only the neighbours of a clipped ear are tested
 * again, which makes the time quadratic, and a convex polygon is simply fanned. */
#include "faces.h"

#include <string.h>

typedef struct corner {
    sl_face_point at;
    uint16_t previous, next;
    bool convex;
    bool ear;
} corner;

bool sl_vertices_add(sl_error *error, sl_vertices *vertices, sl_vec3 vertex) {
    if (!sl_allocated(error, SL_RESERVE(*vertices, vertices->count + 3))) {
        return false;
    }
    sl_vec3_store(vertices->items + vertices->count, vertex);
    vertices->count += 3;
    return true;
}

sl_face_plane sl_face_plane_of(const float *vertices, const uint32_t *corners, size_t count) {
    sl_vec3 first = sl_vec3_load(vertices + 3 * (size_t)corners[0]);
    sl_vec3 normal = {0, 0, 0};
    sl_vec3 spoke = {0, 0, 0};
    for (size_t i = 1; i < count; i++) {
        sl_vec3 next_spoke = sl_sub(sl_vec3_load(vertices + 3 * (size_t)corners[i]), first);
        normal = sl_add(normal, sl_cross(spoke, next_spoke));
        spoke = next_spoke;
    }
    const double along[3] = {normal.x, normal.y, normal.z};
    int axis = fabs(along[0]) > fabs(along[1]) ? 0 : 1;
    axis = fabs(along[axis]) > fabs(along[2]) ? axis : 2;
    return (sl_face_plane){vertices, axis, along[axis] < 0};
}

static void flatten(corner *ring, const float *vertices, const uint32_t *corners, size_t count) {
    sl_face_plane plane = sl_face_plane_of(vertices, corners, count);
    for (size_t i = 0; i < count; i++) {
        ring[i] = (corner){.at = sl_face_flatten(&plane, corners[i]),
                           .previous = (uint16_t)(i == 0 ? count - 1 : i - 1),
                           .next = (uint16_t)(i + 1 == count ? 0 : i + 1)};
    }
}

static double turn(const corner *a, const corner *b, const corner *c) {
    return sl_face_turn(a->at, b->at, c->at);
}

static double turn_at(const corner *ring, size_t at) {
    return turn(&ring[ring[at].previous], &ring[at], &ring[ring[at].next]);
}

static bool coincide(const corner *a, const corner *b) {
    return a->at.x == b->at.x && a->at.y == b->at.y;
}

static bool is_ear(const corner *ring, size_t at) {
    const corner *b = &ring[at];
    const corner *a = &ring[b->previous];
    const corner *c = &ring[b->next];
    if (!b->convex) {
        /* A repeated corner or a spike has no area, so taking it off changes nothing. */
        return coincide(a, b) || coincide(b, c) || coincide(a, c);
    }
    for (const corner *p = &ring[c->next]; p != a; p = &ring[p->next]) {
        /* A polygon with a hole visits the ends of the cut to that hole twice. */
        if (!p->convex && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c)) {
            return false;
        }
    }
    return true;
}

/* A polygon that crosses itself may have no ear. It then loses its flattest corner. */
static size_t choose_corner(const corner *ring, size_t start) {
    size_t flattest = start;
    size_t at = start;
    while (!ring[at].ear) {
        if (fabs(turn_at(ring, at)) < fabs(turn_at(ring, flattest))) {
            flattest = at;
        }
        at = ring[at].next;
        if (at == start) {
            return flattest;
        }
    }
    return at;
}

static void triangulate(uint32_t *triangles, const float *vertices, const uint32_t *corners,
                        size_t count) {
    corner ring[SL_MAX_FACE_CORNERS];
    flatten(ring, vertices, corners, count);
    bool convex = true;
    for (size_t i = 0; i < count; i++) {
        ring[i].convex = turn_at(ring, i) > 0;
        convex &= ring[i].convex;
    }
    for (size_t i = 0; i < count; i++) {
        ring[i].ear = convex || is_ear(ring, i);
    }
    size_t at = 1;
    for (size_t left = count; left >= 3; left--) {
        at = left > 3 ? choose_corner(ring, at) : at;
        uint16_t before = ring[at].previous;
        uint16_t after = ring[at].next;
        *triangles++ = corners[before];
        *triangles++ = corners[at];
        *triangles++ = corners[after];
        ring[before].next = after;
        ring[after].previous = before;
        if (!convex && left > 4) {
            ring[before].convex = turn_at(ring, before) > 0;
            ring[after].convex = turn_at(ring, after) > 0;
            ring[before].ear = is_ear(ring, before);
            ring[after].ear = is_ear(ring, after);
        }
        at = after;
    }
}

void sl_faces_add(sl_error *error, sl_faces *faces, const float *vertices, const uint32_t *corners,
                  size_t count, uint16_t surface) {
    size_t total = faces->surfaces.count + count - 2;
    if (count < 3 || !sl_allocated(error, SL_RESERVE(faces->indices, 3 * total) &&
                                              SL_RESERVE(faces->surfaces, total))) {
        return;
    }
    uint32_t *triangles = faces->indices.items + faces->indices.count;
    if (count == 3) {
        memcpy(triangles, corners, 3 * sizeof *corners);
    } else {
        triangulate(triangles, vertices, corners, count);
    }
    faces->indices.count = 3 * total;
    while (faces->surfaces.count < total) {
        faces->surfaces.items[faces->surfaces.count++] = surface;
    }
}

/* Extends the marks to every triangle. Those from `first` are translucent. */
static bool extend_marks(sl_error *error, sl_faces *faces, size_t first) {
    size_t count = sl_faces_count(faces);
    if (!sl_allocated(error, SL_RESERVE(faces->translucent, count))) {
        return false;
    }
    for (size_t i = faces->translucent.count; i < count; i++) {
        faces->translucent.items[faces->translucent.count++] = i >= first;
    }
    return true;
}

void sl_faces_mark_translucent(sl_error *error, sl_faces *faces, size_t first) {
    if (first < sl_faces_count(faces)) {
        extend_marks(error, faces, first);
    }
}

const uint8_t *sl_faces_keep_translucent(sl_draft *draft, sl_faces *faces) {
    bool any = faces->translucent.count > 0 && extend_marks(&draft->error, faces, SIZE_MAX);
    const uint8_t *kept = sl_draft_keep(draft, faces->translucent.items);
    memset(&faces->translucent, 0, sizeof faces->translucent);
    return any ? kept : NULL;
}

sl_mesh sl_faces_keep(sl_draft *draft, sl_vertices *vertices, sl_faces *faces,
                      const uint16_t **surfaces) {
    sl_mesh mesh = {.vertices = sl_draft_keep(draft, vertices->items),
                    .vertex_count = vertices->count / 3,
                    .indices = sl_draft_keep(draft, faces->indices.items),
                    .triangle_count = faces->indices.count / 3};
    const uint16_t *kept_surfaces = sl_draft_keep(draft, faces->surfaces.items);
    if (surfaces) {
        *surfaces = kept_surfaces;
    }
    *vertices = (sl_vertices){0};
    *faces = (sl_faces){0};
    return mesh;
}

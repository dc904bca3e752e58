#include "queries/character/shadows.h"

#include "collide/overlap.h"
#include "queries/character/walker.h"

/* In margins, each of which is a fortieth of the world's tolerance. */
enum {
    CONTACT = 2, /* A point this near a face's plane touches the face, and is not behind it. */
    LIFT = 16,   /* A wall must rise this far over the ground, and an eye leaves a face by this. */
};

typedef struct shadow_search {
    const sl_viewpoint *view;
    sl_vec3 up;
    sl_vec3 point;
    sl_vec3 sunk_normal; /* Of the point's triangle, if the eye is straight under it. Else zero. */
    double fraction;     /* Of the way to the point, at which the best face so far lies. */
    sl_face face;
    sl_shadow *shadow;
} shadow_search;

static sl_vec3 up_of(const sl_world_data *world) {
    return (sl_vec3){0, world->description.up == SL_AXIS_Y, world->description.up != SL_AXIS_Y};
}

static sl_plane plane_through(sl_vec3 point, sl_vec3 normal) {
    return (sl_plane){normal, -sl_dot(normal, point)};
}

static bool holds(const sl_shadow *shadow, sl_vec3 point) {
    for (int i = 0; i < shadow->count; i++) {
        if (!(sl_plane_distance(shadow->planes[i], point) >= 0)) {
            return false;
        }
    }
    return true;
}

/* A polygon, widened by the margin. */
typedef struct blocker {
    sl_vec3 normal;
    sl_vec3 on_edge[SL_MAX_FLAT_CORNERS];
    sl_vec3 along[SL_MAX_FLAT_CORNERS];
    sl_vec3 inward[SL_MAX_FLAT_CORNERS];
    int count;
} blocker;

static blocker blocker_of(sl_flat_polygon face, double margin) {
    blocker made = {.normal = face.normal, .count = face.count};
    for (int i = 0; i < face.count; i++) {
        made.along[i] = sl_normalize(sl_sub(face.corners[(i + 1) % face.count], face.corners[i]));
        made.inward[i] = sl_cross(face.normal, made.along[i]);
        made.on_edge[i] = sl_sub(face.corners[i], sl_scale(made.inward[i], margin));
    }
    return made;
}

/* What is behind the face as seen from the eye. */
static sl_shadow cone_behind(const blocker *face, const sl_viewpoint *view) {
    double side = copysign(1, sl_dot(face->normal, sl_sub(view->eye, face->on_edge[0])));
    sl_shadow cone = {.count = face->count + 1};
    for (int i = 0; i < face->count; i++) {
        sl_vec3 normal = sl_cross(sl_sub(view->eye, face->on_edge[i]), face->along[i]);
        cone.planes[i] = plane_through(face->on_edge[i], sl_scale(sl_normalize(normal), side));
    }
    cone.planes[face->count] = plane_through(face->on_edge[0], sl_scale(face->normal, -side));
    cone.planes[face->count].offset -= CONTACT * view->margin;
    return cone;
}

/* The points that touch a triangle, or would once they were moved by `lift`. */
static sl_shadow slab_around(const blocker *face, sl_vec3 lift, double thickness) {
    sl_shadow slab = {.count = 5};
    for (int i = 0; i < 3; i++) {
        slab.planes[i] = plane_through(sl_sub(face->on_edge[i], lift), face->inward[i]);
    }
    slab.planes[3] = plane_through(face->on_edge[0], face->normal);
    slab.planes[4] = sl_plane_flip(slab.planes[3]);
    slab.planes[3].offset += thickness;
    slab.planes[4].offset += thickness;
    return slab;
}

/* Ground that begins at the back of a wall, or over the edge of a ceiling, touches that face
 * without being behind it. It is hidden all the same. The side of a box does not hide the edge of
 * its top, and an eye that has sunk under a floor is not kept down by the floor's other side. */
static bool hides_by_contact(const shadow_search *search, sl_vec3 normal, double eye_height,
                             sl_vec3 *lift) {
    double upness = sl_dot(normal, search->up);
    bool is_wall = fabs(upness) <= SL_WALL_NORMAL_UP;
    *lift = sl_scale(search->up, is_wall ? LIFT * search->view->margin : 0);
    return is_wall ||
           (upness < 0 && eye_height > 0 && sl_dot(normal, search->sunk_normal) > -0.999);
}

/* The face nearest the eye wins, since it tends to hide the most. */
static bool try_face(void *data, const sl_candidate *candidate) {
    shadow_search *search = data;
    const sl_viewpoint *view = search->view;
    sl_vec3 normal = sl_normalize(sl_triangle_normal(candidate->triangle));
    sl_plane plane = plane_through(sl_vec3_load(candidate->triangle->vertices[0]), normal);
    double from = sl_plane_distance(plane, view->eye);
    double to = sl_plane_distance(plane, search->point);
    bool touches = fabs(to) <= CONTACT * view->margin;
    double fraction = touches ? 1 : from / (from - to);
    sl_vec3 lift;
    sl_work_add(&view->context->scratch->work, 2);
    bool is_nearer =
        fraction < search->fraction || (fraction == search->fraction && search->face.placed &&
                                        sl_face_precedes(candidate->face, search->face));
    if (from == 0 || !is_nearer ||
        !(touches ? hides_by_contact(search, normal, from, &lift) : from * to < 0) ||
        !sl_blocks_movement(view->enclosures, candidate)) {
        return true;
    }
    blocker widened = blocker_of(sl_flat_polygon_of(candidate->triangle), view->margin);
    sl_shadow shadow =
        touches ? slab_around(&widened, lift, CONTACT * view->margin) : cone_behind(&widened, view);
    if (holds(&shadow, search->point)) {
        search->fraction = fraction;
        search->face = candidate->face;
        *search->shadow = shadow;
    }
    return true;
}

static size_t cached_count(const sl_viewpoint *view) {
    return view->found < SL_CACHED_SHADOWS ? view->found : SL_CACHED_SHADOWS;
}

static bool holds_all(const sl_shadow *shadow, const sl_vec3 *points, size_t count) {
    size_t held = 0;
    while (held < count && holds(shadow, points[held])) {
        held++;
    }
    return held == count;
}

static const sl_shadow *find_cached(const sl_viewpoint *view, sl_vec3 point) {
    sl_work_add(&view->context->scratch->work, cached_count(view) / 4);
    for (size_t i = 0; i < cached_count(view); i++) {
        if (holds(&view->cache[i], point)) {
            return &view->cache[i];
        }
    }
    return NULL;
}

static void try_next_shadow(sl_viewpoint *view) {
    view->last_used = view->last_used + 1 < cached_count(view) ? view->last_used + 1 : 0;
}

bool sl_viewpoint_hides(sl_viewpoint *view, const sl_vec3 *points, size_t count) {
    sl_work_add(&view->context->scratch->work, cached_count(view) / 4);
    for (size_t i = 0; i < cached_count(view); i++, try_next_shadow(view)) {
        if (holds_all(&view->cache[view->last_used], points, count)) {
            return true;
        }
    }
    return false;
}

/* Only the corner that is farthest behind each plane need be tried. */
static bool holds_box(const sl_shadow *shadow, sl_vec3 low, sl_vec3 high) {
    for (int i = 0; i < shadow->count; i++) {
        sl_vec3 normal = shadow->planes[i].normal;
        sl_vec3 corner = {normal.x < 0 ? high.x : low.x, normal.y < 0 ? high.y : low.y,
                          normal.z < 0 ? high.z : low.z};
        if (!(sl_plane_distance(shadow->planes[i], corner) >= 0)) {
            return false;
        }
    }
    return true;
}

bool sl_viewpoint_hides_box(sl_viewpoint *view, const sl_box *box) {
    sl_work_add(&view->context->scratch->work, cached_count(view) / 4);
    for (size_t i = 0; i < cached_count(view); i++, try_next_shadow(view)) {
        if (holds_box(&view->cache[view->last_used], sl_vec3_load(box->min),
                      sl_vec3_load(box->max))) {
            return true;
        }
    }
    return false;
}

bool sl_find_shadow(sl_viewpoint *view, const sl_triangle *ground, sl_vec3 point,
                    sl_shadow *shadow) {
    const sl_shadow *cached = find_cached(view, point);
    if (cached) {
        *shadow = *cached;
        return true;
    }
    const sl_world_data *world = view->context->world;
    sl_plan_axes axes = sl_plan_axes_for(world->description.up);
    float from[3];
    float to[3];
    sl_vec3_store(from, view->eye);
    sl_vec3_store(to, point);
    shadow_search search = {view, up_of(world), point, .fraction = INFINITY, .shadow = shadow};
    if (sl_floor_height(ground, axes, from) >= from[axes.up]) {
        search.sunk_normal = sl_normalize(sl_triangle_normal(ground));
    }
    sl_box box = sl_box_around(view->eye);
    sl_box_add_point(&box, to);
    double radius = (LIFT + CONTACT + 1) * view->margin + sl_rounding_slack(sl_box_size(&box));
    sl_overlap_segment(view->context, &view->filter, from, to, radius, try_face, &search);
    /* Whether a contact hides a point depends on the point's triangle, so only cones are kept. */
    if (search.fraction < 1) {
        /* One shadow for a whole wall hides boxes that lie across its seams. */
        blocker wall =
            blocker_of(sl_flat_polygon_around(search.face, view->margin / 16), view->margin);
        sl_shadow wider = cone_behind(&wall, view);
        *shadow = holds(&wider, point) ? wider : *shadow;
        view->cache[view->found++ % SL_CACHED_SHADOWS] = *shadow;
    }
    return search.fraction < INFINITY;
}

/* The faces that the eye lies on. */
typedef struct contacts {
    const sl_viewpoint *view;
    sl_vec3 up;
    double rounding;
    sl_vec3 floors, walls, ceilings; /* The sums of their normals. */
} contacts;

static bool add_contact(void *data, const sl_candidate *candidate) {
    contacts *found = data;
    sl_vec3 normal = sl_normalize(sl_triangle_normal(candidate->triangle));
    blocker widened = blocker_of(sl_flat_polygon_of(candidate->triangle), found->view->margin);
    sl_shadow slab = slab_around(&widened, (sl_vec3){0, 0, 0}, found->rounding);
    if (holds(&slab, found->view->eye) && sl_blocks_movement(found->view->enclosures, candidate)) {
        double upness = sl_dot(normal, found->up);
        sl_vec3 *sum = upness > SL_WALL_NORMAL_UP    ? &found->floors
                       : upness < -SL_WALL_NORMAL_UP ? &found->ceilings
                                                     : &found->walls;
        *sum = sl_add(*sum, normal);
    }
    return true;
}

/* A point on a face counts as in front of it. On a floor that is also a ceiling, it is above. */
static void leave_faces(sl_viewpoint *view, const float point[3]) {
    contacts found = {view, up_of(view->context->world),
                      .rounding = sl_rounding_slack(sl_point_size(point)) / 2};
    sl_box box = sl_box_padded(sl_box_around(view->eye), CONTACT * view->margin);
    sl_overlap_box(view->context, &view->filter, box, add_contact, &found);
    sl_vec3 away =
        sl_add(sl_normalize(found.walls),
               sl_normalize(sl_length(found.floors) > 0 ? found.floors : found.ceilings));
    view->eye = sl_add(view->eye, sl_scale(away, LIFT * view->margin));
}

bool sl_viewpoint_move(sl_viewpoint *view, const float point[3]) {
    const sl_description *description = &view->context->world->description;
    /* A point far outside the world must not coarsen the answer by more than doubles do. */
    float size = sl_point_size(point);
    double rounding = sl_rounding_slack(sl_minf(size, sl_box_size(&description->bounds))) / 2;
    view->margin = sl_max(description->tolerance / 40, sl_max(rounding, size * 0x1p-40));
    view->eye = sl_vec3_load(point);
    view->found = view->last_used = 0;
    /* Feet on top of a mover are outside it, and feet at the bottom of one are inside. */
    sl_vec3 plan = sl_to_plan(sl_plan_axes_for(description->up), point);
    double lifted = plan.z + LIFT * view->margin;
    if (!sl_find_enclosures(view->enclosures, view->context, &view->filter, plan, lifted,
                            lifted + LIFT * view->margin)) {
        return false;
    }
    leave_faces(view, point);
    return true;
}

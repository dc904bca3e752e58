#include "collide/enclosure.h"

#include "collide/overlap.h"
#include "collide/segment.h"
#include "math/crossing.h"
#include "math/plan.h"

/* In plan. */
static const sl_vec3 upward = {0, 0, 1};
static const sl_vec3 downward = {0, 0, -1};
static const sl_vec3 upper_corners[] = {{-1, -1, 1}, {1, 1, 1}, {-1, 1, 1}, {1, -1, 1}};

enum {
    /* They are 11.25 degrees apart, so one finds a doorway that is five of its widths away. */
    LEVEL_LINES = 32
};
static const sl_vec3 level_turn = {0.98078528040323045, 0.19509032201612827, 0};

typedef struct crossing {
    double distance;
    sl_face face;
    bool is_behind;
} crossing;

static const crossing no_crossing = {INFINITY, {NULL, SL_NONE}, false};

/* A point, and the faces that may enclose it: those of one mover, of one object, or else all. */
typedef struct viewpoint {
    const sl_context *context;
    sl_filter filter;
    const float *point;
    const sl_placed_mesh *mover; /* Or NULL. */
    int32_t object;              /* One that is where it was loaded, or SL_NONE. */
} viewpoint;

static viewpoint viewpoint_at(const sl_context *context, const sl_filter *filter,
                              const float point[3], const sl_placed_mesh *mover) {
    viewpoint view = {context, *filter, point, mover, SL_NONE};
    view.filter.shut_doors = NULL;
    view.filter.without_static_mesh = mover != NULL;
    return view;
}

static bool counts(const viewpoint *view, sl_face face) {
    return view->mover ? face.placed == view->mover
                       : view->object == SL_NONE || (face.placed->kind <= SL_PLACED_FIXED &&
                                                     sl_face_object(face) == view->object);
}

typedef struct line {
    const viewpoint *view;
    float to[3];
    crossing nearest;
} line;

/* Of a sheet that has faces on both sides, the front is seen. */
static bool is_nearer(crossing a, crossing b) {
    if (a.distance != b.distance) {
        return a.distance < b.distance;
    }
    return a.is_behind != b.is_behind ? !a.is_behind : sl_face_precedes(a.face, b.face);
}

static bool cross(void *data, const sl_candidate *candidate) {
    line *out = data;
    sl_face face = candidate->face;
    if (!counts(out->view, face)) {
        return true;
    }
    const float *from = out->view->point;
    sl_triangle triangle = sl_face_triangle_as_wound(face);
    sl_vec3 way = sl_sub(sl_vec3_load(out->to), sl_vec3_load(from));
    crossing found = {sl_line_crosses(&triangle, face.placed->up, from, out->to).fraction *
                          sl_length(way),
                      face, sl_dot(sl_triangle_normal(&triangle), way) > 0};
    if (!isnan(found.distance) && is_nearer(found, out->nearest)) {
        out->nearest = found;
    }
    return true;
}

/* A line that ends past all the faces that count. */
static line line_toward(const viewpoint *view, sl_vec3 direction) {
    const sl_description *world = &view->context->world->description;
    sl_box bounds = view->mover               ? view->mover->bounds
                    : view->object == SL_NONE ? world->bounds
                                              : world->objects[view->object].bounds;
    sl_box_add_point(&bounds, view->point);
    sl_vec3 way = sl_scale(sl_vec3_from_plan(sl_plan_axes_for(world->up), direction),
                           3 * sl_largest_coordinate(sl_box_half_size(&bounds)));
    line out = {view, .nearest = no_crossing};
    sl_vec3_store(out.to, sl_add(sl_vec3_load(view->point), way));
    for (int axis = 0; axis < 3; axis++) {
        out.to[axis] = sl_minf(sl_maxf(out.to[axis], -SL_MAX_COORDINATE), SL_MAX_COORDINATE);
    }
    return out;
}

static crossing look(const viewpoint *view, sl_vec3 direction) {
    line out = line_toward(view, direction);
    if (view->mover || view->object != SL_NONE) {
        sl_overlap_segment(view->context, &view->filter, view->point, out.to, 0, cross, &out);
        return out.nearest;
    }
    /* A cast is quicker among all faces. Only a face that ties with its hit can change the side. */
    sl_segment_hit hit = sl_cast_segment(view->context, &view->filter, view->point, out.to);
    if (hit.face.triangle != SL_NONE) {
        cross(&out, &(sl_candidate){.face = hit.face});
    }
    if (out.nearest.is_behind) {
        sl_box box =
            sl_box_around(sl_lerp(sl_vec3_load(view->point), sl_vec3_load(out.to), hit.fraction));
        double slack = sl_rounding_slack(sl_box_size(&box) + (float)out.nearest.distance);
        sl_overlap_box(view->context, &view->filter, sl_box_padded(box, slack), cross, &out);
    }
    return out.nearest;
}

/* Keeps the nearest face so far, for as long as all are seen from behind. */
static crossing look_on(const viewpoint *view, crossing nearest, sl_vec3 direction) {
    crossing next = nearest.is_behind ? look(view, direction) : no_crossing;
    return !next.is_behind ? no_crossing : is_nearer(next, nearest) ? next : nearest;
}

/* Gives the nearest face of all, if the sides are seen from behind as the top is. */
static sl_face look_around(const viewpoint *view, crossing top) {
    crossing nearest = top;
    for (size_t i = 0; i < sizeof upper_corners / sizeof *upper_corners; i++) {
        nearest = look_on(view, nearest, upper_corners[i]);
    }
    sl_vec3 level = {1, 0, 0};
    for (int i = 0; i < LEVEL_LINES && nearest.is_behind; i++) {
        nearest = look_on(view, nearest, level);
        level = (sl_vec3){level.x * level_turn.x - level.y * level_turn.y,
                          level.x * level_turn.y + level.y * level_turn.x, 0};
    }
    return nearest.face;
}

/* For one mover or object: the nearer of its top and its bottom, if the point is between them. A
 * floor of its own that faces up makes it a room. */
static crossing look_up_and_down(const viewpoint *view, bool needs_bottom) {
    crossing bottom = look(view, downward);
    if (!bottom.is_behind && (needs_bottom || bottom.face.triangle != SL_NONE)) {
        return no_crossing;
    }
    crossing top = look(view, upward);
    return top.is_behind && is_nearer(bottom, top) ? bottom : top;
}

bool sl_is_under_top_of(const sl_context *context, const sl_filter *filter,
                        const sl_placed_mesh *mover, const float point[3]) {
    viewpoint view = viewpoint_at(context, filter, point, mover);
    return look_up_and_down(&view, false).is_behind;
}

typedef struct mover_search {
    const sl_context *context;
    const sl_filter *filter;
    const float *point;
    bool with_meshes;
    sl_face found;
} mover_search;

static bool try_mover(void *data, const sl_placed_mesh *placed) {
    mover_search *search = data;
    if ((placed->flags & SL_OBJECT_BLOCKS_MOVEMENT) &&
        (search->with_meshes || placed->first_triangle == SL_NONE)) {
        viewpoint view = viewpoint_at(search->context, search->filter, search->point, placed);
        sl_face face = look_around(&view, look_up_and_down(&view, false));
        if (face.triangle != SL_NONE &&
            (search->found.triangle == SL_NONE || sl_face_precedes(face, search->found))) {
            search->found = face;
        }
    }
    return true;
}

sl_face sl_find_enclosing_mover(const sl_context *context, const sl_filter *filter,
                                const float point[3], bool with_meshes) {
    mover_search search = {context, filter, point, with_meshes, SL_NO_FACE};
    if (sl_has_colliding_movers(context->state)) {
        sl_overlap_movers(context, filter, sl_box_around(sl_vec3_load(point)), try_mover, &search);
    }
    return search.found;
}

/* Tries the object that the top belongs to. Whatever else is within that does not hide it. */
static sl_face look_in_object(viewpoint view, crossing top) {
    if (!top.is_behind || top.face.placed->kind > SL_PLACED_FIXED) {
        return SL_NO_FACE;
    }
    view.object = sl_face_object(top.face);
    return look_around(&view, look_up_and_down(&view, true));
}

sl_face sl_find_enclosing_object(const sl_context *context, const sl_filter *filter,
                                 const float point[3]) {
    viewpoint view = viewpoint_at(context, filter, point, NULL);
    return look_in_object(view, look(&view, upward));
}

sl_face sl_find_enclosing_mesh(const sl_context *context, const sl_filter *filter,
                               const float point[3]) {
    sl_face face = sl_find_enclosing_mover(context, filter, point, true);
    if (face.triangle != SL_NONE) {
        return face;
    }
    viewpoint view = viewpoint_at(context, filter, point, NULL);
    crossing top = look(&view, upward);
    face = look_in_object(view, top);
    return face.triangle != SL_NONE ? face : look_around(&view, top);
}

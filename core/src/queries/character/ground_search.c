/* A best-first search over the tree's boxes and the ground's triangles. When the nearest point of a
 * triangle is hidden or has no room for the body, what is to blame is cut out, and the convex parts
 * that remain go back into the queue. So the answer can lie in the middle of a triangle. */
#include "queries/character/ground_search.h"

#include "queries/options.h"

static bool is_within_reach(const sl_ground_search *search, double squared) {
    /* Two triangles that share their nearest point may round its distance differently. */
    return squared * (1 - 0x1p-40) <= search->squared;
}

/* The polygon is convex, and runs anticlockwise about the normal. It may have no area. */
static sl_vec3 nearest_on(const sl_vec3 *corners, size_t count, sl_vec3 normal, sl_vec3 point) {
    sl_vec3 best = corners[0];
    double least = INFINITY;
    bool is_inside = count > 2;
    bool has_area = false;
    for (size_t i = 0, last = count - 1; i < count; last = i++) {
        sl_vec3 edge = sl_sub(corners[i], corners[last]);
        sl_vec3 offset = sl_sub(point, corners[last]);
        double side = sl_dot(sl_cross(edge, offset), normal);
        double squared = sl_dot(edge, edge);
        double part = squared > 0 ? sl_min(sl_max(sl_dot(offset, edge) / squared, 0), 1) : 0;
        sl_vec3 gap = sl_sub(offset, sl_scale(edge, part));
        is_inside &= side >= 0;
        has_area |= side > 0;
        if (sl_dot(gap, gap) < least) {
            least = sl_dot(gap, gap);
            best = sl_add(corners[last], sl_scale(edge, part));
        }
    }
    double above = sl_dot(sl_sub(point, corners[0]), normal) / sl_dot(normal, normal);
    return is_inside && has_area ? sl_sub(point, sl_scale(normal, above)) : best;
}

/* A face whose parts are being queued. */
typedef struct ground_face {
    sl_ground_search *search;
    sl_face face;
    uint32_t flags;
    sl_vec3 normal;
} ground_face;

/* Queues the polygon that has been written past the end of the corners. */
static void push_polygon(void *data, size_t count) {
    const ground_face *whole = data;
    sl_ground_search *search = whole->search;
    sl_snap_workspace *workspace = search->workspace;
    const sl_vec3 *corners = &workspace->corners.items[workspace->corners.count];
    sl_work_add(&search->context->scratch->work, count);
    if (count < 3 || (search->view && sl_viewpoint_hides(search->view, corners, count))) {
        return;
    }
    sl_vec3 gap = sl_sub(nearest_on(corners, count, whole->normal, search->point), search->point);
    if (is_within_reach(search, sl_dot(gap, gap))) {
        sl_ground_polygon added = {
            whole->face, whole->flags, {(uint32_t)workspace->corners.count, (uint32_t)count}};
        search->out_of_memory |=
            !SL_PUSH(workspace->polygons, added) ||
            !sl_heap_push(&workspace->queue, sl_dot(gap, gap), workspace->polygons.count - 1);
        workspace->corners.count += count;
        search->is_too_large |= workspace->corners.count > SL_MAX_SEARCH_CORNERS;
    }
}

static bool can_go_on(const sl_ground_search *search) {
    const sl_work *work = &search->context->scratch->work;
    return !search->out_of_memory && !search->is_too_large && !sl_work_is_stopped(work) &&
           !sl_is_too_much_work(work, work->steps - search->first_step);
}

static bool push_face(void *data, const sl_candidate *candidate) {
    sl_ground_search *search = data;
    sl_axis up = search->context->world->description.up;
    sl_snap_workspace *workspace = search->workspace;
    sl_vec3 normal = sl_triangle_normal(candidate->triangle);
    double upness = up == SL_AXIS_Y ? normal.y : normal.z;
    if (upness <= 0 || upness <= SL_WALL_NORMAL_UP * sl_length(normal)) {
        return can_go_on(search);
    }
    sl_box box = sl_triangle_box(candidate->triangle);
    if (!is_within_reach(search, sl_box_distance_squared(&box, search->point)) ||
        (search->accepts && !search->accepts(search->data, candidate->face.triangle)) ||
        !sl_ground_rules_allow(&search->rules, up, candidate->triangle,
                               sl_face_surface(candidate->face))) {
        return can_go_on(search);
    }
    if (!SL_RESERVE(workspace->corners, workspace->corners.count + 3)) {
        search->out_of_memory = true;
        return false;
    }
    sl_triangle_load(&workspace->corners.items[workspace->corners.count], candidate->triangle);
    push_polygon(&(ground_face){search, candidate->face, candidate->flags, normal}, 3);
    return can_go_on(search);
}

static bool is_box_hidden(void *data, const sl_box *box) {
    const sl_ground_search *search = data;
    return search->view && sl_viewpoint_hides_box(search->view, box);
}

/* Queues the parts of a polygon that are outside a volume. */
static void cut_out(sl_ground_search *search, sl_ground_polygon polygon, sl_vec3 normal,
                    sl_cutter cutter) {
    sl_corners *corners = &search->workspace->corners;
    if (sl_reserve_for_cut(corners, polygon.corners, &cutter)) {
        sl_cut_out(corners, polygon.corners, &cutter, push_polygon,
                   &(ground_face){search, polygon.face, polygon.flags, normal});
    } else {
        search->out_of_memory = true;
    }
}

static void try_polygon(sl_ground_search *search, sl_ground_polygon polygon, double squared) {
    bool is_nearer = squared < search->squared * (1 - 0x1p-40);
    if (!is_nearer && search->face.triangle != SL_NONE &&
        !sl_face_precedes(polygon.face, search->face)) {
        return;
    }
    sl_corners *corners = &search->workspace->corners;
    /* A shadow may have been found since it was queued. */
    if (search->view && sl_viewpoint_hides(search->view, &corners->items[polygon.corners.first],
                                           polygon.corners.count)) {
        return;
    }
    sl_triangle triangle = sl_face_triangle(polygon.face);
    sl_vec3 normal = sl_triangle_normal(&triangle);
    sl_vec3 nearest = nearest_on(&corners->items[polygon.corners.first], polygon.corners.count,
                                 normal, search->point);
    sl_shadow shadow;
    sl_cutter useless;
    if (search->view && sl_find_shadow(search->view, &triangle, nearest, &shadow)) {
        cut_out(search, polygon, normal,
                (sl_cutter){shadow.planes, shadow.count, search->view->margin});
    } else if ((search->must_be_dry &&
                !sl_snap_is_dry(search->body, corners, polygon, nearest, &useless)) ||
               (search->must_fit &&
                !sl_snap_body_fits(search->body, corners, polygon, nearest, &useless))) {
        cut_out(search, polygon, normal, useless);
    } else {
        search->squared = squared;
        search->face = polygon.face;
        search->nearest = nearest;
    }
}

static void run(sl_ground_search *search, void (*begin)(sl_nearest_search *faces)) {
    sl_snap_workspace *workspace = search->workspace;
    workspace->queue.count = workspace->polygons.count = workspace->corners.count = 0;
    sl_nearest_search faces = {search->context, &search->filter, &workspace->faces, search->point,
                               push_face,       is_box_hidden,   .data = search};
    begin(&faces);
    while (can_go_on(search) && !faces.out_of_memory) {
        double squared = sl_min(sl_nearest_bound(&faces), sl_heap_least_key(&workspace->queue));
        if (squared == INFINITY || !is_within_reach(search, squared)) {
            break;
        }
        if (squared == sl_nearest_bound(&faces)) {
            faces.takes_whole_leaves = search->view && search->view->found > 0;
            sl_nearest_step(&faces, search->squared);
        } else {
            try_polygon(search, workspace->polygons.items[sl_heap_pop(&workspace->queue).item],
                        squared);
        }
    }
    search->out_of_memory |= faces.out_of_memory;
}

void sl_search_static(sl_ground_search *search) {
    run(search, sl_nearest_begin_static);
}

void sl_search_movers(sl_ground_search *search) {
    run(search, sl_nearest_begin_movers);
}

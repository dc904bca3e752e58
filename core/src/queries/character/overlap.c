/* The moving objects' part of the overlap query. */
#include "queries/character/overlap.h"

#include "queries/character/nearest.h"

enum {
    FACET_WORK = 8 /* Placing a moving object's triangle costs as much as looking at several. */
};

typedef struct mover_search {
    const sl_face_filter *filter;
    const sl_overlap *overlap;
    sl_face_visitor *visit;
    const sl_mover *mover; /* The last one visited, and its enclosure or NULL. */
    const sl_enclosure *enclosure;
} mover_search;

static bool ignores_mover(void *context, const sl_mover *mover) {
    const sl_face_filter *filter = ((const mover_search *)context)->filter;
    if (mover->object != SL_MOVER) {
        return sl_filter_ignores_object(filter, mover->object);
    }
    const sl_ids *ignored = filter->ignored_movers;
    return (filter->body_mover && *filter->body_mover == mover->id) ||
           (ignored && sl_ids_hold(ignored->items, ignored->count, mover->id));
}

/* Movers are always visited in the same order, so the search goes on from the last one found. */
static void find_enclosure(mover_search *search, const sl_mover *mover) {
    const sl_enclosures *all = search->filter->enclosures;
    size_t first = search->enclosure ? (size_t)(search->enclosure - all->items) : 0;
    search->mover = mover;
    search->enclosure = NULL;
    for (size_t i = 0; i < all->count && !search->enclosure; i++) {
        const sl_enclosure *next = &all->items[(first + i) % all->count];
        search->enclosure = next->mover == mover ? next : NULL;
        ++*search->overlap->work;
    }
}

/* A face with the inside point behind it is on the way out. The others still block, so leaving one
 * part of a concave mesh does not lead through another. */
static bool is_exit(const sl_enclosure *enclosure, const sl_triangle *triangle) {
    sl_vec3 offset = sl_sub(enclosure->inside, sl_vec3_load(triangle->vertices[0]));
    return sl_dot(sl_normalize(sl_triangle_normal(triangle)), offset) <= enclosure->tolerance;
}

static bool visit_facet(void *context, const sl_facet *given) {
    mover_search *search = context;
    const sl_world *world = search->filter->world;
    sl_facet facet = *given;
    sl_face face = {&facet.triangle, facet.mover->state.flags, sl_facet_surface(world, &facet),
                    SL_NONE, &facet};
    *search->overlap->work += FACET_WORK;
    if (facet.mover != search->mover) {
        find_enclosure(search, facet.mover);
    }
    if (search->enclosure && is_exit(search->enclosure, &facet.triangle)) {
        face.flags &= ~(uint32_t)SL_OBJECT_BLOCKS_MOVEMENT;
    }
    if (face.flags & SL_OBJECT_TWO_SIDED) {
        sl_triangle_face_up(&facet.triangle, world->description.up);
    }
    return !(face.flags & search->overlap->flags) || search->visit(search->overlap->context, &face);
}

static void probe_for(sl_probe *probe, const sl_face_filter *filter, sl_box box, uint32_t flags) {
    *probe = (sl_probe){.flags = flags, .layers = filter->layers};
    for (int axis = 0; axis < 3; axis++) {
        probe->box.min[axis] = sl_maxf(box.min[axis], -2 * SL_MAX_COORDINATE);
        probe->box.max[axis] = sl_minf(box.max[axis], 2 * SL_MAX_COORDINATE);
    }
}

bool sl_overlap_movers(const sl_face_filter *filter, const sl_overlap *overlap,
                       sl_face_visitor *visit) {
    mover_search search = {filter, overlap, visit, NULL, NULL};
    sl_probe probe;
    probe_for(&probe, filter, overlap->box, overlap->flags);
    probe.visit = visit_facet;
    probe.ignores = ignores_mover;
    probe.context = &search;
    return sl_probe_movers(filter->world, &probe);
}

/* Where the upright line through the point crosses one mover. */
typedef struct column {
    mover_search search;
    sl_plan_axes axes;
    sl_box segment;
    double above, below; /* The heights of the nearest faces over and under the segment. */
    bool above_faces_up, below_faces_up;
    double crossing; /* The height of a face that crosses the segment, or NaN. */
    bool out_of_memory;
} column;

static bool misses_segment(void *context, const sl_mover *mover) {
    column *line = context;
    return !sl_boxes_touch(&mover->bounds, &line->segment) || ignores_mover(&line->search, mover);
}

/* From inside a solid, the nearest face each way is seen from behind. It may lack a bottom. */
static void finish_mover(column *line) {
    bool crosses = !isnan(line->crossing);
    if (line->search.mover && (crosses || (line->above_faces_up && !line->below_faces_up))) {
        float inside[3];
        memcpy(inside, line->segment.min, sizeof inside);
        inside[line->axes.up] = crosses ? (float)line->crossing : inside[line->axes.up];
        sl_enclosure found = {line->search.mover, sl_vec3_load(inside),
                              sl_rounding_slack(sl_box_size(&line->search.mover->bounds))};
        line->out_of_memory |= !SL_PUSH(*line->search.filter->enclosures, found);
    }
    line->above = INFINITY;
    line->below = -INFINITY;
    line->above_faces_up = line->below_faces_up = false;
    line->crossing = NAN;
}

static bool cross_facet(void *context, const sl_facet *facet) {
    column *line = context;
    if (facet->mover != line->search.mover) {
        finish_mover(line);
        line->search.mover = facet->mover;
    }
    *line->search.overlap->work += FACET_WORK;
    sl_axis up = line->search.filter->world->description.up;
    double upness = sl_triangle_upness(&facet->triangle, up);
    sl_triangle triangle = facet->triangle;
    sl_triangle_face_up(&triangle, up);
    float height = upness == 0 ? NAN : sl_floor_height(&triangle, line->axes, line->segment.min);
    if (height > line->segment.max[line->axes.up]) {
        line->above_faces_up = height < line->above ? upness > 0 : line->above_faces_up;
        line->above = sl_min(line->above, height);
    } else if (height < line->segment.min[line->axes.up]) {
        line->below_faces_up = height > line->below ? upness > 0 : line->below_faces_up;
        line->below = sl_max(line->below, height);
    } else if (!isnan(height) && !(height >= line->crossing)) {
        line->crossing = height;
    }
    return true;
}

bool sl_find_enclosures(const sl_face_filter *filter, sl_vec3 point, double low, double high,
                        uint64_t *work) {
    filter->enclosures->count = 0;
    if (!sl_has_solid_movers(filter->world)) {
        return true;
    }
    sl_overlap overlap = {0};
    overlap.work = work;
    column line = {.search = {.filter = filter, .overlap = &overlap},
                   .axes = sl_plan_axes_for(filter->world->description.up)};
    sl_from_plan(line.segment.min, line.axes, (sl_vec3){point.x, point.y, low});
    sl_from_plan(line.segment.max, line.axes, (sl_vec3){point.x, point.y, high});
    sl_box whole = line.segment;
    whole.min[line.axes.up] = -INFINITY;
    whole.max[line.axes.up] = INFINITY;
    sl_probe probe;
    probe_for(&probe, filter, whole, SL_OBJECT_BLOCKS_MOVEMENT);
    probe.visit = cross_facet;
    probe.ignores = misses_segment;
    probe.context = &line;
    sl_probe_movers(filter->world, &probe);
    finish_mover(&line);
    return !line.out_of_memory;
}

/* The start of a line: which floor the walker is on, and how it gets out of a bad place. */
#include "queries/character/course_state.h"

void sl_course_duck(sl_course *way, double lowest) {
    sl_walker *walker = way->walker;
    way->step = walker->query->step;
    way->head = sl_walker_head(walker);
    way->duck_last = INFINITY;
    sl_ceiling ceiling = sl_strip_ceiling(way->strip, walker, way->distance, way->height + lowest,
                                          way->height + way->head, false);
    if (ceiling.height == INFINITY) {
        return;
    }
    double clearance = ceiling.height - way->height;
    double over_knee = clearance - sl_course_knee(way);
    if (over_knee > 0 && over_knee < walker->height_tolerance && lowest >= sl_course_knee(way)) {
        /* Rounding has taken it just into the top of something that it was stepping through. */
        way->step += over_knee + walker->skin;
        way->head = sl_max(way->head, sl_course_knee(way) + walker->skin);
    } else {
        way->step = sl_min(way->step, clearance / 2);
        /* It ducks by whole tolerances. By less, it could creep under a sloping ceiling. */
        double tolerance = walker->height_tolerance;
        way->head -= tolerance * ceil((way->head - clearance) / tolerance + 0x1p-20);
        way->head = sl_max(way->head, sl_course_knee(way) + walker->skin);
    }
    way->duck_last = ceiling.last;
    walker->has_ducked = true;
}

/* Whether a walker that stands on one floor goes up onto another that is over its feet. It does
 * if its feet are inside a low solid, such as a rug or a rising lift, but not if they are under a
 * shelf. Only a mover lifts a walker that is not going anywhere. */
static bool may_rise(const sl_course *way, const sl_span *top) {
    sl_walker *walker = way->walker;
    const sl_strip *strip = way->strip;
    if (sl_strip_has_ceiling(strip, walker, way->height + sl_floor_thickness(walker),
                             top->height + sl_walker_tie(walker), true)) {
        return false;
    }
    return sl_face_has_moved(top->face) ||
           (strip->line.length > 0 &&
            !sl_strip_has_ceiling(strip, walker, top->height + sl_course_knee(way),
                                  top->height + way->head, false));
}

bool sl_course_find_ground(sl_course *way, double down) {
    const sl_span *floor = sl_course_choose(way, down, way->step);
    sl_gap gap = sl_course_find_gap(way, floor, down, true);
    if (gap.is_narrow || floor) {
        way->span = gap.is_narrow ? gap.bridge : *floor;
    }
    return gap.is_narrow || floor;
}

bool sl_course_settle(sl_course *way) {
    sl_walker *walker = way->walker;
    /* A bridge must be found again as it was found on the way here, so the drop comes first. */
    double height = walker->query->height;
    if (!sl_course_find_ground(way, walker->drop) &&
        !(way->at_start && height > walker->drop && sl_course_find_ground(way, height))) {
        return false;
    }
    bool stays = false;
    if ((way->at_start || walker->has_ducked) &&
        way->span.height > way->height + sl_walker_tie(walker)) {
        sl_span top = way->span;
        way->span.height_error = 0;
        const sl_span *standing = sl_course_choose(way, 0, 0);
        bool is_another = standing && !sl_face_equals(standing->face, top.face) &&
                          standing->height < top.height - sl_walker_tie(walker);
        stays = is_another && !may_rise(way, &top);
        way->span = stays ? *standing : top;
        walker->has_risen |= is_another && !stays;
    }
    way->takeoff = way->bevel = way->span;
    way->height = way->stride_lowest = way->span.height;
    if (way->at_start) {
        sl_enclosures *enclosures = &walker->workspace->enclosures;
        walker->out_of_memory |= !sl_find_enclosures(
            enclosures, walker->context, &walker->filter, way->strip->line.origin,
            way->height + sl_course_knee(way), way->height + way->head);
        if (enclosures->count > 0) {
            sl_strip_begin(way->strip, walker, way->strip->line, way->strip->radius);
            sl_strip_cover(way->strip, walker, 0, way->height, way->strip->line.length);
        }
    }
    if (stays || walker->has_ducked) {
        sl_course_duck(way, stays ? sl_floor_thickness(walker) : sl_course_knee(way));
    }
    return true;
}

typedef struct nearby {
    const sl_walker *walker;
    sl_vec3 feet;
    double reach;
} nearby;

static bool is_no_foothold(void *data, const sl_candidate *candidate) {
    const nearby *search = data;
    const sl_walker *walker = search->walker;
    sl_vec3 corners[3];
    sl_triangle_to_plan(corners, walker->axes, candidate->triangle);
    sl_vec3 edge = sl_nearest_on_outline(corners, 3, search->feet);
    return sl_walker_footing(walker, sl_corners_normal(corners),
                             sl_face_surface(candidate->face)) != SL_FOOTING_WALKABLE ||
           sl_plan_length(sl_sub(edge, search->feet)) > search->reach;
}

bool sl_allow_way_out(sl_walker *walker, const sl_strip *strip) {
    const sl_span *floor = &strip->legs.items[0].span;
    double knee = sl_walker_knee(walker);
    bool ducks =
        !walker->has_ducked && sl_strip_has_ceiling(strip, walker, floor->height + knee,
                                                    floor->height + sl_walker_head(walker), false);
    walker->has_ducked |= ducks;
    if (floor->footing == SL_FOOTING_STEEP) {
        /* A walker that has paused on a bevel is within a step of walkable ground. */
        nearby search = {walker, strip->line.origin, knee + walker->height_tolerance};
        sl_box box = sl_line_box(&strip->line, walker->axes, 0, 0, search.reach,
                                 floor->height - search.reach, floor->height + search.reach);
        walker->is_stranded = sl_walker_overlap_ground(walker, box, is_no_foothold, &search);
    }
    return ducks || walker->is_stranded;
}

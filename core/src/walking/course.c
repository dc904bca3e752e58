/* The walker keeps to one span until that ends or another rises above it. Steep ground is not stood
 * on but strode over, with the body level, and that succeeds if firm ground comes within a step. */
#include "walking/course.h"

#include "walking/body.h"

typedef struct course {
    sl_walker *walker;
    sl_strip *strip;
    bool at_start;
    double distance;
    double height; /* Of the feet; while striding, where they left firm ground. */
    sl_span span;
    sl_span firm; /* While striding: the last firm span, or the first span of all. */
    sl_span stridden;
    double stride_start, stride_end;
    bool has_fallen; /* Onto the present span, and not yet gone on from there. */
} course;

static const sl_stop reached = {SL_WALK_REACHED, 0, SL_NONE, {0, 0, 0}};

/* Floors this near in height are one floor. */
static double tie_of(const sl_walker *walker) {
    return walker->skin / 4;
}

static bool precedes(const sl_walker *walker, const sl_span *a, const sl_span *b) {
    return sl_face_precedes(walker->world, walker->scratch, a->face, b->face);
}

static bool covers(const sl_span *span, double distance) {
    return span->first <= distance && distance < span->last;
}

/* The highest floor from `down` below the feet to `up` above them, or NULL. A fringe serves only
 * where no floor at its height does, and changes the height only toward a floor that lies ahead. */
static const sl_span *choose(const course *way, double down, double up) {
    sl_walker *walker = way->walker;
    double distance = way->distance;
    const sl_span *best = NULL;
    double best_rank = -INFINITY;
    walker->work += way->strip->spans.count;
    for (size_t i = 0; i < way->strip->spans.count; i++) {
        const sl_span *span = &way->strip->spans.items[i];
        if (distance < span->loose_first ||
            distance >= (span->footing == SL_FOOTING_SHEER ? span->last : span->loose_last)) {
            continue;
        }
        double give = walker->allowance + span->give + way->span.give;
        double climb = sl_span_height(span, distance) - way->height;
        bool inside = covers(span, distance);
        bool ahead = distance > 0 && distance < span->first && span->first < span->last;
        if (climb < -(inside || ahead || distance == 0 ? down : 0) - give ||
            climb > (inside || ahead ? up : 0) + give) {
            continue;
        }
        double rank = inside ? climb : climb - walker->allowance - span->give;
        if (!best || rank > best_rank + tie_of(walker) / 2 ||
            (rank >= best_rank - tie_of(walker) / 2 && precedes(walker, span, best))) {
            best = span;
            best_rank = rank;
        }
    }
    return best;
}

/* Narrows an interval to where value + rise * x is not negative. */
static void keep_positive(double *from, double *to, double value, double rise) {
    if (value + rise * *from < 0) {
        *from = rise > 0 ? sl_max(*from, -value / rise) : INFINITY;
    } else if (rise < 0) {
        *to = sl_min(*to, -value / rise);
    }
}

/* The first floor to come above the present one, within a step, before `end`, which it lowers. */
static const sl_span *find_rival(const course *way, const sl_sweep *body, double *end) {
    sl_walker *walker = way->walker;
    const sl_span *rival = NULL;
    walker->work += way->strip->spans.count;
    for (size_t i = 0; i < way->strip->spans.count; i++) {
        const sl_span *span = &way->strip->spans.items[i];
        double from = sl_max(way->distance, span->first);
        double to = sl_min(*end, span->last);
        if (from >= to || span->face == way->span.face) {
            continue;
        }
        /* A forbidden floor also counts where it ties and comes first, as for the ground query. */
        bool wins_ties = span->footing == SL_FOOTING_FORBIDDEN &&
                         span->last - from > tie_of(walker) && precedes(walker, span, &way->span);
        double lead = wins_ties ? -tie_of(walker) / 4 : tie_of(walker);
        keep_positive(&from, &to, span->height - way->span.height - lead,
                      span->rise - way->span.rise);
        if (from < to) {
            keep_positive(&from, &to, body->height + body->bottom - span->height,
                          body->rise - span->rise);
        }
        /* Past its edge, a sheer face's plane is far below the feet, and so is what rises above it.
         */
        if (from < to && way->span.footing == SL_FOOTING_SHEER) {
            keep_positive(&from, &to,
                          span->height - (way->height - walker->drop - walker->allowance),
                          span->rise);
        }
        if (from < to) {
            *end = from;
            rival = span;
        }
    }
    return rival;
}

/* The normal, turned against the line, of the edge at which it leaves or else enters the span. */
static sl_vec3 edge_normal(const sl_walker *walker, const sl_strip *strip, const sl_span *span,
                           bool leaving) {
    sl_vec3 corners[3];
    sl_line_take(corners, &strip->line, walker->axes,
                 sl_face_triangle(walker->world, walker->scratch, span->face));
    double side = leaving ? 1 : -1;
    double first = INFINITY;
    sl_vec3 normal = {-1, 0, 0};
    for (int i = 0, last = 2; i < 3; last = i++) {
        sl_vec3 edge = sl_plan_direction(sl_sub(corners[i], corners[last]));
        /* The skin keeps an edge that the line runs along from counting as crossed. */
        double inside = edge.y * corners[i].x - edge.x * corners[i].y + walker->skin / 4;
        if (side * edge.y > 0 && inside / fabs(edge.y) < first) {
            first = inside / fabs(edge.y);
            normal = (sl_vec3){-side * edge.y, side * edge.x, 0};
        }
    }
    return normal;
}

static sl_vec3 gradient_of(const sl_walker *walker, const sl_strip *strip, const sl_span *span) {
    sl_vec3 corners[3];
    sl_line_take(corners, &strip->line, walker->axes,
                 sl_face_triangle(walker->world, walker->scratch, span->face));
    sl_vec3 normal = sl_corners_normal(corners);
    return sl_scale(normal, -1 / normal.z);
}

sl_stop sl_course_refuse(const sl_walker *walker, const sl_strip *strip, const sl_span *from,
                         const sl_span *onto, double distance) {
    sl_stop stop = {SL_WALK_LEDGE, distance, SL_NONE, {-1, 0, 0}};
    if (onto && (onto->footing != SL_FOOTING_SHEER || onto->rise > 0)) {
        stop.cause = onto->face;
        stop.status = onto->footing == SL_FOOTING_FORBIDDEN ? SL_WALK_SURFACE
                      : onto->footing == SL_FOOTING_STEEP   ? SL_WALK_SLOPE
                                                            : SL_WALK_WALL;
    }
    if (!onto || distance >= from->last) {
        stop.normal = edge_normal(walker, strip, from, true);
    } else if (distance > onto->first && onto->rise > from->rise) {
        /* It comes up through this floor. */
        stop.normal = sl_plan_direction(
            sl_sub(gradient_of(walker, strip, from), gradient_of(walker, strip, onto)));
    } else if (onto->face != from->face) {
        stop.normal = edge_normal(walker, strip, onto, false);
    }
    return stop;
}

static bool is_striding(const course *way) {
    return way->span.footing != SL_FOOTING_FIRM;
}

static sl_stop refuse_stride(const course *way) {
    return sl_course_refuse(way->walker, way->strip, &way->firm, &way->stridden, way->stride_start);
}

/* Sends a walker with no radius from where the body touches to the point that it touches. */
static sl_walk_status scout_toward(const course *way, const sl_sweep *body,
                                   const sl_contact *contact) {
    const sl_line *line = &way->strip->line;
    sl_line toward = {
        sl_line_point(line, contact->distance, body->height + body->rise * contact->distance),
        sl_line_unturn(line, sl_scale(contact->normal, -1)),
        sl_plan_length(sl_sub(contact->point, (sl_vec3){contact->distance, 0, 0}))};
    sl_walk_status status = sl_course_scout(way->walker, toward);
    /* A point inside the rim can lie on a bevel, too far from its far side to tell. */
    if (status == SL_WALK_SLOPE && toward.length < way->strip->radius - way->walker->skin) {
        toward.length = way->strip->radius;
        return sl_course_scout(way->walker, toward) == SL_WALK_REACHED ? SL_WALK_REACHED : status;
    }
    return status;
}

/* What the scout can walk up to is a stair or ramp, and so no wall. Shortens the sweep to where it
 * touches one. */
static sl_stop sweep_rim(const course *way, sl_sweep *body) {
    sl_walker *walker = way->walker;
    sl_sweep wide = *body;
    wide.radius = way->strip->radius;
    wide.passes_climbable = true;
    for (sl_contact rim; (rim = sl_body_sweep(walker, way->strip, &wide)).obstacle;) {
        sl_walk_status status = scout_toward(way, &wide, &rim);
        if (status != SL_WALK_REACHED) {
            body->to = rim.distance;
            /* One that lands too near a wall stays down there. */
            double stop =
                way->has_fallen ? sl_max(rim.stop, body->from + walker->skin / 4) : rim.stop;
            return (sl_stop){status == SL_WALK_SLOPE ? status : SL_WALK_WALL, stop,
                             rim.obstacle->face, rim.normal};
        }
        rim.obstacle->climbable = true;
    }
    return reached;
}

static sl_stop sweep_body(const course *way, sl_sweep body) {
    sl_stop stop = way->strip->radius > way->walker->skin ? sweep_rim(way, &body) : reached;
    /* The centre passes through nothing, whatever the rim was excused from. */
    sl_contact centre = sl_body_sweep(way->walker, way->strip, &body);
    if (centre.obstacle && (stop.status == SL_WALK_REACHED || centre.stop < stop.distance)) {
        return (sl_stop){SL_WALK_WALL, centre.stop, centre.obstacle->face, centre.normal};
    }
    return stop;
}

static sl_sweep body_of(const course *way) {
    bool level = is_striding(way);
    return (sl_sweep){.from = way->distance,
                      .to = way->distance,
                      .height = level ? way->height : way->span.height,
                      .rise = level ? 0 : way->span.rise,
                      .bottom = sl_walker_knee(way->walker),
                      .top = sl_walker_head(way->walker),
                      .radius = way->walker->skin,
                      .at_start = way->at_start && way->distance == 0};
}

static sl_stop refuse_edge(const course *way) {
    const sl_span *from = is_striding(way) ? &way->firm : &way->span;
    sl_stop stop = sl_course_refuse(way->walker, way->strip, from, NULL, way->distance);
    /* Ground that does not block movement is a wall all the same, if it is too high to step on. */
    const sl_span *high = choose(way, 0, sl_walker_head(way->walker));
    if (high && sl_span_height(high, way->distance) > way->height + sl_walker_knee(way->walker)) {
        stop.status = SL_WALK_WALL;
        stop.cause = high->face;
    }
    return stop;
}

/* Goes over to another span, or says why it cannot. */
static sl_stop step_onto(course *way, sl_span next) {
    sl_walker *walker = way->walker;
    if (next.footing == SL_FOOTING_FORBIDDEN) {
        return sl_course_refuse(walker, way->strip, is_striding(way) ? &way->firm : &way->span,
                                &next, way->distance);
    }
    double height = sl_span_height(&next, way->distance);
    if (next.footing != SL_FOOTING_FIRM && !is_striding(way)) {
        way->firm = way->span;
        way->stridden = next;
        way->stride_start = way->distance;
    } else if (next.footing == SL_FOOTING_STEEP && way->stridden.footing == SL_FOOTING_SHEER) {
        /* A kerb that leans is no more the reason than an upright one would be. */
        way->stridden = next;
    } else if (next.footing == SL_FOOTING_FIRM && height < way->height - walker->allowance) {
        sl_sweep fall = body_of(way);
        fall.height = height;
        fall.rise = 0;
        fall.top += way->height - height;
        if (sl_body_sweep(walker, way->strip, &fall).obstacle) {
            return refuse_edge(way);
        }
        way->has_fallen = true;
    }
    way->stride_end = is_striding(way) ? way->distance : way->stride_end;
    way->height = next.footing == SL_FOOTING_FIRM ? height : way->height;
    way->span = next;
    return reached;
}

/* Without the fringe's rise, which on a steep face is several times the tolerance. */
static double height_within(const sl_span *span, double distance) {
    bool is_crossed = span->first < span->last;
    return is_crossed ? sl_span_height(span, sl_max(span->first, sl_min(distance, span->last)))
                      : sl_span_footing_height(span, distance);
}

/* Where the present span must be given up, whatever else happens. */
static double stride_limit(const course *way) {
    const sl_walker *walker = way->walker;
    const sl_span *span = &way->span;
    double step = walker->query->step;
    double down = span->footing == SL_FOOTING_SHEER ? walker->drop : sl_min(step, walker->drop);
    double give = span->first < span->last ? sl_min(span->give, way->firm.give) : span->give;
    double lowest = way->height - down - walker->allowance - give;
    double highest = way->height + sl_walker_knee(walker) + give;
    double height = height_within(span, way->distance);
    if (height < lowest || height > highest) {
        return way->distance;
    }
    /* It looks a step's length past its target, for the far side of a bevel that it ends on. */
    double goal = way->strip->line.length + step + walker->fringe;
    double last_height = height_within(span, goal);
    if (last_height >= lowest && last_height <= highest) {
        return goal;
    }
    return ((span->rise > 0 ? highest : lowest) - span->height) / span->rise;
}

/* Where the feet leave the heights for which the strip was gathered. */
static double strip_limit(const course *way, double rise) {
    const sl_strip *strip = way->strip;
    double room = strip->leeway - copysign(1, rise) * (way->height - strip->level);
    return room < fabs(rise) * (strip->last - way->distance) ? way->distance + room / fabs(rise)
                                                             : strip->last;
}

static sl_stop change_span(course *way, const sl_span *rival) {
    const sl_walker *walker = way->walker;
    const sl_span *next = choose(way, walker->drop, walker->query->step);
    if (rival && (!next || !covers(next, way->distance) ||
                  sl_span_height(next, way->distance) <
                      sl_span_height(rival, way->distance) - tie_of(walker) / 2)) {
        next = rival;
    }
    return next ? step_onto(way, *next) : refuse_edge(way);
}

/* Walks one leg. Returns whether the course goes on. */
static bool advance(course *way, sl_stop *stop) {
    sl_walker *walker = way->walker;
    sl_strip *strip = way->strip;
    double goal = is_striding(way) ? stride_limit(way) : strip->line.length;
    sl_strip_cover(strip, walker, way->distance, way->height, strip->line.length);
    sl_sweep body = body_of(way);
    body.to = sl_min(sl_min(goal, way->span.loose_last), strip_limit(way, body.rise));
    body.to = sl_max(body.to, way->distance);
    const sl_span *rival = find_rival(way, &body, &body.to);
    *stop = sweep_body(way, body);
    walker->work += 16;
    walker->out_of_memory |= !SL_PUSH(strip->legs, (sl_leg){body.from, body.to, way->span});
    if (sl_walker_is_spent(walker)) {
        *stop = (sl_stop){SL_WALK_LIMIT, way->distance, SL_NONE, {0, 0, 0}};
        return false;
    }
    if (stop->status != SL_WALK_REACHED) {
        return false;
    }
    way->distance = body.to;
    way->has_fallen = false;
    way->height = body.height + body.rise * body.to;
    if (way->distance >= goal && !rival) {
        *stop = is_striding(way) ? refuse_stride(way) : reached;
        if (is_striding(way)) {
            /* What it could not get over is the cause, and what it first met gives the place. */
            sl_stop last = sl_course_refuse(walker, strip, &way->span, &way->span, 0);
            stop->status = last.status;
            stop->cause = last.cause;
        }
        return false;
    }
    bool changes = rival || way->distance >= way->span.loose_last;
    *stop = changes ? change_span(way, rival) : reached;
    return stop->status == SL_WALK_REACHED;
}

sl_stop sl_course_follow(sl_walker *walker, sl_strip *strip, bool at_start) {
    course way = {walker, strip, at_start, 0, strip->line.origin.z, .span.face = SL_NONE};
    sl_strip_cover(strip, walker, 0, way.height, strip->line.length);
    if (sl_walker_is_spent(walker)) {
        return (sl_stop){SL_WALK_LIMIT, 0, SL_NONE, {0, 0, 0}};
    }
    double settling = at_start ? sl_max(walker->drop, walker->query->height) : walker->drop;
    const sl_span *first = choose(&way, settling, walker->query->step);
    if (!first) {
        return (sl_stop){SL_WALK_NO_GROUND, 0, SL_NONE, {0, 0, 0}};
    }
    way.span = way.firm = way.stridden = *first;
    way.height = first->height;
    if (first->footing == SL_FOOTING_FORBIDDEN || strip->line.length == 0) {
        walker->out_of_memory |= !SL_PUSH(strip->legs, (sl_leg){0, 0, way.span});
        return is_striding(&way) ? refuse_stride(&way) : reached;
    }
    sl_stop stop;
    while (advance(&way, &stop) && (is_striding(&way) || way.distance <= strip->line.length)) {
    }
    /* The walker stays before a slope that it does not get over, whatever it met there. */
    if (stop.status != SL_WALK_REACHED && stop.status != SL_WALK_LIMIT &&
        way.stridden.footing == SL_FOOTING_STEEP &&
        (is_striding(&way) || stop.distance <= way.stride_end)) {
        stop = refuse_stride(&way);
    }
    stop.distance = stop.status == SL_WALK_REACHED ? strip->line.length
                                                   : sl_min(stop.distance, strip->line.length);
    return stop;
}

sl_walk_status sl_course_scout(sl_walker *walker, sl_line line) {
    sl_strip *scout = &walker->scratch->walking->scout;
    sl_strip_begin(scout, walker, line, 0);
    return sl_course_follow(walker, scout, false).status;
}

/* A character's own motion: sliding in the air, walking on the ground, and climbing steps. */
#include "math/half_spaces.h"
#include "queries/character/move/character.h"

enum {
    MAX_SLIDES = 6, /* In one piece of a move. */
    MAX_PLANES = SL_MAX_TOUCHES + MAX_SLIDES,
};

/* What it has touched in this piece of its move. It goes into none of them. */
typedef struct obstacles {
    sl_touch items[MAX_PLANES];
    size_t count;
} obstacles;

static sl_facet facet_of(const sl_character *character, const sl_touch *touch) {
    sl_triangle triangle = sl_face_triangle(touch->face);
    sl_facet facet;
    sl_facet_load(&facet, character->axes, &triangle);
    return facet;
}

/* Whether it heads for an edge but would only graze it, as at a doorway of just its own width. */
static bool grazes(const sl_character *character, const sl_touch *touch, sl_vec3 wanted) {
    if (touch->is_on_face || sl_dot(touch->apart.normal, wanted) >= 0) {
        return false;
    }
    sl_facet facet = facet_of(character, touch);
    sl_convex_motion motion = {character->shape, character->center,
                               sl_scale(sl_normalize(wanted), character->shape.radius),
                               character->skin / 4};
    return sl_convex_cast(&motion, &facet, 1, &(sl_vec3){0, 0, 0}) > 1;
}

static void begin_with_touches(obstacles *known, const sl_character *character, sl_vec3 wanted) {
    known->count = 0;
    for (size_t i = 0; i < character->touches.count; i++) {
        if (!grazes(character, &character->touches.items[i], wanted)) {
            known->items[known->count++] = character->touches.items[i];
        }
    }
}

static sl_vec3 level_part(sl_vec3 v) {
    return (sl_vec3){v.x, v.y, 0};
}

static bool is_ramp(const sl_touch *touch) {
    return touch->is_on_face && touch->is_walkable;
}

/* How much the plane with that normal rises over a level displacement. */
static double rise_over(sl_vec3 normal, sl_vec3 level) {
    return -sl_plan_dot(normal, level) / normal.z;
}

/* What is left of a motion that has been stopped in a corner is only rounding. */
static bool is_spent(sl_vec3 left, sl_vec3 wanted) {
    return sl_largest_coordinate(left) <= 0x1p-14 * sl_largest_coordinate(wanted);
}

/* It cannot push itself up ground that is too steep, nor hold itself there. So such ground is a
 * wall to the level part of its motion, but for the room that its own rise makes, and only then a
 * slope to the whole. */
static sl_vec3 deflect_in_air(const obstacles *known, sl_vec3 wanted) {
    sl_plane planes[MAX_PLANES];
    size_t walls = 0;
    bool is_on_slope = false;
    for (const sl_touch *touch = known->items; touch < known->items + known->count; touch++) {
        sl_vec3 normal = touch->apart.normal;
        if (!touch->is_walkable && normal.z > -SL_WALL_NORMAL_UP && sl_plan_length(normal) > 0) {
            double room = sl_max(wanted.z, 0) * sl_max(normal.z, 0) / sl_plan_length(normal);
            planes[walls++] = (sl_plane){sl_plan_direction(normal), room};
            is_on_slope |= normal.z > 0x1p-20;
        }
    }
    sl_vec3 motion = level_part(wanted);
    sl_project_into(planes, is_on_slope ? walls : 0, &motion);
    motion.z = wanted.z;
    for (size_t i = 0; i < known->count; i++) {
        planes[i] = (sl_plane){known->items[i].apart.normal, 0};
    }
    sl_project_into(planes, known->count, &motion);
    return motion;
}

static void note_opposing(sl_character *character, const obstacles *known, sl_vec3 wanted) {
    for (const sl_touch *touch = known->items; touch < known->items + known->count; touch++) {
        if (sl_dot(touch->apart.normal, wanted) < -0x1p-14 * sl_largest_coordinate(wanted)) {
            sl_character_note(character, touch);
        }
    }
}

/* Returns the fraction of the motion that was left when it landed, if it may, and otherwise 0. */
static double fly(sl_character *character, sl_vec3 wanted, bool may_land) {
    obstacles known;
    begin_with_touches(&known, character, wanted);
    note_opposing(character, &known, wanted);
    double left = 1;
    for (int i = 0; i < MAX_SLIDES && left > 0; i++) {
        sl_vec3 motion = deflect_in_air(&known, wanted);
        sl_touch *met = &known.items[known.count];
        if (is_spent(motion, wanted)) {
            break;
        }
        left *= 1 - sl_character_advance(character, sl_scale(motion, left), false, met);
        if (met->face.triangle == SL_NONE) {
            break;
        }
        known.count++;
        sl_character_note(character, met);
        if (may_land && (met->is_walkable || sl_is_on_step(character, met))) {
            return left;
        }
    }
    return 0;
}

/* On a ramp, the height follows from the place in plan, so each obstacle is a line in plan. */
static sl_vec3 deflect_on_ground(const obstacles *known, sl_vec3 ramp, sl_vec3 wanted) {
    sl_plane lines[MAX_PLANES];
    size_t count = 0;
    for (const sl_touch *touch = known->items; touch < known->items + known->count; touch++) {
        sl_vec3 normal = touch->apart.normal;
        normal = level_part(sl_sub(normal, sl_scale(ramp, normal.z / ramp.z)));
        if (!is_ramp(touch) && sl_largest_coordinate(normal) > 0x1p-14) {
            lines[count++] = (sl_plane){sl_normalize(normal), 0};
        }
    }
    sl_project_into(lines, count, &wanted);
    wanted.z = rise_over(ramp, wanted);
    return wanted;
}

/* Of the ramps that it touches, the one that it would otherwise go into. */
static sl_vec3 highest_ramp(const obstacles *known, sl_vec3 ramp, sl_vec3 wanted) {
    for (const sl_touch *touch = known->items; touch < known->items + known->count; touch++) {
        if (is_ramp(touch) && rise_over(touch->apart.normal, wanted) > rise_over(ramp, wanted)) {
            ramp = touch->apart.normal;
        }
    }
    return ramp;
}

static bool is_in_the_way(const sl_touch *touch, sl_vec3 wanted) {
    return !is_ramp(touch) &&
           sl_plan_dot(touch->apart.normal, wanted) < -0x1p-14 * sl_largest_coordinate(wanted);
}

/* Goes along ramps at its full level speed, and slides along everything else. Returns whether
 * anything was in the way. */
static bool slide_on_ground(sl_character *character, sl_vec3 ramp, sl_vec3 wanted,
                            obstacles *known) {
    begin_with_touches(known, character, wanted);
    double left = 1;
    for (int i = 0; i < MAX_SLIDES && left > 0; i++) {
        ramp = highest_ramp(known, ramp, wanted);
        sl_vec3 motion = deflect_on_ground(known, ramp, wanted);
        /* A wall may have turned it toward another ramp. */
        sl_vec3 other = highest_ramp(known, ramp, motion);
        if (rise_over(other, motion) > motion.z) {
            motion = deflect_on_ground(known, other, wanted);
            motion.z = rise_over(highest_ramp(known, other, motion), motion);
        }
        sl_touch *met = &known->items[known->count];
        if (is_spent(motion, wanted)) {
            break;
        }
        left *= 1 - sl_character_advance(character, sl_scale(motion, left), false, met);
        if (met->face.triangle == SL_NONE) {
            break;
        }
        known->count++;
    }
    bool was_hindered = false;
    for (const sl_touch *touch = known->items; touch < known->items + known->count; touch++) {
        was_hindered |= is_in_the_way(touch, wanted);
    }
    return was_hindered;
}

static sl_vec3 ramp_of(const sl_support *support) {
    return support->is_ramp ? support->normal : (sl_vec3){0, 0, 1};
}

bool sl_character_drop(sl_character *character, double distance) {
    sl_character_mark start = sl_character_mark_now(character);
    sl_touch met;
    sl_character_advance(character, (sl_vec3){0, 0, -distance - character->skin}, false, &met);
    sl_character_look(character);
    if (!sl_is_supported(&character->support)) {
        sl_character_go_back(character, start);
        sl_character_look(character);
    }
    return sl_is_supported(&character->support);
}

void sl_character_settle(sl_character *character) {
    double tolerance =
        sl_min(character->context->world->description.tolerance, character->shape.radius / 16);
    if (tolerance <= character->skin) {
        return;
    }
    /* A drop takes two looks, so this first finds out whether anything is there. */
    sl_vec3 down = {0, 0, -tolerance - 3 * character->skin};
    sl_character_mark start = sl_character_mark_now(character);
    bool is_over_something = sl_character_advance(character, down, false, &(sl_touch){0}) < 1;
    sl_character_go_back(character, start);
    if (is_over_something) {
        sl_character_drop(character, tolerance);
    }
}

/* Whether the ground that it has come down on is within a step of where it stood, or only as much
 * lower as either slopes. */
static bool is_near_below(const sl_character *character, const sl_support *before) {
    const sl_support *now = &character->support;
    sl_vec3 way = sl_sub(now->point, before->point);
    double fall = sl_min(0, sl_min(rise_over(ramp_of(before), way), rise_over(ramp_of(now), way)));
    /* Along a crest, neither normal is a face's. */
    if (!before->is_ramp && !now->is_ramp) {
        fall = sl_min(0, sl_min(rise_over(before->normal, way), rise_over(now->normal, way)));
        fall = sl_max(fall, -sl_plan_length(way));
    }
    return way.z >= fall - character->climb;
}

void sl_character_keep_to_ground(sl_character *character, const sl_support *before, double length) {
    double up = sl_max(character->rules.min_up, SL_WALL_NORMAL_UP);
    double steepest = sqrt(1 - up * up) / up;
    sl_character_mark start = sl_character_mark_now(character);
    if (!sl_is_supported(&character->support) &&
        sl_character_drop(character, character->climb + 2 * steepest * length) &&
        !is_near_below(character, before)) {
        sl_character_go_back(character, start);
        sl_character_look(character);
    }
}

/* The height over its feet of the highest thing in its way that may be a step. 0 if none may. */
static double height_of_steps(const sl_character *character, const obstacles *known, sl_vec3 wanted,
                              double feet, double most) {
    double highest = 0;
    for (const sl_touch *touch = known->items; touch < known->items + known->count; touch++) {
        if (!is_in_the_way(touch, wanted) || touch->apart.normal.z < -0.5) {
            continue;
        }
        double top = touch->apart.point.z;
        if (touch->is_on_face) {
            sl_facet facet = facet_of(character, touch);
            /* A face that it would still be against when lifted is a wall. */
            sl_vec3 lifted = character->center;
            lifted.z = feet + most + sl_character_half_height(character);
            if (sl_capsule_separation(&character->shape, lifted, &facet).gap <= character->skin) {
                continue;
            }
            top = sl_max(facet.corners[0].z, sl_max(facet.corners[1].z, facet.corners[2].z));
        }
        highest = sl_max(highest, sl_min(top - feet + character->skin, most));
    }
    return highest;
}

/* Whether the ground that it has stepped onto is within a step of where it stood. */
static bool is_near_above(sl_character *character, const sl_support *before) {
    const sl_support *now = &character->support;
    sl_vec3 way = sl_sub(now->point, before->point);
    double rise = sl_max(0, rise_over(ramp_of(before), way));
    /* The point may be some way up a ramp that begins within the step. */
    rise = sl_max(rise, rise_over(ramp_of(now), way));
    sl_touch touch = {{0, now->normal, now->point}, now->face, SL_FOOTING_WALL, false, false};
    return way.z <= rise + character->climb || (!now->is_ramp && sl_is_on_step(character, &touch));
}

/* How far it is, as seen from above, from where it wanted to go. */
static double shortfall(const sl_character *character, sl_vec3 start, sl_vec3 wanted) {
    return sl_plan_length(sl_sub(sl_add(start, wanted), character->center));
}

/* Up, across and down. Returns whether it then falls short by less than that, and stands on ground
 * that it may climb. */
static bool try_step(sl_character *character, const sl_support *before, double lift, sl_vec3 wanted,
                     double most_shortfall, obstacles *known) {
    sl_vec3 start = character->center;
    sl_character_advance(character, (sl_vec3){0, 0, lift}, false, &(sl_touch){0});
    sl_character_find_touches(character);
    slide_on_ground(character, (sl_vec3){0, 0, 1}, wanted, known);
    sl_vec3 way = sl_sub(character->center, start);
    return shortfall(character, start, wanted) < most_shortfall &&
           sl_character_drop(character, way.z + character->climb + sl_plan_length(way)) &&
           is_near_above(character, before) && is_near_below(character, before);
}

/* The lowest lift that clears the step is tried first, so that a sill under a low lintel can be
 * crossed. On success, `known` is what was in the way on top. */
static bool step_up(sl_character *character, sl_character_mark start, const sl_support *before,
                    sl_vec3 wanted, obstacles *known) {
    double feet = start.center.z - sl_character_half_height(character);
    double most =
        before->point.z - feet + character->climb + sl_max(0, rise_over(ramp_of(before), wanted));
    double least = height_of_steps(character, known, wanted, feet, most);
    double least_gain = 0x1p-12 * sl_plan_length(wanted);
    double to_beat = shortfall(character, start.center, wanted) - least_gain;
    const double lifts[] = {least, most};
    sl_vec3 best = character->center;
    bool has_stepped = false;
    for (int i = 0; least > 0 && to_beat > 0 && i < 1 + (least < most); i++) {
        obstacles above;
        character->center = start.center;
        if (try_step(character, before, lifts[i], wanted, to_beat, &above)) {
            best = character->center;
            has_stepped = true;
            *known = above;
            to_beat = shortfall(character, start.center, wanted) - least_gain;
        }
    }
    character->center = best;
    return has_stepped;
}

static void walk(sl_character *character, sl_vec3 wanted) {
    sl_support before = character->support;
    sl_character_mark start = sl_character_mark_now(character);
    obstacles known;
    if (slide_on_ground(character, ramp_of(&before), wanted, &known)) {
        sl_character_mark slid = sl_character_mark_now(character);
        bool has_stepped = step_up(character, start, &before, wanted, &known);
        sl_vec3 end = character->center;
        sl_character_go_back(character, has_stepped ? start : slid);
        sl_character_go(character, end);
        for (const sl_touch *touch = known.items; touch < known.items + known.count; touch++) {
            if (is_in_the_way(touch, wanted)) {
                sl_character_note(character, touch);
            }
        }
    }
    sl_character_look(character);
    sl_character_keep_to_ground(character, &before, sl_plan_length(wanted));
}

/* Ground counts from a skin away. From near that limit, rounding could leave it in the air. */
static void settle(sl_character *character) {
    for (size_t i = 0; i < character->touches.count; i++) {
        const sl_touch *touch = &character->touches.items[i];
        if (sl_face_equals(touch->face, character->support.face) &&
            touch->apart.gap > character->skin / 2) {
            sl_character_drop(character, 2 * character->skin / touch->apart.normal.z);
            return;
        }
    }
}

static void move_a_piece(sl_character *character, sl_vec3 wanted) {
    bool may_stand = wanted.z <= 0;
    double left = 1;
    bool is_falling = may_stand && !sl_is_supported(&character->support);
    if (!may_stand || is_falling) {
        left = fly(character, wanted, may_stand);
        sl_character_look(character);
    }
    if (left > 0 && sl_is_supported(&character->support) && (wanted.x != 0 || wanted.y != 0)) {
        walk(character, sl_scale(level_part(wanted), left));
        settle(character);
    } else if (is_falling) {
        settle(character);
    }
}

static void drag_a_piece(sl_character *character, sl_vec3 wanted) {
    fly(character, wanted, false);
    sl_character_look(character);
}

/* A piece is at most a radius across, so that it follows the ground and takes one step at a time.
 */
static void move_in_pieces(sl_character *character, sl_vec3 by,
                           void (*move)(sl_character *, sl_vec3)) {
    double count = ceil(sl_max(sl_plan_length(by) / character->shape.radius,
                               fabs(by.z) / (2 * sl_character_half_height(character))));
    for (int i = 0; i < (int)count && !sl_character_must_stop(character); i++) {
        sl_character_mark start = sl_character_mark_now(character);
        move(character, sl_scale(by, 1 / count));
        if (sl_largest_coordinate(sl_sub(character->center, start.center)) == 0) {
            return;
        }
        sl_character_choose_one_way_ground(character);
        if (character->has_one_way_ground) {
            sl_character_look(character);
        }
        if (!sl_character_push_out(character, character->skin / 4)) {
            sl_character_go_back(character, start);
            sl_character_choose_one_way_ground(character);
            sl_character_look(character);
            return;
        }
    }
}

void sl_character_move(sl_character *character, sl_vec3 by) {
    move_in_pieces(character, by, move_a_piece);
}

void sl_character_drag(sl_character *character, sl_vec3 by) {
    move_in_pieces(character, by, drag_a_piece);
}

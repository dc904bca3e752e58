#include "queries/character/places/patches.h"

#include "golden_ratio.h"
#include "queries/character/liquids.h"
#include "queries/character/places/shores.h"

#include <stdlib.h>

enum {
    /* Cutting takes time for each pair of a face and a part, so a patch with more is halved. */
    MOST_FACES = 64,
    MOST_HALVINGS = 24,
    /* A round corner is then up to 8% of the radius too wide. A walk crosses such a neck. */
    QUADRANT_SIDES = 2,
};

void sl_patch_memory_free(sl_patch_memory *memory) {
    free(memory->by_face.entries);
    free(memory->patches.items);
    free(memory->polygons.items);
    free(memory->corners.items);
    free(memory->faces.items);
    free(memory->part_corners.items);
    free(memory->parts.items);
    free(memory->next_parts.items);
    free(memory->found_patches.items);
}

static uint64_t hash_of(sl_face face) {
    return (uintptr_t)face.placed * SL_GOLDEN_RATIO + (uint32_t)face.triangle;
}

void sl_patches_clear(sl_patches *patches) {
    sl_patch_memory *memory = patches->memory;
    for (size_t i = 0; i < memory->patches.count; i++) {
        if (memory->patches.items[i].path == 1) {
            sl_hash_table_set(&memory->by_face, hash_of(memory->patches.items[i].face), SL_NONE);
        }
    }
    memory->patches.count = memory->polygons.count = memory->corners.count = 0;
}

/* Keeps the polygon that has been written past the end of the corners. */
static sl_corner_run keep_corners(sl_corners *corners, size_t count) {
    corners->count += count;
    return (sl_corner_run){(uint32_t)(corners->count - count), (uint32_t)count};
}

static sl_box box_of(const sl_patches *patches, sl_corner_run polygon) {
    const sl_walker *walker = patches->walker;
    return polygon.count == 0
               ? sl_box_empty()
               : sl_plan_box(walker->axes, &patches->memory->corners.items[polygon.first],
                             polygon.count, walker->skin, walker->skin, walker->skin);
}

/* The cutting of one patch. */
typedef struct cutting {
    sl_patches *patches;
    sl_room room;
    sl_outline outline;
} cutting;

static void keep_part(void *data, size_t count) {
    const sl_patches *patches = ((const cutting *)data)->patches;
    sl_patch_memory *memory = patches->memory;
    sl_corners *corners = &memory->part_corners;
    double least_width = sl_min(patches->walker->skin, patches->half_side / 16);
    sl_walker_add_work(patches->walker, count);
    if (sl_polygon_area_vector(&corners->items[corners->count], count).z >
        least_width * least_width) {
        patches->walker->out_of_memory |=
            !SL_PUSH(memory->next_parts, keep_corners(corners, count));
    }
}

/* Whether the centre can walk up to the outline from a part of the floor that is within the radius
 * of it. Then it is a stair or a ramp, which a walker does not keep its radius from. */
static bool is_climbable(const cutting *cut, const sl_vec3 *near, size_t count) {
    const sl_outline *outline = &cut->outline;
    sl_vec3 middle = sl_corners_mean(near, count);
    sl_line longest = {0};
    for (size_t i = 0; i < count; i++) {
        sl_vec3 from = sl_lerp(middle, near[i], 0.5);
        sl_vec3 way = sl_sub(sl_nearest_on_outline(outline->corners, outline->count, from), from);
        if (sl_plan_length(way) > longest.length &&
            !sl_plan_holds(outline->corners, (size_t)outline->count, from)) {
            longest = (sl_line){from, sl_plan_direction(way), sl_plan_length(way)};
        }
    }
    return longest.length > 0 && sl_course_try(cut->patches->walker, longest) == SL_WALK_REACHED;
}

/* Replaces each part by what is left of it outside the outline. */
static void cut_parts(cutting *cut, bool may_climb) {
    sl_walker *walker = cut->patches->walker;
    sl_patch_memory *memory = cut->patches->memory;
    sl_corners *corners = &memory->part_corners;
    sl_plane planes[SL_MAX_OUTLINE_PLANES];
    int sides = cut->outline.radius > 16 * walker->skin ? QUADRANT_SIDES : 1;
    sl_cutter cutter = {planes, sl_outline_planes(&cut->outline, sides, planes), 0};
    memory->next_parts.count = 0;
    for (size_t i = 0; i < memory->parts.count && !sl_walker_must_stop(walker); i++) {
        sl_corner_run part = memory->parts.items[i];
        if (!sl_reserve_for_cut(corners, part, &cutter)) {
            walker->out_of_memory = true;
            return;
        }
        sl_walker_add_work(walker, part.count);
        size_t count;
        cutter.margin = 0;
        const sl_vec3 *near = sl_common_part(corners, part, &cutter, &count);
        if (count > 0 && may_climb && is_climbable(cut, near, count)) {
            cutter.margin = -walker->query->radius;
            sl_common_part(corners, part, &cutter, &count);
        }
        if (count == 0) {
            walker->out_of_memory |= !SL_PUSH(memory->next_parts, part);
        } else {
            cutter.margin += sl_room_margin(&cut->room);
            sl_cut_out(corners, part, &cutter, keep_part, cut);
        }
    }
    sl_corner_runs left = memory->next_parts;
    memory->next_parts = memory->parts;
    memory->parts = left;
}

/* A wall that reaches from under the knee to over the head is not worth trying to climb. */
static bool is_tall_wall(const sl_room *room, const sl_room_face *face) {
    bool is_tall = false;
    for (int i = 0; i < 3; i++) {
        is_tall |= sl_plane_distance(room->plane, face->corners[i]) >
                   sl_walker_head(room->walker) + 2 * room->walker->query->radius;
    }
    return is_tall && face->footing == SL_FOOTING_WALL;
}

/* Floors that cover this one go first, so that a climb is tried only from where a walker can be. */
static void cut_out_faces(cutting *cut) {
    const sl_walker *walker = cut->patches->walker;
    const sl_patch_memory *memory = cut->patches->memory;
    const sl_room_faces *faces = &memory->faces;
    for (size_t i = 0; i < faces->count && memory->parts.count > 0; i++) {
        if (sl_room_cover(&cut->room, &faces->items[i], &cut->outline)) {
            cut_parts(cut, false);
        }
    }
    for (int tall = 1; tall >= 0; tall--) {
        for (size_t i = 0; i < faces->count && memory->parts.count > 0; i++) {
            if (is_tall_wall(&cut->room, &faces->items[i]) == tall &&
                sl_room_touch(&cut->room, &faces->items[i], sl_walker_knee(walker),
                              sl_walker_head(walker), &cut->outline)) {
                cut_parts(cut, !tall && walker->query->radius > walker->skin);
            }
        }
    }
}

static bool cut_at_shore(void *data, const sl_outline *shore) {
    cutting *cut = data;
    cut->outline = *shore;
    cut_parts(cut, false);
    return !sl_walker_must_stop(cut->patches->walker);
}

static void cut_out_liquids(cutting *cut, sl_corner_run patch) {
    const sl_walker *walker = cut->patches->walker;
    sl_patch_memory *memory = cut->patches->memory;
    sl_visit_shores(&cut->room, &memory->corners.items[patch.first], patch.count, cut_at_shore,
                    cut);
    size_t kept = 0;
    for (size_t i = 0; i < memory->parts.count; i++) {
        sl_corner_run part = memory->parts.items[i];
        float middle[3];
        sl_from_plan(middle, walker->axes,
                     sl_corners_mean(&memory->part_corners.items[part.first], part.count));
        memory->parts.items[kept] = part;
        kept += !sl_is_too_wet(walker, middle);
    }
    memory->parts.count = kept;
}

static bool copy_corners(sl_corners *to, const sl_corners *from, sl_corner_run polygon) {
    if (!SL_RESERVE(*to, to->count + polygon.count)) {
        return false;
    }
    memcpy(&to->items[to->count], &from->items[polygon.first], polygon.count * sizeof *to->items);
    return true;
}

/* The room holds the faces around the patch. False when memory ran out. */
static bool cut_patch(cutting *cut, sl_patch *patch) {
    sl_patch_memory *memory = cut->patches->memory;
    memory->part_corners.count = memory->parts.count = 0;
    if (!copy_corners(&memory->part_corners, &memory->corners, patch->corners) ||
        !SL_PUSH(memory->parts, keep_corners(&memory->part_corners, patch->corners.count))) {
        return false;
    }
    cut_out_liquids(cut, patch->corners);
    cut_out_faces(cut);
    patch->state = SL_PATCH_CUT;
    patch->first = (uint32_t)memory->polygons.count;
    for (; patch->count < memory->parts.count; patch->count++) {
        sl_corner_run part = memory->parts.items[patch->count];
        if (!copy_corners(&memory->corners, &memory->part_corners, part)) {
            return false;
        }
        part = keep_corners(&memory->corners, part.count);
        sl_free_polygon added = {
            part, box_of(cut->patches, part), patch->face, patch->flags, patch->path, patch->count,
            false};
        if (!SL_PUSH(memory->polygons, added)) {
            return false;
        }
    }
    return true;
}

/* The upright plane that halves a box's longer side, and that side's length. */
static sl_plane halving_plane(sl_plan_axes axes, const sl_box *box, double *length) {
    sl_vec3 low = sl_to_plan(axes, box->min);
    sl_vec3 high = sl_to_plan(axes, box->max);
    sl_vec3 normal = high.x - low.x > high.y - low.y ? (sl_vec3){1, 0, 0} : (sl_vec3){0, 1, 0};
    *length = sl_dot(normal, sl_sub(high, low));
    return (sl_plane){normal, -sl_dot(normal, sl_lerp(low, high, 0.5))};
}

/* False when memory ran out. */
static bool halve_patch(sl_patches *patches, size_t index, sl_plane plane) {
    sl_patch_memory *memory = patches->memory;
    sl_corners *corners = &memory->corners;
    sl_patch whole = memory->patches.items[index];
    if (!SL_RESERVE(memory->patches, memory->patches.count + 2) ||
        !SL_RESERVE(*corners, corners->count + 2 * ((size_t)whole.corners.count + 1))) {
        return false;
    }
    for (uint32_t side = 0; side < 2; side++, plane = sl_plane_flip(plane)) {
        sl_patch half = whole;
        size_t count =
            sl_polygon_clip(&corners->items[corners->count], &corners->items[whole.corners.first],
                            whole.corners.count, plane, 0);
        half.corners = keep_corners(corners, count < 3 ? 0 : count);
        half.box = box_of(patches, half.corners);
        half.path = 2 * whole.path + side;
        memory->patches.items[memory->patches.count++] = half;
    }
    sl_patch *patch = &memory->patches.items[index];
    patch->state = SL_PATCH_HALVED;
    patch->first = (uint32_t)memory->patches.count - 2;
    patch->count = 2;
    return true;
}

static void open_patch(sl_patches *patches, size_t index) {
    sl_walker *walker = patches->walker;
    sl_patch_memory *memory = patches->memory;
    sl_patch *patch = &memory->patches.items[index];
    cutting cut = {patches, .room = {walker, .faces = &memory->faces}};
    sl_room_set_floor(&cut.room, patch->face);
    double length;
    sl_plane plane = halving_plane(walker->axes, &patch->box, &length);
    bool may_halve = length > 4 * (walker->query->radius + 4 * walker->height_tolerance) &&
                     patch->path >> MOST_HALVINGS == 0;
    if (sl_room_gather(&cut.room, &memory->corners.items[patch->corners.first],
                       patch->corners.count, may_halve ? MOST_FACES : SIZE_MAX)) {
        walker->out_of_memory |= !cut_patch(&cut, patch);
    } else if (!sl_walker_must_stop(walker)) {
        walker->out_of_memory |= !halve_patch(patches, index, plane);
    }
}

/* Adds the part of a face that is in the square. False when memory ran out. */
static bool add_patch(sl_patches *patches, const sl_candidate *candidate, int32_t next) {
    sl_patch_memory *memory = patches->memory;
    sl_vec3 center = patches->center;
    const sl_plane sides[] = {{{1, 0, 0}, -center.x},
                              {{-1, 0, 0}, center.x},
                              {{0, 1, 0}, -center.y},
                              {{0, -1, 0}, center.y}};
    sl_cutter square = {sides, 4, patches->half_side};
    sl_corner_run part = {(uint32_t)memory->corners.count, 3};
    if (!SL_RESERVE(memory->corners, memory->corners.count + 3)) {
        return false;
    }
    sl_triangle_to_plan(&memory->corners.items[part.first], patches->walker->axes,
                        candidate->triangle);
    memory->corners.count += 3;
    if (!sl_reserve_for_cut(&memory->corners, part, &square)) {
        return false;
    }
    size_t count;
    const sl_vec3 *inside = sl_common_part(&memory->corners, part, &square, &count);
    memmove(&memory->corners.items[part.first], inside, count * sizeof *inside);
    part.count = (uint32_t)count;
    memory->corners.count = part.first + count;
    sl_patch added = {part,      box_of(patches, part), candidate->face, candidate->flags,
                      .path = 1, .next = next};
    if (!sl_hash_table_reserve(&memory->by_face, 1) || !SL_PUSH(memory->patches, added)) {
        return false;
    }
    sl_hash_table_set(&memory->by_face, hash_of(added.face), (int32_t)memory->patches.count - 1);
    return true;
}

static bool list_patch(void *data, const sl_candidate *candidate) {
    sl_patches *patches = data;
    sl_walker *walker = patches->walker;
    sl_patch_memory *memory = patches->memory;
    if (!sl_is_walkable(walker, candidate)) {
        return true;
    }
    int32_t first = sl_hash_table_get(&memory->by_face, hash_of(candidate->face));
    int32_t index = first;
    while (index != SL_NONE &&
           !sl_face_equals(memory->patches.items[index].face, candidate->face)) {
        index = memory->patches.items[index].next;
    }
    if (index == SL_NONE) {
        index = (int32_t)memory->patches.count;
        walker->out_of_memory |= !add_patch(patches, candidate, first);
    }
    walker->out_of_memory |= !SL_PUSH(memory->found_patches, (uint32_t)index);
    return !sl_walker_must_stop(walker);
}

static void find_polygons(sl_patches *patches, sl_box box, bool with_reached,
                          sl_polygon_indices *found) {
    sl_walker *walker = patches->walker;
    sl_patch_memory *memory = patches->memory;
    sl_polygon_indices *stack = &memory->found_patches;
    found->count = stack->count = 0;
    sl_walker_overlap_ground(walker, box, list_patch, patches);
    while (stack->count > 0 && !sl_walker_must_stop(walker)) {
        uint32_t index = stack->items[--stack->count];
        if (!sl_boxes_touch(&memory->patches.items[index].box, &box)) {
            continue;
        }
        if (memory->patches.items[index].state == SL_PATCH_UNCUT) {
            open_patch(patches, index);
        }
        const sl_patch *patch = &memory->patches.items[index];
        sl_walker_add_work(walker, 2 + patch->count);
        for (uint32_t i = patch->first; i < patch->first + patch->count; i++) {
            if (patch->state == SL_PATCH_HALVED) {
                walker->out_of_memory |= !SL_PUSH(*stack, i);
            } else if ((with_reached || !memory->polygons.items[i].is_reached) &&
                       sl_boxes_touch(&memory->polygons.items[i].box, &box)) {
                walker->out_of_memory |= !SL_PUSH(*found, i);
            }
        }
    }
}

void sl_patches_find(sl_patches *patches, sl_box box, sl_polygon_indices *found) {
    find_polygons(patches, box, false, found);
}

int32_t sl_patches_locate(sl_patches *patches, sl_face face, sl_vec3 point,
                          sl_polygon_indices *spare) {
    const sl_patch_memory *memory = patches->memory;
    double skin = patches->walker->skin;
    find_polygons(patches, sl_plan_box(patches->walker->axes, &point, 1, skin, skin, skin), true,
                  spare);
    for (size_t i = 0; i < spare->count; i++) {
        const sl_free_polygon *polygon = &memory->polygons.items[spare->items[i]];
        if (sl_face_equals(polygon->face, face) &&
            sl_plan_holds(&memory->corners.items[polygon->corners.first], polygon->corners.count,
                          point)) {
            return (int32_t)spare->items[i];
        }
    }
    return SL_NONE;
}

#include "queries/character/places/sampler.h"

#include "queries/character/liquids.h"
#include "queries/character/places/solids.h"

bool sl_try_place(sl_sampler *draw, sl_face floor, uint32_t flags, sl_vec3 *point, double knee,
                  float feet[3]) {
    sl_walker *walker = &draw->walker;
    sl_room room = {walker, .faces = &draw->memory->reach.patches.faces};
    sl_room_set_floor(&room, floor);
    sl_walker_add_work(walker, 16);
    if (sl_room_is_too_steep(&room) || !sl_room_round(&room, *point, feet)) {
        return false;
    }
    *point = sl_to_plan(walker->axes, feet);
    if (sl_plan_length(sl_sub(*point, draw->center)) > draw->query->distance ||
        sl_is_too_wet(walker, feet)) {
        return false;
    }
    sl_place place = sl_room_try(&room, *point, knee);
    draw->has_lacked_room |= !place.fits;
    feet[walker->axes.up] = (float)(point->z + place.lift);
    return place.fits && !sl_is_off_limits(&room, flags, *point, place.lift);
}

#include "queries/character/places/shores.h"

#include "collide/volumes.h"
#include "queries/character/liquids.h"

typedef struct shore_search {
    const sl_room *room;
    double height; /* Over the floor. */
    sl_shore_visitor *visit;
    void *data;
} shore_search;

static bool try_face(void *data, const sl_triangle *triangle) {
    const shore_search *search = data;
    const sl_walker *walker = search->room->walker;
    sl_vec3 corners[3];
    sl_triangle_to_plan(corners, walker->axes, triangle);
    sl_outline shore = {.radius = walker->skin};
    return !sl_room_cut(search->room, corners, search->height - walker->skin,
                        search->height + walker->skin, &shore) ||
           search->visit(search->data, &shore);
}

bool sl_visit_shores(const sl_room *room, const sl_vec3 *corners, size_t count,
                     sl_shore_visitor *visit, void *data) {
    const sl_walker *walker = room->walker;
    float floor[3];
    sl_from_plan(floor, walker->axes, corners[0]);
    /* A visit may move the corners. */
    sl_box box = sl_plan_box(walker->axes, corners, count, 4 * walker->skin, 0, 0);
    bool going = true;
    for (int i = 0; i < walker->liquid_limit_count && going; i++) {
        const sl_liquid_limit *limit = &walker->liquid_limits[i];
        shore_search search = {room, sl_liquid_limit_height(walker, limit, floor), visit, data};
        sl_box raised = box;
        raised.min[walker->axes.up] += (float)(search.height - 4 * walker->height_tolerance);
        raised.max[walker->axes.up] += (float)(search.height + 4 * walker->height_tolerance);
        going = sl_overlap_volume_faces(walker->context, limit->kinds, raised, try_face, &search);
    }
    return going;
}

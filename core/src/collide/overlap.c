#include "collide/overlap.h"

/* Besides the box's own axes, a line can be parted from it only along their cross products. */
static bool may_touch(const sl_probe *probe, const sl_box *box) {
    if (!sl_boxes_touch(&probe->box, box)) {
        return false;
    }
    if (!probe->from) {
        return true;
    }
    sl_vec3 line = sl_sub(sl_vec3_load(probe->to), sl_vec3_load(probe->from));
    sl_vec3 offset = sl_sub(sl_box_center(box), sl_vec3_load(probe->from));
    sl_vec3 gap = sl_abs(sl_cross(line, offset));
    double rounding = 0x1p-40 * (sl_largest_coordinate(offset) + sl_box_size(box));
    sl_vec3 half = sl_add(sl_box_half_size(box), (sl_vec3){rounding, rounding, rounding});
    line = sl_abs(line);
    return (gap.x <= half.y * line.z + half.z * line.y) &
           (gap.y <= half.z * line.x + half.x * line.z) &
           (gap.z <= half.x * line.y + half.y * line.x);
}

static bool visit_box(const sl_probe *probe, const sl_mover *mover) {
    sl_triangle triangles[SL_BOX_TRIANGLES];
    sl_mover_box_triangles(mover, triangles);
    for (int i = 0; i < SL_BOX_TRIANGLES; i++) {
        if (!probe->visit(probe->context, &(sl_facet){triangles[i], mover, SL_NONE, i})) {
            return false;
        }
    }
    return true;
}

/* Triangles are placed only when a query comes near them, so a move costs the same for any mesh. */
static bool visit_mesh(const sl_world *world, const sl_probe *probe, const sl_mover *mover) {
    int32_t first = (int32_t)world->description.objects[mover->state.mesh].first_triangle;
    for (uint32_t cursor = 0; cursor < mover->mesh_tree.node_count;) {
        const sl_box_node *node = &mover->mesh_tree.nodes[cursor];
        sl_box placed = sl_mover_place_box(mover, &node->box);
        bool touches = may_touch(probe, &placed);
        cursor = touches ? cursor + 1 : node->end;
        if (touches && node->item != SL_NONE) {
            int32_t index = first + node->item;
            sl_facet facet = {sl_mover_place_triangle(mover, &world->triangles[index]), mover,
                              index, 0};
            if (!probe->visit(probe->context, &facet)) {
                return false;
            }
        }
    }
    return true;
}

static bool visit_mover(const sl_world *world, const sl_probe *probe, const sl_mover *mover) {
    if (!(mover->state.flags & probe->flags) || !(mover->state.layers & probe->layers) ||
        !may_touch(probe, &mover->bounds) ||
        (probe->ignores && probe->ignores(probe->context, mover))) {
        return true;
    }
    return mover->state.mesh == SL_NONE ? visit_box(probe, mover) : visit_mesh(world, probe, mover);
}

bool sl_probe_movers(const sl_world *world, const sl_probe *probe) {
    if (!sl_has_solid_movers(world)) {
        return true;
    }
    const sl_mover_set *crowd = &world->changes->crowd;
    int32_t stack[SL_MOVING_TREE_MAX_HEIGHT + 1];
    stack[0] = crowd->solids.root;
    for (size_t waiting = 1; waiting > 0;) {
        const sl_moving_node *node = &crowd->solids.nodes.all.items[stack[--waiting]];
        if (!may_touch(probe, &node->box)) {
            continue;
        }
        if (node->height > 0) {
            stack[waiting++] = node->children[0];
            stack[waiting++] = node->children[1];
        } else if (!visit_mover(world, probe, &crowd->movers.all.items[node->children[0]])) {
            return false;
        }
    }
    return true;
}

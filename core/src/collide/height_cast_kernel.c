/* One shape against a height field, and batches of segments against all of them. */
#include "collide/height_tests.h"

bool WIDE_NAME(sl_cast_heights)(const sl_height_cast *cast) {
    sl_cell_ray ray;
    if (!cell_ray_begin(&ray, cast->placed, cast->from, cast->to, cast->half_size)) {
        return sl_work_add(cast->work, 2);
    }
    bool going = true;
    while (going && ray.depth > 0) {
        sl_square square = sl_square_of(ray.tree, ray.stack[--ray.depth]);
        if (cast->fraction) {
            cell_ray_limit(&ray, *cast->fraction);
        }
        if (square.level > 0) {
            cell_ray_open(&ray, square, sl_square_node(ray.tree, square));
            going = sl_work_add(cast->work, 1);
        } else {
            going = visit_block(cast->placed, square, cell_ray_test_block(&ray, square), cast->work,
                                cast->visit, cast->data);
        }
    }
    return going;
}

/* Batches. Lines advance in a wave, as in wave.h, and each fetches its next square a turn ahead. */

WIDE_INLINE uint32_t test_tiles(const sl_bvh_node *node, const void *shape) {
    const sl_ray *ray = shape;
    uint32_t touched = 0;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        wide entry;
        touched |= boxes_touched(node, ray, ray->limit, lane, &entry) << lane;
    }
    return touched;
}

static const float *origin_of(const sl_terrain_cast *cast, size_t item) {
    return &cast->segments.origins[cast->segments.origin_step * item];
}

static bool enter_tile(const sl_terrain_cast *cast, sl_height_line *line,
                       const sl_placed_mesh *placed) {
    if (!sl_filter_accepts_mesh(cast->context, cast->filter, line->item, placed) ||
        !cell_ray_begin(&line->in_tile, placed, sl_vec3_load(origin_of(cast, line->item)),
                        sl_vec3_load(&cast->segments.targets[3 * line->item]),
                        (sl_vec3){0, 0, 0})) {
        return false;
    }
    if (cast->fractions) {
        cell_ray_limit(&line->in_tile, cast->fractions[line->item]);
    }
    return true;
}

static bool is_wanted(const sl_terrain_cast *cast, size_t item) {
    return cast->statuses[item] <= (cast->fractions ? SL_SIGHT_BLOCKED : SL_SIGHT_CLEAR);
}

static bool enter_next_tile(const sl_terrain_cast *cast, sl_height_line *line) {
    line->in_world.limit = cast->fractions ? limit_after(cast->fractions[line->item]) : 1;
    int32_t tile;
    do {
        tile = sl_bvh_next(&line->tiles, test_tiles, &line->in_world);
    } while (sl_work_add(&cast->context->scratch->work, 2) && tile != SL_NONE &&
             !enter_tile(cast, line, &cast->context->world->fixed.meshes[tile]));
    return line->in_tile.depth > 0;
}

/* Gives a line whose stack is empty another tile, or else another segment. Returns false if there
 * is none. */
static bool refill(const sl_terrain_cast *cast, sl_height_line *line, size_t *next_item) {
    const sl_terrain *terrain = &cast->context->world->terrain;
    bool busy = terrain->count > 1 && line->item < cast->segments.count &&
                is_wanted(cast, line->item) && enter_next_tile(cast, line);
    while (!busy && *next_item < cast->segments.count &&
           sl_work_add(&cast->context->scratch->work, 1)) {
        line->item = (*next_item)++;
        if (!is_wanted(cast, line->item)) {
            continue;
        }
        if (terrain->count == 1) {
            busy = enter_tile(cast, line, terrain->tiles->placed);
        } else {
            ray_prepare(&line->in_world, load_point(origin_of(cast, line->item)),
                        load_point(&cast->segments.targets[3 * line->item]));
            line->in_world.limit = 1;
            sl_bvh_begin(&line->tiles, terrain->tree, test_tiles, &line->in_world);
            busy = enter_next_tile(cast, line);
        }
    }
    return busy;
}

typedef struct step {
    sl_height_line *line;
    sl_square square;
} step;

typedef struct step_list {
    step steps[SL_HEIGHT_WAVE_LINES + 1];
    size_t count;
} step_list;

/* What each line does next. */
typedef struct wave_plan {
    step_list at_nodes, at_blocks, idle;
} wave_plan;

/* Takes the line's next square, with no branch. */
WIDE_INLINE void plan_step(wave_plan *plan, sl_height_line *line) {
    sl_cell_ray *ray = &line->in_tile;
    bool busy = ray->depth > 0;
    ray->depth -= busy;
    step next = {line, sl_square_of(ray->tree, ray->stack[ray->depth] & -(uint32_t)busy)};
    plan->at_nodes.steps[plan->at_nodes.count] = next;
    plan->at_blocks.steps[plan->at_blocks.count] = next;
    plan->idle.steps[plan->idle.count].line = line;
    plan->at_nodes.count += next.square.level > 0;
    plan->at_blocks.count += busy & (next.square.level == 0);
    plan->idle.count += !busy;
}

WIDE_INLINE void fetch_squares(const wave_plan *plan) {
    for (const step *at = plan->at_nodes.steps; at < plan->at_nodes.steps + plan->at_nodes.count;
         at++) {
        const sl_height_node *node = sl_square_node(at->line->in_tile.tree, at->square);
        __builtin_prefetch(node->low);
        __builtin_prefetch(node->high);
    }
    for (const step *at = plan->at_blocks.steps; at < plan->at_blocks.steps + plan->at_blocks.count;
         at++) {
        const sl_height_tree *tree = at->line->in_tile.tree;
        size_t first =
            sl_cell_index(tree, SL_BLOCK_SIDE * at->square.column, SL_BLOCK_SIDE * at->square.row);
        __builtin_prefetch(sl_sample_address(tree, first));
        __builtin_prefetch(sl_sample_address(tree, first + SL_BAND_ROWS * SL_BAND_ROWS - 1));
    }
}

WIDE_INLINE void take_steps(const sl_terrain_cast *cast, const wave_plan *plan, wave_plan *next) {
    for (size_t i = 0; i < plan->at_nodes.count; i++) {
        const step *at = &plan->at_nodes.steps[i];
        sl_cell_ray *ray = &at->line->in_tile;
        cell_ray_open(ray, at->square, sl_square_node(ray->tree, at->square));
    }
    uint32_t touched[SL_HEIGHT_WAVE_LINES];
    for (size_t i = 0; i < plan->at_blocks.count; i++) {
        const step *at = &plan->at_blocks.steps[i];
        touched[i] = cell_ray_test_block(&at->line->in_tile, at->square);
    }
    for (size_t i = 0; i < plan->at_nodes.count; i++) {
        plan_step(next, plan->at_nodes.steps[i].line);
    }
    for (size_t i = 0; i < plan->at_blocks.count; i++) {
        const step *at = &plan->at_blocks.steps[i];
        sl_cell_ray *ray = &at->line->in_tile;
        if (touched[i] != 0) {
            *cast->item = at->line->item;
            if (!visit_block(ray->placed, at->square, touched[i], &cast->context->scratch->work,
                             cast->visit, cast->data)) {
                ray->depth = 0;
            } else if (cast->fractions) {
                cell_ray_limit(ray, cast->fractions[at->line->item]);
            }
        }
        plan_step(next, at->line);
    }
}

void WIDE_NAME(sl_cast_terrain)(const sl_terrain_cast *cast,
                                sl_height_line lines[SL_HEIGHT_WAVE_LINES]) {
    wave_plan plans[2];
    plans->at_nodes.count = plans->at_blocks.count = plans->idle.count = 0;
    for (size_t i = 0; i < SL_HEIGHT_WAVE_LINES && i < cast->segments.count; i++) {
        lines[i].item = SIZE_MAX;
        lines[i].in_tile.depth = 0;
        plans->idle.steps[plans->idle.count++].line = &lines[i];
    }
    size_t next_item = 0;
    for (size_t turn = 0;; turn ^= 1) {
        wave_plan *plan = &plans[turn];
        wave_plan *next = &plans[turn ^ 1];
        fetch_squares(plan);
        while (plan->idle.count > 0) {
            sl_height_line *line = plan->idle.steps[--plan->idle.count].line;
            if (refill(cast, line, &next_item)) {
                plan_step(plan, line);
            }
        }
        size_t steps = plan->at_nodes.count + plan->at_blocks.count;
        if (steps == 0 || !sl_work_add(&cast->context->scratch->work, steps)) {
            return;
        }
        next->at_nodes.count = next->at_blocks.count = next->idle.count = 0;
        take_steps(cast, plan, next);
    }
}

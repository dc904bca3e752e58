/* Many rays against the placements of shared meshes. A large world's nodes are seldom in the cache,
 * so rays advance in a wave, as in wave.h: each asks for its next node, and the others take their
 * steps while that arrives. One traversal stack serves both levels of the tree. */
#include "collide/ray_cast.h"
#include "collide/ray_tests.h"

enum {
    SLOTS = 32,
    DEPTH = 2 * (SL_BVH_MAX_DEPTH + 2),
    CACHE_LINE = 64,
};

/* What a ray looks at next. In this order, it follows from the level and a child's leaf bit. */
enum {
    WORLD_NODE,
    PLACEMENT,
    MESH_NODE,
    MESH_LEAF,
    STEP_KINDS,
};

typedef struct slot {
    sl_ray rays[2];                 /* In world space, and in that of the mesh that it is in. */
    const char *arrays[STEP_KINDS]; /* Of nodes, entries and leaves. */
    const void *next;               /* One of those. */
    sl_ray_cast *cast;
    const sl_placed_mesh *placed;
    const sl_triangle_tree *tree; /* Of its mesh. */
    uint32_t depth;
    uint32_t entry_depth; /* The frames above this are of the mesh. UINT32_MAX outside one. */
    sl_bvh_frame frames[DEPTH];
} slot;

typedef struct slot_list {
    slot *slots[SLOTS];
    size_t count;
} slot_list;

WIDE_INLINE void open_node(slot *self, const sl_bvh_node *node, uint32_t index, const sl_ray *ray) {
    uint32_t touched = 0;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        wide entry;
        touched |= boxes_touched(node, ray, self->rays->limit, lane, &entry) << lane;
    }
    self->frames[self->depth + 1] = (sl_bvh_frame){index, touched};
    self->depth += touched != 0;
}

WIDE_INLINE void step_nodes(const slot_list *list, int kind) {
    for (size_t i = 0; i < list->count; i++) {
        slot *self = list->slots[i];
        const sl_bvh_node *node = self->next;
        open_node(self, node, (uint32_t)(node - (const sl_bvh_node *)self->arrays[kind]),
                  &self->rays[kind == MESH_NODE]);
    }
}

WIDE_INLINE float4 to_mesh_space(const sl_mesh_entry *entry, float4 offset) {
    return load_point(entry->columns[0]) * offset[0] + load_point(entry->columns[1]) * offset[1] +
           load_point(entry->columns[2]) * offset[2];
}

/* Follows a visit that may have ended the cast, or shortened it. */
WIDE_INLINE void after_visit(slot *self, bool going) {
    self->rays->limit = limit_after(self->cast->fraction);
    self->depth = going ? self->depth : 0;
}

/* Takes each ray into its mesh's space, where a fraction means what it does in the world's. */
WIDE_INLINE void step_placements(const slot_list *list, const sl_world_data *world) {
    for (size_t i = 0; i < list->count; i++) {
        slot *self = list->slots[i];
        const sl_mesh_entry *entry = self->next;
        sl_ray_cast *cast = self->cast;
        if (!(entry->flags & cast->filter->flags) || !(entry->layers & cast->filter->layers)) {
            continue;
        }
        self->placed = &world->fixed.meshes[entry - world->fixed.entries];
        float4 origin = load_point(entry->origin);
        float4 from = load4(self->rays->origin) - origin;
        float4 to = load_point(self->rays->target) - origin;
        float reach = entry->slope * sl_maxf(largest_of(abs4(from)), largest_of(abs4(to)));
        float padding = entry->padding + 0x1p-21F * reach;
        if (!(padding <= 0x1p10F)) {
            /* The numbers are too large for floats, or the placement has no inverse. */
            after_visit(self, !sl_filter_accepts_mesh(cast->context, cast->filter, cast->item,
                                                      self->placed) ||
                                  WIDE_NAME(sl_cast_mesh)(cast, self->placed));
            continue;
        }
        ray_prepare(&self->rays[1], to_mesh_space(entry, from), to_mesh_space(entry, to));
        ray_pad(&self->rays[1], (float4){padding, padding, padding, 0});
        const sl_triangle_tree *tree = world->shared_meshes[entry->mesh].trees;
        self->tree = tree;
        self->arrays[MESH_NODE] = (const char *)tree->nodes;
        self->arrays[MESH_LEAF] = (const char *)tree->leaves;
        self->entry_depth = self->depth;
        open_node(self, tree->nodes, 0, &self->rays[1]);
    }
}

static void visit_triangles(slot *self, uint32_t possible) {
    sl_ray_cast *cast = self->cast;
    if (!sl_filter_accepts_mesh(cast->context, cast->filter, cast->item, self->placed)) {
        self->depth = self->entry_depth;
        return;
    }
    after_visit(self, sl_visit_placed_triangles(cast, self->placed, self->next, possible));
}

WIDE_INLINE void step_leaves(const slot_list *list) {
    slot *met[SLOTS];
    uint32_t possible[SLOTS];
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        slot *self = list->slots[i];
        self->rays[1].limit = self->rays->limit;
        met[count] = self;
        possible[count] = leaf_crossed(self->tree, self->next, &self->rays[1], UINT32_MAX).possible;
        count += possible[count] != 0;
    }
    for (size_t i = 0; i < count; i++) {
        const sl_triangle_leaf *leaf = met[i]->next;
        const sl_placed_mesh *placed = met[i]->placed;
        __builtin_prefetch(placed);
        __builtin_prefetch(&placed->placement);
        __builtin_prefetch(&placed->placement.rows[11]);
        __builtin_prefetch(leaf->triangles);
    }
    for (size_t i = 0; i < count; i++) {
        visit_triangles(met[i], possible[i]);
    }
}

/* Takes the next child from a stack that is not empty. */
WIDE_INLINE int take_child(slot *self) {
    static const size_t sizes[STEP_KINDS] = {sizeof(sl_bvh_node), sizeof(sl_mesh_entry),
                                             sizeof(sl_bvh_node), sizeof(sl_triangle_leaf)};
    sl_bvh_frame *frame = &self->frames[self->depth];
    uint32_t in_mesh = self->depth > self->entry_depth;
    self->entry_depth |= in_mesh - 1;
    const sl_bvh_node *nodes = (const sl_bvh_node *)self->arrays[MESH_NODE * in_mesh];
    uint32_t child = nodes[frame->node].children[__builtin_ctz(frame->untried)];
    frame->untried &= frame->untried - 1;
    self->depth -= frame->untried == 0;
    int kind = (int)(MESH_NODE * in_mesh + (child >= SL_BVH_LEAF));
    self->next = self->arrays[kind] + sizes[kind] * (child & ~SL_BVH_LEAF);
    __builtin_prefetch(self->next);
    return kind;
}

WIDE_INLINE void start(slot *self, sl_ray_cast *cast, const sl_fixed_meshes *fixed) {
    self->cast = cast;
    self->entry_depth = UINT32_MAX;
    self->next = fixed->tree;
    ray_prepare(self->rays, load_point(cast->from), load_point(cast->to));
    self->rays->limit = limit_after(cast->fraction);
}

WIDE_INLINE void prefetch_all(const slot_list *list, size_t bytes) {
    for (size_t i = 0; i < list->count; i++) {
#pragma GCC unroll 16
        for (size_t at = CACHE_LINE; at < bytes; at += CACHE_LINE) {
            __builtin_prefetch((const char *)list->slots[i]->next + at);
        }
    }
}

void WIDE_NAME(sl_cast_shared)(sl_ray_cast *casts, size_t count) {
    const sl_context *context = casts->context;
    const sl_fixed_meshes *fixed = &context->world->fixed;
    /* These are not the scratch's, since a visit may cast rays of its own. */
    slot slots[SLOTS];
    slot_list busy = {.count = count < SLOTS ? count : SLOTS};
    for (size_t i = 0; i < busy.count; i++) {
        busy.slots[i] = &slots[i];
        slots[i].arrays[WORLD_NODE] = (const char *)fixed->tree;
        slots[i].arrays[PLACEMENT] = (const char *)fixed->entries;
        slots[i].depth = 0;
    }
    for (size_t started = 0; busy.count > 0 && sl_work_add(&context->scratch->work, busy.count);) {
        slot_list lists[STEP_KINDS];
        for (int kind = 0; kind < STEP_KINDS; kind++) {
            lists[kind].count = 0;
        }
        size_t kept = 0;
        for (size_t i = 0; i < busy.count; i++) {
            slot *self = busy.slots[i];
            slot_list *list = &lists[WORLD_NODE];
            if (self->depth > 0) {
                list = &lists[take_child(self)];
            } else if (started < count) {
                start(self, &casts[started++], fixed);
            } else {
                continue;
            }
            list->slots[list->count++] = busy.slots[kept++] = self;
        }
        busy.count = kept;
        prefetch_all(&lists[WORLD_NODE], offsetof(sl_bvh_node, layers));
        step_nodes(&lists[MESH_NODE], MESH_NODE);
        step_leaves(&lists[MESH_LEAF]);
        step_placements(&lists[PLACEMENT], context->world);
        step_nodes(&lists[WORLD_NODE], WORLD_NODE);
    }
}

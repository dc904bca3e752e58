#include "command.h"
#include "fail.h"
#include "volumes.h"

/* Cells whose pointer is NULL stay empty. */
typedef struct part {
    const char *kind;
    size_t index;
    const char *name;
    const int32_t *system;
    uint32_t flags;
    const char *const *flag_names;
    const uint32_t *layers;
    const int32_t *clusters;
    const size_t *triangles;
    const sl_box *bounds;
    sl_optional_index ground_of;
    const size_t *members;
    const float *target;
    sl_keys keys;
} part;

/* By bit. */
static const char *const cluster_flags[] = {"parent-visible", "visible-from-parent", NULL};
static const char *const portal_flags[] = {"door", "keep-winding", NULL};
static const char *const volume_kinds[] = {"none", "water", "slime", "lava", "trigger", NULL};
static const char *const world_flags[] = {"z-up",    "y-up",      "ff7-wm0", "ff7-wm2",
                                          "ff7-wm3", "ff7-field", NULL};

static void put_part(cli_table *table, const part *row) {
    cli_put_text(table, row->kind);
    cli_put_integer(table, (int64_t)row->index);
    cli_put_text(table, row->name);
    row->system ? cli_put_integer(table, *row->system) : cli_put_nothing(table, 1);
    cli_put_flags(table, row->flags, row->flag_names);
    row->layers ? cli_put_integer(table, *row->layers) : cli_put_nothing(table, 1);
    cli_put_index(table, row->clusters ? row->clusters[0] : SL_NONE);
    cli_put_index(table, row->clusters ? row->clusters[1] : SL_NONE);
    row->triangles ? cli_put_integer(table, (int64_t)*row->triangles) : cli_put_nothing(table, 1);
    if (row->bounds) {
        cli_put_floats(table, row->bounds->min, 3);
        cli_put_floats(table, row->bounds->max, 3);
    } else {
        cli_put_nothing(table, 6);
    }
    row->ground_of.set ? cli_put_integer(table, row->ground_of.value) : cli_put_nothing(table, 1);
    row->members ? cli_put_integer(table, (int64_t)*row->members) : cli_put_nothing(table, 1);
    /* The row goes on only in a world with volumes or keys. */
    if (table->position > 0) {
        row->target ? cli_put_floats(table, row->target, 3) : cli_put_nothing(table, 3);
        cli_put_keys(table, row->keys);
    }
}

static void put_structure(cli_table *table, const sl_description *world) {
    for (size_t i = 0; i < world->system_count; i++) {
        const sl_system_info *system = &world->systems[i];
        put_part(table, &(part){"system", i, system->name, .system = &system->parent});
    }
    for (size_t i = 0; i < world->cluster_count; i++) {
        const sl_cluster_info *cluster = &world->clusters[i];
        part row = {"cluster",
                    i,
                    cluster->name,
                    &cluster->system,
                    .bounds = &cluster->bounds,
                    .flags = cluster->flags,
                    .flag_names = cluster_flags};
        put_part(table, &row);
    }
    for (size_t i = 0; i < world->portal_count; i++) {
        const sl_portal_info *portal = &world->portals[i];
        part row = {"portal",
                    i,
                    portal->name,
                    .clusters = portal->clusters,
                    .bounds = &portal->bounds,
                    .flags = portal->flags,
                    .flag_names = portal_flags};
        put_part(table, &row);
    }
    for (size_t i = 0; i < world->object_count; i++) {
        const sl_object_info *object = &world->objects[i];
        size_t triangles = object->triangle_count;
        part row = {"object",
                    i,
                    object->name,
                    &object->system,
                    .layers = &object->layers,
                    .triangles = &triangles,
                    .bounds = &object->bounds,
                    .flags = object->flags,
                    .flag_names = cli_object_flag_names,
                    .ground_of = object->ground_of,
                    .keys = sl_keys_of(world->object_keys, (int32_t)i)};
        put_part(table, &row);
    }
}

static void put_volumes(cli_table *table, const sl_description *world) {
    for (size_t i = 0; i < world->volume_count; i++) {
        const sl_volume_info *volume = &world->volumes[i];
        size_t triangles = volume->triangle_count;
        part row = {"volume",
                    i,
                    volume->name,
                    .triangles = &triangles,
                    .bounds = &volume->bounds,
                    .flags = volume->kind <= SL_VOLUME_TRIGGER ? 1U << volume->kind : 0,
                    .flag_names = volume_kinds,
                    .target = volume->target,
                    .keys = sl_keys_of(world->volume_keys, (int32_t)i)};
        put_part(table, &row);
    }
}

static void put_collections(cli_table *table, const sl_description *world) {
    for (size_t i = 0; i < world->tfrag_block_count; i++) {
        size_t count = world->tfrag_blocks[i].tfrag_count;
        put_part(table, &(part){"tfrag-block", i, world->tfrag_blocks[i].name, .members = &count});
    }
    for (size_t i = 0; i < world->billboard_set_count; i++) {
        const sl_billboard_set_info *set = &world->billboard_sets[i];
        put_part(table, &(part){"billboard-set", i, set->name, .members = &set->count});
    }
}

static void put_names(cli_table *table, const char *kind, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (*names[i]) {
            put_part(table, &(part){kind, i, .name = names[i]});
        }
    }
}

static sl_status run_describe(cli_run *run, sl_error *error) {
    SL_TRY(cli_describe(run, error));
    const sl_description *world = &run->description;
    cli_table *table = &run->table;
    cli_table_columns(table, "kind,index,name,system,flags,layers,cluster_a,cluster_b,triangles,"
                             "min_x,min_y,min_z,max_x,max_y,max_z,ground_of,members");
    if (world->volume_count + world->object_keys.count > 0) {
        cli_table_columns(table, "target_x,target_y,target_z,keys");
    }
    part whole = {"world",
                  0,
                  run->world,
                  .triangles = &world->triangle_count,
                  .bounds = &world->bounds,
                  .flags = (world->up == SL_AXIS_Y ? 2U : 1U) |
                           (world->ff7 && world->ff7 <= SL_FF7_FIELD ? 2U << world->ff7 : 0U),
                  .flag_names = world_flags};
    put_part(table, &whole);
    put_structure(table, world);
    put_volumes(table, world);
    put_collections(table, world);
    put_names(table, "surface", world->surface_names, world->surface_count);
    put_names(table, "layer", world->layer_names, SL_LAYER_COUNT);
    put_names(table, "warning", world->warnings, world->warning_count);
    return SL_OK;
}

const cli_command cli_describe_command = {
    .name = "describe",
    .operands = CLI_WORLD,
    .summary = "A world's parts, with the names behind their indices.",
    .details =
        "There is a row for the world, then for each system, cluster, portal, object, volume,\n"
        "tfrag block, billboard set, surface, named layer and warning. The column system is\n"
        "where a part belongs, and -1 is outdoors. The column keys has what the level's file\n"
        "says of an object or volume, such as a spawn point's angle, as JSON.",
    .example = "sightline describe sample --format json",
    .options = {cli_instance_options},
    .run = run_describe,
};

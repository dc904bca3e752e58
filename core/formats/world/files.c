/* Placing other files in a world. Every placement of a file shares its meshes. */
#include "world_file.h"

#include "ff7/ff7.h"

#include "common/engines.h"
#include "common/placed.h"
#include "common/roles.h"

#include <stdlib.h>

/* One entry of "files", while its parts are copied. */
typedef struct placing {
    sl_world_file *world;
    sl_draft *draft;
    sl_materials materials;
    const char *source;
    const char *prefix;
    const double *placement;
    int32_t system;
    int32_t first_cluster;
} placing;

static sl_included_file include_entry(sl_world_file *world, const sl_json *entry) {
    bool known =
        sl_json_check_keys(entry, "path system prefix up winding height_map story_state walkmesh "
                                  "placements overrides " SL_PLACEMENT_KEYS " " SL_OBJECT_KEYS);
    return known ? sl_include_file(world, entry, "path") : (sl_included_file){0};
}

void sl_adopt_first_axis(sl_world_file *world, const sl_json *root) {
    sl_json list = sl_json_member(root, "files");
    sl_json first = sl_json_item(&list, 0);
    const sl_scene *scene = world->up_stated ? NULL : include_entry(world, &first).scene;
    if (scene) {
        world->draft->scene.up = sl_read_up(&first, scene->up);
    }
}

void sl_read_files_of(sl_world_file *world, const sl_json *entry) {
    sl_note_unit(world, entry, include_entry(world, entry));
    if (sl_json_has(entry, "walkmesh")) {
        sl_note_unit(world, entry, sl_include_file(world, entry, "walkmesh"));
    }
}

static void relocate(const placing *place, const char **name, const char **source,
                     const double **placement, int32_t *system) {
    if (*place->prefix) {
        *name = sl_draft_text(place->draft, "%s%s", place->prefix, *name ? *name : "");
    }
    *source = sl_draft_text(place->draft, "%s: %s", place->source, *source);
    *placement = sl_compose_placements(place->draft, place->placement, *placement);
    *system = place->system;
}

static void place_portal(const placing *place, sl_portal portal) {
    relocate(place, &portal.name, &portal.source, &portal.placement, &portal.system);
    for (int side = 0; side < 2 && portal.clusters_stated; side++) {
        portal.clusters[side] += portal.clusters[side] == SL_NONE ? 0 : place->first_cluster;
    }
    sl_draft_add_portal(place->draft, &portal);
}

static void place_object(const placing *place, sl_object object) {
    relocate(place, &object.name, &object.source, &object.placement, &object.system);
    if (object.height_field) {
        /* Its file has Y up, but a scene's height field has the scene's axis. */
        object.placement = sl_compose_placements(
            place->draft, object.placement, sl_quarter_turn(place->draft->scene.up, SL_AXIS_Y));
    }
    if (object.cluster_count > 0) {
        int32_t *clusters = sl_draft_allocate(place->draft, object.cluster_count, sizeof *clusters);
        for (size_t i = 0; clusters && i < object.cluster_count; i++) {
            clusters[i] = object.clusters[i] + place->first_cluster;
        }
        object.clusters = clusters;
    }
    sl_add_by_material(place->world, &place->materials, object);
}

static void place_parts(sl_world_file *world, const sl_json *entry, const placing *place,
                        const sl_scene *scene) {
    sl_draft *draft = place->draft;
    for (size_t i = 0; i < scene->cluster_count && sl_ok(&draft->error); i++) {
        sl_cluster cluster = scene->clusters[i];
        relocate(place, &cluster.name, &cluster.source, &cluster.placement, &cluster.system);
        sl_draft_add_cluster(draft, &cluster);
    }
    for (size_t i = 0; i < scene->portal_count && sl_ok(&draft->error); i++) {
        place_portal(place, scene->portals[i]);
    }
    for (size_t i = 0; i < scene->volume_count && sl_ok(&draft->error); i++) {
        sl_volume volume = scene->volumes[i];
        relocate(place, &volume.name, &volume.source, &volume.placement, &volume.system);
        sl_draft_add_volume(draft, &volume);
    }
    for (size_t i = 0; i < scene->tfrag_block_count && sl_ok(&draft->error); i++) {
        sl_tfrag_block block = scene->tfrag_blocks[i];
        relocate(place, &block.name, &block.source, &block.placement, &block.system);
        block.first_object.value += block.first_object.set ? (int32_t)draft->objects.count : 0;
        sl_draft_add_tfrag_block(draft, &block);
    }
    for (size_t i = 0; i < scene->object_count; i++) {
        if (!sl_spend_edits(world, entry, scene->objects[i].cluster_count)) {
            return;
        }
        place_object(place, scene->objects[i]);
    }
}

/* A navigation mesh's climb is scaled as its heights are. */
static void adopt_step(const placing *place, const sl_scene *scene) {
    sl_draft *draft = place->draft;
    if (scene->step > 0 && sl_ok(&draft->error)) {
        sl_scene systems = {.systems = draft->systems.items, .system_count = draft->systems.count};
        sl_placement whole = sl_placement_in_world(&systems, place->system, place->placement);
        const double *row = &whole.rows[draft->scene.up == SL_AXIS_Y ? 4 : 8];
        double scale = sl_length((sl_vec3){row[0], row[1], row[2]});
        draft->scene.step = fmaxf(draft->scene.step, (float)(scale * scene->step));
    }
}

/* A file with an unusual up axis was turned upright as it was read. That is undone if its entry
 * states an axis, or places it so that it stands upright anyway. */
static const double *undo_upright_turn(sl_world_file *world, const sl_json *entry,
                                       const double *placement, const double *turn) {
    const double inverse[12] = {turn[0], turn[4], turn[8], 0,       turn[1],  turn[5],
                                turn[9], 0,       turn[2], turn[6], turn[10], 0};
    const double *undone = sl_compose_placements(
        world->draft, placement, sl_draft_copy(world->draft, inverse, 12, sizeof *inverse));
    sl_scene systems = {.systems = world->draft->systems.items,
                        .system_count = world->draft->systems.count};
    sl_placement whole = sl_placement_in_world(&systems, sl_read_system_of(world, entry), undone);
    sl_vec3 declared = {whole.rows[1], whole.rows[5], whole.rows[9]};
    double rise = world->draft->scene.up == SL_AXIS_Y ? declared.y : declared.z;
    return sl_json_has(entry, "up") || rise > sqrt(0.5) * sl_length(declared) ? undone : placement;
}

/* To the world's axes and unit. */
static const double *read_conversion(sl_world_file *world, const sl_json *entry,
                                     sl_included_file file) {
    if (world->engine && file.is_mesh_file) {
        return sl_engine_conversion(world->draft, world->engine, sl_read_up(entry, file.scene->up),
                                    file.metres_per_unit);
    }
    sl_axis world_up = world->draft->scene.up;
    sl_axis up =
        sl_read_up(entry, world->up_stated && file.follows_world ? world_up : file.scene->up);
    const double *turn = sl_quarter_turn(file.is_navmesh ? file.scene->up : up, world_up);
    return sl_compose_placements(world->draft, turn, sl_unit_conversion(world, entry, file));
}

static const double *read_file_placement(sl_world_file *world, const sl_json *entry,
                                         sl_included_file file) {
    const double *adapted = read_conversion(world, entry, file);
    const double *placement =
        sl_compose_placements(world->draft, sl_read_placement(entry), adapted);
    return file.upright_turn ? undo_upright_turn(world, entry, placement, file.upright_turn)
                             : placement;
}

/* Its meshes become the ground, in place of the level's objects from `first_object` on. */
static void place_walkmesh(sl_world_file *world, const sl_json *entry, placing place,
                           const sl_scene *scene, size_t first_object) {
    for (size_t i = first_object; i < world->draft->objects.count; i++) {
        world->draft->objects.items[i].flags &=
            ~(uint32_t)(SL_OBJECT_GROUND | SL_OBJECT_NAMED_WALK);
    }
    for (size_t i = 0; i < scene->object_count && sl_spend_edits(world, entry, 1); i++) {
        sl_object object = scene->objects[i];
        object.flags = SL_OBJECT_WALK | (object.flags & SL_OBJECT_TWO_SIDED);
        object.cluster_count = 0;
        if (sl_object_has_triangles(&object)) {
            place_object(&place, object);
        }
    }
}

/* An entry's file and its walkmesh, which may be missing, each with the entry's placement. */
typedef struct entry_files {
    const sl_scene *scenes[2];
    const double *placements[2];
} entry_files;

/* A row turns and scales what the entry has, and its position is added to the entry's. */
static const double *place_by_row(sl_draft *draft, const sl_placement *row, const double *own) {
    if (!row) {
        return own;
    }
    sl_placement turned = sl_placement_compose(row->rows, own);
    for (int i = 3; i < 12; i += 4) {
        turned.rows[i] = row->rows[i] + (own ? own[i] : 0);
    }
    return sl_draft_copy(draft, turned.rows, 12, sizeof *turned.rows);
}

/* `row` may be NULL. */
static void place_once(const sl_json *entry, placing place, const entry_files *files,
                       const sl_placement *row) {
    size_t first_object = place.draft->objects.count;
    place.first_cluster = (int32_t)place.draft->clusters.count;
    place.placement = place_by_row(place.draft, row, files->placements[0]);
    sl_ff7_adopt(entry, files->scenes[0], place.placement);
    place_parts(place.world, entry, &place, files->scenes[0]);
    adopt_step(&place, files->scenes[0]);
    if (files->scenes[1]) {
        place.placement = place_by_row(place.draft, row, files->placements[1]);
        place_walkmesh(place.world, entry, place, files->scenes[1], first_object);
        adopt_step(&place, files->scenes[1]);
    }
}

static void place_rows(const sl_json *entry, placing place, const entry_files *files,
                       sl_placed_file *placed) {
    const char *table;
    sl_placement_rows rows = sl_read_placement_table(entry, &table);
    const char **names = NULL;
    for (size_t i = 0; i < rows.count && sl_ok(&place.draft->error); i++) {
        const sl_placement_row *row = &rows.items[i];
        char source[SL_ERROR_BYTES];
        snprintf(source, sizeof source, "%.200s:%zu", table, row->line);
        place.source = source;
        place_once(entry, place, files, &row->placement);
        names =
            names || !row->name ? names : sl_draft_allocate(place.draft, rows.count, sizeof *names);
        if (names) {
            names[i] = row->name;
        }
    }
    placed->row_names = names;
    placed->row_count = rows.count;
    free(rows.items);
}

void sl_place_file(sl_world_file *world, const sl_json *entry) {
    sl_draft *draft = world->draft;
    sl_included_file file = include_entry(world, entry);
    if (!file.scene) {
        return;
    }
    placing place = {.world = world,
                     .draft = draft,
                     .materials = sl_choose_materials(world, entry, file.scene),
                     .source = sl_json_source(entry),
                     .prefix = sl_json_string(entry, "prefix", ""),
                     .system = sl_read_system_of(world, entry)};
    entry_files files = {{file.scene}, {read_file_placement(world, entry, file)}};
    if (sl_json_has(entry, "walkmesh")) {
        sl_included_file walkmesh = sl_include_file(world, entry, "walkmesh");
        files.scenes[1] = walkmesh.scene;
        files.placements[1] = walkmesh.scene ? read_file_placement(world, entry, walkmesh) : NULL;
    }
    if (place.system == SL_OUTDOORS && file.scene->cluster_count + file.scene->portal_count > 0) {
        sl_json_fail(entry, "system", SL_INVALID,
                     "a file with clusters or portals cannot be outdoors");
    }
    sl_placed_file placed = {.clusters.first = draft->clusters.count,
                             .portals.first = draft->portals.count,
                             .objects.first = draft->objects.count,
                             .volumes.first = draft->volumes.count,
                             .prefix = place.prefix};
    if (sl_json_has(entry, "placements")) {
        place_rows(entry, place, &files, &placed);
    } else {
        place_once(entry, place, &files, NULL);
    }
    placed.clusters.end = draft->clusters.count;
    placed.portals.end = draft->portals.count;
    placed.objects.end = draft->objects.count;
    placed.volumes.end = draft->volumes.count;
    SL_APPEND(&draft->error, world->placed, placed);
}

#include "command.h"
#include "fail.h"

#include <string.h>

#define SHAPE_OPTIONS                                                                              \
    "position", "rotation", "scale", "box", "mesh", "flags", "layers", "surface", "system",        \
        "sphere", "velocity", "team"

/* Listing. */

static void put_mover(cli_run *run, const sl_movers_result *result, size_t i) {
    cli_table *table = &run->table;
    bool is_mover = result->objects[i] == SL_MOVER;
    cli_put_text(table, is_mover ? "mover" : "object");
    cli_put_id(table, is_mover ? result->ids[i] : (uint64_t)result->objects[i]);
    int32_t mesh = is_mover ? result->meshes[i] : result->objects[i];
    cli_put_text(table, mesh == SL_SPHERE ? "sphere" : cli_object_name(run, mesh));
    cli_put_floats(table, &result->positions[3 * i], 3);
    cli_put_integer(table, result->systems[i]);
    cli_put_flags(table, result->flags[i], cli_object_flag_names);
    cli_put_integer(table, result->layers[i]);
    cli_put_floats(table, &result->bounds[6 * i], 6);
}

static bool any_has_motion(const sl_movers_result *result) {
    for (size_t i = 0; result->velocities && result->teams && i < result->count; i++) {
        const float *velocity = &result->velocities[3 * i];
        if (velocity[0] != 0 || velocity[1] != 0 || velocity[2] != 0 ||
            result->teams[i] != SL_NONE) {
            return true;
        }
    }
    return false;
}

static sl_status list(cli_run *run, sl_error *error) {
    SL_TRY(cli_describe(run, error));
    sl_movers_result result;
    SL_TRY(cli_ask_query(run, &sl_movers_operation, NULL, &result, error));
    cli_table_columns(&run->table,
                      "kind,id,mesh,x,y,z,system,flags,layers,min_x,min_y,min_z,max_x,max_y,max_z");
    bool with_motion = any_has_motion(&result);
    if (with_motion) {
        cli_table_columns(&run->table, "vx,vy,vz,team");
    }
    for (size_t i = 0; i < result.count; i++) {
        put_mover(run, &result, i);
        if (with_motion) {
            cli_put_floats(&run->table, &result.velocities[3 * i], 3);
            cli_put_index(&run->table, result.teams[i]);
        }
    }
    return SL_OK;
}

/* Changing. */

/* What the options give, alike for every row. */
typedef struct shape {
    float position[3];
    float rotation[4];
    float scale[3];
    float box[6];
    int32_t mesh;
    uint32_t flags;
    sl_optional_mask layers;
    int32_t surface;
    sl_optional_index system;
    float velocity[3];
    int32_t team;
} shape;

/* With no such option, or with "none" where nothing has that name, the index is SL_NONE. */
static sl_status read_one(cli_run *run, const char *option, bool is_surface, int32_t *index,
                          sl_error *error) {
    const int32_t *chosen = NULL;
    size_t count = 0;
    sl_status status =
        (is_surface ? cli_surfaces : cli_objects)(run, option, &chosen, &count, error);
    bool is_none = is_surface && status == SL_NOT_FOUND &&
                   strcmp(cli_text(&run->arguments, option), "none") == 0;
    SL_TRY(is_none ? SL_OK : status);
    if (count > 1) {
        return SL_FAIL(error, SL_INVALID, "--%s takes one, but names %zu; give an index", option,
                       count);
    }
    *index = count ? chosen[0] : SL_NONE;
    return SL_OK;
}

static sl_status read_sphere(const cli_arguments *arguments, shape *given, sl_error *error) {
    float radius = 0;
    SL_TRY(cli_exclude(arguments, "sphere", (const char *[]){"box", "mesh", NULL}, error));
    SL_TRY(cli_floats(arguments, "sphere", &radius, 1, error));
    for (size_t axis = 0; axis < 3; axis++) {
        given->box[axis] = -radius;
        given->box[3 + axis] = radius;
    }
    given->mesh = SL_SPHERE;
    return SL_OK;
}

static sl_status read_shape(cli_run *run, shape *given, sl_error *error) {
    const cli_arguments *arguments = &run->arguments;
    SL_TRY(cli_exclude(arguments, "mesh", (const char *[]){"box", "surface", NULL}, error));
    SL_TRY(cli_floats(arguments, "position", given->position, 3, error));
    SL_TRY(cli_floats(arguments, "rotation", given->rotation, 4, error));
    SL_TRY(cli_floats(arguments, "scale", given->scale, 3, error));
    SL_TRY(cli_floats(arguments, "box", given->box, 6, error));
    SL_TRY(cli_floats(arguments, "velocity", given->velocity, 3, error));
    const char *team = cli_text(arguments, "team");
    if (team && !cli_parse_team(team, &given->team)) {
        return SL_FAIL(error, SL_INVALID, "--team takes a whole number from 0, or none, not '%s'",
                       team);
    }
    SL_TRY(cli_object_flags(run, &given->flags, error));
    SL_TRY(cli_layers(run, &given->layers, error));
    SL_TRY(cli_system(run, &given->system, error));
    SL_TRY(read_one(run, "mesh", false, &given->mesh, error));
    SL_TRY(cli_has(arguments, "sphere") ? read_sphere(arguments, given, error) : SL_OK);
    return read_one(run, "surface", true, &given->surface, error);
}

static sl_status fill_columns(cli_run *run, sl_movers_update *update, sl_error *error) {
    shape given = {0};
    SL_TRY(read_shape(run, &given, error));
    cli_filler fill = {run, update->count, false};
    update->positions =
        update->positions ? update->positions : CLI_REPEAT(&fill, "position", given.position);
    update->rotations = CLI_REPEAT(&fill, "rotation", given.rotation);
    update->scales = CLI_REPEAT(&fill, "scale", given.scale);
    bool is_sphere = cli_has(&run->arguments, "sphere");
    update->boxes = CLI_REPEAT(&fill, is_sphere ? "sphere" : "box", given.box);
    update->meshes = CLI_REPEAT(&fill, is_sphere ? "sphere" : "mesh", given.mesh);
    update->flags = CLI_REPEAT(&fill, "flags", given.flags);
    update->layers = CLI_REPEAT(&fill, "layers", given.layers.value);
    update->surfaces = CLI_REPEAT(&fill, "surface", given.surface);
    update->systems = CLI_REPEAT(&fill, "system", given.system.value);
    if (cli_has(&run->arguments, "velocity")) {
        update->velocities = CLI_REPEAT(&fill, "velocity", given.velocity);
    }
    if (cli_has(&run->arguments, "team")) {
        update->teams = CLI_REPEAT(&fill, "team", given.team);
    }
    return fill.out_of_memory ? SL_FAIL_MEMORY(error) : SL_OK;
}

static sl_status take_rows(cli_run *run, sl_movers_update *update, sl_error *error) {
    if (update->action == SL_UPDATE_REMOVE) {
        SL_TRY(cli_read_id_rows(run, (const char *[]){"id", NULL}, &update->count, error));
        update->ids = run->row_ids.items;
        return SL_OK;
    }
    cli_moving_rows rows;
    SL_TRY(cli_read_moving_rows(run, &rows, error));
    *update = (sl_movers_update){update->action,
                                 rows.count,
                                 rows.ids,
                                 .positions = rows.points,
                                 .velocities = rows.velocities,
                                 .teams = rows.teams};
    return SL_OK;
}

static sl_status take_items(cli_run *run, sl_movers_update *update, sl_error *error) {
    const cli_arguments *arguments = &run->arguments;
    if (!cli_has(arguments, "object") && !cli_has(arguments, "id")) {
        if (cli_has(arguments, "position")) {
            return SL_FAIL(error, SL_INVALID, "--position needs --id or --object");
        }
        return take_rows(run, update, error);
    }
    if (arguments->words.count > 1) {
        return SL_FAIL(error, SL_INVALID, "rows cannot be used with --id or --object");
    }
    SL_TRY(cli_exclude(arguments, "object", (const char *[]){"id", NULL}, error));
    if (cli_has(arguments, "object")) {
        return cli_objects(run, "object", &update->objects, &update->count, error);
    }
    return cli_option_ids(run, "id", &update->ids, &update->count, error);
}

/* All rows go in one request, so that no other client sees half of them. */
static sl_status change(cli_run *run, sl_update_action action, sl_error *error) {
    sl_movers_update update = {.action = action};
    SL_TRY(take_items(run, &update, error));
    if (action != SL_UPDATE_REMOVE) {
        SL_TRY(fill_columns(run, &update, error));
    }
    sl_update_result result;
    SL_TRY(cli_ask_query(run, &sl_set_movers_operation, &update, &result, error));
    cli_table_columns(&run->table, "id,status");
    for (size_t i = 0; i < result.count; i++) {
        cli_put_kept(run, i);
        cli_put_id(&run->table, update.objects ? (uint64_t)update.objects[i] : update.ids[i]);
        cli_put_text(&run->table, cli_update_status_name(result.statuses[i]));
    }
    return SL_OK;
}

static sl_status run_movers(cli_run *run, sl_error *error) {
    static const char *const row_options[] = {"id", "object", SHAPE_OPTIONS, NULL};
    bool changes = false;
    sl_update_action action = SL_UPDATE_ADD;
    SL_TRY(cli_exclude(&run->arguments, "remove", (const char *[]){SHAPE_OPTIONS, NULL}, error));
    SL_TRY(cli_update_action(run, row_options, &changes, &action, error));
    return changes ? change(run, action, error) : list(run, error);
}

static const sl_option options[] = {
    {"add", .help = "Add the rows, in place of any with their ids."},
    {"move", .help = "Move them, and change only the options given."},
    {"remove", .help = "Remove them. A row is then an id alone."},
    {"id", "ID", "This mover, in place of rows. May be repeated.", .repeats = true},
    {"object", "OBJECT,...", "These movable objects, by name or index, in place of rows.",
     .repeats = true},
    {"position", "X,Y,Z", .help = "For --id. For --object, the offset from where it was loaded."},
    {"box", "X0,Y0,Z0,X1,Y1,Z1", .help = "The shape, about the position. Default: a point."},
    {"sphere", "RADIUS", .help = "A sphere about the position, in place of a box."},
    {"mesh", "OBJECT", .help = "Take the shape of this object, by name or index."},
    {"rotation", "X,Y,Z,W", .help = "A quaternion."},
    {"scale", "X,Y,Z", .help = "Applied before the rotation. Default 1,1,1."},
    {"flags", "FLAG,...",
     .help = "sight, movement, ground, solid (those three), two-sided,\n"
             "sight-by-layer, unclustered, hidden, opaque, translucent or\n"
             "none, the default. Smoke is opaque alone."},
    {"layers", "LAYER,...", "By name or bit number. Default: the first.", .repeats = true},
    {"surface", "SURFACE", .help = "Of a box, by name or index. Default: none."},
    {"system", "SYSTEM", .help = "By name or index, or outdoors. Default: as 'sightline locate'."},
    {"velocity", "X,Y,Z", .help = "In units a second, for interest's look-ahead. Default 0."},
    {"team", "N", .help = "For interest: a whole number from 0, or none, the default."},
    {0},
};

const cli_command cli_movers = {
    .name = "movers",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "List an instance's moving objects, or add, move or remove some.",
    .details =
        "Each row is a mover: id,x,y,z. A header may add the columns vx,vy,vz and team. The\n"
        "options apply to every row. Its status is done, unknown or invalid. Without --add,\n"
        "--move or --remove, no rows are read.",
    .example = "echo 7,0,-8,0 | sightline movers sample --instance match --add --box -1,-1,0,1,1,2 "
               "--flags solid",
    .options = {options, cli_instance_options, cli_row_options},
    .run = run_movers,
};

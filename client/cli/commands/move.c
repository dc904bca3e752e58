#include "command.h"
#include "fail.h"
#include "volumes.h"

static const char *const columns[] = {"x", "y", "z", "dx", "dy", "dz", NULL};

static void begin_row(cli_run *run, const sl_move_result *result, size_t i) {
    cli_begin_row(run, i);
    cli_put_text(&run->table, cli_word(&sl_move_status_words, result->statuses[i]));
    cli_put_floats(&run->table, &result->feet[3 * i], 3);
}

static void put_character(cli_run *run, const sl_move_result *result, size_t i) {
    begin_row(run, result, i);
    if (result->statuses[i] == SL_MOVE_GROUNDED || result->statuses[i] == SL_MOVE_STEEP) {
        cli_put_floats(&run->table, &result->normals[3 * i], 3);
    } else {
        cli_put_nothing(&run->table, 3);
    }
    cli_put_ids(run, result->objects[i], result->triangles[i], result->surfaces[i],
                result->object_triangles, result->movers, i);
    if (run->description.volume_count > 0) {
        cli_put_volume_run(run, result->first_volumes, result->volumes, i);
    }
}

/* A row for each contact, or one for a character that has none. */
static void put_contacts(cli_run *run, const sl_move_result *result, size_t i) {
    cli_table *table = &run->table;
    size_t contact = result->first_contacts[i];
    if (contact == result->first_contacts[i + 1]) {
        begin_row(run, result, i);
        cli_put_nothing(table, run->instance ? 8 : 7);
    }
    for (; contact < result->first_contacts[i + 1]; contact++) {
        int32_t object = result->contact_objects[contact];
        begin_row(run, result, i);
        cli_put_floats(table, &result->contact_normals[3 * contact], 3);
        cli_put_index(table, object == SL_MOVER ? SL_NONE : object);
        cli_put_text(table, cli_object_name(run, object));
        cli_put_text(table, cli_surface_name(run, result->contact_surfaces[contact]));
        cli_put_index(table, result->contact_doors[contact]);
        if (run->instance) {
            cli_put_mover(run, object, result->contact_movers, contact);
        }
    }
}

static sl_status run_move(cli_run *run, sl_error *error) {
    if (!cli_has(&run->arguments, "radius") || !cli_has(&run->arguments, "height")) {
        return SL_FAIL(error, SL_INVALID, "give the character's --radius and --height");
    }
    sl_move_query query = {0};
    bool contacts = cli_has(&run->arguments, "contacts");
    SL_TRY(cli_open_query(run, &sl_move_operation, columns, CLI_WALKS_PER_REQUEST, &query, error));
    SL_TRY(cli_describe(run, error));
    cli_table_columns(&run->table, "index,status,x,y,z,normal_x,normal_y,normal_z");
    if (contacts) {
        cli_table_columns(&run->table, "object,object_name,surface_name,door");
        cli_table_columns(&run->table, run->instance ? "mover" : "");
    } else {
        cli_id_columns(run);
        cli_table_columns(&run->table,
                          run->description.volume_count > 0 ? "volumes,volume_names" : "");
    }
    while (cli_has_rows(run)) {
        sl_move_result result;
        SL_TRY(cli_next_rows(run, &query.count, error));
        SL_TRY(cli_take_points(run, 0, &query.feet, error));
        SL_TRY(cli_take_points(run, 3, &query.displacements, error));
        SL_TRY(cli_ask_query(run, &sl_move_operation, &query, &result, error));
        for (size_t i = 0; i < result.count; i++) {
            contacts ? put_contacts(run, &result, i) : put_character(run, &result, i);
        }
    }
    return SL_OK;
}

static const sl_option options[] = {
    {"radius", "R", .help = "Of the character's capsule."},
    {"height", "H", .help = "From its feet to the top of its head."},
    {"step", "D", .help = "The most that it climbs at once. Default 0, or a navmesh's climb."},
    {"max-slope", "DEGREES", .help = "It slides off steeper ground. Default 50."},
    {"contacts", .help = "Give a row for each thing that it touched, in place of its ground."},
    {0},
};

const cli_command cli_move = {
    .name = "move",
    .operands = CLI_WORLD_AND_ROWS,
    .summary = "One tick of a character that slides, climbs steps and rides movers.",
    .details = "Each row is its feet and the displacement that it wants, gravity included:\n"
               "x,y,z,dx,dy,dz. Its status is grounded, airborne, steep, crushed or invalid.\n"
               "In a world with volumes, it also lists those that the character passed through.",
    .example = "echo 0,-7,0,0,2,-0.1 | sightline move sample --radius 0.3 --height 1.8 --step 0.4",
    .options = {options, cli_ignore_options, cli_layer_options, cli_door_options,
                cli_instance_options, cli_row_options},
    .run = run_move,
};

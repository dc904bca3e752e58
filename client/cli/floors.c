/* What ground, walk and snap share: which floors count, FF7's rules, and saying what was found. */
#include "command.h"

const sl_option cli_floor_options[] = {
    {"max-slope", "DEGREES", .help = "Steeper floors do not count."},
    {"surfaces", "SURFACE,...", "Count only these surfaces, by name or index.", .repeats = true},
    {0},
};

const sl_option cli_walker_options[] = {
    {"step", "D", .help = "The most that it climbs at once. Default 0, or a navmesh's climb."},
    {"drop", "D", .help = "The most that it falls at once, or inf. Default: the step."},
    {"height", "D", .help = "Lintels and ceilings below this stop it. Default: the step."},
    {"radius", "R", .help = "How far it keeps from walls. Default 0."},
    {0},
};

const sl_option cli_liquid_options[] = {
    {"wade", "D", .help = "The deepest liquid that it stands in. Default unlimited."},
    {"allow-lava", .help = "Let it enter lava and slime."},
    {0},
};

const sl_option cli_ff7_options[] = {
    {"model", "NAME", .help = "FF7: who moves, as on-foot, gold-chocobo or buggy."},
    {"getting-off", .help = "FF7: the model's rules for when its rider gets off."},
    {"on-bridge", .help = "FF7: apply the bridge rule."},
    {"skip-degenerate", .help = "FF7: leave out line and point triangles."},
    {"plain", .help = "FF7: treat the triangles as those of any other world."},
    {0},
};

static bool has_terrains(const cli_run *run) {
    sl_ff7_kind kind = run->description.ff7;
    return kind != SL_FF7_NONE && kind != SL_FF7_FIELD;
}

void cli_terrain_columns(cli_run *run) {
    if (has_terrains(run)) {
        cli_table_columns(&run->table, "chunk_triangle,script,region,tracks");
    }
}

void cli_put_terrain(cli_run *run, int32_t object, int32_t triangle, const uint32_t *terrains,
                     size_t item) {
    if (!has_terrains(run)) {
        return;
    }
    cli_table *table = &run->table;
    if (!terrains || (size_t)object >= run->description.object_count) {
        cli_put_nothing(table, 4);
        return;
    }
    cli_put_integer(table, triangle - (int64_t)run->description.objects[object].first_triangle);
    cli_put_integer(table, terrains[item] >> 5 & 0x7);
    cli_put_integer(table, terrains[item] >> 9 & 0x1f);
    cli_put_integer(table, terrains[item] >> 15 & 0x1);
}

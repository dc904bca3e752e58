/* Files that declare different units are converted to one: that of the first to declare any. */
#include "world_file.h"

static bool nearly_equal(double a, double b) {
    return fabs(a - b) <= 1e-4 * fabs(b);
}

static double scale_of(const double *rows) {
    sl_placement placement = sl_placement_compose(NULL, rows);
    return cbrt(fabs(sl_placement_determinant(&placement)));
}

static bool has_own_scale(const sl_json *entry) {
    return sl_json_has(entry, "scale") || !nearly_equal(scale_of(sl_read_placement(entry)), 1);
}

static double scale_of_system(sl_world_file *world, const sl_json *entry) {
    int32_t system = sl_read_system_of(world, entry);
    bool declared = system >= 0 && (size_t)system < world->draft->systems.count;
    return declared ? scale_of(world->draft->systems.items[system].placement) : 1;
}

/* The first file may be the one that its author has converted, with a scale that turns its unit
 * into a later file's. That unit is then the world's. */
void sl_note_unit(sl_world_file *world, const sl_json *entry, sl_included_file file) {
    double unit = file.metres_per_unit;
    if (unit > 0 && world->metres_per_unit == 0) {
        world->metres_per_unit = unit;
        world->first_scaled_unit =
            unit / (scale_of(sl_read_placement(entry)) * scale_of_system(world, entry));
    } else if (unit > 0 && nearly_equal(world->first_scaled_unit, unit) &&
               !nearly_equal(world->metres_per_unit, unit)) {
        world->metres_per_unit = unit;
    }
}

const double *sl_unit_conversion(sl_world_file *world, const sl_json *entry,
                                 sl_included_file file) {
    double main_unit = sl_include_file(world, entry, "path").metres_per_unit;
    bool converted =
        has_own_scale(entry) || (main_unit > 0 && nearly_equal(scale_of_system(world, entry),
                                                               main_unit / world->metres_per_unit));
    /* A scale is meant for the entry's main file, so a walk mesh first takes that file's unit. */
    double wanted = converted ? main_unit : world->metres_per_unit;
    if (file.metres_per_unit == 0 || wanted == 0 || nearly_equal(file.metres_per_unit, wanted)) {
        return NULL;
    }
    double factor = file.metres_per_unit / wanted;
    const double rows[12] = {[0] = factor, [5] = factor, [10] = factor};
    return sl_draft_copy(world->draft, rows, 12, sizeof *rows);
}

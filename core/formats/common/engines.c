#include "engines.h"

#include "placed.h"

static const struct {
    sl_axis up;
    double units_per_metre;
    double signs[3]; /* A left-handed engine's exporters negate one axis. */
} engines[] = {
    [SL_ENGINE_UNITY] = {SL_AXIS_Y, 1, {-1, 1, 1}},
    [SL_ENGINE_UNREAL] = {SL_AXIS_Z, 100, {1, -1, 1}},
    [SL_ENGINE_GODOT] = {SL_AXIS_Y, 1, {1, 1, 1}},
};

sl_axis sl_engine_up(sl_engine engine) {
    return engines[engine].up;
}

float sl_engine_tolerance(sl_engine engine) {
    return SL_DEFAULT_TOLERANCE * (float)engines[engine].units_per_metre;
}

const double *sl_engine_conversion(sl_draft *draft, sl_engine engine, sl_axis file_up,
                                   double metres_per_unit) {
    double scale = metres_per_unit > 0 ? metres_per_unit * engines[engine].units_per_metre : 1;
    double scaling[12] = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        scaling[5 * axis] = scale * engines[engine].signs[axis];
    }
    sl_placement whole =
        sl_placement_compose(scaling, sl_quarter_turn(file_up, engines[engine].up));
    return sl_draft_copy(draft, whole.rows, 12, sizeof *whole.rows);
}

void sl_engine_convert(sl_draft *draft) {
    sl_engine engine = draft->options.engine;
    sl_system main_system = {
        .name = "main",
        .source = draft->scene.source,
        .placement = sl_engine_conversion(draft, engine, draft->scene.up, draft->metres_per_unit),
        .parent = SL_OUTDOORS,
    };
    sl_draft_add_system(draft, &main_system);
    draft->scene.up = sl_engine_up(engine);
    if (draft->scene.tolerance == 0) {
        draft->scene.tolerance = sl_engine_tolerance(engine);
    }
    sl_draft_finish(draft);
}

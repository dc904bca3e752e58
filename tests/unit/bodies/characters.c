#include "characters.h"

character person_at(const sl_world *world, float x, float y, float z) {
    return (character){
        world,
        {.count = 1, .radius = 0.3F, .height = 1.8F, .step = 0.4F, .max_slope_degrees = {true, 45}},
        {x, y, z},
        .may_be_overrun = false};
}

static bool fits(const character *self) {
    sl_scratch *own;
    assert_int_equal(sl_scratch_create(SL_VECTOR_AUTO, &own, NULL), SL_OK);
    sl_sweep_query query = {
        self->feet,         self->feet,         1,
        self->query.radius, self->query.height, .at_origins = self->query.bodies};
    sl_sweep_result result;
    assert_int_equal(sl_world_sweep(self->world, own, &query, &result, NULL), SL_OK);
    bool is_clear = result.statuses[0] == SL_SWEEP_CLEAR;
    sl_scratch_destroy(own);
    return is_clear;
}

sl_move_status tick(character *self, float dx, float dy, float dz) {
    sl_error error;
    sl_move_query query = self->query;
    query.feet = self->feet;
    query.displacements = FLOATS(dx, dy, dz);
    assert_ok(sl_world_move(self->world, scratch, &query, &self->result, &error), &error);
    memcpy(self->feet, self->result.feet, sizeof self->feet);
    sl_move_status status = self->result.statuses[0];
    if (status == SL_MOVE_CRUSHED) {
        assert_true(!fits(self) || self->may_be_overrun);
    } else {
        assert_true(status == SL_MOVE_INVALID || fits(self));
    }
    return status;
}

sl_move_status ticks(character *self, int count, const float by[3], sl_move_status expected) {
    sl_move_status status = expected;
    for (int i = 0; i < count; i++) {
        status = tick(self, by[0], by[1], by[2]);
        if (status != expected && expected != ANY_STATUS) {
            fail_msg("tick %d by %g,%g,%g has the status %d at %g,%g,%g", i, by[0], by[1], by[2],
                     status, self->feet[0], self->feet[1], self->feet[2]);
        }
    }
    return status;
}

void change_mover(sl_instance *instance, sl_movers_update update) {
    sl_update_result result;
    update.count = 1;
    assert_int_equal(sl_instance_set_movers(instance, scratch, &update, &result, NULL), SL_OK);
    assert_int_equal(result.statuses[0], SL_UPDATE_DONE);
}

void place_mover(sl_instance *instance, uint64_t id, float x, float y, float z) {
    change_mover(instance,
                 (sl_movers_update){SL_UPDATE_MOVE, .ids = &id, .positions = FLOATS(x, y, z)});
}

void round_feet(character *self, int digits) {
    double scale = pow(10, digits);
    for (int axis = 0; axis < 3; axis++) {
        self->feet[axis] = (float)(round(self->feet[axis] * scale) / scale);
    }
}

bool touched(const character *self, float x, float y, float z) {
    for (size_t i = 0; i < self->result.contact_count; i++) {
        const float *normal = &self->result.contact_normals[3 * i];
        if (normal[0] * x + normal[1] * y + normal[2] * z > 0.999) {
            return true;
        }
    }
    return false;
}

#include "support/audit.h"

#include <math.h>
#include <string.h>

audit *audit_create(const sl_scene *scene, sl_world *world, uint64_t seed) {
    audit *self = calloc(1, sizeof *self);
    require(self);
    self->reference = oracle_create(scene);
    self->occluders = oracle_occluders_create(&self->reference);
    self->tries = 64;
    self->random = (rng){seed};
    for (size_t i = 0; i < AUDIT_PATHS; i++) {
        if (sl_scratch_create((sl_vector_path)(SL_VECTOR_PORTABLE + i), &self->scratches[i],
                              NULL) != SL_OK) {
            break;
        }
        require(sl_instance_create(world, NULL, &self->instances[i], NULL) == SL_OK);
        self->path_count++;
    }
    return self;
}

void audit_destroy(audit *self) {
    for (size_t i = 0; i < self->path_count; i++) {
        sl_instance_destroy(self->instances[i]);
        sl_scratch_destroy(self->scratches[i]);
    }
    oracle_occluders_destroy(&self->occluders);
    oracle_destroy(&self->reference);
    free(self);
}

oracle_mover audit_box(uint64_t id, const float position[3], float half_size) {
    return (oracle_mover){
        .object = SL_MOVER,
        .id = id,
        .present = true,
        .position = {position[0], position[1], position[2]},
        .rotation = {0, 0, 0, 1},
        .scale = {1, 1, 1},
        .box = {{-half_size, -half_size, -half_size}, {half_size, half_size, half_size}},
        .mesh = SL_NONE,
        .team = SL_NONE,
        .layers = 1};
}

void audit_put(audit *self, const oracle_mover *mover) {
    oracle_mover *kept = self->movers;
    while (kept < self->movers + self->mover_count &&
           (kept->object != mover->object || kept->id != mover->id)) {
        kept++;
    }
    require(kept < self->movers + AUDIT_IDS && mover->id < AUDIT_IDS);
    self->mover_count += kept == self->movers + self->mover_count;
    bool has_id = mover->object == SL_MOVER;
    sl_update_action change = kept->present ? SL_UPDATE_MOVE : SL_UPDATE_ADD;
    sl_movers_update update = {.action = mover->present ? change : SL_UPDATE_REMOVE,
                               .count = 1,
                               .ids = has_id ? &mover->id : NULL,
                               .objects = has_id ? NULL : &mover->object,
                               .positions = mover->position,
                               .rotations = mover->rotation,
                               .scales = mover->scale,
                               .boxes = has_id ? (const float *)&mover->box : NULL,
                               .meshes = has_id ? &mover->mesh : NULL,
                               .flags = &mover->flags,
                               .layers = &mover->layers,
                               .velocities = mover->velocity,
                               .teams = &mover->team};
    for (size_t i = 0; i < self->path_count; i++) {
        sl_update_result result;
        sl_error error;
        assert_ok(sl_instance_set_movers(self->instances[i], self->scratches[i], &update, &result,
                                         &error),
                  &error);
        require(result.statuses[0] == SL_UPDATE_DONE || !mover->present);
    }
    *kept = *mover;
}

void audit_shut(audit *self, int32_t door, bool shut) {
    sl_doors_update update = {0};
    *(shut ? &update.shut : &update.open) = (sl_doors){.portals = &door, .portal_count = 1};
    for (size_t i = 0; i < self->path_count; i++) {
        require(sl_instance_set_doors(self->instances[i], self->scratches[i], &update, NULL) ==
                SL_OK);
    }
    self->occluders.shut[door] = shut;
}

static void assert_same_lists(size_t count, const uint32_t *firsts, const uint64_t *ids,
                              const uint32_t *other_firsts, const uint64_t *other_ids) {
    assert_memory_equal(firsts, other_firsts, (count + 1) * sizeof *firsts);
    assert_memory_equal(ids, other_ids, firsts[count] * sizeof *ids);
}

static sl_interest_result ask_every_path(audit *self, const sl_interest_query *query) {
    sl_interest_result results[AUDIT_PATHS] = {0};
    require(self->path_count > 0);
    for (size_t i = 0; i < self->path_count; i++) {
        sl_error error;
        sl_interest_result *result = &results[i];
        assert_ok(
            sl_instance_interest(self->instances[i], self->scratches[i], query, result, &error),
            &error);
        require(result->count == query->count);
        assert_memory_equal(result->statuses, results->statuses, query->count);
        assert_same_lists(query->count, result->first_entered, result->entered,
                          results->first_entered, results->entered);
        assert_same_lists(query->count, result->first_left, result->left, results->first_left,
                          results->left);
    }
    return results[0];
}

static void apply(bool *set, const uint64_t *ids, const uint32_t firsts[2], bool entered) {
    for (size_t i = firsts[0]; i < firsts[1]; i++) {
        require(ids[i] < AUDIT_IDS && (i == firsts[0] || ids[i - 1] < ids[i]));
        require(set[ids[i]] != entered);
        set[ids[i]] = entered;
    }
}

static void check_pair(audit *self, const sl_interest_query *query, size_t viewer,
                       const oracle_mover *mover) {
    bool sent = self->sets[query->viewers[viewer]][mover->id];
    oracle_pair pair = oracle_pair_of(&self->reference, query, viewer, mover);
    if (!mover->present || (mover->flags & SL_OBJECT_HIDDEN) || !(mover->layers & pair.layers)) {
        require(!sent);
        return;
    }
    self->counts.pairs++;
    bool measures = query->range.set || query->near_distance > 0;
    double distance = measures ? oracle_pair_distance(&pair) : 0;
    if (query->range.set && distance > query->range.value) {
        return;
    }
    require(sent || distance >= query->near_distance);
    int32_t team = query->teams ? query->teams[viewer] : SL_NONE;
    require(sent || team == SL_NONE || team != mover->team);
    if (sent && (query->hold > 0 || query->near_distance > 0 || team != SL_NONE)) {
        return;
    }
    oracle_line line;
    bool clear = oracle_find_clear_line(&self->occluders, &pair, self->tries, &self->random, &line);
    if (clear && !sent) {
        fail_msg("viewer %d lacks mover %d, but at %g s (%.12g, %.12g, %.12g) sees (%.12g, %.12g, "
                 "%.12g)",
                 (int)pair.ids[0], (int)pair.ids[1], line.time, line.from.x, line.from.y,
                 line.from.z, line.to.x, line.to.y, line.to.z);
    }
    self->counts.hidden += !sent;
    self->counts.spare += sent && !clear;
}

sl_interest_result audit_ask(audit *self, const sl_interest_query *query) {
    sl_interest_result result = ask_every_path(self, query);
    oracle_occluders_move(&self->occluders, self->movers, self->mover_count);
    for (size_t i = 0; i < query->forgotten_count; i++) {
        memset(self->sets[query->forgotten[i]], 0, sizeof self->sets[0]);
    }
    for (size_t i = 0; i < query->count; i++) {
        bool *set = self->sets[query->viewers[i]];
        if (result.statuses[i] == SL_VIEW_INVALID) {
            require(result.first_entered[i] == result.first_entered[i + 1] &&
                    result.first_left[i] == result.first_left[i + 1]);
            continue;
        }
        if (query->whole) {
            memset(set, 0, sizeof self->sets[0]);
            require(result.first_left[i] == result.first_left[i + 1]);
        }
        apply(set, result.entered, &result.first_entered[i], true);
        apply(set, result.left, &result.first_left[i], false);
        for (size_t j = 0; j < self->mover_count; j++) {
            if (self->movers[j].object == SL_MOVER) {
                check_pair(self, query, i, &self->movers[j]);
            }
        }
    }
    return result;
}

/* What hides one mover from one eye. */
#include "fail.h"
#include "queries/interest/search.h"
#include "queries/options.h"
#include "queries/projection.h"
#include "queries/results.h"

sl_status sl_check_interest_reach(float margin, float lookahead, sl_error *error) {
    if (!(margin >= 0 && margin <= SL_MAX_COORDINATE)) {
        return SL_FAIL(error, SL_INVALID, "the margin is %g; it must be from 0 to 2^30", margin);
    }
    if (!(lookahead >= 0 && lookahead <= SL_MAX_LOOKAHEAD)) {
        return SL_FAIL(error, SL_INVALID, "the look-ahead is %g; it must be from 0 to %d seconds",
                       lookahead, SL_MAX_LOOKAHEAD);
    }
    return SL_OK;
}

sl_status sl_explain_occlusion(const sl_context *context, const sl_explain_query *query,
                               sl_explain_result *result, sl_error *error) {
    result->occluder_object = result->occluder_triangle = result->occluder_door = SL_NONE;
    SL_TRY(sl_check_interest_reach(query->margin, query->lookahead, error));
    if (!sl_velocity_is_valid(query->velocity)) {
        return SL_FAIL(error, SL_INVALID, "the velocity must be finite, and within 2^24");
    }
    if (query->object != SL_MOVER) {
        return SL_OK;
    }
    sl_projection projection;
    sl_occluder_filter filter = {context, sl_layers_or_all(query->view.layers),
                                 .lookahead = query->lookahead};
    SL_TRY(sl_projection_from_camera(&projection, &query->view.camera,
                                     context->world->description.up, error));
    SL_TRY(sl_doors_find_shut(context, &query->view.shut, &filter.shut_doors, error));
    const sl_mover *mover = sl_state_mover(
        context->state, sl_mover_set_find(&context->state->movers, SL_MOVER, query->mover));
    sl_region eye = sl_eye_region(projection.eye, query->margin, query->velocity, query->lookahead);
    sl_region body = sl_region_of(&mover->placed.bounds, mover->velocity, query->lookahead);
    int64_t budget = INT32_MAX;
    sl_interest_pair pair = {
        &filter,
        &eye,
        &body,
        {query->viewer.mover_count > 0 ? query->viewer.movers[0] : query->mover, query->mover},
        &budget};
    sl_finding found =
        sl_regions_are_apart(&eye, &body) ? sl_search_pair(&pair, &(sl_hint){0}) : (sl_finding){0};
    if (found.slack > 0) {
        sl_face_identity identity = sl_face_identify(context->world, found.face);
        result->occluded = true;
        result->occluder_object = identity.object;
        result->occluder_triangle = identity.triangle;
        result->occluder_door = identity.door;
        result->occluder_mover = identity.mover;
    }
    return SL_OK;
}

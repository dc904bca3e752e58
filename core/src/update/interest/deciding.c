/* Decides a viewer's pairs, looking only at those whose last finding has run out. */
#include "update/interest/interest.h"

enum {
    /* A viewer's budget for one call. An ordinary first look at a pair takes about 10 units. */
    BASE_UNITS = 8192,
    UNITS_FOR_A_PAIR = 64,
    /* Until this much is spent, visible pairs that are not due are looked at too. So among a few
     * dozen movers, one leaves in the very call in which it is hidden. */
    SPARE_UNITS = 96,
    /* This much always goes on them, so that one which has stopped moving is not kept for good. */
    LEAST_SPARE_UNITS = 4,
    STEPS_FOR_A_UNIT = 4,
};

typedef struct decider {
    const sl_interest_call *call;
    const sl_tracked_region *eye;
    uint64_t id;
    int64_t budget;
} decider;

/* How far a visible mover goes before the next look: about its own width. It varies with the slot,
 * so that pairs which start together do not come due together. */
static double patience_for(const decider *self, const sl_tracked_mover *mover, int32_t slot) {
    double share =
        0.5 + (double)(((uint32_t)slot + (uint32_t)self->id * 97) * 0x9E3779B9U) * 0x1p-32;
    return share * sl_float4_largest(mover->place.region.half_size);
}

static void decide(decider *self, sl_pair_record *record) {
    const sl_interest_call *call = self->call;
    const sl_tracked_mover *mover = &call->interest->movers.items[record->slot];
    sl_interest_pair pair = {&call->filter,
                             &self->eye->region,
                             &mover->place.region,
                             {self->id, mover->id},
                             &self->budget};
    sl_finding found = {.clear_line = record->clear_line};
    if (sl_regions_are_apart(pair.eye, pair.body)) {
        if (record->hidden && sl_pair_can_use(&pair, record->occluder)) {
            found.proof = SL_KERNEL(call->filter.context->scratch->path, sl_flood)(
                pair.filter, pair.eye, pair.body, record->occluder, &self->budget);
        }
        if (found.proof.slack <= 0) {
            found = sl_search_pair(&pair, record->hidden ? 0 : record->clear_line);
        }
    }
    /* A search that was cut short says nothing, and the pair stays as it was. */
    if (sl_work_is_stopped(&call->filter.context->scratch->work)) {
        return;
    }
    record->hidden = found.proof.slack > 0;
    record->occluder = found.proof.occluder;
    record->clear_line = found.clear_line;
    double slack = !record->hidden     ? patience_for(self, mover, record->slot)
                   : found.proof.lasts ? found.proof.slack
                                       : -INFINITY;
    record->eye_deadline =
        self->eye->travel + slack + (record->hidden ? 0 : call->interest->occluder_travel);
    record->body_deadline = mover->place.travel + slack;
}

bool sl_decide_pairs(const sl_interest_call *call, sl_interest_viewer *viewer, uint64_t id) {
    sl_work *work = &call->filter.context->scratch->work;
    const sl_tracked_mover *movers = call->interest->movers.items;
    size_t count = viewer->pairs.count;
    const int64_t budget = BASE_UNITS + UNITS_FOR_A_PAIR * (int64_t)count;
    decider self = {call, &viewer->eye, id, budget};
    const double eye_travels[2] = {viewer->eye.travel + call->interest->occluder_travel,
                                   viewer->eye.travel};
    bool complete = true;
    /* It starts where the last call stopped, so that no pair is always left out. */
    size_t first = viewer->next_pair < count ? viewer->next_pair : 0;
    for (size_t i = 0, at = first; i < count; i++, at = at + 1 < count ? at + 1 : 0) {
        sl_pair_record *record = &viewer->pairs.items[at];
        if (eye_travels[record->hidden] <= record->eye_deadline &&
            movers[record->slot].place.travel <= record->body_deadline) {
            continue;
        }
        int64_t before = self.budget;
        if (self.budget > 0) {
            decide(&self, record);
        }
        if (self.budget <= 0) {
            viewer->next_pair = complete ? at : viewer->next_pair;
            complete = false;
            *record = (sl_pair_record){-1, -1, record->slot, .occluder = {SL_NONE, SL_NONE}};
        }
        if (!sl_work_add(work, STEPS_FOR_A_UNIT * (uint64_t)(before - self.budget))) {
            return false;
        }
    }
    int64_t spare = SPARE_UNITS - (budget - self.budget);
    spare = spare > LEAST_SPARE_UNITS ? spare : LEAST_SPARE_UNITS;
    int64_t end = complete ? self.budget - spare : self.budget;
    for (size_t i = 0; i < count && self.budget > end; i++) {
        viewer->next_pair = viewer->next_pair + 1 < count ? viewer->next_pair + 1 : 0;
        sl_pair_record *record = &viewer->pairs.items[viewer->next_pair];
        if (!record->hidden) {
            decide(&self, record);
        }
    }
    sl_work_add(work, count / 8 + STEPS_FOR_A_UNIT * (uint64_t)spare);
    return complete;
}

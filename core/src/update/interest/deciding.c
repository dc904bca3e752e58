/* Decides a viewer's pairs, looking only at those whose last finding has run out. */
#include "update/interest/interest.h"

enum {
    /* A viewer's budget for one call. An ordinary first look at a pair takes about 10 units. */
    BASE_UNITS = 8192,
    UNITS_FOR_A_PAIR = 64,
    /* With no more pairs than this, every visible one gets a look in every call. */
    FEW_PAIRS = 48,
    /* But a look at an undecided one costs as much as 15 others, and seldom finds a proof. Unless
     * it is due, it gets one in every so many calls. */
    CALLS_FOR_UNDECIDED = 4,
    /* With more, this much goes on visible pairs that are not due, so that one which has stopped
     * moving is not kept for good. */
    SPARE_UNITS = 2,
    STEPS_FOR_A_UNIT = 4,
    RUN_PAIRS = 1024, /* Sorted into those that are due and the rest, at one time. */
};

typedef struct decider {
    const sl_interest_call *call;
    sl_interest_viewer *viewer;
    uint64_t id;
    int64_t budget;
    size_t first_left_out; /* For want of budget. SIZE_MAX if none was. */
} decider;

static const sl_tracked_mover *mover_of(const decider *self, const sl_pair_record *record) {
    return &self->call->interest->movers.items[record->slot];
}

static sl_interest_pair pair_of(decider *self, const sl_pair_record *record) {
    const sl_tracked_mover *mover = mover_of(self, record);
    return (sl_interest_pair){&self->call->filter,
                              &self->viewer->eye.region,
                              &mover->place.region,
                              {self->id, mover->id},
                              &self->budget};
}

/* How far a visible mover goes before the next look: about its own width. It varies with the slot,
 * so that pairs which start together do not come due together. */
static double patience_for(const decider *self, const sl_pair_record *record,
                           const sl_finding *found) {
    double share =
        0.5 + (double)(((uint32_t)record->slot + (uint32_t)self->id * 97) * 0x9E3779B9U) * 0x1p-32;
    /* A mover whose centre is in view has farther to go. Another look at an undecided one is dear.
     */
    share *= found->hint.is_undecided ? 1 : found->hint.line == 0 ? 1.5 : 0.6;
    return share * sl_float4_largest(mover_of(self, record)->place.region.half_size);
}

static void note(decider *self, sl_pair_record *record, const sl_finding *found) {
    record->hidden = found->slack > 0;
    record->hint = found->hint;
    double slack = !record->hidden ? patience_for(self, record, found)
                   : found->lasts  ? found->slack
                                   : -INFINITY;
    record->eye_deadline = self->viewer->eye.travel + slack +
                           (record->hidden ? 0 : self->call->interest->occluder_travel);
    record->body_deadline = mover_of(self, record)->place.travel + slack;
}

/* With shafts, it renews the pair's proof. Returns false once the call is stopped. */
static bool decide(decider *self, size_t index, const sl_shafts *shafts, size_t lane) {
    sl_pair_record *record = &self->viewer->pairs.items[index];
    sl_interest_pair pair = pair_of(self, record);
    int64_t before = self->budget;
    if (self->budget > 0) {
        sl_finding found = shafts ? sl_renew_proof(&pair, shafts, lane, &record->hint)
                           : sl_regions_are_apart(pair.eye, pair.body)
                               ? sl_search_pair(&pair, &record->hint)
                               : (sl_finding){.hint = {.slot = SL_NONE}};
        /* A search that was cut short says nothing, and the pair stays as it was. */
        if (sl_work_is_stopped(&self->call->filter.context->scratch->work)) {
            return false;
        }
        note(self, record, &found);
    }
    if (self->budget <= 0) {
        self->first_left_out = self->first_left_out == SIZE_MAX ? index : self->first_left_out;
        *record = sl_new_pair_record(record->slot);
    }
    return sl_work_add(&self->call->filter.context->scratch->work,
                       STEPS_FOR_A_UNIT * (uint64_t)(before - self->budget));
}

static bool renew_proofs(decider *self, const uint32_t *due, size_t count) {
    const sl_context *context = self->call->filter.context;
    const sl_region *eye = &self->viewer->eye.region;
    bool going = true;
    for (size_t next = 0; next < count && going;) {
        sl_shafts shafts;
        uint32_t indices[SL_SHAFT_LANES];
        size_t lanes = 0;
        for (; next < count && lanes < SL_SHAFT_LANES && going; next++) {
            const sl_region *body =
                &mover_of(self, &self->viewer->pairs.items[due[next]])->place.region;
            if (sl_regions_are_apart(eye, body)) {
                sl_shafts_put(&shafts, lanes, eye, body);
                indices[lanes++] = due[next];
            } else {
                going = decide(self, due[next], NULL, 0);
            }
        }
        sl_shafts_prepare(&shafts, lanes, context);
        for (size_t lane = 0; lane < lanes && going; lane++) {
            going = decide(self, indices[lane], &shafts, lane);
        }
    }
    return going;
}

static bool decide_run(decider *self, size_t first, size_t end) {
    const sl_interest_viewer *viewer = self->viewer;
    bool has_few = viewer->pairs.count <= FEW_PAIRS;
    const double eye_travels[2] = {viewer->eye.travel + self->call->interest->occluder_travel,
                                   viewer->eye.travel};
    uint32_t visible[RUN_PAIRS];
    uint32_t hidden[RUN_PAIRS];
    size_t visible_count = 0;
    size_t hidden_count = 0;
    for (size_t i = first; i < end; i++) {
        const sl_pair_record *record = &viewer->pairs.items[i];
        bool is_due = (eye_travels[record->hidden] > record->eye_deadline) |
                      (mover_of(self, record)->place.travel > record->body_deadline);
        is_due |= has_few && !record->hidden &&
                  (!record->hint.is_undecided ||
                   (viewer->call_count + (uint32_t)record->slot) % CALLS_FOR_UNDECIDED == 0);
        visible[visible_count] = hidden[hidden_count] = (uint32_t)i;
        visible_count += is_due & !record->hidden;
        hidden_count += is_due & record->hidden;
    }
    bool going = sl_work_add(&self->call->filter.context->scratch->work, (end - first) / 8) &&
                 renew_proofs(self, hidden, hidden_count);
    for (size_t i = 0; i < visible_count && going; i++) {
        going = decide(self, visible[i], NULL, 0);
    }
    return going;
}

bool sl_decide_pairs(const sl_interest_call *call, sl_interest_viewer *viewer, uint64_t id) {
    size_t count = viewer->pairs.count;
    viewer->call_count++;
    decider self = {call, viewer, id, BASE_UNITS + UNITS_FOR_A_PAIR * (int64_t)count, SIZE_MAX};
    /* It starts where the last call stopped, so that no pair is always left out. */
    size_t start = viewer->next_pair < count ? viewer->next_pair : 0;
    for (size_t done = 0; done < count;) {
        size_t first = (start + done) % count;
        size_t last = first < start ? start : count;
        size_t end = last - first > RUN_PAIRS ? first + RUN_PAIRS : last;
        if (!decide_run(&self, first, end)) {
            return false;
        }
        done += end - first;
    }
    if (self.first_left_out != SIZE_MAX) {
        viewer->next_pair = self.first_left_out;
        return false;
    }
    int64_t end =
        count > FEW_PAIRS && self.budget > BASE_UNITS ? self.budget - SPARE_UNITS : self.budget;
    for (size_t i = 0; i < count && self.budget > end; i++) {
        viewer->next_pair = viewer->next_pair + 1 < count ? viewer->next_pair + 1 : 0;
        if (!viewer->pairs.items[viewer->next_pair].hidden &&
            !decide(&self, viewer->next_pair, NULL, 0)) {
            return false;
        }
    }
    return true;
}

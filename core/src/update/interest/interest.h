/* What an instance remembers between calls of interest. */
#ifndef SL_UPDATE_INTEREST_INTEREST_H
#define SL_UPDATE_INTEREST_INTEREST_H

#include "queries/interest/search.h"

/* A region as it was at the last call, and how far it has moved in all. Two readings of `travel`
 * differ by at least the distance between the regions that they were taken with. */
typedef struct sl_tracked_region {
    sl_region region;
    double travel;
} sl_tracked_region;

typedef struct sl_tracked_mover {
    sl_tracked_region place;
    uint64_t id;
    int32_t team;
    bool counts; /* In this call. */
    bool opaque;
} sl_tracked_mover;

/* What was last found out about a viewer and one mover. It stands until the travel of either passes
 * its deadline. For a hidden pair that is a proof. For a visible one it is a guess at when a look
 * will be worthwhile. */
typedef struct sl_pair_record {
    double eye_deadline, body_deadline;
    int32_t slot;
    bool hidden;
    sl_hint hint;
} sl_pair_record;

static inline sl_pair_record sl_new_pair_record(int32_t slot) {
    return (sl_pair_record){-1, -1, slot, false, {.slot = SL_NONE}};
}

typedef struct sl_set_member {
    uint64_t id;
    int32_t slot;
    uint32_t calls_left; /* For which it is held without being needed. */
} sl_set_member;

typedef SL_ARRAY(sl_pair_record) sl_pair_records;
typedef SL_ARRAY(sl_set_member) sl_set_members;

/* Both lists are by rising slot. */
typedef struct sl_interest_viewer {
    sl_tracked_region eye;
    sl_pair_records pairs; /* For each mover in range. */
    sl_set_members members;
    uint64_t listed_roster; /* If the pairs are for every mover that counts. Otherwise 0. */
    uint32_t layers;        /* That the pairs were decided for. */
    int32_t team;
    size_t next_pair; /* Where spare work goes on. */
    uint32_t call_count;
} sl_interest_viewer;

typedef struct sl_interest {
    sl_hash_table viewers_by_id;
    SL_SLOTS(sl_interest_viewer) viewers;
    SL_ARRAY(sl_tracked_mover) movers; /* By slot. */
    size_t counted_movers;
    sl_dynamic_tree tree;   /* Of the movers' regions, kept for calls that have a range. */
    double occluder_travel; /* Rises as doors and opaque movers change. */
    uint64_t roster;        /* Rises as movers start or cease to count. */
    uint64_t door_sum;      /* Differs for different sets of shut doors. */
} sl_interest;

/* One call's checked options. */
typedef struct sl_interest_call {
    const sl_interest_query *query;
    sl_occluder_filter filter;
    float range; /* Infinite for none. */
    sl_interest *interest;
} sl_interest_call;

void sl_track_region(sl_tracked_region *tracked, sl_region now, sl_axis up);

/* Brings the movers, the tree and the occluders' travel up to date. False when memory ran out. */
bool sl_track_movers(const sl_interest_call *call);

/* How many movers are within range of the eye. False when memory ran out. */
bool sl_count_pairs(const sl_interest_call *call, const sl_region *eye, size_t *count);

/* Lists the movers within range of the viewer as its pairs. False when memory ran out. */
bool sl_find_pairs(const sl_interest_call *call, sl_interest_viewer *viewer);

/* Decides the pairs that are due. Returns false if the budget ran out first. */
bool sl_decide_pairs(const sl_interest_call *call, sl_interest_viewer *viewer, uint64_t id);

/* Both accept NULL. */
size_t sl_interest_bytes(const sl_interest *interest);
void sl_interest_destroy(sl_interest *interest);

#endif

/* Turns the viewers' decided pairs into their sets, and the changes to them. */
#ifndef SL_UPDATE_INTEREST_SETS_H
#define SL_UPDATE_INTEREST_SETS_H

#include "update/interest/interest.h"

typedef struct sl_member_span {
    uint32_t first, count;
} sl_member_span;

/* One of the call's viewers. */
typedef struct sl_asker {
    int32_t slot; /* SL_NONE if it is invalid. */
    bool forgotten;
    bool is_new;
    sl_member_span members; /* Its new set, in the scratch. */
} sl_asker;

/* Makes the new sets, and fills in what entered and left. No viewer's set changes yet. */
sl_status sl_list_interest_changes(const sl_interest_call *call, sl_asker *askers,
                                   sl_interest_result *result, sl_error *error);

/* Gives a valid asker the set that was made for it. It cannot fail. */
void sl_store_interest_set(const sl_interest_call *call, const sl_asker *asker, int32_t team);

#endif

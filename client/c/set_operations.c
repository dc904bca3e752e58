#include "set_operations.h"

#define QUERY(type)                                                                                \
    offsetof(type, viewers), offsetof(type, forgotten), offsetof(type, forgotten_count),           \
        offsetof(type, whole)

#define WATCH(member) offsetof(sl_watch_result, member)
#define INTEREST(member) offsetof(sl_interest_result, member)

static const sl_set_operation operations[] = {
    {&sl_watch_operation,
     QUERY(sl_watch_query),
     WATCH(entered.statuses),
     2,
     {{sizeof(int32_t),
       {WATCH(entered.seen.first_objects), WATCH(entered.seen.objects)},
       {WATCH(left.first_objects), WATCH(left.objects)}},
      {sizeof(uint64_t),
       {WATCH(entered.seen.first_movers), WATCH(entered.seen.movers)},
       {WATCH(left.first_movers), WATCH(left.movers)}}}},
    {&sl_interest_operation,
     QUERY(sl_interest_query),
     INTEREST(statuses),
     1,
     {{sizeof(uint64_t),
       {INTEREST(first_entered), INTEREST(entered)},
       {INTEREST(first_left), INTEREST(left)}}}},
};

const sl_set_operation *sl_set_operation_find(const sl_operation *operation) {
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        if (operations[i].operation == operation) {
            return &operations[i];
        }
    }
    return NULL;
}

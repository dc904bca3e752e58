/* JSON values that know their path, so that each message can say "files[2].scale: ...". */
#ifndef SL_JSON_H
#define SL_JSON_H

#include "common/draft.h"
#include "vec3.h"

#include <jansson.h>

enum {
    SL_MAX_WORLD_FILE_MEBIBYTES = 64 /* A parsed document is many times the size of its text. */
};

typedef struct sl_json {
    sl_draft *draft;
    json_t *value;                /* NULL if absent. */
    const struct sl_json *parent; /* Must outlive this. NULL at the root. */
    const char *key;              /* NULL for an item of a list. */
    size_t index;
} sl_json;

/* Parses the draft's world file. The caller releases the result, which is NULL after a failure. */
json_t *sl_json_load(sl_draft *draft);

/* The same for text in memory, with Jansson's flags. Every number is read as a real one. */
json_t *sl_json_parse(sl_draft *draft, const char *text, size_t size, size_t flags);

/* The file and the path, kept by the draft. */
const char *sl_json_source(const sl_json *node);

sl_json sl_json_member(const sl_json *object, const char *key);

sl_json sl_json_item(const sl_json *list, size_t index);

/* Requires an object with no keys but these, which are separated by spaces, and "comment". */
bool sl_json_check_keys(const sl_json *object, const char *keys);

/* The rest act on a member of the node, or on the node itself if `key` is NULL. A member that is
 * absent gives the fallback. So does one of the wrong type, which is reported. */

__attribute__((format(printf, 4, 5))) void sl_json_fail(const sl_json *node, const char *key,
                                                        sl_status status, const char *format, ...);

bool sl_json_has(const sl_json *node, const char *key);

/* Reports a member that is absent. */
bool sl_json_require(const sl_json *node, const char *key);

/* The length of a list. The fallback is 0. */
size_t sl_json_length(const sl_json *node, const char *key, size_t limit);

bool sl_json_bool(const sl_json *node, const char *key, bool fallback);

double sl_json_number(const sl_json *node, const char *key, double fallback);

double sl_json_whole(const sl_json *node, const char *key, double least, double most,
                     double fallback);

/* A list of exactly `count` numbers. If it is absent, `numbers` keep their values. */
void sl_json_numbers(const sl_json *node, const char *key, double *numbers, size_t count);

sl_vec3 sl_json_vec3(const sl_json *node, const char *key, sl_vec3 fallback);

/* Valid as long as the document is. */
const char *sl_json_string(const sl_json *node, const char *key, const char *fallback);

/* Which of the words, separated by spaces, a string is. Letter case is ignored. */
int sl_json_choice(const sl_json *node, const char *key, const char *words, int fallback);

#endif

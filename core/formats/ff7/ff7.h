/* Final Fantasy VII's world maps and fields. */
#ifndef SL_FF7_READERS_H
#define SL_FF7_READERS_H

#include "common/json.h"

void sl_ff7_map_read(sl_draft *draft);
void sl_ff7_field_read(sl_draft *draft);

/* The "story_state" of a world file's entry, or 0. */
int sl_ff7_read_story_state(const sl_json *entry);

/* Before a world file places a file's parts: passes the file's FF7 rules on to the world, or warns
 * that they are lost. */
void sl_ff7_adopt(const sl_json *entry, const sl_scene *file, const double *placement);

#endif

#include "command.h"
#include "fail.h"

#include <stdlib.h>

/* A part with no name goes by its index. */
static void write_part(FILE *words, const char *noun, const char *name, int32_t index) {
    if (name && *name) {
        fprintf(words, "%s '%s'", noun, name);
    } else {
        fprintf(words, "%s %d", noun, index);
    }
}

static void write_cluster(FILE *words, const cli_run *run, int32_t cluster) {
    if (cluster == SL_OUTDOORS) {
        fputs("the outdoors", words);
    } else {
        write_part(words, "cluster", cli_cluster_name(run, cluster), cluster);
    }
}

static void write_portal(FILE *words, const cli_run *run, int32_t portal) {
    const sl_description *world = &run->description;
    bool is_door =
        (size_t)portal < world->portal_count && world->portals[portal].flags & SL_PORTAL_DOOR;
    write_part(words, is_door ? "door" : "portal", cli_portal_name(run, portal), portal);
}

/* By verdict. A stopping portal is named before the reason. */
static const char *const reasons[] = {
    [SL_VERDICT_VISIBLE] = "It is in view",
    [SL_VERDICT_HIDDEN] = "It is flagged as hidden, or has been removed",
    [SL_VERDICT_OTHER_LAYERS] = "It has none of the chosen layers",
    [SL_VERDICT_OUT_OF_VIEW] = "The camera would miss it even with no walls",
    [SL_VERDICT_BESIDE_VIEW] = "The view that gets there passes beside it",
    [SL_VERDICT_DOOR_SHUT] = "is shut",
    [SL_VERDICT_PORTAL_UNSEEN] = "is outside the view",
    [SL_VERDICT_PORTAL_FACES_AWAY] = "faces away from the eye",
    [SL_VERDICT_NO_WAY] = "No portals or parent flags lead to it",
    [SL_VERDICT_EYE_IN_NO_CLUSTER] =
        "The eye is in no cluster, so it counts as outdoors, and nothing leads from there to it",
};

static void write_explanation(FILE *words, const cli_run *run, const sl_visible_query *view,
                              const sl_explain_result *result) {
    bool asked_outdoors = view->system.set && view->system.value == SL_OUTDOORS;
    if (result->verdict >= SL_VERDICT_BESIDE_VIEW && result->count > 0 &&
        result->clusters[0] == SL_OUTDOORS && !asked_outdoors) {
        fputs("The eye is in no cluster. ", words);
    }
    for (size_t i = 0; i < result->count; i++) {
        fputs(i == 0 ? "The walk starts in " : i == 1 ? ", goes " : ", then ", words);
        if (result->portals[i] != SL_NONE) {
            fputs("through ", words);
            write_portal(words, run, result->portals[i]);
            fputc(' ', words);
        }
        fputs(i > 0 ? "to " : "", words);
        write_cluster(words, run, result->clusters[i]);
    }
    fputs(result->count > 0 ? ". " : "", words);
    if (result->verdict >= SL_VERDICT_DOOR_SHUT && result->verdict < SL_VERDICT_NO_WAY) {
        fputs("It stops at ", words);
        write_portal(words, run, result->stopping_portal);
        fputs(", which ", words);
    }
    fprintf(words, "%s.", reasons[result->verdict]);
    if (result->verdict >= SL_VERDICT_DOOR_SHUT && result->home_count > 0) {
        for (size_t i = 0; i < result->home_count; i++) {
            fputs(i == 0 ? " The object is in " : " and ", words);
            write_cluster(words, run, result->homes[i]);
        }
        fputc('.', words);
    }
    fputs(result->widened ? " Views were merged, so it may be wider than the true one." : "",
          words);
}

static void write_occluder(FILE *words, const cli_run *run, const sl_explain_result *result) {
    if (result->occluder_door != SL_NONE) {
        write_portal(words, run, result->occluder_door);
    } else if (result->occluder_object == SL_MOVER) {
        fprintf(words, "mover %llu", (unsigned long long)result->occluder_mover);
    } else {
        int32_t object = result->occluder_object;
        write_part(words, "object", cli_object_name(run, object), object);
        fprintf(words, ", at triangle %d", result->occluder_triangle);
    }
}

static bool counts_for_interest(const sl_explain_result *result) {
    return result->verdict != SL_VERDICT_HIDDEN && result->verdict != SL_VERDICT_OTHER_LAYERS;
}

static void write_occlusion(FILE *words, const cli_run *run, const sl_explain_result *result) {
    if (result->occluded) {
        fputs("It is hidden behind ", words);
        write_occluder(words, run, result);
        fputc('.', words);
    } else {
        fputs("Nothing is proved to hide it, so interest sends it.", words);
    }
}

static sl_status explain(cli_run *run, const sl_explain_query *query, sl_error *error) {
    sl_explain_result result;
    SL_TRY(cli_ask_query(run, &sl_explain_operation, query, &result, error));
    if ((size_t)result.verdict >= sizeof reasons / sizeof *reasons) {
        return SL_FAIL(error, SL_UNSUPPORTED,
                       "the daemon gave verdict %d, which this version does not know",
                       (int)result.verdict);
    }
    char *text = NULL;
    size_t size = 0;
    FILE *words = open_memstream(&text, &size);
    if (!words) {
        return SL_FAIL_MEMORY(error);
    }
    bool is_mover = query->object == SL_MOVER;
    bool about_interest = is_mover && counts_for_interest(&result);
    const char *verdict = cli_word(&sl_verdict_words, result.verdict);
    if (about_interest && cli_is_eye_alone(&run->arguments)) {
        verdict = result.occluded ? "occluded" : "visible";
        write_occlusion(words, run, &result);
    } else {
        write_explanation(words, run, &query->view, &result);
        if (about_interest && result.occluded) {
            fputs(" For interest, it is hidden behind ", words);
            write_occluder(words, run, &result);
            fputc('.', words);
        }
    }
    fclose(words);
    cli_put_text(&run->table, is_mover ? "mover" : "object");
    cli_put_id(&run->table, is_mover ? query->mover : (uint64_t)query->object);
    cli_put_text(&run->table, cli_object_name(run, query->object));
    cli_put_text(&run->table, verdict);
    cli_put_text(&run->table, text);
    free(text);
    return SL_OK;
}

static sl_status run_explain(cli_run *run, sl_error *error) {
    if (!cli_has(&run->arguments, "mover")) {
        SL_TRY(cli_require(&run->arguments, "object", "explain, without --mover,", error));
    }
    sl_explain_query query = {0};
    sl_objects subjects;
    SL_TRY(cli_option_ids(run, "mover", &subjects.movers, &subjects.mover_count, error));
    SL_TRY(cli_read_query(run, &sl_explain_operation, NULL, &query, error));
    SL_TRY(cli_floats(&run->arguments, "velocity", query.velocity, 3, error));
    SL_TRY(cli_option_ids(run, "viewer", &query.viewer.movers, &query.viewer.mover_count, error));
    SL_TRY(cli_describe(run, error));
    SL_TRY(cli_objects(run, "object", &subjects.objects, &subjects.object_count, error));
    cli_table_columns(&run->table, "kind,index,name,verdict,explanation");
    for (size_t i = 0; i < subjects.object_count; i++) {
        query.object = subjects.objects[i];
        SL_TRY(explain(run, &query, error));
    }
    query.object = SL_MOVER;
    for (size_t i = 0; i < subjects.mover_count; i++) {
        query.mover = subjects.movers[i];
        SL_TRY(explain(run, &query, error));
    }
    return SL_OK;
}

static const sl_option options[] = {
    {"object", "OBJECT,...", "Explain these objects, by name or index.", .repeats = true},
    {"mover", "ID", "Explain this mover. May be repeated.", .repeats = true},
    {"velocity", "X,Y,Z", .help = "The viewer's, in units a second, for --lookahead."},
    {"viewer", "ID", .help = "The viewer's own body, which hides nothing from it."},
    {0},
};

const cli_command cli_explain = {
    .name = "explain",
    .operands = CLI_WORLD,
    .summary = "Why a camera sees an object or not, and what hides a mover.",
    .details =
        "It gives the chain of portals to the object, or where the walk stopped and why.\n"
        "For a mover it also names what hides it from interest. With --mover and an --eye that\n"
        "has no direction, it says only that: the verdict is then occluded or visible.",
    .example =
        "sightline explain sample --object stove --eye 0,-20,1.7 --forward 0,1,0 --shut front",
    .options = {options, cli_reach_options, cli_camera_options, cli_lens_options,
                cli_all_round_options, cli_system_options, cli_layer_options, cli_door_options,
                cli_instance_options},
    .run = run_explain,
};

/* Mistakes in how clusters are joined, which no single part shows. */
#include "build/build.h"

typedef struct system_summary {
    bool has_clusters;
    bool has_porch;
    bool has_stated_portals;
} system_summary;

static sl_status check_link(sl_build *build, size_t index, system_summary summary) {
    const sl_system_info *systems = build->world->description.systems;
    if (systems[index].parent == SL_OUTDOORS || !summary.has_clusters || summary.has_porch) {
        return SL_OK;
    }
    return SL_REFUSE(
        build, SL_INVALID, SL_PART("system", build->scene->systems, index),
        "is linked to \"%.80s\", but none of its clusters has the parent flags; make one a porch",
        systems[systems[index].parent].name);
}

static sl_status check_porch(sl_build *build, size_t cluster) {
    const sl_graph *graph = &build->world->graph;
    const sl_description *description = &build->world->description;
    for (uint32_t i = graph->exit_starts[cluster]; i < graph->exit_starts[cluster + 1]; i++) {
        const sl_exit *exit = &graph->exits[i];
        /* Between two porches, a portal has to face away from one. */
        if (exit->faces_away &&
            !(description->clusters[exit->neighbor].flags & SL_CLUSTER_VISIBLE_FROM_PARENT)) {
            SL_TRY(sl_build_warn(
                build, SL_PART("porch", build->scene->clusters, cluster),
                "has portal %u, \"%.80s\", facing inward, so nothing is seen through it "
                "from outside; reverse its winding",
                exit->portal, description->portals[exit->portal].name));
        }
    }
    return SL_OK;
}

static uint32_t find_root(uint32_t *parents, uint32_t node) {
    while (parents[node] != node) {
        node = parents[node] = parents[parents[node]];
    }
    return node;
}

static void join_groups(uint32_t *parents, uint32_t a, uint32_t b) {
    a = find_root(parents, a);
    b = find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/* Union-find over the portals and links. A group's root is its first cluster. */
static void find_groups(const sl_build *build, uint32_t *parents) {
    const sl_graph *graph = &build->world->graph;
    for (uint32_t node = 0; node <= graph->outdoors; node++) {
        parents[node] = node;
    }
    for (uint32_t node = 0; node <= graph->outdoors; node++) {
        for (uint32_t i = graph->exit_starts[node]; i < graph->exit_starts[node + 1]; i++) {
            join_groups(parents, node, graph->exits[i].neighbor);
        }
        for (uint32_t i = graph->linked_nodes.starts[node];
             i < graph->linked_nodes.starts[node + 1]; i++) {
            join_groups(parents, node, graph->linked_nodes.items[i]);
        }
    }
}

static sl_status check_groups(sl_build *build, const system_summary *summaries) {
    const sl_description *description = &build->world->description;
    uint32_t outdoors = build->world->graph.outdoors;
    uint32_t *parents = sl_pool_allocate(&build->temporary, outdoors + 1, sizeof *parents);
    uint32_t *sizes = sl_pool_allocate(&build->temporary, outdoors + 1, sizeof *sizes);
    bool *no_warning = sl_pool_allocate(&build->temporary, outdoors + 1, sizeof *no_warning);
    if (!parents || !sizes || !no_warning) {
        return SL_FAIL_MEMORY(build->error);
    }
    find_groups(build, parents);
    uint32_t largest = 0;
    for (uint32_t i = 0; i < outdoors; i++) {
        uint32_t group = find_root(parents, i);
        largest = ++sizes[group] > sizes[largest] ? group : largest;
        /* Compiled maps seal parts off on purpose, and a nearby fault may be the real cause. */
        no_warning[group] |=
            build->world->graph.polyhedra[i].plane_count == 0 ||
            summaries[description->clusters[i].system].has_stated_portals ||
            sl_build_is_near_fault(build, &description->clusters[i].bounds, build->faults.count);
    }
    uint32_t outdoor_group = find_root(parents, outdoors);
    no_warning[outdoor_group != outdoors ? outdoor_group : largest] = true;
    for (uint32_t i = 0; i < outdoors; i++) {
        if (sizes[i] > 0 && !no_warning[i]) {
            SL_TRY(sl_build_warn(
                build, SL_PART("cluster", build->scene->clusters, i),
                sizes[i] == 1 ? "is reached by nothing: no portal or porch leads to it%.0u"
                              : "is reached by nothing: no portal or porch leads to it or to "
                                "the %u joined to it",
                sizes[i] - 1));
        }
    }
    return SL_OK;
}

sl_status sl_build_advice(sl_build *build) {
    const sl_scene *scene = build->scene;
    size_t system_count = build->world->description.system_count;
    system_summary *summaries =
        sl_pool_allocate(&build->temporary, system_count, sizeof *summaries);
    if (!summaries) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < scene->cluster_count; i++) {
        const sl_cluster *cluster = &scene->clusters[i];
        if ((size_t)cluster->system < system_count) {
            summaries[cluster->system].has_clusters = true;
            summaries[cluster->system].has_porch |= cluster->flags != 0;
        }
        SL_TRY(cluster->flags & SL_CLUSTER_VISIBLE_FROM_PARENT ? check_porch(build, i) : SL_OK);
    }
    for (size_t i = 0; i < scene->portal_count; i++) {
        if ((size_t)scene->portals[i].system < system_count) {
            summaries[scene->portals[i].system].has_stated_portals |=
                scene->portals[i].clusters_stated;
        }
    }
    for (size_t i = 0; i < scene->system_count; i++) {
        SL_TRY(sl_build_go_on(build, check_link(build, i, summaries[i]), NULL));
    }
    return check_groups(build, summaries);
}

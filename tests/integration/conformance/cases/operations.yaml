# Every operation. The sample's house has floors at heights 0.3 and 3.3, and a door, "front", that faces -Y.

- name: sight
  steps:
    - call:
        - sight: &through_the_door
            origins: [0, -12, 1.7, 0, -12, 1.7]
            targets: [0, 2, 1.7, 0, 20, 1.7]
          gives: {statuses: [clear, blocked], fractions: []}
        - sight: {<<: *through_the_door, shut: {names: [front]}, hits: true}
          gives: {statuses: [blocked, blocked], doors: [0, 0], objects: [-1, -1], normals: [0, -1, 0, 0, -1, 0]}
        - sight: {form: one-to-many, origins: [0, -12, 1.7], targets: [0, 2, 1.7, 2.0e+9, 0, 0], hits: true}
          gives: {statuses: [clear, invalid], fractions: [.nan, .nan]}
        - sight: {<<: *through_the_door, layers: 0x80000000}
          gives: {statuses: [clear, clear]}

- name: ground
  steps:
    - call:
        - ground: {points: [0, 0, 5, 0, 0, 2, 999, 0, 5], normals: true}
          gives: {statuses: [found, found, none], heights: [3.3, 0.3, .nan], normals: [0, 0, 1, 0, 0, 1, 0, 0, 0]}
        - ground: {points: [0, 0, 5], pick: all, above: 0}
          gives: {first_floors: [0, 3], heights: [3.3, 0.3, 0]}
        # A zero that is given differs from a field that is left out.
        - ground: {points: [0, 0, 5], below: 0}
          gives: {statuses: [none]}
        - ground: {points: []}
          gives: {statuses: []}
        - snap: {points: [0, 0, 0.5]}
          gives: {statuses: [found], points: [0, 0, 0.3], distances: [0.2]}

- name: walk
  steps:
    - call:
        - walk: {starts: [0, 0, 0.3, 999, 0, 0], targets: [0, 1, 0, 999, 1, 0], step: 0.2, height: 1.8, paths: true}
          gives:
            statuses: [reached, no-ground]
            ends: [0, 1, 0.3, 999, 0, 0]
        - walk: {starts: [0, 0, 0.3], targets: [0, -12, 0], step: 0.4, height: 1.8, shut: {portals: [0]}, ids: true}
          gives: {statuses: [wall], stop_doors: [0], stop_normals: [0, 1, 0]}

- name: random points
  steps:
    - call:
        - random_points: {centers: [0, 2, 0.3, 999, 0, 0], distance: 0.00005, points_each: 2, seed: 18446744073709551615, height: 1.8}
          gives: {statuses: [found, none], points: [[0, 2, 0.3, 0, 2, 0.3], []]}

- name: bodies
  steps:
    - call:
        - sweep: {origins: [0, -8, 2, 0, -8, 2], targets: [0, -8, 0, 0, -9, 2], radius: 0.5}
          gives: {statuses: [blocked, clear], normals: [0, 0, 1, 0, 0, 0]}
        - move: {feet: [0, -8, 0.5, 0, -8, 5], displacements: [0, -1, -1, 0, -1, -1], radius: 0.25, height: 1.8}
          gives: {statuses: [grounded, airborne], normals: [0, 0, 1, 0, 0, 0], contact_normals: [[0, 0, 1], []]}

- name: volumes
  steps:
    - upload: pond
      scene:
        vertices: [0, 0, 1, 8, 0, 1, 0, 8, 1]
        volumes:
          - {name: pond, kind: water, system: -1, mesh: {vertex_count: 3, triangle_count: 1}, keys: [{name: fish, value: carp}]}
    - call:
        - describe: {}
          gives: {volumes: {names: [pond], kinds: [water]}, volume_keys: {names: [fish], values: [carp]}}
        - locate: {points: [1, 1, 0, 1, 1, 2]}
          gives: {volumes: [[0], []]}
        - volume_triangles: {}
          has: {vertices: [8, 1]}
      world: pond

- name: visibility
  instance: match
  steps:
    - call:
        - create_instance: {}
        - set_movers: {action: add, ids: [7], positions: [0, 2, 1], boxes: [-0.1, -0.1, 0, 0.1, 0.1, 0.1]}
        - visible:
            camera: &facing_the_door {perspective: {eye: [0, -12, 1.7], forward: [0, 1, 0]}}
          gives: {movers: [7]}
        - visible: {camera: *facing_the_door, shut: {names: [front]}}
          gives: {movers: []}
        - views:
            cameras: &both_ways
              shared: {perspective: {}}
              eyes: [0, -12, 1.7, 0, -12, 1.7]
              forwards: [0, 1, 0, 0, -1, 0]
          gives: {statuses: [exact, exact], seen: {movers: [[7], []]}}
        - explain: {view: {camera: *facing_the_door, shut: {names: [front]}}, mover: 7}
          gives: {verdict: door-shut, stopping_portal: 0}
        - explain: {view: {camera: *facing_the_door}, mover: 7}
          gives: {verdict: visible, stopping_portal: -1}
        - trace: {camera: *facing_the_door}
          has: {portals: [-1, 0]}
        - locate: {points: [0, 2, 1, 0, -12, 1]}
          gives: {systems: [0, -1]}
        - watch: {viewers: [1, 2], views: {cameras: *both_ways}}
          gives: {entered: {seen: {movers: [[7], []]}}, left: {movers: [[], []]}}
    - call:
        - set_doors: {shut: {names: [front]}}
        - watch: {viewers: [1, 2], views: {cameras: *both_ways}}
          gives: {entered: {seen: {movers: [[], []]}}, left: {movers: [[7], []]}}

- name: instances, movers and interest
  instance: mätch
  steps:
    - call:
        - create_instance: {lasting: true}
        - set_movers:
            action: add
            ids: [2, &largest 18446744073709551615]
            positions: [0, -12, 0, 0, -13, 0]
            boxes: {repeat: [-0.3, -0.3, 0, 0.3, 0.3, 1.8], times: 2}
          gives: {statuses: [done, done]}
        - set_movers: {action: move, ids: [2, 3], positions: [0, -11, 0, 0, 0, 0]}
          gives: {statuses: [done, unknown]}
        - movers: {}
          has: {ids: [2, *largest], objects: [-2]}
        - interest: &in_the_hall {viewers: [1], eyes: [0, 2, 1.9]}
          gives: {statuses: [exact], entered: [[2, *largest]], left: [[]]}
        - viewers: {sets: [1]}
          gives: {ids: [1], eyes: [0, 2, 1.9], movers: [[2, *largest]]}
    - call:
        - set_doors: {shut: {names: [front]}}
        - doors: {doors: {portals: [0]}}
          gives: {portals: [0], shut: [1]}
        - interest: *in_the_hall
          gives: {entered: [[]], left: [[2, *largest]]}
    - call:
        - instances: {}
          gives: {names: [mätch], worlds: [sample], lasting: [1], shut_door_counts: [1]}
      instance: null
    - call:
        - reset_instance: {}
        - doors: {doors: {portals: [0]}}
          gives: {shut: [0]}
        - drop_instance: {}
    - call: [doors: {}]
      fails: "NotFound: mätch"

- name: billboards
  instance: match
  steps:
    - call:
        - create_instance: {}
        - billboards:
            camera: {perspective: {eye: [0, 0, 50], forward: [1, 0, 0]}}
            billboards: {pivots: [5, 0, 50, -1, 0, 50, 9, 0, 50], colors: [1, 2, 3, 4, 0, 0, 0, 0, 5, 6, 7, 255]}
            mesh: true
          gives: {indices: [2, 0], depths: [9, 5], statuses: [drawn, dropped, drawn]}
          has: {colors: [1, 255]}
        - set_billboards: {set: clouds, action: add, indices: [100], members: {pivots: [1, 2, 1000]}}
          gives: {statuses: [done]}
        - billboard_set: {set: clouds}
          has: {indices: [0, 100], members: {pivots: [1000]}}

- name: the daemon and its world
  steps:
    - call:
        - describe: {}
          gives: {up: z, systems: {names: [house], parents: [-1]}}
          has: {portals: {names: [front]}, objects: {names: [coat stand]}, layer_names: [props, ""]}
        - worlds: {}
          gives: {names: [sample], up_axes: [z]}
        - stats: {}
          has: {names: [sightline_reloads_total]}

- name: an upload, its geometry and its tfrags
  steps:
    - upload: yard
      scene:
        up: z
        vertices: [0, 0, 0, 8, 0, 0, 0, 8, 0]
        objects:
          - {name: flöör, flags: 7, system: -1, mesh: {vertex_count: 3, triangle_count: 1}, placement: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 2]}
        clusters:
          - {name: cube, planes: [1, 0, 0, -9, -1, 0, 0, -9, 0, 1, 0, -9, 0, -1, 0, -9, 0, 0, 1, -9, 0, 0, -1, -9]}
    - call:
        - describe: {}
          gives: {triangle_count: 1, bounds: [-9, -9, -9, 9, 9, 9], objects: {names: [flöör], flags: [7]}}
        - describe_part: {first_object: 1}
          gives: {triangle_count: 1, objects: {names: []}}
        - placements: {}
          gives: {meshes: [-1]}
        - triangles: {}
          gives: {vertices: [0, 0, 2, 8, 0, 2, 0, 8, 2], surfaces: [0]}
        - shapes: {}
          gives: {planes: [[1, 0, 0, -9, -1, 0, 0, -9, 0, 1, 0, -9, 0, -1, 0, -9, 0, 0, 1, -9, 0, 0, -1, -9]]}
        - tfrags: {vertices: true}
          gives: {triangles: [[0]], vertices: [[0, 0, 2, 8, 0, 2, 0, 8, 2]]}
        - tfrags: {}
          gives: {triangles: [[0]]}
        - clip:
            camera: {perspective: {eye: [2, -30, 9], forward: [0, 1, 0]}}
          gives: {tfrags: [0], modes: [lod0], lods: [0]}
        - clip_views:
            cameras: {shared: {perspective: {}}, eyes: [2, -30, 9, 2, -30, 9], forwards: [0, -1, 0, 0, 1, 0]}
          gives: {tfrags: [[], [0]], modes: [[], [lod0]]}
      world: yard
    - unload: yard
    - call: [describe: {}]
      world: yard
      fails: "NotFound: yard"

- name: an upload of a height field, and its samples
  steps:
    - upload: dune
      scene:
        up: z
        height_fields:
          - {columns: 3, rows: 2, float_samples: [1, 2, 3, 4, 5, 6], column_spacing: 2, row_spacing: 4, scale: 1, cell_holes: [0, 1]}
        objects:
          - {name: dune, flags: 7, height_field: 0}
    - call:
        - ground: {points: [0, -4, 9]}
          gives: {heights: [4]}
        - placements: {}
          gives: {meshes: [-1], height_fields: [0]}
        - samples: {first: 3, count: 2}
          gives: {columns: 3, rows: 2, row_spacing: 4, values: [4, 5]}
      world: dune
    - unload: dune

- name: an upload of several slices
  steps:
    - upload: heap
      scene:
        vertices: {repeat: [0, 0, 1, 8, 0, 1, 0, 8, 1], times: 8000}
        objects: [{name: last, flags: 7, mesh: {first_vertex: 23997, vertex_count: 3, triangle_count: 1}}]
    - call:
        - ground: {points: [1, 1, 5]}
          gives: {heights: [1]}
      world: heap

- name: locks in an FF7 field
  instance: scene
  steps:
    - upload: field
      scene:
        vertices: [0, 0, 0, 0, 64, 0, 64, 0, 0]
        objects: [{name: walkmesh, flags: 7, mesh: {vertex_count: 3, triangle_count: 1, clockwise: true}}]
        ff7: {kind: field, links: [-1, -1, -1]}
    - call:
        - create_instance: {}
        - set_locks: {lock: [0]}
        - locks: {}
          gives: {triangles: [0]}
      world: field

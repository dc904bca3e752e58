# The results that a user reads add up to each viewer's set, whatever becomes of the others.
# The viewer is in the hall, and sees mover 2 outside and mover 3 beside it. The door can hide only mover 2.

- name: a result that is lost with its connection
  instance: match
  steps:
    - &begin
      call:
        - create_instance: {lasting: true}
        - set_movers:
            action: add
            ids: [2, 3]
            positions: [0, -12, 0, 0, 1, 0.3]
            boxes: {repeat: [-0.3, -0.3, 0, 0.3, 0.3, 1.8], times: 2}
        - interest: &look {viewers: [1], eyes: [0, 2, 1.9]}
          gives: {entered: [[2, 3]], left: [[]]}
    - relay: lose_reply
    - {call: [&shut {set_doors: {shut: {names: [front]}}}, interest: *look], fails: Disconnected}
    - call: [&it_left {interest: *look, gives: {entered: [[]], left: [[2]]}}]
    - call: [&no_change {interest: *look, gives: {entered: [[]], left: [[]]}}]

- name: a result that comes too late
  instance: match
  steps:
    - *begin
    - relay: hold_replies
    - {call: [*shut, interest: *look], timeout_ms: 50, fails: TimedOut}
    - relay: release_replies
    - call: [*it_left]

- name: a result that is never read
  instance: match
  steps:
    - *begin
    - {call: [*shut, interest: *look], unread: true}
    - call: [*it_left]
    - call:
        - &open {set_doors: {open: {names: [front]}}}
        - &it_entered {interest: *look, gives: {entered: [[2]], left: [[]]}}

- name: pipelined results, read in order and out of it
  instance: match
  steps:
    - *begin
    - {send: [*shut, *it_left], batch: 1}
    - {send: [*open, *it_entered], batch: 2}
    - wait: 1
    - wait: 2
    # Reading one again gives the same.
    - read: 1
    # The later result has the changes of both.
    - {send: [*shut, *no_change], batch: 1}
    - {send: [*it_left], batch: 2}
    - wait: 2
    - wait: 1
    - call: [*no_change]

- name: a lost request cannot take effect after its retry
  instance: match
  steps:
    - *begin
    - relay: take_request
    - {call: [*shut, interest: *look], fails: Disconnected}
    - call: [*no_change]
    - relay: deliver_taken_request
    - call: [*no_change, {doors: {doors: {names: [front]}}, gives: {shut: [0]}}]

- name: a viewer that is invalid stays behind
  instance: match
  steps:
    - *begin
    - {call: [*shut, interest: *look], unread: true}
    - call:
        - interest: {viewers: [1], eyes: [2.0e+9, 0, 0]}
          gives: {statuses: [invalid], entered: [[]], left: [[]]}
    - call: [*it_left]

- name: whole sets and forgotten viewers
  instance: match
  steps:
    - *begin
    - call:
        - *shut
        - {interest: {<<: *look, whole: true}, gives: {entered: [[3]], left: [[]]}}
    - {call: [*open, interest: *look], unread: true}
    - call: [*it_entered]
    - relay: take_request
    - {call: [interest: {viewers: [], eyes: [], forgotten: [1]}], fails: Disconnected}
    - call: [{interest: *look, gives: {entered: [[2, 3]], left: [[]]}}]

- name: a restart begins the sets anew
  instance: match
  listen: unix:{folder}/socket
  steps:
    - *begin
    - {call: [interest: *look], unread: true}
    - daemon: restart
    - {call: [doors: {}], fails: NotFound}
    - *begin
    - call: [*shut, *it_left]

- name: a lost result of watch
  instance: match
  steps:
    - *begin
    - call:
        - watch: &watch {viewers: [1], views: {cameras: {shared: {all_round: {}}, eyes: [0, 2, 1.9]}}}
          gives: {entered: {seen: {movers: [[2, 3]]}}}
    - relay: lose_reply
    - {call: [{set_movers: {action: remove, ids: [3]}}, watch: *watch], fails: Disconnected}
    - call:
        - watch: *watch
          gives: {entered: {seen: {objects: [[]], movers: [[]]}}, left: {objects: [[]], movers: [[3]]}}

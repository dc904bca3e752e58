# Each failure has its kind and the daemon's message, and fails as little as it can.

- name: an operation fails alone
  steps:
    - call:
        - sight: {origins: [0, 0, 1], targets: [0, 0, 2], shut: {names: [no such door]}}
          fails: "NotFound: no such door"
        - ground: {points: [0, 0, 5], max_slope_degrees: 91}
          fails: "Invalid: slope"
        - &good
          ground: {points: [0, 0, 5]}
          gives: {heights: [3.3]}

- name: a request fails alone
  steps:
    - {call: [*good], world: nowhere, fails: "NotFound: nowhere"}
    - {call: [*good], instance: nobody, fails: "NotFound: nobody"}
    - call: []
    - call: [*good]

- name: a bad scene changes nothing
  steps:
    - upload: sample
      scene: {vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0], objects: [{source: "dock.obj:41", system: 5, mesh: {vertex_count: 3, triangle_count: 1}}]}
      fails: "Invalid: dock.obj:41"
    - {unload: nowhere, fails: NotFound}
    - call: [*good]

- name: too many items
  options: [--max-items, 100]
  steps:
    - call:
        - ground: {points: {repeat: [0, 0, 5], times: 101}}
          fails: "Limit: 100"

- name: a request that is too long is not sent again
  options: [--max-frame-size, 4K]
  listen: 127.0.0.1:0
  steps:
    - call: [ground: {points: {repeat: [0, 0, 5], times: 30000}}]
      fails: "Limit: 4096"
    - call: [*good]

- name: a reply that is too long for the client
  except: {python: Its limit cannot be set.}
  steps:
    - connect: {reply_bytes: 1000}
    - {send: [ground: {points: {repeat: [0, 0, 5], times: 300}}], batch: 1}
    - {send: [*good], batch: 2}
    - {wait: 1, fails: "Limit: 1000"}
    - wait: 2

- name: tokens
  options: [--token-file, "{folder}/tokens"]
  steps:
    - {connect: {token: wrong-0123456789}, fails: Denied}
    - {connect: {}, fails: Denied}
    - connect: {token: reader-0123456789}
    - call: [*good]
    - {call: [create_instance: {}], instance: match, fails: Denied}
    - {unload: sample, fails: Denied}
    - connect: {token: admin-0123456789}
    - {call: [create_instance: {}], instance: match}

- name: replies that make no sense
  steps:
    # It is no frame.
    - relay: replace_reply ffffffffffff
    - {call: [*good], fails: Protocol}
    - call: [*good]
    # A field is longer than its message.
    - relay: replace_reply 031a7f00
    - {call: [*good], fails: Protocol}
    - call: [*good]
    # It answers request 100.
    - relay: replace_reply 020864
    - {call: [*good], fails: Protocol}
    - call: [*good]

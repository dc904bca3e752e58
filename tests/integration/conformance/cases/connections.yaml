# Pipelining, time-outs and lost connections. Python never repeats a request, and the others repeat reads.

- name: a Unix socket
  listen: unix:{folder}/socket
  steps:
    - call:
        - &upstairs
          ground: {points: [0, 0, 5]}
          gives: {heights: [3.3]}

- name: an abstract Unix socket
  except: {typescript: It needs Node 22.}
  listen: unix:@{unique}
  steps:
    - call: [*upstairs]

- name: no daemon
  listen: unix:{folder}/socket
  steps:
    - connect: {}
    - daemon: stop
    - {connect: {}, fails: "Disconnected: socket"}

- name: requests go out before replies come in
  steps:
    - relay: hold_replies
    - {send: [*upstairs], batch: 1}
    - send:
        - &downstairs
          ground: {points: [0, 0, 2]}
          gives: {heights: [0.3]}
      batch: 2
    - {send: [*upstairs], world: nowhere, batch: 3}
    - {send: [*upstairs, *downstairs], batch: 4}
    - relay: release_replies
    - wait: 4
    - {wait: 3, fails: NotFound}
    - wait: 1
    - wait: 2

- name: a long request and a long reply
  steps:
    - call:
        - ground: {points: {repeat: [0, 0, 5, 0, 0, 2], times: 15000}}
          gives: {heights: {repeat: [3.3, 0.3], times: 15000}}

- name: replies that come a byte at a time
  steps:
    - relay: trickle
    - call: [*upstairs, {ground: {points: {repeat: [0, 0, 5], times: 40}}}]
    - call: [*downstairs]

- name: a late reply is dropped, and its change stands
  instance: match
  steps:
    - call: [create_instance: {}]
    - relay: hold_replies
    - {call: [&shut {set_doors: {shut: {names: [front]}}}], timeout_ms: 50, fails: TimedOut}
    - {call: [*downstairs], timeout_ms: 50, fails: TimedOut}
    - relay: release_replies
    - call:
        - *upstairs
        - &is_shut
          doors: {doors: {names: [front]}}
          gives: {shut: [1]}

- name: a read whose reply is lost is sent again
  steps:
    - relay: lose_reply
    - {call: [*upstairs], python: {fails: Disconnected}}
    - call: [*downstairs]

- name: a change whose reply is lost is not sent again
  instance: match
  steps:
    - call: [create_instance: {lasting: true}]
    - relay: hold_replies
    - {send: [*shut], batch: 1}
    - relay: await_held_reply
    - {send: [*is_shut], batch: 2}
    - relay: cut
    - {wait: 1, fails: Disconnected}
    - call: [*is_shut]

- name: a change that is lost on its way is not sent again
  instance: match
  steps:
    - call: [create_instance: {lasting: true}]
    - relay: take_request
    - {call: [*shut], fails: Disconnected}
    - call:
        - doors: {doors: {names: [front]}}
          gives: {shut: [0]}

- name: a restart ends the instances, and the token is shown again
  options: [--token-file, "{folder}/tokens"]
  listen: 127.0.0.1:0
  steps:
    - connect: {token: admin-0123456789}
    - {call: [create_instance: {lasting: true}], instance: match}
    - daemon: restart
    - call: [*upstairs]
    - {call: [*upstairs], instance: match, fails: "NotFound: match"}
    - {call: [create_instance: {}, *shut, *is_shut], instance: match}

- name: requests wait for a daemon that is away
  except: {python: It fails them at once.}
  listen: unix:{folder}/socket
  steps:
    - connect: {reconnect_ms: 60000}
    - daemon: stop
    - {call: [*upstairs], timeout_ms: 50, fails: "TimedOut: connect"}
    # A change that has timed out is still sent, in its turn.
    - {call: [create_instance: {}], instance: match, timeout_ms: 20, fails: TimedOut}
    - {send: [*shut], instance: match, batch: 1}
    - {send: [*is_shut], instance: match, batch: 2}
    - daemon: start
    - wait: 2
    - wait: 1

- name: the client gives up, and starts over with the next request
  listen: unix:{folder}/socket
  steps:
    - connect: {reconnect_ms: 200}
    - daemon: stop
    - {call: [*upstairs], fails: "Disconnected: cannot connect"}
    - daemon: start
    - call: [*upstairs]

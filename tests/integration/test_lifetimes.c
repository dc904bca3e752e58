/* How instances begin and end. */
#include "harness/live.h"

#include <string.h>

static const sl_lifetime lasting = {.lasting = true};

static sl_instances_result listed(void) {
    sl_instances_result result;
    live_call(sl_batch_add_instances(live_request(NULL, NULL)));
    GET(instances, 0, &result);
    return result;
}

/* Listing is no use of an instance, so it does not keep one alive. */
static void await_count(size_t count) {
    for (int waited_ms = 0; listed().count != count;) {
        live_pause(&waited_ms);
    }
}

static size_t add_shutting(void) {
    return sl_batch_add_set_doors(batch, &(sl_doors_update){.shut = DOOR("front")});
}

static void assert_unknown(const char *instance) {
    sl_batch_add_movers(live_request("sample", instance));
    live_refused(SL_NOT_FOUND, "there is no instance");
}

static void one_request_creates_changes_and_lists(void **state) {
    (void)state;
    sl_batch_add_create_instance(live_request(NULL, "b"), &(sl_lifetime){true, 3600000});
    add_shutting();
    sl_batch_add_set_movers(batch, &(sl_movers_update){.count = 2, .ids = IDS(1, 2)});
    live_call(sl_batch_add_instances(batch));
    sl_instances_result result;
    GET(instances, 3, &result);
    require(result.count == 1);
    const sl_instance_summary *made = result.instances;
    assert_string_equal(made->world, "sample");
    assert_int_equal(made->world_hash, sl_batch_world_hash(batch));
    assert_true(made->lifetime.lasting && made->lifetime.idle_ms == 3600000);
    assert_true(made->shut_door_count == 1 && made->mover_count == 2 && made->memory_bytes > 0);

    live_create(NULL, "c", lasting);
    live_create(NULL, "a", lasting);
    result = listed();
    require(result.count == 3);
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(*result.instances[i].name, "abc"[i]);
    }
}

static void memory_that_a_query_takes_is_counted(void **state) {
    (void)state;
    live_create(NULL, "a", lasting);
    live_request(NULL, "a");
    live_call(sl_batch_add_set_movers(batch, &(sl_movers_update){.count = 2, .ids = IDS(1, 2)}));
    uint64_t before = listed().instances->memory_bytes;
    live_call(sl_batch_add_movers(live_request(NULL, "a")));
    assert_true(listed().instances->memory_bytes > before);
}

static void an_instance_ends_with_its_maker_unless_it_is_lasting(void **state) {
    (void)state;
    live_create(NULL, "brief", (sl_lifetime){0});
    live_create(NULL, "kept", lasting);
    sl_client *maker = client;
    client = daemon_connect(&served);
    live_request(NULL, "brief");
    live_call(add_shutting());
    /* A mere user's leaving ends nothing. */
    sl_client_destroy(client);
    client = daemon_connect(&served);
    assert_int_equal(listed().count, 2);
    sl_client_destroy(maker);
    await_count(1);
    assert_unknown("brief");
    live_call(sl_batch_add_movers(live_request(NULL, "kept")));
}

static void an_idle_instance_ends(void **state) {
    (void)state;
    live_create(NULL, "hour", (sl_lifetime){true, 3600000});
    live_create(NULL, "moment", (sl_lifetime){true, 20});
    await_count(1);
    assert_unknown("moment");
    assert_string_equal(listed().instances[0].name, "hour");
}

static void reset_undoes_every_change(void **state) {
    (void)state;
    sl_batch_add_create_instance(live_request(NULL, "m"), NULL);
    add_shutting();
    sl_batch_add_set_movers(batch, &(sl_movers_update){.count = 1, .ids = IDS(1)});
    live_call(sl_batch_add_reset_instance(batch));
    const sl_instance_summary *after = listed().instances;
    assert_true(after->shut_door_count == 0 && after->mover_count == 0);
}

static void a_dropped_instance_is_gone_at_once_and_its_name_is_free(void **state) {
    (void)state;
    live_create(NULL, "m", lasting);
    sl_batch_add_drop_instance(live_request(NULL, "m"));
    sl_batch_add_movers(batch);
    add_shutting();
    live_call(0);
    assert_int_equal(sl_batch_get_status(batch, 1, NULL), SL_NOT_FOUND);
    assert_int_equal(sl_batch_get_status(batch, 2, NULL), SL_NOT_FOUND);
    assert_unknown("m");
    live_create(NULL, "m", lasting);
}

static void a_failed_creation_touches_no_other_instance(void **state) {
    (void)state;
    live_create(NULL, "m", lasting);
    sl_batch_add_create_instance(live_request(NULL, "m"), NULL);
    add_shutting();
    live_refused(SL_INVALID, "there is already an instance 'm'");
    assert_int_equal(listed().instances[0].shut_door_count, 0);
}

static void misuse_is_named(void **state) {
    (void)state;
    live_request(NULL, NULL);
    add_shutting();
    live_refused(SL_INVALID, "the request names none");
    sl_batch_add_create_instance(live_request(NULL, NULL), NULL);
    live_refused(SL_INVALID, "name is empty");
    sl_batch_add_create_instance(live_request(NULL, "m"), &(sl_lifetime){.idle_ms = 5});
    live_refused(SL_INVALID, "for a lasting instance");
    sl_batch_add_create_instance(live_request("moon", "m"), NULL);
    live_refused(SL_NOT_FOUND, "no world 'moon'");
    sl_batch_add_describe(live_request(NULL, "m"));
    sl_batch_add_create_instance(batch, NULL);
    live_refused(SL_INVALID, "must be the first");
    char long_name[300] = {0};
    memset(long_name, 'n', sizeof long_name - 1);
    sl_batch_add_create_instance(live_request(NULL, long_name), NULL);
    live_refused(SL_LIMIT, "limit on names");
    assert_int_equal(listed().count, 0);

    live_create(NULL, "m", lasting);
    sl_batch_add_describe(live_request("moon", "m"));
    live_refused(SL_NOT_FOUND, "instance 'm' is of world 'sample', not 'moon'");
    sl_batch_add_describe(live_request(NULL, NULL));
    sl_batch_use_instance(batch, "m");
    live_refused(SL_INVALID, "before its operations");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(one_request_creates_changes_and_lists, live_start,
                                        live_stop),
        cmocka_unit_test_setup_teardown(memory_that_a_query_takes_is_counted, live_start,
                                        live_stop),
        cmocka_unit_test_setup_teardown(an_instance_ends_with_its_maker_unless_it_is_lasting,
                                        live_start, live_stop),
        cmocka_unit_test_setup_teardown(an_idle_instance_ends, live_start, live_stop),
        cmocka_unit_test_setup_teardown(reset_undoes_every_change, live_start, live_stop),
        cmocka_unit_test_setup_teardown(a_dropped_instance_is_gone_at_once_and_its_name_is_free,
                                        live_start, live_stop),
        cmocka_unit_test_setup_teardown(a_failed_creation_touches_no_other_instance, live_start,
                                        live_stop),
        cmocka_unit_test_setup_teardown(misuse_is_named, live_start, live_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A TPipe's life, its pools and its event ids, and what a queue can be asked. A kernel runs on a
 * stack of its own, from which cmocka cannot jump, so it leaves what it saw in `seen`. */
#include <aivsim/pipe.h>
#include <aivsim/vector.h>
#include <stdlib.h>

#include "tests/support/machine.h"

enum { COUNT = 64, BYTES = 4 * COUNT, ROUNDS = 300 };

static const char *const chips[] = {"910b", "950"};
static int64_t seen[16];
static int seen_count;

static void see(int64_t value) {
    seen[seen_count++] = value;
}

static Trial *run(const char *chip, void (*kernel)(AivKernel *)) {
    Trial *trial = trial_new(chip);
    trial->keep_records = true;
    trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_FLOAT32, ROUNDS * COUNT, NULL);
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_FLOAT32, ROUNDS * COUNT, NULL);
    seen_count = 0;
    trial_run_kernel(trial, kernel, 1);
    return trial;
}

static void check_clean(const char *chip, void (*kernel)(AivKernel *), const int64_t *expected,
                        int count) {
    Trial *trial = run(chip, kernel);
    assert_no_fault(trial);
    assert_int_equal(seen_count, count);
    for (int i = 0; i < count; i++)
        assert_int_equal(seen[i], expected[i]);
    trial_free(trial);
}

#define assert_sees(chip, kernel, ...)                  \
    check_clean(chip, kernel, (int64_t[]){__VA_ARGS__}, \
                sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

static int64_t pass_through(AivKernel *k, AivQueue *queue, int64_t round) {
    AivTensor local = aiv_alloc_tensor(k, queue);
    aiv_data_copy(k, local, aiv_at(aiv_global(k, "x"), round * COUNT), .count = COUNT);
    aiv_enque(k, queue, local);
    local = aiv_deque(k, queue);
    aiv_data_copy(k, aiv_at(aiv_global(k, "y"), round * COUNT), local, .count = COUNT);
    aiv_free_tensor(k, queue, local);
    return local.offset_bytes;
}

static void resets_in_a_loop(AivKernel *k) {
    int64_t highest = 0;
    for (int round = 0; round < ROUNDS; round++) {
        AivQueue *queue = aiv_init_queue(k, "q", AIV_VECIN_OUT, AIV_FLOAT32, 2, BYTES);
        highest = aiv_max(highest, pass_through(k, queue, round));
        if (round % 2)
            aiv_reset_pipe(k);
        else
            aiv_destroy_pipe(k, true);
    }
    see(highest);
}

static void pools_take_turns(AivKernel *k) {
    aiv_init_buffer(k, "first", AIV_UINT8, 1);
    AivPool pools[2] = {aiv_init_pool(k, NULL, 2 * BYTES, NULL)};
    pools[1] = aiv_init_pool(k, NULL, BYTES, &pools[0]);
    int64_t sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        AivPool *pool = &pools[round % 2];
        sum += pass_through(
            k, aiv_new_queue(k, "q", AIV_VECIN_OUT, AIV_FLOAT32, 1, BYTES, .pool = pool), round);
        aiv_reset_pool(k, pool);
    }
    see(sum);
    AivPool inner = aiv_init_pool(k, &pools[0], 40, NULL);
    see(aiv_pool_buffer(k, &inner, "a", AIV_UINT8, 1).offset_bytes);
    see(aiv_pool_buffer(k, &pools[0], "b", AIV_UINT8, 1).offset_bytes);
    see(aiv_init_buffer(k, "last", AIV_UINT8, 1).offset_bytes);
}

static void a_block_can_have_any_number_of_pipes_and_pools(void **state) {
    for (int i = 0; i < COUNT_OF(chips); i++) {
        assert_sees(chips[i], resets_in_a_loop, 0);
        assert_sees(chips[i], pools_take_turns, 32 * ROUNDS, 32, 32 + 64, 32 + 2 * BYTES);
    }
    Trial *trial = run("950", resets_in_a_loop);
    int declared = 0;
    for (size_t i = 0; i < trial->instructions.count; i++)
        declared += trial->instructions.items[i].opcode == OP_BUFFER;
    assert_int_equal(declared, 2);
    trial_free(trial);
}

/* The second pipe's copy in lands on what the first one's copy out may still be reading. */
static void swaps_roles_over_a_reset(AivKernel *k) {
    AivQueue *out = aiv_init_queue(k, "out", AIV_VECOUT, AIV_FLOAT32, 1, BYTES);
    AivTensor local = aiv_alloc_tensor(k, out);
    aiv_duplicate(k, local, 1, .count = COUNT);
    aiv_enque(k, out, local);
    aiv_data_copy(k, aiv_global(k, "y"), aiv_deque(k, out), .count = COUNT);
    aiv_free_tensor(k, out, local);
    aiv_reset_pipe(k);
    aiv_data_copy(k, aiv_init_buffer(k, "in", AIV_FLOAT32, BYTES), aiv_global(k, "x"),
                  .count = COUNT);
}

static void a_reset_is_no_barrier(void **state) {
    for (int i = 0; i < COUNT_OF(chips); i++) {
        Trial *trial = run(chips[i], swaps_roles_over_a_reset);
        assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
        trial_free(trial);
    }
}

static void names_static_tensors(AivKernel *k) {
    AivTensor last = {0};
    for (int i = 0; i < 500; i++)
        last = aiv_name_buffer(k, "t", aiv_local(AIV_FLOAT32, 32 * i), 32);
    aiv_duplicate(k, last, 0, .count = 9);
}

static void has_65_buffers(AivKernel *k) {
    for (int i = 0; i < 65; i++)
        aiv_init_buffer(k, "b", AIV_UINT8, 32);
}

static void pops_the_rest(AivKernel *k) {
    aiv_open_pipe(k, 1024);
    aiv_init_buffer(k, "b", AIV_UINT8, 100);
    AivTensor rest = aiv_rest_of_ub(k, AIV_FLOAT32);
    see(rest.offset_bytes);
    see(rest.offset_bytes + aiv_buffer_bytes(k, rest));
    see(aiv_init_buffer(k, "c", AIV_UINT8, 1).offset_bytes);
}

static void only_a_pipe_is_limited_to_64_buffers(void **state) {
    Trial *trial = run("950", names_static_tensors);
    assert_int_equal(assert_fault(trial, FAULT_BUFFER_OVERRUN, SEVERITY_ERROR)->address, 500 * 32);
    trial_free(trial);
    trial = run("950", has_65_buffers);
    assert_contains(assert_fault(trial, FAULT_QUEUE_MISUSE, SEVERITY_ERROR)->message, "have 64");
    trial_free(trial);
    assert_sees("950", pops_the_rest, 1152, 248 * 1024, 1152);
    assert_sees("910b", pops_the_rest, 1152, 192 * 1024 - 64, 1152);
}

static void asks_for_events(AivKernel *k) {
    AivQueue *queue = aiv_init_queue(k, "q", AIV_VECIN, AIV_FLOAT32, 1, BYTES);
    see(aiv_fetch_event(k, AIV_V, AIV_MTE2));
    see(aiv_alloc_event(k, AIV_V, AIV_MTE2));
    aiv_free_tensor(k, queue, aiv_alloc_tensor(k, queue));
    see(aiv_fetch_event(k, AIV_V, AIV_MTE2));
    see(aiv_fetch_event(k, AIV_MTE2, AIV_V));
    aiv_free_queue_events(k, queue);
    see(aiv_fetch_event(k, AIV_V, AIV_MTE2));
    aiv_release_event(k, AIV_V, AIV_MTE2, 0);
    see(aiv_fetch_event(k, AIV_V, AIV_MTE2));
    see(aiv_alloc_lock(k));
    aiv_release_lock(k, 0);
    see(aiv_alloc_lock(k));
}

static void queues_and_the_kernel_share_the_ids(void **state) {
    assert_sees("910b", asks_for_events, 0, 0, 2, 0, 1, 0, 0, 0);
    assert_sees("950", asks_for_events, 0, 0, 1, 0, 1, 0, 1, 0);
}

static void see_queue(const AivQueue *queue) {
    see(100 * aiv_queue_count(queue) + 10 * aiv_queue_has_room(queue) +
        aiv_queue_has_idle_buffer(queue));
}

static void overfills_a_queue(AivKernel *k) {
    static const AivPlace places[] = {{512, 32}, {64, 32}, {0, 64}};
    AivQueue *queue =
        aiv_new_queue(k, "q", AIV_VECIN, AIV_FLOAT32, 3, .depth = 2, .places = places);
    for (int i = 0; i < 3; i++) {
        AivTensor local = aiv_alloc_tensor(k, queue);
        see(local.offset_bytes);
        see_queue(queue);
        aiv_enque(k, queue, local);
    }
}

static void a_queue_holds_as_many_as_its_depth(void **state) {
    Trial *trial = run("950", overfills_a_queue);
    assert_contains(assert_fault(trial, FAULT_QUEUE_MISUSE, SEVERITY_ERROR)->message, "q full");
    assert_memory_equal(seen, ((int64_t[]){512, 11, 64, 111, 0, 200}), 6 * sizeof *seen);
    trial_free(trial);
}

static void frees_before_deque(AivKernel *k) {
    AivQueue *queue = aiv_new_queue(k, "q", AIV_VECIN, AIV_FLOAT32, 1, 32);
    AivTensor local = aiv_alloc_tensor(k, queue);
    aiv_enque(k, queue, local);
    aiv_free_tensor(k, queue, local);
    aiv_free_tensor(k, queue, aiv_deque(k, queue));
    see(aiv_queue_has_idle_buffer(queue));
}

static void freeing_a_queued_buffer_loses_a_flag_but_no_lock(void **state) {
    Trial *trial = run("950", frees_before_deque);
    assert_contains(assert_fault(trial, FAULT_QUEUE_MISUSE, SEVERITY_WARNING)->message, "DeQue");
    assert_int_equal(seen_count, 1);
    assert_true(seen[0]);
    trial_free(trial);
    trial = run("910b", frees_before_deque);
    assert_contains(assert_fault(trial, FAULT_QUEUE_MISUSE, SEVERITY_ERROR)->message, "still in");
    trial_free(trial);
}

static void computes_in_a_bound_queue(AivKernel *k) {
    AivQueue *queue = aiv_init_queue(k, "q", AIV_VECIN_OUT, AIV_FLOAT32, 2, BYTES);
    for (int64_t round = 0; round < 5; round++) {
        AivTensor local = aiv_alloc_tensor(k, queue);
        aiv_data_copy(k, local, aiv_at(aiv_global(k, "x"), round * COUNT), .count = COUNT);
        aiv_enque_between(k, queue, local, AIV_MTE2, AIV_V);
        local = aiv_deque_between(k, queue, AIV_MTE2, AIV_V);
        aiv_adds(k, local, local, 1, .count = COUNT);
        aiv_enque_between(k, queue, local, AIV_V, AIV_MTE3);
        local = aiv_deque_between(k, queue, AIV_V, AIV_MTE3);
        aiv_data_copy(k, aiv_at(aiv_global(k, "y"), round * COUNT), local, .count = COUNT);
        aiv_free_tensor(k, queue, local);
    }
    see(aiv_queue_count(queue));
}

static void a_bound_queue_orders_three_pipes(void **state) {
    for (int i = 0; i < COUNT_OF(chips); i++)
        assert_sees(chips[i], computes_in_a_bound_queue, 0);
}

static void has_eight_buffers(AivKernel *k) {
    AivQueue *queues[4];
    for (int i = 0; i < 4; i++)
        queues[i] = aiv_init_queue(k, "q", AIV_VECIN_OUT, AIV_FLOAT32, 2, BYTES);
    for (int round = 0; round < 20; round++)
        pass_through(k, queues[round % 4], round);
    int id = 0;
    for (int i = 0; i < 8; i++)
        id = aiv_alloc_event(k, AIV_V, AIV_S);
    aiv_set_flag(k, AIV_V, AIV_S, id);
    aiv_wait_flag(k, AIV_V, AIV_S, id);
    see(id);
}

static void takes_a_reserved_id(AivKernel *k) {
    aiv_set_flag(k, AIV_V, AIV_S, 7);
    aiv_wait_flag(k, AIV_V, AIV_S, 7);
}

static void the_pipe_may_give_out_the_reserved_ids(void **state) {
    for (int i = 0; i < COUNT_OF(chips); i++)
        assert_sees(chips[i], has_eight_buffers, 7);
    Trial *trial = run("910b", has_eight_buffers);
    seen_count = 0;
    char *text = trial_record(trial, &trial->launch, EVERY_BLOCK);
    trial_run_stream(trial, text);
    assert_no_fault(trial);
    free(text);
    trial_run_kernel(trial, takes_a_reserved_id, 1);
    assert_contains(assert_fault(trial, FAULT_FLAG_MISUSE, SEVERITY_WARNING)->message, "reserved");
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_can_have_any_number_of_pipes_and_pools),
        cmocka_unit_test(a_reset_is_no_barrier),
        cmocka_unit_test(only_a_pipe_is_limited_to_64_buffers),
        cmocka_unit_test(queues_and_the_kernel_share_the_ids),
        cmocka_unit_test(a_queue_holds_as_many_as_its_depth),
        cmocka_unit_test(freeing_a_queued_buffer_loses_a_flag_but_no_lock),
        cmocka_unit_test(a_bound_queue_orders_three_pipes),
        cmocka_unit_test(the_pipe_may_give_out_the_reserved_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

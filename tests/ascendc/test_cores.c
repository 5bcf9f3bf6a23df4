/* The Ascend C forms of the calls that order blocks. */
#include "tests/support/program.h"
#include "tests/support/source.h"

enum { NOTHING, FLAG, SOFT_SYNC_ALL, IB, WAYS, BLOCKS = 4, WORDS = 8 };

static const char text[] = "#include \"kernel_operator.h\"\n"
                           "using namespace AscendC;\n"
                           "extern \"C\" __global__ __aicore__ void kernel(GM_ADDR way, GM_ADDR w, "
                           "GM_ADDR s, GM_ADDR y) {\n"
                           "    GlobalTensor<int32_t> words, shared, out;\n"
                           "    words.SetGlobalBuffer((__gm__ int32_t *)w);\n"
                           "    shared.SetGlobalBuffer((__gm__ int32_t *)s);\n"
                           "    out.SetGlobalBuffer((__gm__ int32_t *)y);\n"
                           "    TPipe pipe;\n"
                           "    TBuf<> buffer;\n"
                           "    pipe.InitBuffer(buffer, 1024);\n"
                           "    LocalTensor<int32_t> local = buffer.Get<int32_t>();\n"
                           "    int32_t block = GetBlockIdx(), chosen = *(__gm__ int32_t *)way;\n"
                           "    Duplicate(local, block, 8);\n"
                           "    PipeBarrier<PIPE_ALL>();\n"
                           "    DataCopy(shared[8 * block], local, 8);\n"
                           "    if (chosen == 1) {\n"
                           "        CrossCoreSetFlag<0, PIPE_MTE3>(5);\n"
                           "        CrossCoreWaitFlag(5);\n"
                           "    } else if (chosen == 2) {\n"
                           "        SyncAll(words, local[64]);\n"
                           "    } else if (chosen == 3) {\n"
                           "        IBSet(words, local[64], block, 0);\n"
                           "        IBWait(words, local[64], block ^ 1, 0);\n"
                           "    }\n"
                           "    DataCopy(local[8], shared[8 * (block ^ 1)], 8);\n"
                           "    PipeBarrier<PIPE_ALL>();\n"
                           "    DataCopy(out[8 * block], local[8], 8);\n"
                           "}\n";

static void blocks_that_meet_can_swap_data(void **state) {
    static const int32_t zeros[BLOCKS * WORDS];
    int32_t way, y[BLOCKS][WORDS];
    Trial *trial = trial_new("910b");
    trial_add_tensor(trial, "way", TENSOR_INPUT, AIV_INT32, 1, &way);
    trial_add_tensor(trial, "w", TENSOR_INPUT, AIV_INT32, BLOCKS * WORDS, zeros);
    trial_add_tensor(trial, "s", TENSOR_OUTPUT, AIV_INT32, BLOCKS * WORDS, NULL);
    int out = trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT32, BLOCKS * WORDS, NULL);
    CompiledKernel *kernel = source_compile(trial, text);
    way = NOTHING;
    source_run(trial, kernel, BLOCKS);
    assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
    for (way = FLAG; way < WAYS; way++) {
        source_run(trial, kernel, BLOCKS);
        assert_no_fault(trial);
        outcome_read(&trial->outcome, out, 0, sizeof y, y);
        for (int block = 0; block < BLOCKS; block++)
            assert_int_equal(y[block][0], block ^ 1);
    }
    trial_free(trial);
    source_free(kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {program_test(blocks_that_meet_can_swap_data)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

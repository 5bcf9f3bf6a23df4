/* A kernel that is launched in groups of a cube core and two vector cores. */
#include <sys/stat.h>

#include "tests/support/program.h"

static const char host[] =
    "#include \"register/op_def_registry.h\"\n"
    "static ge::graphStatus Tiling(gert::TilingContext *c) { return c->SetBlockDim(3); }\n"
    "struct Pairs : ops::OpDef {\n"
    "    explicit Pairs(const char *name) : OpDef(name) {\n"
    "        Input(\"x\").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});\n"
    "        Output(\"y\").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});\n"
    "        AICore().SetTiling(Tiling).AddConfig(\"ascend950\");\n"
    "    }\n"
    "};\n"
    "OP_ADD(Pairs);\n";

#define KERNEL(on_the_cube)                                                                    \
    "#include \"kernel_operator.h\"\n"                                                         \
    "using namespace AscendC;\n"                                                               \
    "template <class T> void Work(T *y) {\n"                                                   \
    "    if ASCEND_IS_AIC { " on_the_cube " }\n"                                               \
    "    GlobalTensor<T> out;\n"                                                               \
    "    out.SetGlobalBuffer(y + 16 * GetBlockIdx());\n"                                       \
    "    for (int i = 0; i < 16; i++)\n"                                                       \
    "        out.SetValue(i, GetBlockNum() * 100 + GetTaskRatio() * 10 + GetSubBlockIdx());\n" \
    "}\n"                                                                                      \
    "extern \"C\" __global__ void pairs(GM_ADDR x, GM_ADDR y, GM_ADDR w, GM_ADDR t) {\n"       \
    "    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);\n"                                 \
    "    Work((__gm__ int32_t *)y);\n"                                                         \
    "}\n"

static void its_vector_cores_run_and_cube_work_is_refused(void **state) {
    static const char command[] = "run pairs --shape x=8 --shape y=96 --output y=y.bin --json";
    assert_int_equal(
        mkdir("pairs", 0700) | mkdir("pairs/op_host", 0700) | mkdir("pairs/op_kernel", 0700), 0);
    write_file("pairs/op_host/pairs.cpp", host);
    write_file("pairs/op_kernel/pairs.cpp", KERNEL("return;"));
    const Output *out = aivsim("%s", command);
    assert_status(out, 0);
    assert_int_equal(json_number_at(out, "$.blocks"), 6);
    assert_contains(json_text_at(out, "$.notes"), "only the vector cores run");
    const int32_t *y = (const int32_t *)read_file("y.bin", NULL);
    for (int block = 0; block < 6; block++)
        assert_int_equal(y[16 * block], 320 + block % 2);

    write_file("pairs/op_kernel/pairs.cpp", KERNEL("Mmad(y);"));
    out = aivsim("%s", command);
    assert_status(out, 2);
    assert_contains(out->err, "cube");
}

int main(void) {
    const struct CMUnitTest tests[] = {program_test(its_vector_cores_run_and_cube_work_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Tensor files give their elements in row-major order, and an output appears whole or not at all.
 */
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/array.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"
#include "sim/data/tensor_file.h"
#include "tests/support/program.h"

static AivError error;

static void write_npy(int version, const char *type, const char *order, const char *shape,
                      const void *data, size_t bytes) {
    char file[1024] = "\x93NUMPY";
    int start = version == 1 ? 10 : 12;
    int length = sprintf(file + start, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", type,
                         order, shape);
    file[6] = (char)version;
    file[8] = (char)length;
    memcpy(file + start + length, data, bytes);
    write_bytes("x.npy", file, (size_t)(start + length) + bytes);
}

static void fortran_order_and_big_endian_are_undone_in_any_piece(void **state) {
    uint32_t wanted[2][3][4][2], stored[4][3][2][2];
    for (uint32_t n = 0; n < 48; n++) {
        uint32_t i = n / 24, j = n / 8 % 3, k = n / 2 % 4, part = n % 2;
        wanted[i][j][k][part] = 0x01020304 * (n + 1);
        stored[k][j][i][part] = __builtin_bswap32(wanted[i][j][k][part]);
    }
    for (int version = 1; version <= 3; version++) {
        write_npy(version, "'>c8'", "True", "(2, 3, 4)", stored, sizeof stored);
        TensorFile file;
        assert_true(tensor_file_open(&file, "x.npy", NULL, NULL, &error));
        assert_int_equal(file.type.dtype, AIV_COMPLEX64);
        uint8_t piece[sizeof wanted];
        for (int offset = 0; offset < (int)sizeof wanted; offset++) {
            tensor_file_read(&file, offset, file.bytes - offset, piece);
            assert_memory_equal(piece, (uint8_t *)wanted + offset, file.bytes - offset);
        }
        tensor_file_close(&file);
    }
}

static void a_file_that_cannot_be_used_is_refused_by_name(void **state) {
    static const char *const bad[][3] = {
        {"'<f4'", "(3,)", "truncated"},         {"'|O'", "(1,)", "Python objects"},
        {"'<U2'", "(1,)", "strings"},           {"[('a', '<f4')]", "(1,)", "structured"},
        {"'<f16'", "()", "long doubles"},       {"'<f4'", "(-1,)", "negative"},
        {"'<f4'", "None", "header is damaged"}, {"'<c16'", "(4611686018427387904,)", "truncated"}};
    TensorFile file;
    for (int i = 0; i < COUNT_OF(bad); i++) {
        write_npy(1, bad[i][0], "False", bad[i][1], "12345678", 8);
        assert_false(tensor_file_open(&file, "x.npy", NULL, NULL, &error));
        assert_contains(error.message, "x.npy: ");
        assert_contains(error.message, bad[i][2]);
    }
    write_file("x.bin", "12345678");
    assert_false(tensor_file_open(&file, "x.bin", NULL, NULL, &error));
    assert_contains(error.message, "--shape");
    assert_false(tensor_file_open(&file, "x.bin", NULL, &(AivShape){1, {3}}, &error));
    assert_contains(error.message, "it has 8 bytes, but 3 float32 takes 12");
}

static void only_a_type_that_numpy_lacks_may_differ_from_the_file(void **state) {
    write_npy(1, "'<u2'", "False", "(2,)", "1234", 4);
    TensorFile file;
    assert_false(tensor_file_open(&file, "x.npy", &(AivDtype){AIV_FLOAT16}, NULL, &error));
    assert_contains(error.message, "holds uint16");
    assert_true(tensor_file_open(&file, "x.npy", &(AivDtype){AIV_BFLOAT16}, NULL, &error));
    assert_int_equal(file.type.dtype, AIV_BFLOAT16);
    tensor_file_close(&file);
}

/* Saves a tensor, checks that it reads back, and returns its hash. */
static uint64_t round_trip(const AivTensorType *type, const uint8_t *data) {
    size_t bytes = (size_t)shape_bytes(&type->shape, type->dtype);
    OutputFile output;
    assert_true(output_file_open(&output, "y.npy", &error));
    assert_true(tensor_file_begin(&output, type, &error));
    assert_true(output_file_write(&output, data, bytes, &error));
    assert_true(output_file_commit(&output, &error));
    TensorFile file;
    assert_true(tensor_file_open(&file, "y.npy", &type->dtype, &type->shape, &error));
    assert_memory_equal(file.data, data, bytes);
    uint64_t hash = tensor_file_hash(&file);
    tensor_file_close(&file);
    return hash;
}

static void every_type_reads_back_and_its_hash_follows_the_contents(void **state) {
    for (AivDtype dtype = 0; dtype < AIV_DTYPE_COUNT; dtype++) {
        uint8_t data[15 * 16] = {1};
        AivTensorType type = {dtype, {2, {3, 5}}};
        uint64_t hash = round_trip(&type, data);
        assert_int_equal(round_trip(&type, data), hash);
        assert_int_not_equal(round_trip(&(AivTensorType){dtype, {2, {5, 3}}}, data), hash);
        data[15 * aiv_dtype_bytes(dtype) - 1] = 1;
        assert_int_not_equal(round_trip(&type, data), hash);
        round_trip(&(AivTensorType){dtype, {0}}, data);
        round_trip(&(AivTensorType){dtype, {1, {0}}}, data);
    }
}

static void an_output_that_is_discarded_leaves_no_trace(void **state) {
    write_file("out", "old");
    OutputFile output;
    assert_true(output_file_open(&output, "out", &error));
    fputs("new", output.stream);
    fflush(output.stream);
    assert_string_equal(read_file("out", NULL), "old");
    output_file_discard(&output);
    assert_string_equal(read_file("out", NULL), "old");
    glob_t found;
    assert_int_equal(glob(".*.tmp", 0, NULL, &found), GLOB_NOMATCH);
}

static void an_output_goes_through_a_link_and_keeps_its_permissions(void **state) {
    assert_int_equal(symlink("target", "link"), 0);
    assert_true(output_file_save("link", "first", 5, &error));
    assert_int_equal(chmod("target", 0620), 0);
    assert_true(output_file_save("link", "second", 6, &error));
    struct stat status;
    assert_int_equal(stat("target", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0620);
    assert_string_equal(read_file("target", NULL), "second");
}

static void a_fifo_and_an_open_descriptor_are_written_in_place(void **state) {
    assert_int_equal(mkfifo("fifo", 0600), 0);
    int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    assert_true(output_file_save("fifo", "abc", 3, &error));
    char text[8];
    assert_int_equal(read(reader, text, sizeof text), 3);
    close(reader);

    write_file("log", "old ");
    int appender = open("log", O_WRONLY | O_APPEND);
    assert_true(output_file_save(text_short("/dev/fd/%d", appender).text, "new", 3, &error));
    close(appender);
    assert_string_equal(read_file("log", NULL), "old new");
}

static void a_failed_write_says_whose_fault_it_is(void **state) {
    assert_false(output_file_save("nowhere/out", "abc", 3, &error));
    assert_int_equal(error.status, AIV_REFUSED);
    assert_false(output_file_save("/dev/full", "abc", 3, &error));
    assert_int_equal(error.status, AIV_HOST_FAILED);
    assert_contains(error.message, "No space left");
}

static void text_loses_its_byte_order_mark_and_has_a_limit(void **state) {
    write_file("text", "\xEF\xBB\xBFhello");
    char *text = text_read_file("text", 8, &error);
    assert_string_equal(text, "hello");
    free(text);
    assert_null(text_read_file("text", 7, &error));
    assert_contains(error.message, "limit of 7 B");
    write_bytes("text", "h\0i\0", 4);
    assert_null(text_read_file("text", 8, &error));
    assert_contains(error.message, "UTF-16");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(fortran_order_and_big_endian_are_undone_in_any_piece),
        program_test(a_file_that_cannot_be_used_is_refused_by_name),
        program_test(only_a_type_that_numpy_lacks_may_differ_from_the_file),
        program_test(every_type_reads_back_and_its_hash_follows_the_contents),
        program_test(an_output_that_is_discarded_leaves_no_trace),
        program_test(an_output_goes_through_a_link_and_keeps_its_permissions),
        program_test(a_fifo_and_an_open_descriptor_are_written_in_place),
        program_test(a_failed_write_says_whose_fault_it_is),
        program_test(text_loses_its_byte_order_mark_and_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* `aivsim validate`, on tables of board runs and on the profiler's files. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/base/array.h"
#include "tests/support/program.h"

#define HEADER "id,chip,family,dtype,shape,cores,tile_bytes,buffers,settings,task_us,vec_us\n"
#define TARGETS "id,chip,family,target,options,scale,task_us\n"
#define ADD "910b,add,float16,64x1024,4,8192,2,"
#define TARGET "examples/add.aiv"

static void a_row_and_its_stream_take_the_same_time(void **state) {
    const char *const ids[] = {"950-softmax-c3", "950-strans-c7", "950-htrans-c4",
                               "a2-bank-s5",     "950-sigmoid-7", "950-gather-hybrid-small-b16"};
    for (int i = 0; i < COUNT_OF(ids); i++) {
        const Output *row = aivsim("validate --rows %s --stream row.aiv --json", ids[i]);
        const Output *replay = aivsim("run row.aiv --timing-only --trace none --json");
        assert_status(row, 0);
        assert_status(replay, 0);
        assert_string_equal(json_text_at(row, "$.rows[0].predicted_task_us"),
                            json_text_at(replay, "$.time_us"));
    }
}

static void a_stream_written_from_the_description_takes_its_rows_time(void **state) {
    write_file("bank.aiv", "chip 910b\n"
                           "repeat 1000\n"
                           "add dtype=float32 dst=0x10000 a=0 b=0x4000 repeats=64\n"
                           "barrier v\n"
                           "end\n");
    const Output *stream = aivsim("run bank.aiv --trace none --json");
    assert_status(stream, 0);
    assert_string_equal(
        json_text_at(aivsim("validate --rows a2-bank-s2 --json"), "$.rows[0].predicted_task_us"),
        json_text_at(stream, "$.time_us"));
}

static void a_users_rows_are_scored_or_only_predicted(void **state) {
    write_file("mine.csv",
               HEADER "<a>," ADD "l2=normal,4,\nb,910b,add,float16,64x1024,4.0,8192,2,,NaN,\n");
    const Output *out = aivsim("validate mine.csv --plot mine.svg --json");
    assert_status(out, 0);
    double predicted = json_number_at(out, "$.rows[0].predicted_task_us");
    assert_true(predicted > 0 && predicted == json_number_at(out, "$.rows[1].predicted_task_us"));
    assert_string_equal(json_text_at(out, "$.rows[1].measured_task_us"), "null");
    double error_pct = predicted > 4 ? 25 * (predicted - 4) : 25 * (4 - predicted);
    assert_float_equal(json_number_at(out, "$.mean_error_pct"), error_pct, 1e-3);
    assert_float_equal(json_number_at(out, "$.worst_error_pct"), error_pct, 1e-3);
    assert_contains(read_file("mine.svg", NULL), "<title>&#60;a&#62;</title>");
    assert_true(json_number_at(aivsim("validate mine.csv --chip-set hbm_gbps=x0.1 --json"),
                               "$.rows[0].predicted_task_us") > predicted);
}

static void a_row_that_cannot_run_is_named_and_spoils_no_other(void **state) {
    write_file("mine.csv", HEADER "a," ADD "colour=red,4,\nb," ADD ",4,\n"
                                  "c,910b,add,float16,64x65536,1,131072,2,,4,\n");
    const Output *out = aivsim("validate mine.csv --json");
    assert_status(out, 1);
    assert_contains(out->err, "mine.csv:2: a is not predicted");
    assert_contains(json_text_at(out, "$.rows[0].problem"), "colour=red");
    assert_string_equal(json_text_at(out, "$.rows[2].predicted_task_us"), "null");
    assert_int_equal(json_number_at(out, "$.scored_rows"), 1);
}

static void a_row_names_any_target_and_its_options(void **state) {
    write_file("mine.csv", TARGETS "a,950dt,mine,abs,--shape '4x1000' --cores=2 --l2 warm,,3\n"
                                   "b,950,mine," TARGET ",,,3\nc,950,mine," TARGET ",,10,3\n");
    const Output *out = aivsim("validate mine.csv --json");
    assert_status(out, 0);
    const Output *run = aivsim("run abs --chip 950dt --shape 4x1000 --cores 2 --l2 warm --json");
    assert_string_equal(json_text_at(out, "$.rows[0].predicted_task_us"),
                        json_text_at(run, "$.time_us"));
    assert_float_equal(json_number_at(out, "$.rows[2].predicted_task_us"),
                       json_number_at(out, "$.rows[1].predicted_task_us") +
                           9 * json_number_at(out, "$.rows[1].predicted_aiv_us"),
                       1e-4);
}

static void a_fit_writes_a_chip_that_gives_the_times(void **state) {
    /* 2 us of launch, and then 1000 GB/s. */
    write_file("read.aiv", "blocks 48\ngm x 50331648\nrepeat 16 as i\n"
                           "copy_in ub=0 gm=x+(i*48+block)*65536 bytes=65536\nbarrier mte2\nend\n");
    write_file("base.ini", "base = 910b\nhbm_gbps = 1500 | fitted 500..2000 | a guess\n");
    write_file("mine.csv", TARGETS "a,base.ini,mine,read.aiv,,,52.33\n");
    const Output *fit = aivsim("validate mine.csv --fit board.ini --jobs 1 --json");
    assert_status(fit, 0);
    assert_true(json_number_at(fit, "$.mean_error_pct") < 1);
    const char *gbps = strstr(read_file("board.ini", NULL), "hbm_gbps = ");
    assert_non_null(gbps);
    assert_float_equal(strtod(strchr(gbps, '=') + 1, NULL), 1000, 30);
    assert_string_equal(
        json_text_at(aivsim("run read.aiv --chip board.ini --timing-only --json"), "$.time_us"),
        json_text_at(fit, "$.rows[0].predicted_task_us"));
}

static void a_fit_that_cannot_reach_a_row_warns(void **state) {
    write_file("nothing.aiv", "barrier all\n");
    write_file("mine.csv", TARGETS "a,910b,mine,nothing.aiv,,,3400\n");
    const Output *fit = aivsim("validate mine.csv --fit board.ini --jobs 1");
    assert_status(fit, 0);
    assert_contains(fit->out, "Before the fit, the mean error");
    assert_contains(fit->err, "a is still off by 100%");
}

static void only_rows_of_one_input_are_ranked(void **state) {
    write_file("mine.csv", TARGETS "a,950,f,abs,--shape 100000,,3\n"
                                   "b,950,f,abs,--shape 100000 --cores 1,,9\n"
                                   "c,950,f,abs,--shape 200000,,27\n"
                                   "d,950,f,abs,--shape 100000 --dtype fp16,,81\n");
    assert_contains(aivsim("validate mine.csv")->out, "Of 1 pair of comparable rows");
}

static void without_clang_the_other_rows_are_scored(void **state) {
    setenv("AIVSIM_CLANG", "no-such-clang", true);
    const Output *some = aivsim("validate --rows fill,950-empty-vf1-b1 --json");
    const Output *none = aivsim("validate --rows fill");
    unsetenv("AIVSIM_CLANG");
    assert_status(some, 0);
    assert_contains(some->err, "4 rows are left out");
    assert_int_equal(json_number_at(some, "$.scored_rows"), 1);
    assert_status(none, 2);
}

static void bad_requests_are_refused_with_their_cause(void **state) {
    const char *const cases[][3] = {
        {HEADER "a," ADD ",fast,\n", "t.csv", "t.csv:2: task_us must be a number"},
        {HEADER "a," ADD ",\"1,5\",\n", "t.csv", "decimal point"},
        {HEADER "a,910b,addd,,8,,,,,1,\n", "t.csv", "did you mean 'add'"},
        {HEADER, "t.csv", "has 0 rows"},
        {TARGETS "a,950,f,abs,--shape 8 --db x.db,,1\n", "t.csv",
         "'--db' is not an option that describes"},
        {TARGETS "a,950,f,abs,--shape,,1\n", "t.csv", "--shape needs a value"},
        {TARGETS "a,950,f,abs,--shape 8,0.5,1\n", "t.csv", "t.csv:2: scale must be"},
        {TARGETS "a,950,f,abs,--shape 8,,\n", "t.csv --fit c.ini", "a measured time"},
        {"", "--rows add --fit c.ini", "--fit is for one chip"},
        {"", "--rows a2-bank-s9", "no row or family 'a2-bank-s9'"},
        {"", "--stream s.aiv", "choose it with --rows"},
        {"", "--shape 8", "needs a TARGET and --profile"},
        {"", "abs", "--profile"},
        {"", "--profile t.csv", "needs a TARGET"},
        {"a,b\n1,2\n", TARGET " --profile t.csv", "Task Duration(us)"},
        {"", TARGET " --profile .", "found no OpBasicInfo"},
        {"", TARGET " --profile missing", "missing"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        write_file("t.csv", cases[i][0]);
        const Output *out = aivsim("validate %s", cases[i][1]);
        assert_status(out, 2);
        assert_contains(out->err, cases[i][2]);
    }
}

static void an_operator_profile_sets_the_clock(void **state) {
    assert_int_equal(mkdir("prof", 0700) | mkdir("prof/0", 0700), 0);
    write_file("prof/0/OpBasicInfo_7.csv",
               "Op Name,Op Type,Task Duration(us),Block Dim,Current Freq,Rated Freq,\n"
               "add_custom,vector,12.5,2,800,1800,\n");
    write_file("prof/0/PipeUtilization_7.csv",
               "block_id,sub_block_id,aiv_time(us),aiv_vec_time(us),aiv_mte2_time(us),\n"
               "0,cube0,NA,NA,NA,\n0,vector0,10,1,NA,\n1,vector0,11,2,NA,\n");
    double us =
        json_number_at(aivsim("run " TARGET " --chip-set clock_mhz=800 --json"), "$.time_us");
    const char *const paths[] = {"prof", "prof/0/OpBasicInfo_7.csv",
                                 "prof/0/PipeUtilization_7.csv"};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        const Output *out = aivsim("validate " TARGET " --profile %s --json", paths[i]);
        assert_status(out, 0);
        assert_contains(out->err, "the profile has 2 blocks and this run 1");
        assert_true(json_number_at(out, "$.rows[0].predicted_task_us") == us);
        assert_true(json_number_at(out, "$.rows[0].measured_task_us") == 12.5);
        assert_true(json_number_at(out, "$.rows[0].measured_vec_us") == 1.5);
        assert_string_equal(json_text_at(out, "$.rows[0].measured_mte2_us"), "null");
    }
}

static void a_summary_gives_the_median_launch_of_the_kernel_and_shape(void **state) {
    const char *const launches[][3] = {{"Cast", "8,8", "1"},
                                       {"DiagV2", "8,8", "90"},
                                       {"DiagV2", "8,8", "4"},
                                       {"DiagV2", "9,9", "2"},
                                       {"DiagV2", "8,8", "5"}};
    char text[1024] = "Op Name,Task Start Time(us),Task Duration(us),Block Num,Input Shapes,"
                      "aiv_time(us),aiv_total_cycles,aiv_vec_time(us)\r\n";
    for (int i = 0; i < COUNT_OF(launches); i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "%s,17.5\t,%s,2,\"\"\"%s;1\"\"\",3,9000,N/A\r\n", launches[i][0], launches[i][2],
                 launches[i][1]);
    write_file("op_summary_1.csv", text);
    const Output *out = aivsim("validate diag_v2 --chip 910b --shape 8x8 --profile . --json");
    assert_status(out, 0);
    assert_int_equal(json_number_at(out, "$.launches"), 3);
    assert_int_equal(json_number_at(out, "$.rows[0].measured_task_us"), 5);
    assert_int_equal(json_number_at(out, "$.clock_mhz"), 9000 / 2 / 3);

    assert_contains(aivsim("validate diag_v2 --shape 7x7 --profile .")->err, "several shapes");
    assert_contains(aivsim("validate " TARGET " --profile .")->err, "--kernel");
    assert_contains(aivsim("validate " TARGET " --profile . --kernel cast")->out, "against Cast");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(a_row_and_its_stream_take_the_same_time),
        program_test(a_stream_written_from_the_description_takes_its_rows_time),
        program_test(a_users_rows_are_scored_or_only_predicted),
        program_test(a_row_that_cannot_run_is_named_and_spoils_no_other),
        program_test(a_row_names_any_target_and_its_options),
        program_test(a_fit_writes_a_chip_that_gives_the_times),
        program_test(a_fit_that_cannot_reach_a_row_warns),
        program_test(only_rows_of_one_input_are_ranked),
        program_test(without_clang_the_other_rows_are_scored),
        program_test(bad_requests_are_refused_with_their_cause),
        program_test(an_operator_profile_sets_the_clock),
        program_test(a_summary_gives_the_median_launch_of_the_kernel_and_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

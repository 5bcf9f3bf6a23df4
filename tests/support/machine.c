#include "tests/support/machine.h"

#include <stdlib.h>
#include <string.h>

static void require(bool succeeded, const AivError *error) {
    if (!succeeded) {
        fail_msg("%s", error->message);
        abort(); /* not reached: cmocka has left the test */
    }
}

Trial *trial_new(const char *chip) {
    Trial *trial = calloc(1, sizeof *trial);
    require(trial, &(AivError){.message = "out of memory"});
    require(chip_load(&trial->chip, chip, &trial->error), &trial->error);
    trial->launch.chip = &trial->chip;
    trial->launch.auto_sync = true;
    return trial;
}

void trial_free(Trial *trial) {
    outcome_free(&trial->outcome);
    job_free(trial->job);
    stream_free(trial->stream);
    launch_free(&trial->launch);
    free(trial->instructions.items);
    free(trial->waits.items);
    free(trial->tiles.items);
    free(trial->blocks.items);
    free(trial);
}

int trial_add_tensor(Trial *trial, const char *name, TensorRole role, AivDtype dtype, int64_t count,
                     const void *data) {
    AivTensorType type = {dtype, {1, {count}}};
    LaunchTensor *tensor = launch_add_tensor(&trial->launch, name, role, &type, &trial->error);
    require(tensor, &trial->error);
    int index = trial->launch.tensor_count - 1;
    if (data)
        tensor->contents = (Contents){CONTENTS_BYTES, .bytes = data};
    else if (role == TENSOR_INPUT)
        tensor->contents = (Contents){CONTENTS_SEEDED, dtype, (uint64_t)index + 1};
    return index;
}

static void keep_instruction(void *trial, const InstructionRecord *record) {
    assert_true(ARRAY_PUSH(&((Trial *)trial)->instructions, *record));
}

static void keep_wait(void *trial, const WaitRecord *record) {
    assert_true(ARRAY_PUSH(&((Trial *)trial)->waits, *record));
}

static void keep_tile(void *trial, const TileRecord *record) {
    assert_true(ARRAY_PUSH(&((Trial *)trial)->tiles, *record));
}

static void keep_block(void *trial, const BlockRecord *record) {
    assert_true(ARRAY_PUSH(&((Trial *)trial)->blocks, *record));
}

static void forget_records(void *context) {
    Trial *trial = context;
    trial->instructions.count = trial->waits.count = trial->tiles.count = trial->blocks.count = 0;
}

void trial_run(Trial *trial, const Launch *launch) {
    SimOptions options = trial->options;
    if (trial->keep_records)
        options.sink = (Sink){trial,     keep_instruction, keep_wait,
                              keep_tile, keep_block,       .restart = forget_records};
    forget_records(trial);
    outcome_free(&trial->outcome);
    require(launch_simulate(launch, &options, &trial->outcome, &trial->error), &trial->error);
}

void trial_run_kernel(Trial *trial, void (*kernel)(AivKernel *), int64_t blocks) {
    trial->launch.kernel = kernel;
    trial->launch.blocks = blocks;
    trial_run(trial, &trial->launch);
}

void trial_request(Trial *trial, const AivOperator *op, AivDtype dtype, AivShape shape) {
    trial->request = (JobRequest){op, &trial->chip, .inputs = trial->inputs,
                                  .input_count = signature_count(op, SIDE_INPUT)};
    for (int i = 0; i < AIV_MAX_TENSORS; i++)
        trial->request.inputs[i] =
            (JobInput){{dtype, shape}, {CONTENTS_SEEDED, dtype, (uint64_t)i + 1}, .operand = i};
}

void trial_set(Trial *trial, const char *name, int64_t value) {
    SettingValue *setting = &trial->request.settings[trial->request.setting_count++];
    *setting = (SettingValue){.value = value, .given = true};
    snprintf(setting->name, sizeof setting->name, "%s", name);
}

bool trial_plan(Trial *trial) {
    outcome_free(&trial->outcome);
    job_free(trial->job);
    trial->job = job_new(&trial->request, &trial->error);
    return trial->job != NULL;
}

void trial_run_operator(Trial *trial) {
    require(trial_plan(trial), &trial->error);
    trial_run(trial, &trial->job->launch);
}

AivVerdict trial_verify(Trial *trial) {
    AivVerdict verdict = AIV_RIGHT;
    trial->job->outcome = &trial->outcome;
    for (int i = 0; verdict == AIV_RIGHT && (i == 0 || i < (int)trial->job->outputs.count); i++)
        verdict = job_verify_output(trial->job, i, (Tolerance){0}, &(Errors){0}, &trial->error);
    return verdict;
}

bool trial_parse_stream(Trial *trial, const char *text) {
    outcome_free(&trial->outcome);
    stream_free(trial->stream);
    trial->stream = stream_parse("test.aiv", text, strlen(text), &trial->error);
    return trial->stream != NULL;
}

void trial_run_stream(Trial *trial, const char *text) {
    require(trial_parse_stream(trial, text), &trial->error);
    trial_run(trial, stream_launch(trial->stream, &trial->chip));
}

void trial_run_stream_on_its_chip(Trial *trial, const char *text) {
    require(trial_parse_stream(trial, text) &&
                stream_load_chip(trial->stream, &trial->chip, &trial->error),
            &trial->error);
    trial_run(trial, stream_launch(trial->stream, &trial->chip));
}

char *trial_record(Trial *trial, const Launch *launch, int64_t block) {
    char *text = NULL;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    outcome_free(&trial->outcome);
    require(stream_record(launch, &trial->options, block, out, &trial->outcome, &trial->error),
            &trial->error);
    assert_int_equal(fclose(out), 0);
    return text;
}

const InstructionRecord *trial_instruction(const Trial *trial, Opcode opcode, int index) {
    for (size_t i = 0; i < trial->instructions.count; i++)
        if (trial->instructions.items[i].opcode == opcode && index-- == 0)
            return &trial->instructions.items[i];
    require(false, &(AivError){.message = "the trace has no such instruction"});
    return NULL;
}

int trial_count_notes(const Trial *trial, const char *words) {
    int count = 0;
    for (size_t i = 0; i < trial->outcome.notes.count; i++)
        count += strstr(trial->outcome.notes.items[i], words) != NULL;
    return count;
}

const Fault *trial_find_fault(const Trial *trial, FaultKind kind) {
    for (size_t i = 0; i < trial->outcome.faults.count; i++)
        if (trial->outcome.faults.items[i].kind == kind)
            return &trial->outcome.faults.items[i];
    return NULL;
}

static void fail_with_faults(const Trial *trial, const char *file, int line) {
    for (size_t i = 0; i < trial->outcome.faults.count && i < 5; i++) {
        const Fault *fault = &trial->outcome.faults.items[i];
        print_error("%s: core %d, line %d: %s\n", severity_name(fault->severity), fault->core,
                    fault->site ? fault->site->line : 0, fault->message);
    }
    _fail(file, line);
}

void check_no_fault(const Trial *trial, Severity mildest, const char *file, int line) {
    if (trial->outcome.faults.count > 0 && trial->outcome.faults.items[0].severity <= mildest)
        fail_with_faults(trial, file, line);
}

const Fault *check_fault(const Trial *trial, FaultKind kind, Severity severity, const char *file,
                         int line) {
    const Fault *fault = trial_find_fault(trial, kind);
    if (!fault || fault->severity != severity) {
        print_error("expected the %s %s\n", severity_name(severity), fault_kind_name(kind));
        fail_with_faults(trial, file, line);
    }
    return fault;
}

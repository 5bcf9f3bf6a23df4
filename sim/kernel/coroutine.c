#include "sim/kernel/coroutine.h"

#include <stdint.h>
#include <sys/mman.h>

#include "sim/base/pages.h"
#include "sim/base/sanitizer.h"

/* Wide enough that a large local array does not step over it. */
enum { GUARD_BYTES = 1536 * 1024, MAPPING_BYTES = GUARD_BYTES + COROUTINE_STACK_BYTES };

/* Saves the registers that a call preserves, exchanges the stack pointer with *paused, and returns
 * on the other stack. The first argument stays in its register, for a coroutine's first entry. */
void coroutine_switch(Coroutine *coroutine, void **paused);

#define SWITCH_PROLOGUE                                                                   \
    ".pushsection .text\n.p2align 4\n.globl coroutine_switch\n.hidden coroutine_switch\n" \
    ".type coroutine_switch, %function\ncoroutine_switch:\n"

// clang-format off
#if defined(__x86_64__)
enum { FRAME_WORDS = 8, RETURN_WORD = 6 };
__asm__(SWITCH_PROLOGUE
        "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "mov (%rsi), %rax; mov %rsp, (%rsi); mov %rax, %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n.popsection");
#elif defined(__aarch64__)
enum { FRAME_WORDS = 20, RETURN_WORD = 1 };
__asm__(SWITCH_PROLOGUE
        "stp x29, x30, [sp, #-160]!\n"
        "stp x19, x20, [sp, #16]; stp x21, x22, [sp, #32]; stp x23, x24, [sp, #48]\n"
        "stp x25, x26, [sp, #64]; stp x27, x28, [sp, #80]\n"
        "stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]\n"
        "stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]\n"
        "ldr x2, [x1]; mov x3, sp; str x3, [x1]; mov sp, x2\n"
        "ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]\n"
        "ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]\n"
        "ldp x25, x26, [sp, #64]; ldp x27, x28, [sp, #80]\n"
        "ldp x19, x20, [sp, #16]; ldp x21, x22, [sp, #32]; ldp x23, x24, [sp, #48]\n"
        "ldp x29, x30, [sp], #160\n"
        "ret\n.popsection");
#else
#error "aivsim runs on x86-64 and aarch64"
#endif
// clang-format on

static void enter(Coroutine *coroutine) {
    FINISH_SWITCH(NULL, &coroutine->caller_stack, &coroutine->caller_stack_bytes);
    coroutine->body(coroutine);
}

bool coroutine_init(Coroutine *coroutine, void (*body)(Coroutine *)) {
    *coroutine = (Coroutine){body, pages_new(MAPPING_BYTES, false)};
    if (!coroutine->mapping || mprotect(coroutine->mapping, GUARD_BYTES, PROT_NONE) != 0)
        return false;
    uintptr_t *frame = (uintptr_t *)(coroutine->mapping + MAPPING_BYTES) - FRAME_WORDS;
    frame[RETURN_WORD] = (uintptr_t)enter;
    coroutine->paused = frame;
    return true;
}

void coroutine_free(Coroutine *coroutine) {
    if (coroutine->paused)
        ASAN_UNPOISON_MEMORY_REGION(coroutine->paused,
                                    coroutine->mapping + MAPPING_BYTES - (char *)coroutine->paused);
    pages_free(coroutine->mapping, MAPPING_BYTES);
}

void coroutine_resume(Coroutine *coroutine) {
    void *sanitizer = NULL;
    START_SWITCH(&sanitizer, coroutine->mapping + GUARD_BYTES, COROUTINE_STACK_BYTES);
    coroutine_switch(coroutine, &coroutine->paused);
    FINISH_SWITCH(sanitizer, NULL, NULL);
}

void coroutine_pause(Coroutine *coroutine) {
    void *sanitizer = NULL;
    START_SWITCH(&sanitizer, coroutine->caller_stack, coroutine->caller_stack_bytes);
    coroutine_switch(coroutine, &coroutine->paused);
    FINISH_SWITCH(sanitizer, &coroutine->caller_stack, &coroutine->caller_stack_bytes);
}

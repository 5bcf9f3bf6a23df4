#include "ops/elementwise/elementwise.h"

// clang-format off
AIV_SIMD(widen, (ub f32 *y, ub T *x, u32 count), {
    for (u32 i = 0; i < count; i += lanes) {
        mask(count - i);
        store(y + i, (f32)load(x + i));
    }
});

AIV_SIMD(narrow, (ub T *y, ub f32 *x, u32 count), {
    for (u32 i = 0; i < count; i += lanes) {
        mask(count - i);
        store(y + i, (T)load(x + i));
    }
});
// clang-format on

/* Slots 0 and 1 are the first input and output; then come the temporaries, then further pairs. */
enum { WIDENED_SLOT = 2, RESULT_SLOT = 3 };

/* A slot's number is also its lock's. */
typedef struct Slot {
    int id;
    AivTensor tensor;
} Slot;

static Slot slot_at(AivTensor slots, int64_t slot_bytes, int64_t id, AivDtype dtype) {
    return (Slot){(int)id, aiv_as(aiv_at(slots, id * slot_bytes), dtype)};
}

static void copy(AivKernel *k, AivPipe pipe, Slot slot, AivTensor dst, AivTensor src,
                 int64_t count) {
    aiv_lock(k, pipe, slot.id);
    aiv_data_copy_pad(k, dst, src, .block_count = 1,
                      .block_len = count * aiv_dtype_bytes(src.dtype));
    aiv_unlock(k, pipe, slot.id);
}

static void compute(AivKernel *k, const AivFunction *function, AivDtype dtype, Slot dst, Slot src,
                    int64_t count) {
    aiv_lock(k, AIV_V, dst.id);
    aiv_lock(k, AIV_V, src.id);
    aiv_call_simd(k, function, dtype, dst.tensor, src.tensor, count);
    aiv_unlock(k, AIV_V, src.id);
    aiv_unlock(k, AIV_V, dst.id);
}

static AivTiles block_tiles(const AivKernel *k, const ElementwiseTiling *t) {
    int64_t block = aiv_block_idx(k);
    bool tail = block == t->blockNum - 1;
    int64_t loops = tail ? t->ubLoopOfTailBlock : t->ubLoopOfFormerBlock;
    int64_t last = tail ? t->ubTailOfTailBlock : t->ubTailOfFormerBlock;
    return aiv_tiles(block * t->blockFormer, (loops - 1) * t->ubFormer + last, t->ubFormer);
}

void elementwise_kernel(AivKernel *k, const ElementwiseGraph *graph) {
    ElementwiseTiling t;
    aiv_get_tiling_data(k, &t);
    if (aiv_block_idx(k) >= t.blockNum)
        return;
    AivTensor x = aiv_global(k, "x"), y = aiv_global(k, "y");
    int64_t buffers = aiv_setting(aiv_problem(k), "buffers", ELEMENTWISE_BUFFERS);
    int64_t slot_bytes = t.elemNum * elementwise_slot_element_bytes(graph);
    AivTensor slots = aiv_init_buffer(k, "slots", AIV_UINT8,
                                      elementwise_slots(aiv_problem(k), graph) * slot_bytes);
    Slot widened = slot_at(slots, slot_bytes, WIDENED_SLOT, AIV_FLOAT32);
    Slot result = slot_at(slots, slot_bytes, RESULT_SLOT, AIV_FLOAT32);

    for (AivTiles tiles = block_tiles(k, &t); aiv_next_tile(k, &tiles);) {
        int64_t turn = tiles.index % buffers;
        int64_t id = turn == 0 ? 0 : 2 * turn + elementwise_temporaries(graph);
        Slot in = slot_at(slots, slot_bytes, id, graph->input);
        Slot out = slot_at(slots, slot_bytes, id + 1, graph->output);

        copy(k, AIV_MTE2, in, in.tensor, aiv_at(x, tiles.first), tiles.count);
        if (graph->in_float32) {
            compute(k, &widen, graph->input, widened, in, tiles.count);
            compute(k, graph->compute, AIV_FLOAT32, result, widened, tiles.count);
            compute(k, &narrow, graph->output, out, result, tiles.count);
        } else {
            compute(k, graph->compute, graph->output, out, in, tiles.count);
        }
        copy(k, AIV_MTE3, out, aiv_at(y, tiles.first), out.tensor, tiles.count);
    }
}

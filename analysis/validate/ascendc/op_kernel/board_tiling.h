#pragma once

#include <cstdint>

// A row's attributes. Each kernel's file says what they mean to it.
struct BoardTiling {
    int32_t form, threads, count, length, batch, buffers, wide, answered;
};

enum AtomicsForm { ON_GM, ON_UB, ON_UB_THEN_GM };
enum OneCoreForm { SUMS, PRODUCTS, MAXIMA, MINIMA, FUNCTIONS, CHAIN, COPIES, ELEMENTS };
enum SparseForm { ROW_A_THREAD, ROW_A_WARP };
enum AngleForm { BOUND_1024, BOUND_512 };
enum NormForm { RELOADING, BY_TENSORS, BY_REGISTERS };

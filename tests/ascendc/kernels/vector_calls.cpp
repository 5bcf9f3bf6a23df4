// Every vector call, in each of its forms. Each check compares results with scalar arithmetic, and
// the kernel writes the line of the first that fails, and how many it made.
#include <initializer_list>

#include "c_api/asc_simd.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr int N = 128, STALE = -77;
constexpr bool ON_950 = __NPU_ARCH__ == 3510;
constexpr ExpConfig KEEPING{ExpAlgo::PRECISION_1ULP_FTZ_FALSE};

// `call` leaves `want` in element i of `result` wherever `active`, and the rest as they were.
#define CHECK(result, call, count, active, want)                                              \
    do {                                                                                      \
        Clear(result);                                                                        \
        call;                                                                                 \
        Reset();                                                                              \
        Expect(__LINE__, result, count, [&](int i) { return active ? float(want) : STALE; }); \
    } while (0)

#define UNARY(Name, dst, source, want)                                 \
    CHECK(dst, Name(dst, source, 70), N, i < 70, want);                \
    CHECK(dst, Name(dst, source, 9, 1, {1, 1, 8, 8}), N, i < 9, want); \
    CHECK(dst, Name(dst, source, bits, 1, UnaryRepeatParams()), N, i == 0 || i == 34, want)
#define BINARY(Name, dst, x, y, want)                 \
    CHECK(dst, Name(dst, x, y, 70), N, i < 70, want); \
    CHECK(dst, Name(dst, x, y, bits, 1, {1, 1, 1, 8, 8, 8}), N, i == 0 || i == 34, want)
#define WITH_SCALAR(Name, dst, source, value, want)            \
    CHECK(dst, Name(dst, source, value, 70), N, i < 70, want); \
    CHECK(dst, Name(dst, source, value, 9, 1, {1, 1, 8, 8}), N, i < 9, want)

// The key that a record is registered for chooses it.
namespace keyed {
#undef TILING_KEY_VAR
#define TILING_KEY_VAR 12
static void Choose(GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(char);
    REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 1 || TILING_KEY_VAR & 0x3", short);
    REGISTER_TILING_FOR_TILINGKEY("(TILING_KEY_VAR >= 10) && 2 + 5 * 2 == TILING_KEY_VAR", int);
    GET_TILING_DATA(record, tiling);
    static_assert(sizeof record == sizeof(int));
    COPY_TILING_WITH_ARRAY(short, 3, *tiling, copy);
    static_assert(sizeof *copy == 3 * sizeof(short));
}
static_assert(aivsim::KeyCondition("20 - 6 - 2 == TILING_KEY_VAR && 1 << 3 < 9ul", 12).holds());
} // namespace keyed

static float A(int i) {
    return (i * 37 + 5) % 101 - 50;
}

static float B(int i) {
    return i % 7 + 1;
}

// Gives a queue its buffers from the top down.
struct FallingPool {
    template <class Queue> void InitBuffer(Queue &queue, uint32_t bytes) {
        queue.InitStartBufHandle(GetBufHandle(0), 2, bytes);
        for (int i = 0; i < 2; i++)
            queue.InitBufHandle(this, i, GetBufHandle(0), GetCurAddr() + (1 - i) * bytes, bytes);
    }
    EXTERN_IMPL_BUFPOOL(FallingPool, TPosition::VECCALC, 2)
};

class Checks {
  public:
    Checks() {
        pipe.InitBuffer(memory, 32768);
        int used = 0;
        for (LocalTensor<float> *tensor : {&a, &b, &z, &z2, &work}) {
            *tensor = memory.GetWithOffset<float>(N, used);
            used += 1024;
        }
        m = memory.GetWithOffset<int16_t>(256, 8192);
        n = memory.GetWithOffset<int16_t>(256, 9216);
        k = memory.GetWithOffset<int16_t>(256, 10240);
        choice = memory.GetWithOffset<uint8_t>(64, 11264);
        offsets = memory.GetWithOffset<uint32_t>(N, 12288);
        many = memory.GetWithOffset<float>(4000, 16384);
        for (int i = 0; i < 256; i++) {
            a.SetValue(i, A(i)), b.SetValue(i, B(i));
            m.SetValue(i, A(i)), n.SetValue(i, B(i));
            offsets.SetValue(i, 4 * (i * 5 % N));
        }
        Reset();
    }

    void Arithmetic() {
        UNARY(Abs, z, a, A(i) < 0 ? -A(i) : A(i));
        UNARY(Relu, z, a, A(i) < 0 ? 0 : A(i));
        UNARY(Not, k, m, -1 - A(i));
        UNARY(Exp, z, b, __builtin_exp(B(i)));
        UNARY(Ln, z, b, __builtin_log(B(i)));
        UNARY(Sqrt, z, b, __builtin_sqrt(B(i)));
        UNARY(Rsqrt, z, b, 1 / __builtin_sqrt(B(i)));
        UNARY(Reciprocal, z, b, 1 / B(i));
        BINARY(Add, z, a, b, A(i) + B(i));
        BINARY(Sub, z, a, b, A(i) - B(i));
        BINARY(Mul, z, a, b, A(i) * B(i));
        BINARY(Div, z, a, b, A(i) / B(i));
        BINARY(Max, z, a, b, A(i) > B(i) ? A(i) : B(i));
        BINARY(Min, z, a, b, A(i) < B(i) ? A(i) : B(i));
        BINARY(And, k, m, n, int(A(i)) & int(B(i)));
        BINARY(Or, k, m, n, int(A(i)) | int(B(i)));
        BINARY(MulAddDst, z, a, b, A(i) * B(i) + STALE);
        WITH_SCALAR(Adds, z, a, 2, A(i) + 2);
        WITH_SCALAR(Muls, z, a, 0.5f, A(i) / 2);
        WITH_SCALAR(Maxs, z, a, 3.0f, A(i) > 3 ? A(i) : 3);
        WITH_SCALAR(Mins, z, a, 3.0f, A(i) < 3 ? A(i) : 3);
        WITH_SCALAR(Axpy, z, a, 3.0f, 3 * A(i) + STALE);
        WITH_SCALAR(LeakyRelu, z, a, 0.25f, A(i) < 0 ? A(i) / 4 : A(i));
        WITH_SCALAR(ShiftLeft, k, m, 3, 8 * A(i));
        WITH_SCALAR(ShiftRight, k, m, 2, int(A(i)) >> 2);
        CHECK(z, z = a - b, N, true, A(i) - B(i));
        CHECK(z, Add(z, a, b, 64, 2, {1, 1, 0, 8, 8, 0}), N, true, A(i) + B(i % 8));
        CHECK(z, Cast(z, m, RoundMode::CAST_NONE, 70), N, i < 70, A(i));
        CHECK(k, (Muls(z, a, 0.5f, N), Cast(k, z, RoundMode::CAST_CEIL, 64, 2, {1, 1, 4, 8})), N,
              true, __builtin_ceilf(A(i) / 2));
        LocalTensor<half> halves = k.ReinterpretCast<half>();
        if constexpr (ON_950) // the scale starts at 1
            CHECK(halves, Cast(halves, m, RoundMode::CAST_RINT, 70), N, i < 70, A(i));
        SetDeqScale(half(0.25f));
        CHECK(halves, Cast(halves, offsets.ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, 70), N,
              i < 70, i * 5 % N);
        CHECK(z, (Duplicate(work, -100.0f, 8), Exp<float, KEEPING>(z, work, 8)), N, i < 8,
              __builtin_exp(-100));
        CHECK(z, Exp(z, work, 8), N, i < 8, ON_950 ? 0 : __builtin_exp(-100));
        if constexpr (ON_950)
            CHECK(z, Neg(z, a, 70), N, i < 70, -A(i));
        else
            CHECK(k, ShiftRight(k, m, 2, N, 1, {}, true), N, true, int(A(i) + 2) >> 2);
    }

    void Masks() {
        CHECK(z, (SetVectorMask<float>(5), Abs<float, false>(z, b, MASK_PLACEHOLDER, 2, {})), N,
              i % 64 < 5, B(i));
        CHECK(z,
              (SetVectorMask<float>(0, 6), Abs<float, false>(z, b, MASK_PLACEHOLDER_LIST, 1, {})),
              N, i == 1 || i == 2, B(i));
        CHECK(z,
              (SetMaskCount(), SetVectorMask<float, MaskMode::COUNTER>(70), Brcb(work, b, 1, {}),
               Abs<float, false>(z, b, MASK_PLACEHOLDER, 1, {})),
              N, i < 70, B(i));
        CHECK(z, (SetMaskCount(), Abs(z, b, 99, 1, {})), N, i < 99, B(i));
        CHECK(z, (Abs(work, b, 3, 1, {}), Abs<float, false>(z, b, MASK_PLACEHOLDER, 1, {})), N,
              i < 3, B(i));
        CHECK(z,
              (SetMaskCount(), SetVectorMask<float, MaskMode::COUNTER>(20),
               Adds<float, false>(z, b, 0, 30)),
              N, i < (ON_950 ? 30 : 20), B(i));
        CHECK(z, (SetMaskCount(), Copy(z, a, 12, 3, {1, 1, 2, 4})), N, i < 48 && i % 16 < 12,
              A(i / 16 * 32 + i % 16));
    }

    void Choices() {
        constexpr SELMODE BOTH = SELMODE::VSEL_TENSOR_TENSOR_MODE, SAME = SELMODE::VSEL_CMPMASK_SPR;
        constexpr SELMODE SCALAR = SELMODE::VSEL_TENSOR_SCALAR_MODE;
        Compare(choice, a, b, CMPMODE::LT, N);
        CHECK(z, Select(z, choice, a, b, BOTH, 70), N, i < 70, A(i) < B(i) ? A(i) : B(i));
        CHECK(z, Select(z, choice, a, b, SAME, 64, 2, {}), N, true,
              A(i % 64) < B(i % 64) ? A(i) : B(i));
        choice = a >= b;
        CHECK(z, Select(z, choice, a, 1.5f, SCALAR, 70), N, i < 70, A(i) >= B(i) ? A(i) : 1.5f);
        CompareScalar(choice, b, 3.0f, CMPMODE::NE, N);
        CHECK(z, Select(z, choice, a, 0.0f, SCALAR, 9, 2, {}), N, i % 64 < 9, B(i) != 3 ? A(i) : 0);
        Compares(choice, b, 3.0f, CMPMODE::LE, 64, 2, {});
        CHECK(z, (SetCmpMask(b[4]), Select(z, choice, a, 2, {})), N, true, B(i) <= 3 ? A(i) : B(4));
        Compare(a, b, CMPMODE::GT, 64, {});
        CHECK(z, (Select<float, SAME>(z, a, b, 2, {})), N, true,
              A(i % 64) > B(i % 64) ? A(i) : B(i));
        GetCmpMask(choice);
        CHECK(z, Select(z, choice, a, b, BOTH, 64), N, i<64, A(i)> B(i) ? A(i) : B(i));
    }

    void Moves() {
        uint64_t kept = 0;
        CHECK(z, Duplicate(z, 2.5f, 70), N, i < 70, 2.5f);
        CHECK(z, Duplicate(z, 2.5f, 16, 1, 2, 8), N, i < 24 && i / 8 != 1, 2.5f);
        CHECK(z, CreateVecIndex(z, -3.0f, 70), N, i < 70, i - 3);
        CHECK(z, DataCopy(z, a, {2, 3, 1, 2}), N, i < 64 && i % 40 < 24, A(i / 40 * 32 + i % 40));
        CHECK(z, Brcb(z, a, 2, {1, 8}), N, true, A(i / 8));
        CHECK(k, Transpose(k, m), 256, true, A(i % 16 * 16 + i / 16));
        LocalTensor<int16_t> rows[16], columns[16];
        uint64_t row_addresses[16], column_addresses[16];
        for (int i = 0; i < 16; i++) {
            rows[i] = m[16 * (15 - i)], columns[i] = k[16 * i];
            row_addresses[i] = rows[i].GetPhyAddr(), column_addresses[i] = columns[i].GetPhyAddr();
        }
        CHECK(k, TransDataTo5HD(columns, rows, {}), 256, true, A((15 - i % 16) * 16 + i / 16));
        CHECK(k, TransDataTo5HD<int16_t>(column_addresses, row_addresses, {}), 256, true,
              A((15 - i % 16) * 16 + i / 16));
        CHECK(z, Gather(z, a, offsets, 8, 70), N, i < 70, A(i * 5 % N + 2));
        CHECK(z, Gather(z, a, offsets, 0, bits, 2, 8), N, i % 64 == 0 || i % 64 == 34,
              A(i * 5 % N));
        CHECK(z, GatherMask(z, a, 2, false, 0, {1, 2, 8, 0}, kept), N, i < int(kept), A(2 * i + 1));
        Note(__LINE__, kept == 64);
        Duplicate(work.ReinterpretCast<uint32_t>(), 0x99999999, 8);
        CHECK(z, GatherMask(z, a, work.ReinterpretCast<uint32_t>(), true, 70, {1, 2, 16, 0}, kept),
              N, i < 70, A(i / 35 * N + i % 35 / 2 * 4 + i % 35 % 2 * 3));
        Note(__LINE__, kept == 70);
        if constexpr (ON_950) {
            CHECK(z, Scatter(z, a, offsets, 0, N), N, true, A(i * 77 % N));
            CHECK(z, Interleave(z2, z, a, b, 70), N, i < 70, i % 2 ? B(35 + i / 2) : A(35 + i / 2));
            CHECK(z, DeInterleave(z2, z, a, b, 70), N, i < 70,
                  i < 35 ? A(2 * i + 1) : B(2 * i - 69));
            CHECK(z, DeInterleave(z, z2, a, 70), N, i < 35, A(2 * i));
        }
    }

    void Fused() {
        BINARY(FusedMulAdd, z, a, b, A(i) * STALE + B(i));
        BINARY(MulAddRelu, z, a, b, max(A(i) * STALE + B(i), 0));
        BINARY(AddRelu, z, a, b, max(A(i) + B(i), 0));
        BINARY(SubRelu, z, a, b, max(A(i) - B(i), 0));
        LocalTensor<half> halves = z.ReinterpretCast<half>();
        CHECK(halves, SubReluCast(halves, a, b, 70), N, i < 70, max(A(i) - B(i), 0));
        if constexpr (ON_950) {
            CHECK(z, AbsSub(z, a, b, 70), N, i < 70, abs(A(i) - B(i)));
            CHECK(z, ExpSub(z, a, b, 70), N, i < 70, __builtin_exp(A(i) - B(i)));
            CHECK(z, Prelu(z, a, b, 70), N, i < 70, A(i) < 0 ? A(i) * B(i) : A(i));
            CHECK(k, ShiftLeft(k, m, n, 70), N, i < 70, A(i) * (1 << int(B(i))));
            CHECK(k, ShiftRight(k, m, n, 70), N, i < 70, int(A(i)) >> int(B(i)));
            CHECK(z, Abs(z, a.ReinterpretCast<Complex<float>>(), 9), N, i < 9,
                  __builtin_hypot(A(2 * i), A(2 * i + 1)));
            Muls(z2, a, 0.25f, N);
            CHECK(z, (Truncate<float, RoundMode::CAST_FLOOR>(z, z2, 70)), N, i < 70,
                  int(A(i)) >> 2);
            auto low = z.ReinterpretCast<int32_t>(), high = z2.ReinterpretCast<int32_t>();
            auto bits = a.ReinterpretCast<int32_t>();
            Mull(low, high, bits, bits, 8);
            int64_t square = int64_t(bits.GetValue(3)) * bits.GetValue(3);
            Note(__LINE__, low.GetValue(3) == int32_t(square) && high.GetValue(3) == square >> 32);
        }
    }

#if __NPU_ARCH__ == 3510
    void Scalars() {
        static constexpr BinaryConfig first{0};
        WITH_SCALAR(Subs, z, a, 2, A(i) - 2);
        WITH_SCALAR(Subs, z, 2, a, 2 - A(i));
        WITH_SCALAR(Divs, z, a, 4, A(i) / 4);
        WITH_SCALAR(Divs, z, 4, b, 4 / B(i));
        WITH_SCALAR(Ands, k, m, 0x15, int(A(i)) & 0x15);
        WITH_SCALAR(Ors, k, 0x15, m, int(A(i)) | 0x15);
        WITH_SCALAR(Adds, z, a, b[3], A(i) + B(3));
        WITH_SCALAR(Muls, z, a, b[3], A(i) * B(3));
        WITH_SCALAR(Maxs, z, a, b[3], max(A(i), B(3)));
        WITH_SCALAR(Mins, z, a, b[3], min(A(i), B(3)));
        WITH_SCALAR(Divs, z, a, b[2], A(i) / B(2));
        WITH_SCALAR(Ands, k, m, n[5], int(A(i)) & int(B(5)));
        WITH_SCALAR(Ors, k, m, n[5], int(A(i)) | int(B(5)));
        CHECK(z, (Subs<BinaryDefaultType, true, first>(z, b[3], a, 70)), N, i < 70, B(3) - A(i));
        CHECK(z, Duplicate(z, b[5], 70), N, i < 70, B(5));
        constexpr SELMODE mode = SELMODE::VSEL_TENSOR_SCALAR_MODE;
        Compares(choice, 3.0f, a, CMPMODE::LT, N);
        CHECK(z, Select(z, choice, 9.0f, a, mode, 70), N, i < 70, 3 < A(i) ? 9 : A(i));
        Compares(choice, a, b[1], CMPMODE::LE, N);
        CHECK(z, Select(z, choice, a, b[6], mode, 70), N, i < 70, A(i) <= B(1) ? A(i) : B(6));
    }

    // From a matrix of 4 x 5, which holds 100, 101 and so on.
    void Boxes() {
        static constexpr NdDmaConfig nearest{true, 1, 2};
        static constexpr float matrix[] = {100, 101, 102, 103, 104, 105, 106, 107, 108, 109,
                                           110, 111, 112, 113, 114, 115, 116, 117, 118, 119};
        GlobalTensor<float> x;
        x.SetGlobalBuffer(const_cast<float *>(matrix));
        NdDmaDci();
        NdDmaParams<float, 2> turned{{{1, 5}, {4, 1}, {5, 4}}},
            padded{{{1, 5}, {1, 8}, {5, 4}, {2, 0}, {1, 1}}, 7};
        CHECK(z, (Reset(), DataCopy(z, x, turned)), N, i < 20, 100 + i % 4 * 5 + (i >> 2));
        CHECK(z, (Reset(), DataCopy(z, x, padded)), N, i < 40,
              i < 32 && i % 8 >= 2 && i % 8 < 7 ? 98 + i / 8 * 5 + i % 8 : 7);
        CHECK(z, (Reset(), DataCopy<float, 2, nearest>(z, x, padded)), N, i < 56,
              100 + min(max(i / 8 - 1, 0), 3) * 5 + min(max(i % 8 - 1, 0), 4));
    }
#endif

    void Reductions() {
        LocalTensor<int32_t> index = z.ReinterpretCast<int32_t>();
        CHECK(z, WholeReduceSum(z, a, 10, 2, 1, 1, 8), N, i < 2, Sum(64 * i, 10));
        CHECK(z, RepeatReduceSum(z, a, 2, 10, 0, 1, 2, 8), N, i == 0 || i == 2, Sum(32 * i, 10));
        CHECK(z, BlockReduceSum(z, a, 2, 64, 1, 1, 8), N, i < 16, Sum(8 * i, 8));
        CHECK(z, ReduceDataBlock<ReduceType::MAX>(z, a, 64, 1, 1, 1, 8), N, i < 8,
              A(Best(8 * i, 8, 1)));
        CHECK(z, PairReduceSum(z, a, 2, 64, 1, 1, 8), N, i < 64, Sum(2 * i, 2));
        CHECK(z, WholeReduceMin(z, a, 64, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE), N, i < 2,
              A(Best(64 * i, 64, -1)));
        CHECK(index,
              ReduceRepeat<ReduceType::MAX>(z, a, 64, 2, 1, 1, 8, ReduceOrder::ORDER_ONLY_INDEX), N,
              i < 2, Best(64 * i, 64, 1) % 64);
        WholeReduceMax(z, a, 64, 2, 1, 1, 8, ReduceOrder::ORDER_INDEX_VALUE);
        Note(__LINE__,
             index.GetValue(2) == Best(64, 64, 1) - 64 && z.GetValue(3) == A(Best(64, 64, 1)));
        for (int count : {50, 200}) {
            CHECK(z, ReduceSum(z, a, work, count), N, i == 0, Sum(0, count));
            Note(__LINE__, GetAccVal<float>() == Sum(0, count));
            CHECK(z, ReduceMin(z, a, work, count), N, i == 0, A(Best(0, count, -1)));
        }
        CHECK(z, ReduceSum(z, a, work, 64, 3, 8), N, i == 0, Sum(0, 192));
        for (int place : {0, 2047, 2048, 3999}) {
            Duplicate(many, 1.0f, 4000);
            many.SetValue(place, 2), many.SetValue(3999, 2);
            ReduceMax(z, many, work, 4000, true);
            Note(__LINE__, z.GetValue(0) == 2 && index.GetValue(1) == place);
            CHECK(z, ReduceMax(z, many, work, 4000), N, i == 0, 2);
        }
    }

    void Sorts() {
        // A(i) takes each value from -50 to 50 once in 101 steps.
        LocalTensor<uint32_t> order = z2.ReinterpretCast<uint32_t>();
        LocalTensor<float> scores;
        CreateVecIndex(order.ReinterpretCast<int32_t>(), 0, 160);
        Concat(scores, a, work, 5);
        Sort<float, true>(many, scores, order, many[GetSortLen<float>(160)], 5);
        CHECK(z, Extract(z, order, many, 4), N, true, A(order.GetValue(i)));
        Expect(__LINE__, z, N, [](int i) {
            int value = 50;
            for (int above = 0; (above += Count(value, 160)) <= i;)
                value--;
            return value;
        });
        // The two least scores are merged with the hundred greatest, which are used up first.
        const uint16_t lengths[] = {2, 100, 0, 0};
        uint32_t taken[4];
        MrgSort<float, true>(many[1024], {many[GetSortOffset<float>(158)], many, many, many},
                             lengths, taken, 3, 1);
        Note(__LINE__, taken[0] == 0 && taken[1] == 100);
    }

    void Narrowing() {
        LocalTensor<half> halves = k.ReinterpretCast<half>();
        LocalTensor<int4b_t> nibbles = work.ReinterpretCast<int4b_t>();
        Cast(halves, m, RoundMode::CAST_NONE, N);
        Cast(nibbles[64], halves, RoundMode::CAST_RINT, 70);
        Expect(__LINE__, nibbles[64], 70, [](int i) { return Within(A(i), -8, 7); });
        CHECK(halves, Cast(halves, nibbles[64], RoundMode::CAST_NONE, 70), N, i < 70,
              Within(A(i), -8, 7));
        LocalTensor<int8_t> bytes = work.ReinterpretCast<int8_t>();
        SetDeqScale(2.0f, -40, true);
        Duplicate(work.ReinterpretCast<int16_t>(), 0, N);
        CastDequant<int8_t, int16_t, false, true>(bytes, m, 32);
        Expect(__LINE__, bytes, 64, [](int i) {
            return i & 16 ? Within(2 * A(i / 32 * 16 + i % 16) - 40, -128, 127) : 0;
        });
        LocalTensor<int32_t> words = offsets.ReinterpretCast<int32_t>();
        SetDeqScale(half(0.125f));
        CHECK(halves, AddDeqRelu(halves, words, words, 70), N, i < 70, i * 5 % N);
        SetCtrlSpr<48, 48>(0);
        CHECK(halves, (Duplicate(halves, 60000, 16), Adds(halves, halves, 60000, 16)), N, i < 16,
              65504);
        SetCtrlSpr<48, 48>(1);
#if __NPU_ARCH__ == 3510
        LocalTensor<fp8_e5m2_t> small = work.ReinterpretCast<fp8_e5m2_t>();
        CHECK(z,
              (Cast(small, b, RoundMode::CAST_RINT, 70), Cast(z, small, RoundMode::CAST_NONE, 70)),
              N, i < 70, B(i));
        Note(__LINE__, Cast(small.GetValue(6)) == 7);
        CHECK(halves, MulsCast(halves, 3.0f, a, 70), N, i < 70, 3 * A(i));
#endif
        Note(__LINE__, Cast<float, int32_t, RoundMode::CAST_ROUND>(a.GetValue(0) / 2) == -23);
        Note(__LINE__, Crd2Idx(MakeCoord(11, 12),
                               MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(3, 5)),
                                          MakeStride(MakeStride(3, 6), MakeStride(1, 24)))) == 129);
    }

    void Layouts(const GlobalTensor<float> &gm) {
        for (int i = 0; i < 8; i++)
            choice.ReinterpretCast<uint32_t>().SetValue(i, 32 * (7 - i));
        CHECK(z,
              Gatherb(z.ReinterpretCast<uint32_t>(), a.ReinterpretCast<uint32_t>(),
                      choice.ReinterpretCast<uint32_t>(), 1, {}),
              N, i < 64, A(56 - i / 8 * 8 + i % 8));
        CHECK(z, Transpose(z, a, choice, {2, 3, 2, 8, TransposeType::TRANSPOSE_NCHW2NHWC}), N,
              i < 96, A(i / 48 * 48 + i % 3 * 16 + i % 48 / 3));
        DataCopy(gm, a, 256);
        const SliceInfo from[] = {{3, 20, 2, 1, 30}, {1, 4, 2, 1, 8}},
                        to[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}};
        CHECK(z, (Reset(), DataCopy(z, gm, to, from, 2)), N, i < 32,
              A(33 + i / 16 * 90 + i / 8 % 2 * 10 + i % 8));
        CHECK(z, (Reset(), DataCopy(z, gm, Nd2NzParams(1, 3, 11, 0, 20, 3, 1, 0))), N, i < 48,
              i >= 24 && i % 8 >= 3 ? 0 : A(i / 8 % 3 * 20 + i / 24 * 8 + i % 8));
        CHECK(
            z,
            (DataCopy(gm, a, Nz2NdParamsFull(1, 4, 32, 1, 4, 32, 1)), Reset(), DataCopy(z, gm, N)),
            N, true, A(i % 32 / 16 * 64 + i / 32 * 16 + i % 16));
    }

    void Buffers() {
        FallingPool pool;
        TQue<TPosition::VECIN, 1> pooled, placed;
        pipe.InitBufPool(pool, 128);
        pool.InitBuffer(pooled, 64);
        pipe.InitBuffer(placed, Std::make_tuple(40000U, 32U), Std::make_tuple(50016U, 32U));
        Note(__LINE__, uint32_t(pooled.AllocTensor<half>().GetPhyAddr()) == 32768 + 64);
        Note(__LINE__, uint32_t(placed.AllocTensor<half>().GetPhyAddr()) == 40000);
        const uint32_t dims[] = {4, 32};
        z.SetShapeInfo({2, dims});
        a.SetShapeInfo({1, dims});
        Note(__LINE__, GetShapeSize(z.GetShapeInfo()) == 128 && a.GetShapeInfo().shapeDim == 1);
    }

    void Tables() {
        VdeqInfo info;
        for (int i = 0; i < 16; i++)
            info.vdeqScale[i] = i % 3, info.vdeqOffset[i] = 100 + i;
        SetDeqScale(z2.ReinterpretCast<uint64_t>(), info);
        CastDequant<uint8_t, int16_t, true, false>(choice, m, 16);
        Expect(__LINE__, choice, 16, [](int i) { return A(i) * (i % 3) + 100 + i; });
#if __NPU_ARCH__ != 3510
        // The reference's worked example.
        LocalTensor<half> source = many.ReinterpretCast<half>(), weights = source[512];
        LocalTensor<half> sums = z.ReinterpretCast<half>();
        LocalTensor<int32_t> starts = z2.ReinterpretCast<int32_t>();
        CreateVecIndex(source, 1, 512), CreateVecIndex(weights, 2, 32);
        CreateVecIndex(starts, 0, 32), Muls(starts, starts, 32, 32);
        CHECK(sums,
              BilinearInterpolation(sums, source, starts.ReinterpretCast<uint32_t>(), weights, 128,
                                    2, false, 1, 128, 2, many[512].ReinterpretCast<uint8_t>()),
              256, true,
              half(i < 128 ? 2 * (i + 1) + 3 * (i + 129)
                           : 4 * (i + 129) + float(half(5 * (i + 257)))));
#endif
    }

    void PlainC(float *gm) {
        float *x = (float *)a.GetPhyAddr(), *out = (float *)z.GetPhyAddr();
        [[maybe_unused]] float *y = (float *)b.GetPhyAddr();
        asc_copy_ub2gm_sync(gm, x, 1024);
#if __NPU_ARCH__ == 3510
        asc_set_copy_pad_val(9.0f);
        CHECK(z,
              (Reset(), asc_copy_gm2ub_align(out, gm, 2, 20, 1, 0, true,
                                             asc_load_l2_cache_mode::NOTALLOC_KEEP, 40, 64)),
              N, i < 32 && i % 16 < 8, i % 16 - 1U < 5 ? A(i / 16 * 10 + i % 16 - 1) : 9);
        CHECK(z, (Reset(), asc_copy_gm2ub(out, gm, 4, 8, 12, 8)), 8, true, A(i / 2 * 3 + i % 2));
        asc_set_ndim_loop0_stride(1, 10), asc_set_ndim_loop1_stride(4, 1);
        CHECK(z, (Reset(), asc_ndim_copy_gm2ub(out, gm, 3, 2, 1, 1, 1, 0, 1, false, 0)), N, i < 8,
              A(i / 4 + 10 * min(i % 4, 2)));
#else
        CHECK(z, (Reset(), asc_copy_gm2ub(out, gm, 2, 1, 1, 0)), N, i < 16, A(i / 8 * 16 + i % 8));
        CHECK(z, asc_sub_sync(out, x, y, 70), N, i < 70, A(i) - B(i));
        CHECK(z, asc_sub_scalar(out, x, 2, 1, 1, 1, 8, 8), N, i < 64, A(i) - 2);
        CHECK(z, (set_vector_mask(0, 5), vmax(out, x, y, 2, 1, 1, 1, 8, 8, 0)), N,
              i % 64 == 0 || i % 64 == 2, A(i) > B(i % 64) ? A(i) : B(i % 64));
        CHECK(k,
              (asc_mul_scalar(out, x, 0.5f, N),
               asc_float2int16_rd((int16_t *)k.GetPhyAddr(), out, 70)),
              N, i < 70, __builtin_floorf(A(i) / 2));
        CHECK(z, vgather(out, (uint32_t *)offsets.GetPhyAddr(), uint64_t(x), 8, 2), N, true,
              A(i * 5 % N));
        vcmpv_gt((uint8_t *)choice.GetPhyAddr(), x, y, 2, 1, 1, 1, 8, 8, 8);
        CHECK(z,
              (Duplicate(z2.ReinterpretCast<uint32_t>(), choice.GetPhyAddr(), 8), SetCmpMask(z2),
               vsel(out, x, y, 2, 1, 1, 1, 8, 8, 8, 2)),
              N, true, A(i) > B(i) ? A(i) : B(i));
        CHECK(z,
              (Adds(z, a, 0, 64), Compare(z[8].ReinterpretCast<uint8_t>(), z, b, CMPMODE::EQ, 64)),
              8, true, A(i));
        float least;
        uint32_t place;
        asc_repeat_reduce_min_only_value(out, x, 2, 1, 1, 8);
        asc_get_reduce_min_cnt(least, place);
        Note(__LINE__, least == -50 && place == Best(0, N, -1));
#endif
    }

    int failed_line = 0, made = 0;

  private:
    static float Sum(int first, int count) {
        return count ? A(first) + Sum(first + 1, count - 1) : 0;
    }

    static int Count(float value, int among) {
        int count = 0;
        for (int i = 0; i < among; i++)
            count += A(i) == value;
        return count;
    }

    static float Within(float value, float least, float most) {
        return value < least ? least : value > most ? most : value;
    }

    static int Best(int first, int count, int sign) {
        int best = first;
        for (int i = first; i < first + count; i++)
            best = sign * A(i) > sign * A(best) ? i : best;
        return best;
    }

    void Reset() {
        SetMaskNorm(), ResetMask(), PipeBarrier<PIPE_ALL>();
    }

    template <class T> void Clear(const LocalTensor<T> &result) {
        Duplicate(result, STALE, 1024 / sizeof(T));
    }

    void Note(int line, bool holds) {
        made++;
        failed_line = failed_line || holds ? failed_line : line;
    }

    template <class T, class Want>
    void Expect(int line, const LocalTensor<T> &result, int count, Want want) {
        bool holds = true;
        for (int i = 0; i < count; i++)
            holds &= float(result.GetValue(i)) == want(i);
        Note(line, holds);
    }

    TPipe pipe;
    TBuf<> memory;
    LocalTensor<float> a, b, z, z2, work, many;
    LocalTensor<int16_t> m, n, k;
    LocalTensor<uint8_t> choice;
    LocalTensor<uint32_t> offsets;
    uint64_t bits[2] = {1 | uint64_t(1) << 34, 0};
};

extern "C" __global__ __aicore__ void kernel(GM_ADDR y, GM_ADDR room) {
    GlobalTensor<float> scratch;
    scratch.SetGlobalBuffer((__gm__ float *)room);
    GlobalTensor<int32_t> out;
    out.SetGlobalBuffer((__gm__ int32_t *)y);
    Checks checks;
    checks.Arithmetic();
    checks.Masks();
    checks.Choices();
    checks.Moves();
    checks.Reductions();
    checks.Fused();
    checks.Sorts();
    checks.Narrowing();
    checks.Tables();
    checks.Buffers();
    checks.Layouts(scratch);
    checks.PlainC((__gm__ float *)room);
#if __NPU_ARCH__ == 3510
    checks.Scalars();
    checks.Boxes();
#endif
    out.SetValue(0, checks.failed_line);
    out.SetValue(1, checks.made);
    DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(out);
}

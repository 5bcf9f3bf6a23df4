// The register API. choice[0] picks a function, and choice[1] is its count. x and y have 4 KiB.
#include "c_api/asc_simd.h"
#include "kernel_operator.h"

using namespace AscendC;
using namespace AscendC::Reg;

constexpr CastTrait even = {RegLayout::ZERO, SatMode::NO_SAT, MaskMergeMode::ZEROING,
                            RoundMode::CAST_RINT};
constexpr CastTrait odd = {RegLayout::ONE, SatMode::UNKNOWN, MaskMergeMode::ZEROING,
                           RoundMode::UNKNOWN};
constexpr DivSpecificMode exactly = {MaskMergeMode::ZEROING, true,
                                     DivAlgo::PRECISION_0ULP_FTZ_FALSE};

// y = 3x + 1, under the former names.
__aicore__ inline void Scale(__ubuf__ int32_t *y, __ubuf__ int32_t *x, uint32_t count) {
    uint16_t passes = (count + 63) / 64;
    __VEC_SCOPE__ {
        MicroAPI::RegTensor<int32_t> v;
        MicroAPI::MaskReg mask;
        for (uint16_t i = 0; i < passes; i++) {
            mask = MicroAPI::UpdateMask<int32_t>(count);
            MicroAPI::DataCopy<int32_t, PostLiteral::POST_MODE_UPDATE>(v, x, 64);
            MicroAPI::Muls(v, v, 3, mask);
            MicroAPI::Adds(v, v, 1, mask);
            MicroAPI::DataCopy(y, v, CreateAddrReg<int32_t>(i, 64), mask); // scaled
        }
    }
}

// Each result takes the next 64 words of y.
__simd_vf__ inline void Lanes(__ubuf__ int32_t *y, __ubuf__ int32_t *x) {
    RegTensor<int32_t> a, b, c, d;
    MaskReg all = CreateMask<int32_t>(), third = CreateMask<int32_t, MaskPattern::M3>(), less, both;
    auto put = [&](RegTensor<int32_t> v) {
        StoreAlign<int32_t, PostLiteral::POST_MODE_UPDATE>(y, v, 64, all);
    };
    LoadAlign<int32_t, LoadDist::DIST_DINTLV_B32>(a, b, x);
    Max(c, a, b, third);
    put(c);
    c = a;
    Add<int32_t, MaskMergeMode::MERGING>(c, a, b, third);
    put(c);
    Compares<int32_t, CMPMODE::LT>(less, a, 40, all);
    Not(both, third, less);
    Select(c, a, b, both);
    put(c);
    Squeeze(c, a, third);
    put(c);
    Unsqueeze(c, third);
    put(c);
    Interleave(c, d, b, a);
    put(d);
    Arange<int32_t, IndexOrder::DECREASE_ORDER>(d, 5);
    Gather(c, x, (RegTensor<uint32_t> &)d, all);
    put(c);
    Gather(c, a, (RegTensor<uint32_t> &)d);
    put(c);
    Reduce<ReduceType::MAX>(c, a, less);
    put(c);
    ReduceDataBlock<ReduceType::SUM>(c, a, all);
    put(c);
    LoadAlign<int32_t, LoadDist::DIST_E2B_B32>(c, x + 8);
    put(c);
    LoadAlign<int32_t, DataCopyMode::DATA_BLOCK_COPY>(c, x, 2, less);
    put(c);
    Load(c, x + 3);
    ShiftLefts(c, c, int16_t(4), all);
    put(c);
    RegTensor<uint16_t> packed;
    Pack<uint16_t, int32_t, HighLowPart::HIGHEST>(packed, a);
    UnPack<uint32_t, uint16_t, HighLowPart::HIGHEST>((RegTensor<uint32_t> &)c, packed);
    put(c);
    StoreAlign(y, third);
}

__simd_vf__ inline void Casts(__ubuf__ float *y, __ubuf__ half *x) {
    RegTensor<half> h;
    RegTensor<float> f, g;
    RegTensor<uint8_t> bytes;
    MaskReg words = CreateMask<float>(), halves = CreateMask<half>(), one;
    LoadAlign<half, LoadDist::DIST_UNPACK_B16>(h, x);
    Cast<float, half, even>(f, h, words);
    StoreAlign(y, f, words);
    LoadAlign(h, x);
    Cast<float, half, odd>(f, h, halves);
    StoreAlign(y + 64, f, words);
    Duplicate(h, 257);
    Cast<uint8_t, half, even>(bytes, h, halves);
    StoreAlign<uint8_t, StoreDist::DIST_PACK_B16>((__ubuf__ uint8_t *)(y + 128), bytes, halves);
    Duplicate(f, 1);
    Duplicate((RegTensor<uint32_t> &)g, 0x8036A794);
    RegTensor<float> quotient;
    Div(quotient, f, g, words);
    StoreAlign<float, StoreDist::DIST_FIRST_ELEMENT_B32>(y + 160, quotient, words);
    Div<float, &exactly>(quotient, f, g, words);
    StoreAlign<float, StoreDist::DIST_FIRST_ELEMENT_B32>(y + 161, quotient, words);
}

// y = x * x + x in 64 bits, and then its upper halves.
__simd_vf__ inline void Wide(__ubuf__ int64_t *y, __ubuf__ int32_t *x, uint32_t count) {
    RegTensor<int32_t> narrow;
    RegTensor<int64_t, RegTraitNumTwo> wide, sum;
    MaskReg mask = UpdateMask<int64_t, RegTraitNumTwo>(count);
    LoadAlign(narrow, x);
    ShiftLefts(narrow, narrow, int16_t(20), mask);
    Cast<int64_t, int32_t, even>(wide, narrow, mask);
    sum = wide;
    MulAddDst(sum, wide, wide, mask);
    StoreAlign(y, sum, mask);
    StoreAlign((__ubuf__ uint32_t *)(y + 64), (RegTensor<uint32_t> &)sum.reg[1], mask);
}

// Rows of 5 words become rows of 3.
__simd_vf__ inline void Narrow(__ubuf__ int32_t *y, __ubuf__ int32_t *x, uint16_t rows,
                               bool flush) {
    RegTensor<int32_t> v;
    UnalignRegForLoad in;
    UnalignRegForStore out;
    LoadUnAlignPre(in, x);
    for (uint16_t i = 0; i < rows; i++) {
        LoadUnAlign(v, in, x, 5);
        StoreUnAlign(y, v, out, 3); // narrowed
    }
    if (flush)
        StoreUnAlignPost(y, out, 0);
}

__simd_vf__ inline void Divisions(__ubuf__ int32_t *y, int32_t count) {
    int32_t sum = 0;
    for (int32_t i = 1; i <= count; i++)
        sum += count / i;
    RegTensor<int32_t> v;
    Duplicate(v, sum);
    Store(y, v, 1);
}

// The multiples of 3 among the first `count` words, end to end. It gives their bytes.
__aicore__ inline int32_t Filter(__ubuf__ int32_t *y, __ubuf__ int32_t *x, uint32_t count) {
    uint16_t passes = (count + 63) / 64;
    __VEC_SCOPE__ {
        RegTensor<int32_t> v, third, three;
        UnalignRegForStore out;
        Reg::ClearSpr<SpecialPurposeReg::AR>();
        Duplicate(three, 3);
        for (uint16_t i = 0; i < passes; i++) {
            MaskReg mask = UpdateMask<int32_t>(count), wanted;
            LoadAlign(v, x + 64 * i);
            Div(third, v, three, mask);
            Mul(third, third, three, mask);
            Compare(wanted, third, v, mask);
            Squeeze<int32_t, Reg::GatherMaskMode::STORE_REG>(v, v, wanted);
            StoreUnAlign(y, v, out);
        }
        StoreUnAlignPost(y, out);
    }
    return AscendC::GetSpr<SpecialPurposeReg::AR>();
}

// Each row's sum goes through UB to a scalar, and is added to the row. So is what x[5] was.
__simd_vf__ inline void Scalars(__ubuf__ int32_t *y, __ubuf__ int32_t *x) {
    RegTensor<int32_t> v, sum;
    MaskReg all = CreateMask<int32_t>();
    int32_t before = x[5];
    for (uint16_t i = 0; i < 3; i++) {
        LoadAlign(v, x + 64 * i);
        Reduce(sum, v, all);
        StoreAlign(y + 512, sum, all);
        LocalMemBar<MemType::VEC_STORE, MemType::SCALAR_LOAD>();
        Adds(v, v, y[512] + before, all);
        StoreAlign(y + 64 * i, v, all);
    }
    x[5] = -7;
    LocalMemBar<MemType::SCALAR_STORE, MemType::VEC_LOAD>();
    LoadAlign(v, x);
    printf("x[5] was %d\n", before);
    asc_dump<int32_t>(v, 9, 6);
}

// Each result takes the next 64 words of y, and the last takes 384.
__simd_vf__ inline void InC(__ubuf__ int32_t *y, __ubuf__ int32_t *x) {
    vector_int32_t a, b, c;
    vector_float f;
    vector_int16_t narrow;
    uint32_t count = 10;
    const vector_bool all = asc_create_mask_b32(PAT_ALL), ten = plt_b32(count, POST_UPDATE);
    auto put = [&](vector_int32_t v) { asc_storealign_postupdate(y, v, 64, all); };
    vlds(a, x, 64, NORM);
    asc_loadalign_brc_elem(b, x + 7);
    asc_mul(c, a, b, ten);
    put(c);
    vdup(c, 5, MoveMask<int32_t>(), MODE_MERGING);
    put(c);
    asc_int322float_rn(f, a, all);
    asc_mul_scalar(f, f, 0.25F, all);
    asc_float2int16_ru_sat_v2(narrow, f, all);
    put((vector_int32_t)narrow);
    vector_bool large;
    asc_gt_scalar(large, a, 100, all);
    asc_or(large, large, ten, all);
    asc_select(c, a, b, large);
    put(c);
    asc_loadalign(c, x, 3, 1, all);
    put(c);
    RegTensor<complex64> z;
    vector_float three, four;
    vbr(three, 3.0F);
    vbr(four, -4.0F);
    vintlv((vector_float &)z, f, three, four);
    MaskReg pairs = CreateMask<complex64>();
    Abs(f, z, pairs);
    vcvt(c, f, all, ROUND_R, RS_ENABLE, MODE_ZEROING);
    put(c);
    for (uint16_t i = 0; i < 2; i++)
        for (uint16_t j = 0; j < 3; j++) {
            asc_loadalign(c, x, asc_update_addr_reg_b32(8, 128));
            put(c);
        }
}

extern "C" __global__ __aicore__ void kernel(GM_ADDR choice, GM_ADDR xGm, GM_ADDR yGm) {
    int32_t which = ((__gm__ int32_t *)choice)[0], count = ((__gm__ int32_t *)choice)[1];
    TPipe pipe;
    TBuf<TPosition::VECCALC> xBuffer, yBuffer, spare;
    pipe.InitBuffer(xBuffer, 4096);
    pipe.InitBuffer(yBuffer, 4096);
    pipe.InitBuffer(spare, 4096);
    GlobalTensor<int32_t> from, to;
    from.SetGlobalBuffer((__gm__ int32_t *)xGm);
    to.SetGlobalBuffer((__gm__ int32_t *)yGm);
    AscendC::DataCopy(xBuffer.Get<int32_t>(), from, 1024);
    AscendC::Duplicate(yBuffer.Get<int32_t>(), -1, 1024);
    PipeBarrier<PIPE_ALL>();
    auto *x = (__ubuf__ int32_t *)xBuffer.Get<int32_t>().GetPhyAddr();
    auto *y = (__ubuf__ int32_t *)yBuffer.Get<int32_t>().GetPhyAddr();
    switch (which) {
    case 0: Scale(y, x, count); break; // calls Scale
    case 1:
        for (int row = 0; row < 100; row++)
            Scale(y + 8 * row, x + 8 * row, 1 + row % 8);
        break;
    case 2: asc_vf_call<Lanes>(y, x); break;
    case 3:
        SetCtrlSpr<60, 60>(count);
        VF_CALL<Casts>((__ubuf__ float *)y, (__ubuf__ half *)x);
        break;
    case 4: Wide((__ubuf__ int64_t *)y, x, count); break;
    case 5: Narrow(y + 1, x + 2, 20, count); break;
    case 6: Divisions(y, count); break;
    case 7: Scale(y, x + 1000, count); break;
    case 9: // the rows that are wanted end at 102, while the next copy is under way
        AscendC::DataCopy(xBuffer.Get<int32_t>()[count], from, 64);
        Narrow(y + 1, x + 2, 20, true);
        break;
    case 10: y[0] = Filter(y + 1, x, count); break;
    case 11: Scalars(y, x); break;
    case 12:
        SetVectorMask<int32_t>(0, 0xF00);
        InC(y, x);
        break;
    case 13:
        x[63] = -63; // with no flag before the function
        __VEC_SCOPE__ {
            RegTensor<int32_t> v;
            MaskReg unset;
            LoadAlign(v, x);
            StoreAlign(y, v, unset);
        }
        break;
    default: __VEC_SCOPE__ { PipeBarrier<PIPE_ALL>(); // a call of the kernel's API
        }
    }
    PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(to, yBuffer.Get<int32_t>(), 1024);
}

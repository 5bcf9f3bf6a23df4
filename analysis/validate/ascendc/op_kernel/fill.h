// Writes `count` tiles of `length` bytes, which the blocks take in turn, and reads nothing.
#pragma once

__aicore__ inline void FillTiles(GlobalTensor<uint32_t> y, const BoardTiling &t) {
    int32_t words = t.length / sizeof(uint32_t);
    TPipe pipe;
    TBuf<> slots;
    pipe.InitBuffer(slots, 2 * t.length);
    for (int32_t tile = GetBlockIdx(), turn = 0; tile < t.count; tile += GetBlockNum(), turn++) {
        int32_t slot = turn % 2;
        LocalTensor<uint32_t> filled = slots.Get<uint32_t>()[slot * words];
        if (turn >= 2)
            WaitFlag<HardEvent::MTE3_V>(slot);
        Duplicate(filled, 1U, words);
        SetFlag<HardEvent::V_MTE3>(slot);
        WaitFlag<HardEvent::V_MTE3>(slot);
        DataCopy(y[tile * words], filled, words);
        if (tile + 2 * GetBlockNum() < t.count)
            SetFlag<HardEvent::MTE3_V>(slot);
    }
}

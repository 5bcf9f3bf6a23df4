#include "sim/dma/copy_nd.h"

#include <inttypes.h>
#include <string.h>

#include "sim/exec/garbage.h"

enum { MOST_SIZE = (1 << 20) - 1, MOST_PADDING = 255, MOST_ELEMENTS = 1 << 21 };

static const FaultSpec forbidden = {FAULT_BAD_PARAMETER, SEVERITY_ERROR};

static int64_t padded_size(const NdOperands *nd, int axis) {
    return (int64_t)nd->pad_before[axis] + nd->sizes[axis] + nd->pad_after[axis];
}

/* ---- Shapes ---- */

/* Axes whose elements touch, or overlap, become part of the burst. */
static BurstGrid grid_of(int64_t start, int size, GridAxis axes[COPY_AXES], int64_t slack) {
    for (int i = 1; i < COPY_AXES; i++)
        for (int j = i; j > 0 && axes[j].stride < axes[j - 1].stride; j--) {
            GridAxis lesser = axes[j];
            axes[j] = axes[j - 1];
            axes[j - 1] = lesser;
        }
    BurstGrid grid = {start, size, 1};
    int used = 0;
    for (const GridAxis *axis = axes; axis < axes + COPY_AXES; axis++)
        if (axis->count == 1 || axis->stride <= grid.bytes + slack) {
            grid.bytes = gm_clamp(grid.bytes + (__int128)(axis->count - 1) * axis->stride);
        } else {
            grid.axes[used++] = *axis;
            grid.bursts *= axis->count;
        }
    return grid;
}

BurstGrid copy_nd_source(const Instruction *in, int64_t slack) {
    GridAxis axes[COPY_AXES];
    for (int i = 0; i < COPY_AXES; i++)
        axes[i] = (GridAxis){in->nd.sizes[i], in->nd.gm_strides[i]};
    return grid_of(gm_clamp(in->nd.gm.offset), aiv_dtype_bytes(in->dtype), axes, slack);
}

static BurstGrid destination_of(const Instruction *in) {
    GridAxis axes[COPY_AXES];
    for (int i = 0; i < COPY_AXES; i++)
        axes[i] = (GridAxis){padded_size(&in->nd, i), in->nd.ub_strides[i]};
    return grid_of(in->nd.ub.address, aiv_dtype_bytes(in->dtype), axes, 0);
}

UbSpan copy_nd_span(const Instruction *in) {
    __int128 end = in->nd.ub.address + aiv_dtype_bytes(in->dtype);
    for (int i = 0; i < COPY_AXES; i++)
        end += (__int128)(padded_size(&in->nd, i) - 1) * in->nd.ub_strides[i];
    return (UbSpan){in->nd.ub.address, gm_clamp(end), true};
}

int64_t copy_nd_runs(const Instruction *in) {
    const NdOperands *nd = &in->nd;
    int64_t runs = 1, run_bytes = aiv_dtype_bytes(in->dtype), source_bytes = run_bytes;
    for (int i = 0; i < COPY_AXES; i++) {
        int64_t size = padded_size(nd, i);
        bool repeats = nd->gm_strides[i] == 0 && source_bytes == aiv_dtype_bytes(in->dtype);
        bool goes_on = nd->gm_strides[i] == run_bytes && source_bytes == run_bytes;
        if (runs == 1 && nd->ub_strides[i] == run_bytes && (repeats || goes_on)) {
            run_bytes *= size;
            source_bytes *= repeats ? 1 : nd->sizes[i];
        } else {
            runs *= size;
        }
    }
    return runs;
}

/* ---- Checks ---- */

static bool check_field(Exec *exec, const char *name, int axis, int64_t value, int64_t most,
                        int unit) {
    if (value >= 0 && value / unit <= most && value % unit == 0)
        return true;
    exec_fault(exec, forbidden,
               "copy_nd has %s%d=%" PRId64 "\nthe field holds 0 to %" PRId64 " whole elements",
               name, axis, value, most);
    return false;
}

static bool check_axis(Exec *exec, const NdOperands *nd, int i) {
    int size = aiv_dtype_bytes(exec->instruction->dtype);
    return check_field(exec, "size", i, nd->sizes[i], MOST_SIZE, 1) &&
           check_field(exec, "before", i, nd->pad_before[i], MOST_PADDING, 1) &&
           check_field(exec, "after", i, nd->pad_after[i], MOST_PADDING, 1) &&
           (nd->sizes[i] <= 1 ||
            check_field(exec, "gm_stride", i, nd->gm_strides[i], (INT64_C(1) << 40) - 1, size)) &&
           (padded_size(nd, i) <= 1 ||
            check_field(exec, "ub_stride", i, nd->ub_strides[i], MOST_SIZE, size));
}

/* The reference forbids these, and does not say what comes of them. */
static void check_left_open(Exec *exec, const NdOperands *nd) {
    const FaultSpec left_open = {FAULT_BAD_PARAMETER, SEVERITY_WARNING};
    int size = aiv_dtype_bytes(exec->instruction->dtype), crowded = -1;
    int64_t extent = size, stride = -1;
    bool rising = true, padded = false;
    for (int i = 0; i < COPY_AXES; i++) {
        if (padded_size(nd, i) == 1)
            continue;
        padded |= padded_size(nd, i) > nd->sizes[i];
        rising &= nd->ub_strides[i] > stride;
        stride = nd->ub_strides[i];
        if (stride < extent && crowded < 0)
            crowded = i;
        extent += (padded_size(nd, i) - 1) * stride;
    }
    if (rising && crowded >= 0)
        exec_fault(exec, left_open,
                   "copy_nd: a step of axis %d lands within the axes below it\n"
                   "where the strides in UB rise from axis to axis, each must clear those before\n"
                   "help: a stride runs from start to start, and padding takes room too",
                   crowded);
    if (padded && size == 8 && (nd->nearest || nd->pad_value != 0))
        exec_fault(exec, left_open,
                   "copy_nd pads %s with other than 0, which an 8-byte type does not allow\n"
                   "help: pad with 0, or copy it as a type of 4 bytes",
                   aiv_dtype_name(exec->instruction->dtype));
}

/* False as well if there is nothing to copy. */
static bool check_fields(Exec *exec, const NdOperands *nd) {
    if (exec->chip->arch != AIV_ARCH_950) {
        exec_fault(exec, forbidden, "%s has no copy_nd\nhelp: use DataCopyPad", exec->chip->name);
        return false;
    }
    __int128 elements = 1;
    for (int i = 0; i < COPY_AXES; i++) {
        if (!check_axis(exec, nd, i))
            return false;
        elements *= nd->sizes[i] ? padded_size(nd, i) : 0;
    }
    if (elements > MOST_ELEMENTS) {
        exec_fault(exec, forbidden, "copy_nd writes more than %d elements, which UB cannot hold",
                   MOST_ELEMENTS);
        return false;
    }
    if (elements > 0)
        check_left_open(exec, nd);
    return elements > 0;
}

static bool admit(Exec *exec, const NdOperands *nd, const BurstGrid *source) {
    UbSpan span = copy_nd_span(exec->instruction);
    int64_t gm_end = burst_grid_start(source, source->bursts - 1) + source->bytes;
    return ub_admit(exec, &(UbAccess){UNIT_DMA, true, NULL, span.start,
                                      aiv_dtype_bytes(exec->instruction->dtype), nd->ub.buffer,
                                      span.start, span.end}) &&
           gm_admit(exec, &(GmAccess){UNIT_DMA, false, nd->gm.tensor, source->start, gm_end});
}

/* ---- Data. It is put together in the scratch space, with its marks, as it will lie in UB. ---- */

typedef struct Assembly {
    Exec *exec;
    const NdOperands *nd;
    int size;
    bool follows_garbage, has_garbage;
} Assembly;

static void fetch(Assembly *a, int64_t at, int64_t offset, int64_t bytes) {
    Exec *exec = a->exec;
    if (exec->values)
        gm_peek(exec, a->nd->gm.tensor, offset, bytes, exec->scratch + at);
    if (!a->follows_garbage)
        return;
    if (gm_garbage(exec, a->nd->gm.tensor, offset, bytes, exec->scratch_marks + at))
        a->has_garbage = true;
    else
        memset(exec->scratch_marks + at, NO_GARBAGE, (size_t)bytes * sizeof(Garbage));
}

static void put_padding(Assembly *a, int64_t at) {
    const uint64_t element[2] = {a->nd->pad_value};
    if (a->exec->values)
        memcpy(a->exec->scratch + at, element, (size_t)a->size);
    if (a->follows_garbage)
        memset(a->exec->scratch_marks + at, NO_GARBAGE, (size_t)a->size * sizeof(Garbage));
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each axis */
static void assemble(Assembly *a, int axis, int64_t at, int64_t offset, bool padding) {
    const NdOperands *nd = a->nd;
    int64_t count = nd->sizes[axis], ub_stride = nd->ub_strides[axis];
    bool whole = axis == 0 && ub_stride == a->size && nd->gm_strides[0] == a->size;
    for (int64_t i = -nd->pad_before[axis]; i < count + nd->pad_after[axis]; i++, at += ub_stride) {
        int64_t nearest = aiv_max(0, aiv_min(i, count - 1));
        int64_t from = offset + nearest * nd->gm_strides[axis];
        bool pads = padding || (nearest != i && !nd->nearest);
        if (axis > 0)
            assemble(a, axis - 1, at, from, pads);
        else if (pads)
            put_padding(a, at);
        else if (!whole || nearest != i)
            fetch(a, at, from, a->size);
        else if (i == 0)
            fetch(a, at, from, count * a->size);
    }
}

bool copy_nd_move(Exec *exec) {
    const Instruction *in = exec->instruction;
    const NdOperands *nd = &in->nd;
    if (!check_fields(exec, nd))
        return false;
    BurstGrid source = copy_nd_source(in, 0), destination = destination_of(in);
    if (!admit(exec, nd, &source))
        return false;
    Assembly a = {exec, nd, aiv_dtype_bytes(in->dtype), !gm_is_read_only(exec, nd->gm.tensor)};
    for (int64_t i = 0; a.follows_garbage && i < source.bursts; i++)
        gm_read(exec, nd->gm.tensor, burst_grid_start(&source, i), source.bytes, NULL);
    if (exec->values || a.follows_garbage)
        assemble(&a, COPY_AXES - 1, 0, source.start, false);
    for (int64_t i = 0; i < destination.bursts; i++) {
        int64_t address = burst_grid_start(&destination, i), at = address - destination.start;
        ub_write(exec, address, destination.bytes, exec->values ? exec->scratch + at : NULL);
        if (a.has_garbage)
            ub_mark(exec, address, destination.bytes, exec->scratch_marks + at);
    }
    return !exec->stopped;
}

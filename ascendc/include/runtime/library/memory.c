/* Allocations and copies. A pointer to the device's memory is its flat address, so the host cannot
 * follow one, as it cannot on a board. */
#include "streams.h"

#include <aivsim/address.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* What was never written must not pass as zero. A freed allocation's address is not given out again
 * until some more have been freed, so that a kernel that still uses it faults. */
enum { POISON = 0xCD, KEPT_FREED = 64, HOST_ALIGNMENT = 64 };

static uint8_t *mappings[AIVSIM_MOST_ALLOCATIONS];
static int64_t file_bytes, frees;

/* With room after it, in which a host's small overrun of shared memory does no harm. */
static size_t mapped_bytes(size_t bytes) {
    size_t page = (size_t)getpagesize();
    return (bytes / page + 2) * page;
}

static int choose_place(const AivsimDevice *device) {
    int oldest = -1, freed = 0;
    for (int i = 0; i < device->allocation_count; i++) {
        int64_t when = device->allocations[i].freed;
        freed += when > 0;
        if (when > 0 && (oldest < 0 || when < device->allocations[oldest].freed))
            oldest = i;
    }
    bool full = device->allocation_count == AIVSIM_MOST_ALLOCATIONS;
    return full || freed > KEPT_FREED ? oldest : device->allocation_count;
}

/* Returns its place in the list; or -1, having failed. */
static int allocate(AivsimDevice *device, const char *call, size_t bytes) {
    int place = choose_place(device);
    if (place < 0) {
        aivsim_fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "%s: at most %d allocations can be in use",
                    call, AIVSIM_MOST_ALLOCATIONS);
        return -1;
    }
    size_t length = mapped_bytes(bytes);
    bool fits = bytes / (size_t)getpagesize() < (size_t)sysconf(_SC_PHYS_PAGES) &&
                ftruncate(device->memory, file_bytes + (int64_t)length) == 0;
    void *mapping =
        fits ? mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, device->memory, file_bytes)
             : MAP_FAILED;
    if (mapping == MAP_FAILED) {
        aivsim_fail(ACL_ERROR_RT_MEMORY_ALLOCATION, "%s: this host has no room for %zu bytes", call,
                    bytes);
        return -1;
    }
    mappings[place] = mapping;
    device->allocations[place] = (AivsimAllocation){file_bytes, (int64_t)bytes};
    device->allocation_count += place == device->allocation_count;
    file_bytes += (int64_t)length;
    return place;
}

static void tell_range(AivsimRequestKind kind, int64_t offset, size_t bytes) {
    aivsim_tell(&(AivsimRequest){kind, offset, (int64_t)bytes}, sizeof(AivsimRequest));
}

static void release(AivsimDevice *device, int place) {
    AivsimAllocation *allocation = &device->allocations[place];
    size_t length = mapped_bytes((size_t)allocation->bytes);
    tell_range(AIVSIM_DISCARD, allocation->offset, length);
    madvise(mappings[place], length, MADV_REMOVE);
    munmap(mappings[place], length);
    *allocation = (AivsimAllocation){.freed = ++frees};
}

aclError aclrtMalloc(void **start, size_t bytes, aclrtMemMallocPolicy policy) {
    (void)policy; /* the size of a page is not modelled */
    if (!start || bytes == 0)
        return aivsim_fail(ACL_ERROR_INVALID_PARAM, "aclrtMalloc needs a pointer, and some bytes");
    AIVSIM_HOLD(device);
    int place = allocate(device, "aclrtMalloc", bytes);
    if (place < 0)
        return ACL_ERROR_RT_MEMORY_ALLOCATION;
    const char *zeros = getenv("AIVSIM_ZERO_MEMORY");
    memset(mappings[place], zeros && strcmp(zeros, "1") == 0 ? 0 : POISON, bytes);
    *start = (void *)aiv_flat_gm(place); // NOLINT(performance-no-int-to-ptr)
    return ACL_SUCCESS;
}

aclError aclrtFree(void *start) {
    AIVSIM_HOLD(device);
    int place = aiv_flat_tensor((uintptr_t)start);
    if (place < 0 || place >= device->allocation_count || device->allocations[place].freed ||
        aiv_flat_offset((uintptr_t)start) != 0)
        return aivsim_fail(ACL_ERROR_INVALID_PARAM,
                           "aclrtFree: %p is not from aclrtMalloc, or has been freed", start);
    release(device, place);
    return ACL_SUCCESS;
}

void *aivsim_share(size_t bytes) {
    AIVSIM_HOLD(device);
    int place = allocate(device, "GmAlloc", bytes);
    if (place < 0)
        return NULL;
    device->allocations[place].host_address = (uintptr_t)mappings[place];
    return mappings[place];
}

void aivsim_unshare(void *start) {
    AIVSIM_HOLD(device);
    for (int i = 0; start && i < device->allocation_count; i++)
        if (device->allocations[i].host_address == (uintptr_t)start) {
            release(device, i);
            return;
        }
    if (start)
        aivsim_fail(ACL_ERROR_INVALID_PARAM, "GmFree: %p is not from GmAlloc, or has been freed",
                    start);
}

aclError aclrtMallocHost(void **start, size_t bytes) {
    if (!start || bytes == 0)
        return aivsim_fail(ACL_ERROR_INVALID_PARAM,
                           "aclrtMallocHost needs a pointer, and some bytes");
    if (posix_memalign(start, HOST_ALIGNMENT, bytes) != 0)
        return aivsim_fail(ACL_ERROR_RT_MEMORY_ALLOCATION,
                           "aclrtMallocHost: this host has no room for %zu bytes", bytes);
    memset(*start, 0, bytes); /* or a run would depend on what the heap last held */
    return ACL_SUCCESS;
}

aclError aclrtFreeHost(void *start) {
    if (!start || aiv_flat_tensor((uintptr_t)start) >= 0)
        return aivsim_fail(ACL_ERROR_INVALID_PARAM, "aclrtFreeHost: %p is not from aclrtMallocHost",
                           start);
    free(start);
    return ACL_SUCCESS;
}

/* Where the host finds a range, which may be its own; or NULL, having failed. As in the vendor's
 * runtime the address decides, whatever direction a copy is said to have. */
static void *reach(const AivsimDevice *device, const char *call, const void *start, size_t bytes,
                   AivsimRequestKind use) {
    int place = aiv_flat_tensor((uintptr_t)start);
    if (place < 0) {
        if (!start)
            aivsim_fail(ACL_ERROR_INVALID_PARAM, "%s is given a null pointer", call);
        return (void *)start;
    }
    if (place >= device->allocation_count || device->allocations[place].freed) {
        aivsim_fail(ACL_ERROR_INVALID_PARAM, "%s: %p is in memory that has been freed", call,
                    start);
        return NULL;
    }
    const AivsimAllocation *allocation = &device->allocations[place];
    int64_t offset = aiv_flat_offset((uintptr_t)start);
    if (offset < 0 || offset > allocation->bytes || bytes > (size_t)(allocation->bytes - offset)) {
        aivsim_fail(ACL_ERROR_INVALID_PARAM,
                    "%s: %zu bytes from offset %lld do not lie in an allocation of %lld", call,
                    bytes, (long long)offset, (long long)allocation->bytes);
        return NULL;
    }
    tell_range(use, allocation->offset + offset, bytes);
    return mappings[place] + offset;
}

static aclError check_room(const char *call, size_t room, size_t bytes) {
    return bytes <= room ? ACL_SUCCESS
                         : aivsim_fail(ACL_ERROR_INVALID_PARAM,
                                       "%s: %zu bytes are more than the destination's %zu", call,
                                       bytes, room);
}

aclError aclrtMemcpy(void *to, size_t room, const void *from, size_t bytes, aclrtMemcpyKind kind) {
    (void)kind;
    if (bytes == 0 || bytes > room)
        return check_room("aclrtMemcpy", room, bytes);
    AIVSIM_HOLD(device);
    from = reach(device, "aclrtMemcpy", from, bytes, AIVSIM_READ);
    to = from ? reach(device, "aclrtMemcpy", to, bytes, AIVSIM_DISCARD) : NULL;
    if (!to)
        return ACL_ERROR_INVALID_PARAM;
    memmove(to, from, bytes);
    return ACL_SUCCESS;
}

aclError aclrtMemset(void *to, size_t room, int32_t byte, size_t bytes) {
    if (bytes == 0 || bytes > room)
        return check_room("aclrtMemset", room, bytes);
    AIVSIM_HOLD(device);
    to = reach(device, "aclrtMemset", to, bytes, AIVSIM_DISCARD);
    if (!to)
        return ACL_ERROR_INVALID_PARAM;
    memset(to, byte, bytes);
    return ACL_SUCCESS;
}

aclError aclrtMemcpyAsync(void *to, size_t room, const void *from, size_t bytes,
                          aclrtMemcpyKind kind, aclrtStream stream) {
    AivsimTask task = {.to = to, .from = from, .room = room, .bytes = bytes, .kind = kind};
    return aivsim_submit(__func__, &task, stream);
}

aclError aclrtMemsetAsync(void *to, size_t room, int32_t byte, size_t bytes, aclrtStream stream) {
    AivsimTask task = {.to = to, .room = room, .bytes = bytes, .fills = true, .byte = byte};
    return aivsim_submit(__func__, &task, stream);
}

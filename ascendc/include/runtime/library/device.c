/* The one device and its contexts; the last error; and the host's 16-bit floats. */
#include "runtime.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local aclError last_error;
static _Thread_local bool has_message;
static _Thread_local char last_message[sizeof((AivsimEnd *)0)->message];

aclError aivsim_keep_error(aclError error, const char *message) {
    snprintf(last_message, sizeof last_message, "%s", message);
    has_message = true;
    return last_error = error;
}

aclError aivsim_fail(aclError error, const char *format, ...) {
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "aivsim: warning: %s (error %d)\n", message, error);
    return aivsim_keep_error(error, message);
}

const char *aclGetRecentErrMsg(void) {
    const char *message = has_message ? last_message : NULL;
    has_message = false;
    return message;
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel level) {
    return level == ACL_RT_THREAD_LEVEL ? last_error : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtGetLastError(aclrtLastErrLevel level) {
    aclError error = aclrtPeekAtLastError(level);
    last_error = ACL_SUCCESS;
    return error;
}

/* ---- The device ---- */

const AivHostPlatform *aivsim_platform(void) {
    AIVSIM_HOLD(device);
    return &device->chip.platform;
}

AivRoutineSpace aivsim_routine_space(const char *name, AivRoutineSize size) {
    AIVSIM_HOLD(device);
    AivsimRoutine routine = {.size = size};
    snprintf(routine.name, sizeof routine.name, "%s", name);
    AivRoutineSpace space;
    aivsim_tell(&(AivsimRequest){AIVSIM_SPACE}, sizeof(AivsimRequest));
    aivsim_tell(&routine, sizeof routine);
    aivsim_hear(&space, sizeof space);
    return space;
}

static aclError check_device(const char *call, int64_t device) {
    return device == 0 ? ACL_SUCCESS
                       : aivsim_fail(ACL_ERROR_RT_INVALID_DEVICEID,
                                     "%s: there is one device, 0, and no device %lld", call,
                                     (long long)device);
}

static aclError give(const char *call, void *to, const void *value, size_t bytes) {
    if (!to)
        return aivsim_fail(ACL_ERROR_INVALID_PARAM, "%s is given a null pointer", call);
    memcpy(to, value, bytes);
    return ACL_SUCCESS;
}

#define GIVE(to, Type, value) give(__func__, to, &(Type){value}, sizeof(Type))

aclError aclInit(const char *configuration) {
    if (configuration && *configuration)
        fprintf(stderr,
                "aivsim: note: aclInit does not read %s, since dumps and profiles come from "
                "the stored runs\n",
                configuration);
    aivsim_platform();
    return ACL_SUCCESS;
}

aclError aclFinalize(void) {
    return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t device) {
    return check_device(__func__, device);
}

aclError aclrtResetDevice(int32_t device) {
    return check_device(__func__, device);
}

aclError aclrtGetDevice(int32_t *device) {
    return GIVE(device, int32_t, 0);
}

aclError aclrtGetDeviceCount(uint32_t *count) {
    return GIVE(count, uint32_t, 1);
}

aclError aclrtGetRunMode(aclrtRunMode *mode) {
    return GIVE(mode, aclrtRunMode, ACL_HOST);
}

const char *aclrtGetSocName(void) {
    return aivsim_platform()->name;
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t *value) {
    const AivHostPlatform *chip = aivsim_platform();
    if (check_device(__func__, device))
        return ACL_ERROR_RT_INVALID_DEVICEID;
    switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: return GIVE(value, int64_t, chip->cube_cores);
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return GIVE(value, int64_t, chip->vector_cores);
    case ACL_DEV_ATTR_L2_CACHE_SIZE: return GIVE(value, int64_t, (int64_t)chip->l2_bytes);
    case ACL_DEV_ATTR_NPU_ARCH: return GIVE(value, int64_t, chip->arch);
    }
    aivsim_refuse("attribute %d of aclrtGetDeviceInfo is not modelled", (int)attribute);
}

/* All contexts of a device see the same memory, so one serves. */
static char the_context;

static aclError check_context(const char *call, aclrtContext context) {
    return context == &the_context
               ? ACL_SUCCESS
               : aivsim_fail(ACL_ERROR_INVALID_PARAM, "%s: %p is not a context", call, context);
}

aclError aclrtCreateContext(aclrtContext *context, int32_t device) {
    return check_device(__func__, device) ?: GIVE(context, aclrtContext, &the_context);
}

aclError aclrtGetCurrentContext(aclrtContext *context) {
    return GIVE(context, aclrtContext, &the_context);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
    return check_context(__func__, context);
}

aclError aclrtDestroyContext(aclrtContext context) {
    return check_context(__func__, context);
}

/* ---- Halves ---- */

/* The Clang that compiles a program has the type. A compiler that only checks this file may not. */
#ifdef __FLT16_MANT_DIG__
__extension__ typedef union Half {
    aclFloat16 bits;
    _Float16 value;
} Half;

float aclFloat16ToFloat(aclFloat16 value) {
    return (Half){.bits = value}.value;
}

aclFloat16 aclFloatToFloat16(float value) {
    return (Half){.value = value}.bits;
}
#endif

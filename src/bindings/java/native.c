/* The native methods of papillon.Papi. */
#include <jni.h>
#include <papi.h>
#include <papillon.h>
#include <pthread.h>

#define NATIVE(type, name, ...)                                                        \
    JNIEXPORT type JNICALL Java_papillon_Papi_##name(JNIEnv *, jclass, ##__VA_ARGS__); \
    JNIEXPORT type JNICALL Java_papillon_Papi_##name(                                  \
        __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass papi, ##__VA_ARGS__)

#define FORWARD(name, call)           \
    NATIVE(jint, name, jint argument) \
    {                                 \
        return call(argument);        \
    }

FORWARD(query, PAPI_query_event)
FORWARD(start, PAPI_start)
FORWARD(reset, PAPI_reset)
FORWARD(cleanup, PAPI_cleanup_eventset)

static unsigned long thread_id(void)
{
    return (unsigned long)pthread_self();
}

NATIVE(jint, init)
{
    int result = PAPI_library_init(PAPI_VER_CURRENT);
    return result < 0 ? result : PAPI_thread_init(thread_id);
}

NATIVE(jstring, lastError)
{
    return (*env)->NewStringUTF(env, papillon_last_error());
}

NATIVE(jint, nameToCode, jstring name, jintArray out)
{
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    if (!text)
        return PAPI_ENOMEM; /* and an OutOfMemoryError is on its way */
    jint code = 0;
    int result = PAPI_event_name_to_code(text, &code);
    (*env)->ReleaseStringUTFChars(env, name, text);
    (*env)->SetIntArrayRegion(env, out, 0, 1, &code);
    return result;
}

NATIVE(jint, isLevel, jint code)
{
    PAPI_event_info_t info;
    int result = PAPI_get_event_info(code, &info);
    return result < 0 ? result : info.value_type == PAPI_VALUETYPE_ABSOLUTE;
}

NATIVE(jint, create)
{
    int set = PAPI_NULL;
    int result = PAPI_create_eventset(&set);
    return result < 0 ? result : set;
}

NATIVE(jint, add, jint set, jint code)
{
    return PAPI_add_event(set, code);
}

static int take_value(JNIEnv *env, int (*take)(int, long long *), int set, jlongArray out)
{
    long long value = 0;
    int result = take(set, &value);
    (*env)->SetLongArrayRegion(env, out, 0, 1, &(jlong){value});
    return result;
}

NATIVE(jint, read, jint set, jlongArray out)
{
    return take_value(env, PAPI_read, set, out);
}

NATIVE(jint, stop, jint set, jlongArray out)
{
    return take_value(env, PAPI_stop, set, out);
}

NATIVE(jstring, quality, jint set)
{
    papillon_quality_t quality = {.status = PAPILLON_ABSENT};
    papillon_get_quality(set, &quality);
    return (*env)->NewStringUTF(env, papillon_quality_name(&quality));
}

NATIVE(jint, destroy, jint set)
{
    return PAPI_destroy_eventset(&set);
}

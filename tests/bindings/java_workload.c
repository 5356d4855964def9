/* The native methods of CounterTest. */
#include "workload.h"

#include <jni.h>

JNIEXPORT void JNICALL Java_CounterTest_work(JNIEnv *env, jclass test, jint units)
{
    work(units);
}

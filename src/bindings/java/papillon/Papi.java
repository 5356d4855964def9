package papillon;

import papillon.PAPIException.Step;

/** The calls of native.c. Those that return an int give a negative PAPI error on failure. */
final class Papi {
    static {
        System.loadLibrary("papillon_jni");
    }

    private static volatile boolean initialised;

    private Papi() {}

    /** Any number of threads may run this at once. After a failure, the next call tries again. */
    static void ensureInitialised() {
        if (!initialised) {
            check(Step.INIT, init());
            initialised = true;
        }
    }

    static int check(Step step, int result) {
        if (result == PAPIConstants.PAPI_ECNFLCT || result == PAPIConstants.PAPI_ECOUNT) {
            throw new TooManyCountersException(result, step, lastError());
        }
        if (result < 0) {
            throw new PAPIException(result, step, lastError());
        }
        return result;
    }

    private static native int init();
    private static native String lastError();
    static native int nameToCode(String name, int[] code);
    static native int query(int code);
    /** 1 for a level, such as a temperature; 0 for a count. */
    static native int isLevel(int code);
    /** The new set's handle. */
    static native int create();
    static native int add(int set, int code);
    static native int start(int set);
    static native int read(int set, long[] value);
    static native int reset(int set);
    static native int stop(int set, long[] value);
    static native String quality(int set);
    static native int cleanup(int set);
    static native int destroy(int set);
}

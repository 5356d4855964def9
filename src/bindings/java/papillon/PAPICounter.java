package papillon;

import java.util.Objects;
import papillon.PAPIException.Step;

/**
 * Counts one event on the thread that made it. Counters may overlap, and share no lock.
 *
 * <pre>{@code
 * try (PAPICounter faults = new PAPICounter("perf::PAGE-FAULTS")) {
 *     faults.start();
 *     work();
 *     faults.stop();
 *     System.out.println(faults.getCounterValue());
 * }
 * }</pre>
 *
 * <p>Only that thread may use a counter, except that any thread may get the value of one that is
 * stopped or closed. A misuse throws {@link IllegalStateException}, and a failure in the library
 * {@link PAPIException}.
 */
public final class PAPICounter implements AutoCloseable, PAPIConstants {
    private final Thread owner = Thread.currentThread();
    private final long[] reading = new long[1];
    private final boolean isLevel;
    private int set;
    private volatile boolean running;
    private volatile long total;

    /** Makes a stopped counter for a code, such as {@link #PAPI_TOT_INS}. */
    public PAPICounter(int event) {
        if (isVirtual(owner)) {
            throw new IllegalStateException(
                "a virtual thread moves between the system's threads, so it cannot be counted; "
                + "use a platform thread");
        }
        Papi.ensureInitialised();
        Papi.check(Step.QUERY, Papi.query(event));
        isLevel = Papi.check(Step.QUERY, Papi.isLevel(event)) == 1;
        set = Papi.check(Step.CREATE, Papi.create());
        try {
            Papi.check(Step.ADD, Papi.add(set, event));
        } catch (PAPIException refusal) {
            close();
            throw refusal;
        }
    }

    /** Makes a stopped counter for a name, such as {@code "rusage:::cpu_time"}. */
    public PAPICounter(String event) {
        this(codeOf(event));
    }

    /** Whether this machine can count the event. */
    public static boolean checkEvent(int event) {
        Papi.ensureInitialised();
        return Papi.query(event) == PAPI_OK;
    }

    /** The same for a name, which need not exist. */
    public static boolean checkEvent(String event) {
        Papi.ensureInitialised();
        int[] code = new int[1];
        return Papi.nameToCode(Objects.requireNonNull(event), code) == PAPI_OK
            && checkEvent(code[0]);
    }

    /**
     * Goes on counting from the present value.
     *
     * @throws TooManyCountersException if the machine's counters are all in use
     */
    public void start() {
        Papi.check(Step.START, Papi.start(ownSet()));
        running = true;
    }

    public void stop() {
        int result = Papi.stop(ownSet(), reading);
        running = false;
        Papi.check(Step.STOP, result);
        total = withReading();
    }

    /**
     * The sum of every interval since the counter was made or cleared, the running one included.
     * For a level, such as a power reading, it is the latest value.
     */
    public long getCounterValue() {
        if (!running) {
            return total;
        }
        Papi.check(Step.READ, Papi.read(ownSet(), reading));
        return withReading();
    }

    /** How far the latest reading can be trusted: "exact", "simulated", "stale" and so on. */
    public String getQuality() {
        return Papi.quality(ownSet());
    }

    /** Sets the value to 0. A running counter keeps running. */
    public void clear() {
        Papi.check(Step.RESET, Papi.reset(ownSet()));
        total = 0;
    }

    /** Stops the counter and frees what it holds. The value stays. Closing twice does nothing. */
    @Override
    public void close() {
        // The library frees a thread's sets when it ends, and gives their handles to others.
        if (set == PAPI_NULL || !owner.isAlive()) {
            return;
        }
        int closing = ownSet();
        try {
            if (running) {
                stop();
            }
        } finally {
            set = PAPI_NULL;
            Papi.check(Step.CLEANUP, Papi.cleanup(closing));
            Papi.check(Step.DESTROY, Papi.destroy(closing));
        }
    }

    private long withReading() {
        return isLevel ? reading[0] : total + reading[0];
    }

    private int ownSet() {
        if (Thread.currentThread() != owner) {
            throw new IllegalStateException("this counter belongs to thread " + owner.getName()
                                            + "; make one for each thread");
        }
        if (set == PAPI_NULL) {
            throw new IllegalStateException("this counter is closed; make a new one");
        }
        return set;
    }

    private static int codeOf(String event) {
        Papi.ensureInitialised();
        int[] code = new int[1];
        Papi.check(Step.QUERY, Papi.nameToCode(Objects.requireNonNull(event), code));
        return code[0];
    }

    private static boolean isVirtual(Thread thread) {
        try {
            return (Boolean) Thread.class.getMethod("isVirtual").invoke(thread);
        } catch (ReflectiveOperationException beforeJava21) {
            return false;
        }
    }
}

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import papillon.PAPICounter;
import papillon.PAPIException;
import papillon.TooManyCountersException;

/** PAPICounter on the real library or, given the path of the workload, on the scripted machine. */
public final class CounterTest {
    /** workload.h says what this does. */
    private static native void work(int units);

    public static void main(String[] arguments) throws Exception {
        if (arguments.length == 0) {
            realFaultsAreCounted();
            aLevelIsNotSummed();
        } else {
            System.load(arguments[0]);
            aWholeRunCounterOverlapsWithPhases();
            tooManyCountersIsAnExceptionOfItsOwn();
            threadsCountThemselves();
        }
        failuresCarryCodeStepAndMessage();
        misuseIsRefused();
    }

    private static void expect(Object expected, Object found) {
        if (!Objects.equals(expected, found)) {
            throw new AssertionError("expected " + expected + " but found " + found);
        }
    }

    private static <T extends Throwable> T expectThrown(Class<T> type, Runnable action) {
        try {
            action.run();
        } catch (RuntimeException thrown) {
            return type.cast(thrown);
        }
        throw new AssertionError("expected " + type);
    }

    private static void realFaultsAreCounted() {
        try (PAPICounter faults = new PAPICounter("rusage:::page_faults")) {
            faults.start();
            ByteBuffer.allocateDirect(40 << 20); // at least 20 faults, even with huge pages
            faults.stop();
            expect(true, faults.getCounterValue() >= 20);
            expect("exact", faults.getQuality());
        }
    }

    private static void aLevelIsNotSummed() {
        try (PAPICounter peak = new PAPICounter("rusage:::peak_memory")) {
            peak.start();
            long first = peak.getCounterValue();
            for (int i = 0; i < 10; i++) {
                peak.stop();
                peak.start();
            }
            expect(true, first > 0 && peak.getCounterValue() < 5 * first);
        }
    }

    private static void aWholeRunCounterOverlapsWithPhases() {
        try (PAPICounter whole = new PAPICounter(PAPICounter.PAPI_FP_INS);
             PAPICounter phase = new PAPICounter("PAPI_FP_INS")) {
            whole.start();
            for (int i = 0; i < 3; i++) {
                work(1);
                phase.start();
                work(2);
                phase.stop();
            }
            expect(6 * 250_000L, phase.getCounterValue());
            expect(9 * 250_000L, whole.getCounterValue());
            expect("simulated", whole.getQuality());

            phase.clear();
            whole.clear();
            work(1);
            expect(0L, phase.getCounterValue());
            expect(250_000L, whole.getCounterValue());
        }
    }

    private static void tooManyCountersIsAnExceptionOfItsOwn() {
        List<PAPICounter> counters = new ArrayList<>();
        for (int i = 0; i < 7; i++) {
            counters.add(new PAPICounter(PAPICounter.PAPI_TOT_INS));
        }
        counters.subList(0, 6).forEach(PAPICounter::start);
        PAPIException refusal =
            expectThrown(TooManyCountersException.class, counters.get(6)::start);
        expect(PAPIException.Step.START, refusal.getStep());

        work(1);
        counters.get(0).close();
        counters.get(6).start();
        work(1);
        counters.forEach(PAPICounter::close);
        expect(1_000_000L, counters.get(0).getCounterValue());
        expect(2_000_000L, counters.get(1).getCounterValue());
        expect(1_000_000L, counters.get(6).getCounterValue());
    }

    private static void threadsCountThemselves() throws Exception {
        PAPICounter[] counters = new PAPICounter[4];
        Thread[] threads = new Thread[counters.length];
        for (int i = 0; i < threads.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                counters[index] = new PAPICounter(PAPICounter.PAPI_TOT_INS);
                counters[index].start();
                work(index);
                counters[index].stop();
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        // This may get the handle of an ended thread's counter, whose close must leave it alone.
        try (PAPICounter later = new PAPICounter(PAPICounter.PAPI_TOT_INS)) {
            for (int i = 0; i < counters.length; i++) {
                expect(i * 1_000_000L, counters[i].getCounterValue());
                counters[i].close();
            }
            later.start();
        }
    }

    private static void failuresCarryCodeStepAndMessage() {
        expect(true, PAPICounter.checkEvent("rusage:::cpu_time"));
        expect(false, PAPICounter.checkEvent("rusage:::cpu_tim"));
        expect(false, PAPICounter.checkEvent(0));
        PAPIException failure =
            expectThrown(PAPIException.class, () -> new PAPICounter("rusage:::cpu_tim"));
        expect(PAPICounter.PAPI_ENOEVNT, failure.getCode());
        expect(PAPIException.Step.QUERY, failure.getStep());
        expect(true, failure.getMessage().contains("cpu_time"));
        expectThrown(NullPointerException.class, () -> new PAPICounter(null));
    }

    private static void misuseIsRefused() throws Exception {
        PAPICounter counter = new PAPICounter("rusage:::cpu_time");
        expect(PAPICounter.PAPI_ENOTRUN, expectThrown(PAPIException.class, counter::stop).getCode());
        counter.start();
        expect(PAPICounter.PAPI_EISRUN, expectThrown(PAPIException.class, counter::start).getCode());

        FutureTask<?> elsewhere =
            new FutureTask<>(() -> expectThrown(IllegalStateException.class, counter::stop));
        new Thread(elsewhere).start();
        elsewhere.get();

        counter.close();
        counter.close();
        expectThrown(IllegalStateException.class, counter::start);
    }
}

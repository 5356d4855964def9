package papillon;

/** A PAPI call failed. The message gives the cause and the remedy. */
public class PAPIException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** What the counter was doing. */
    public enum Step { INIT, QUERY, CREATE, ADD, START, READ, RESET, STOP, CLEANUP, DESTROY }

    private final int code;
    private final Step step;

    PAPIException(int code, Step step, String message) {
        super(message + " (" + step + ", PAPI error " + code + ")");
        this.code = code;
        this.step = step;
    }

    /** PAPI's error code, such as {@link PAPIConstants#PAPI_ENOEVNT}. */
    public int getCode() {
        return code;
    }

    public Step getStep() {
        return step;
    }
}

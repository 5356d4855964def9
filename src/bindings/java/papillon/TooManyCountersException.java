package papillon;

/** The event does not fit beside those that are running. Stop one of them, and try again. */
public final class TooManyCountersException extends PAPIException {
    private static final long serialVersionUID = 1L;

    TooManyCountersException(int code, Step step, String message) {
        super(code, step, message);
    }
}

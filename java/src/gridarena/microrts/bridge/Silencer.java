package gridarena.microrts.bridge;

import java.io.OutputStream;
import java.io.PrintStream;

/**
 * A standard stream that drops what quiet bots write and passes on the rest. Patching their classes
 * would not do, because printStackTrace writes from within the JDK.
 */
final class Silencer extends PrintStream {
    private Silencer(PrintStream original) {
        super(new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                Context context = Context.current();
                if (context == null || !context.quiet) {
                    original.write(bytes, offset, length);
                    original.flush();
                }
            }
        });
    }

    static synchronized void install() {
        if (!(System.out instanceof Silencer)) {
            System.setOut(new Silencer(System.out));
        }
        if (!(System.err instanceof Silencer)) {
            System.setErr(new Silencer(System.err));
        }
    }
}

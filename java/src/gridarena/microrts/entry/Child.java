package gridarena.microrts.entry;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A Python process, and questions to it over its standard input and output.
 *
 * <p>A message is a length and that many bytes. The first is the packed player, and the others are
 * big-endian int32s. An answer begins with OK, or with FAILED before UTF-8 text. The child exits when
 * its input closes, so it does not outlive this process even if that is killed.
 */
final class Child {
    private static final String MODULE = "gridarena_agents._entry";
    /** Unlike anything that a program which is not ours would print. */
    private static final int OK = 0x67726400;
    private static final int FAILED = 0x67726401;
    /** The tournament would wait for ever. */
    private static final int PATIENCE_SECONDS = Integer.getInteger("gridarena.timeout", 120);
    private static final int SECONDS_TO_EXIT = 3;
    private static final Cleaner CLEANER = Cleaner.create();

    private final String python;
    private final Process process;
    private final DataOutputStream questions;
    private final DataInputStream answers;
    private final Cleaner.Cleanable stopper;

    Child(String python, byte[] player) throws IOException {
        this.python = python;
        // The child makes it, to unpack the player in. Whichever of the two processes lives longer removes it.
        File folder = new File(System.getProperty("java.io.tmpdir"), "gridarena-entry-" + UUID.randomUUID());
        // With -P, a folder named gym_microrts where the tournament runs does not hide ours.
        ProcessBuilder builder = new ProcessBuilder(python, "-P", "-m", MODULE, folder.getAbsolutePath());
        builder.redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
        try {
            process = builder.start();
        } catch (IOException cause) {
            throw new IOException(cause.getMessage() + ". " + advice(), cause);
        }
        questions = new DataOutputStream(process.getOutputStream());
        answers = new DataInputStream(process.getInputStream());
        stopper = CLEANER.register(this, stopperOf(process, folder));
        try {
            exchange(player);
        } catch (IOException failure) {
            stop();
            throw failure;
        }
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void stop() {
        stopper.clean();
    }

    int[] ask(int kind, int seat, int[] numbers) throws IOException {
        ByteBuffer question = ByteBuffer.allocate(Integer.BYTES * (2 + numbers.length));
        question.asIntBuffer().put(kind).put(seat).put(numbers);
        byte[] bytes = exchange(question.array());
        int[] answer = new int[bytes.length / Integer.BYTES];
        ByteBuffer.wrap(bytes).asIntBuffer().get(answer);
        return answer;
    }

    private synchronized byte[] exchange(byte[] question) throws IOException {
        CompletableFuture<Void> alarm = new CompletableFuture<>();
        alarm.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).exceptionally(late -> {
            new Thread(this::stop).start();
            return null;
        });
        int status;
        byte[] answer;
        try {
            questions.writeInt(question.length);
            questions.write(question);
            questions.flush();
            status = answers.readInt();
            if (status != OK && status != FAILED) {
                throw new IOException("this is no answer of ours");
            }
            answer = new byte[answers.readInt()];
            answers.readFully(answer);
        } catch (IOException cause) {
            String problem = alarm.isDone()
                    ? " gave no answer in " + PATIENCE_SECONDS + " s. Allow it more with -Dgridarena.timeout=SECONDS."
                    : " has stopped answering; anything that it said is above. " + advice();
            stop();
            throw new IOException(python + problem, cause);
        } finally {
            alarm.complete(null);
        }
        if (status == FAILED) {
            throw new IOException(new String(answer, StandardCharsets.UTF_8));
        }
        return answer;
    }

    private static String advice() {
        return "This entry needs a Python that has gridarena. Name one with java -Dgridarena.python=PATH";
    }

    /** It also runs when this process exits, which then waits for the child. */
    private static Runnable stopperOf(Process process, File folder) {
        Thread hook = new Thread(() -> end(process, folder));
        Runtime.getRuntime().addShutdownHook(hook);
        return () -> {
            end(process, folder);
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException exiting) {
                // The hook has nothing left to do.
            }
        };
    }

    private static void end(Process process, File folder) {
        // Closing would block behind a write that the child does not take.
        Thread closer = new Thread(() -> {
            try {
                process.getOutputStream().close();
            } catch (IOException gone) {
                // It has exited already.
            }
        });
        closer.setDaemon(true);
        closer.start();
        try {
            if (!process.waitFor(SECONDS_TO_EXIT, TimeUnit.SECONDS)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly().waitFor(SECONDS_TO_EXIT, TimeUnit.SECONDS);
            }
        } catch (InterruptedException interrupted) {
            process.destroyForcibly();
            Thread.currentThread().interrupt();
        }
        try (Stream<Path> paths = Files.walk(folder.toPath())) {
            paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        } catch (IOException | UncheckedIOException gone) {
            // The child has removed it.
        }
    }
}

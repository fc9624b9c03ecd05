package gridarena.microrts.bridge;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;

/**
 * Points a class at {@link Shim} for time, randomness, pools and exit, since no bot can be seeded or
 * given a clock through its API. Constants are appended and code keeps its length, so no offset moves.
 */
final class ClassPatcher {
    private static final Set<String> REDIRECTED = Set.of(
            "java/lang/System.currentTimeMillis()J",
            "java/lang/System.nanoTime()J",
            "java/lang/System.exit(I)V",
            "java/lang/Math.random()D",
            "java/util/concurrent/Executors.newFixedThreadPool(I)Ljava/util/concurrent/ExecutorService;",
            "java/util/Collections.shuffle(Ljava/util/List;)V");
    private static final String UNSEEDED_RANDOM = "java/util/Random.<init>()V";

    private static final int POOL_COUNT_AT = 8;
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    private static final int NAME_AND_TYPE = 12;
    private static final byte DUP = 0x59;
    private static final byte INVOKE_SPECIAL = (byte) 0xB7;
    private static final byte INVOKE_STATIC = (byte) 0xB8;
    private static final byte NEW = (byte) 0xBB;

    private final byte[] bytes;
    private final ByteBuffer file;
    /** Where each constant's tag lies; 0 for the unused index after a long or a double. */
    private final int[] constants;
    private final int poolEnd;

    private ClassPatcher(byte[] original) {
        bytes = original.clone();
        file = ByteBuffer.wrap(bytes);
        constants = new int[file.getChar(POOL_COUNT_AT)];
        int at = POOL_COUNT_AT + 2;
        for (int index = 1; index < constants.length; index++) {
            constants[index] = at;
            int tag = bytes[at];
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
            at += switch (tag) {
                case UTF8 -> 3 + file.getChar(at + 1);
                case LONG, DOUBLE -> 9;
                case CLASS, 8, 16, 19, 20 -> 3;
                case 15 -> 4;
                default -> 5;
            };
        }
        poolEnd = at;
    }

    static byte[] patch(byte[] original) throws IOException {
        return new ClassPatcher(original).redirect();
    }

    private byte[] redirect() throws IOException {
        int shim = constants.length + 1;
        int newRandom = constants.length + 5;
        for (int index = 1; index < constants.length; index++) {
            int at = constants[index];
            if (at != 0 && bytes[at] == METHOD) {
                int owner = file.getChar(at + 1);
                int member = constants[file.getChar(at + 3)];
                String method = text(constants[owner] + 1) + "." + text(member + 1) + text(member + 3);
                if (REDIRECTED.contains(method)) {
                    file.putChar(at + 1, (char) shim);
                } else if (method.equals(UNSEEDED_RANDOM)) {
                    replaceConstruction(owner, index, newRandom);
                }
            }
        }
        file.putChar(POOL_COUNT_AT, (char) (newRandom + 1));
        ByteArrayOutputStream patched = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(patched);
        out.write(bytes, 0, poolEnd);
        writeText(out, Shim.class.getName().replace('.', '/'));
        writeConstant(out, CLASS, shim - 1);
        writeText(out, "newRandom");
        writeText(out, "()Ljava/util/Random;");
        writeConstant(out, NAME_AND_TYPE, shim + 1, shim + 2);
        writeConstant(out, METHOD, shim, shim + 3);
        out.write(bytes, poolEnd, bytes.length - poolEnd);
        return patched.toByteArray();
    }

    /** Turns "new, dup, invokespecial" into a static call and four nops. */
    private void replaceConstruction(int type, int constructor, int factory) {
        byte[] before = ByteBuffer.allocate(7)
                .put(NEW).putChar((char) type).put(DUP).put(INVOKE_SPECIAL).putChar((char) constructor).array();
        byte[] after = ByteBuffer.allocate(7).put(INVOKE_STATIC).putChar((char) factory).array();
        for (int at = poolEnd; at + before.length <= bytes.length; at++) {
            if (Arrays.equals(bytes, at, at + before.length, before, 0, before.length)) {
                file.put(at, after);
            }
        }
    }

    /** The text that the index at this offset refers to. */
    private String text(int offset) {
        int at = constants[file.getChar(offset)];
        return new String(bytes, at + 3, file.getChar(at + 1), StandardCharsets.UTF_8);
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        out.write(UTF8);
        out.writeUTF(text);
    }

    private static void writeConstant(DataOutputStream out, int tag, int... indices) throws IOException {
        out.write(tag);
        for (int index : indices) {
            out.writeShort(index);
        }
    }
}

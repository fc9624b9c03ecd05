package gridarena.microrts.rules;

/** SplitMix64. Its whole state is one number, so a snapshot can hold it. */
public final class Rng {
    /** The independent streams of one episode. */
    public enum Stream { RULES, MAP, SEAT, BOT_0, BOT_1, SAMPLER }

    private static final long GAMMA = 0x9E3779B97F4A7C15L;

    private long state;

    public void seed(long gameSeed, int episode, Stream stream) {
        state = mix(mix(mix(gameSeed + GAMMA) + episode) + stream.ordinal());
    }

    /** Uniform on [0, bound), with a bias below bound / 2^32. */
    public int below(int bound) {
        state += GAMMA;
        return (int) (((mix(state) >>> 32) * bound) >>> 32);
    }

    /** From 1 to 32 random bits. */
    public int bits(int count) {
        state += GAMMA;
        return (int) (mix(state) >>> 64 - count);
    }

    /** Uniform on [low, high]. */
    public int between(int low, int high) {
        return low + below(high - low + 1);
    }

    public static long mix(long z) {
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    public void copyFrom(Rng other) {
        state = other.state;
    }

    public void save(Tape out) {
        out.putLong(state);
    }

    public void load(Tape in) {
        state = in.nextLong();
    }
}

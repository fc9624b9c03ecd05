package gridarena.microrts.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.security.CodeSigner;
import java.security.CodeSource;

/** Loads patched classes that see only each other, the JDK and {@link Shim}. */
final class BotLoader extends URLClassLoader {
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** Of the one game that uses these classes, or null if games share them. */
    volatile Context context;

    BotLoader(String[] classPath) throws IOException {
        super(new URL[0], ClassLoader.getPlatformClassLoader());
        for (String entry : classPath) {
            addURL(URI.create(entry).toURL());
        }
    }

    /** The context of the bot whose code is running on this thread, or null. */
    static Context contextOfCaller() {
        return WALKER.walk(frames -> frames
                .map(frame -> frame.getDeclaringClass().getClassLoader())
                .filter(BotLoader.class::isInstance)
                .findFirst()
                .map(loader -> ((BotLoader) loader).context)
                .orElse(null));
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.equals(Shim.class.getName())) {
            return Shim.class;
        }
        try {
            URL resource = findResource(name.replace('.', '/') + ".class");
            if (resource == null) {
                throw new ClassNotFoundException(name);
            }
            // Uncached, so that a jar which the user has rebuilt is read afresh.
            URLConnection connection = resource.openConnection();
            connection.setUseCaches(false);
            try (InputStream in = connection.getInputStream()) {
                byte[] patched = ClassPatcher.patch(in.readAllBytes());
                return defineClass(name, patched, 0, patched.length, sourceOf(resource));
            }
        } catch (IOException | IndexOutOfBoundsException cause) {
            throw new ClassNotFoundException(name, cause);
        }
    }

    /** The jar or folder that holds a class. Bots find their own files by it. */
    private CodeSource sourceOf(URL resource) {
        String found = resource.toString();
        for (URL entry : getURLs()) {
            if (found.startsWith(entry.toString()) || found.startsWith("jar:" + entry + "!/")) {
                return new CodeSource(entry, (CodeSigner[]) null);
            }
        }
        return null;
    }
}

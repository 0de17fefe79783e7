
// `explain` appends this to a Java source: `JudgeHost_ MAIN` runs that class on many inputs, each
// with a class loader of its own. runtime/persistent.py describes the request and the reply.
class JudgeHost_ extends ClassLoader {
    private static final int TOO_MUCH_OUTPUT = -1001, TIMED_OUT = -27;
    private static final long FIRST_RUN_MILLIS = 600, LEAST_RUN_MILLIS = 40;
    private static final java.util.Map<String, byte[]> classes = new java.util.HashMap<>();
    private static volatile int exitCode;

    JudgeHost_() { super(ClassLoader.getSystemClassLoader().getParent()); }

    // In place of System.exit.
    static void exit(int code) {
        if (System.getProperty("judge.persistent") == null) System.exit(code);
        throw new Error("judge.exit " + code);
    }

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (!classes.containsKey(name)) {
            String file = name.replace('.', '/').concat(".class");
            try (java.io.InputStream stream = ClassLoader.getSystemResourceAsStream(file)) {
                classes.put(name, stream.readAllBytes());
            } catch (java.io.IOException | NullPointerException error) {
                throw new ClassNotFoundException(name);
            }
        }
        return defineClass(name, classes.get(name), 0, classes.get(name).length);
    }

    private static void end(Throwable error) {
        while (error.getCause() != null) error = error.getCause();
        exitCode = "judge.exit 0".equals(error.getMessage()) ? 0 : 1;
    }

    // Returns whether all its threads have ended.
    private static boolean run(String main, long millis) throws Exception {
        ThreadGroup group = new ThreadGroup("run") {
            @Override public void uncaughtException(Thread thread, Throwable error) { end(error); }
        };
        exitCode = 0;
        new Thread(group, new Runnable() {
            @Override public void run() {
                try {
                    Class<?> type = Class.forName(main, true, new JudgeHost_());
                    java.lang.reflect.Method method = type.getMethod("main", String[].class);
                    method.setAccessible(true);
                    method.invoke(null, (Object) new String[0]);
                } catch (Throwable error) { end(error); }
            }
        }, "main", 1 << 26).start();
        long until = System.currentTimeMillis() + millis;
        for (Thread[] first = new Thread[1]; group.enumerate(first) > 0; ) {
            first[0].join(Math.max(1, until - System.currentTimeMillis()));
            if (!first[0].isAlive()) continue;
            try {  // newer versions of Java cannot stop a thread
                Thread.class.getMethod("stop").invoke(first[0]);
                first[0].join(LEAST_RUN_MILLIS);
            } catch (ReflectiveOperationException error) { }
            exitCode = TIMED_OUT;
            return group.activeCount() == 0;
        }
        return true;
    }

    private static byte[] next(java.nio.ByteBuffer request, int size) {
        byte[] bytes = new byte[size];
        request.get(bytes);
        return bytes;
    }

    public static void main(String[] words) throws Exception {
        java.nio.ByteOrder order = java.nio.ByteOrder.nativeOrder();
        java.nio.ByteBuffer request = java.nio.ByteBuffer.wrap(System.in.readAllBytes()).order(order);
        java.io.PrintStream reply = System.out;
        long until = System.currentTimeMillis() + request.getInt() / 1000;
        int runMicros = request.getInt(), maxOutput = request.getInt();
        next(request, 8);
        reply.write("\0judge\0\1\0\0\0\0".getBytes());
        System.setProperty("judge.persistent", "");
        long millis = FIRST_RUN_MILLIS + runMicros / 1000;
        for (boolean isClean = true; isClean && request.hasRemaining(); ) {
            int argumentBytes = request.getInt(), textBytes = request.getInt();
            System.setProperty("sun.java.command", new String(next(request, argumentBytes)).trim());
            java.io.ByteArrayOutputStream out = new java.io.ByteArrayOutputStream();
            java.io.ByteArrayOutputStream err = new java.io.ByteArrayOutputStream();
            System.setIn(new java.io.ByteArrayInputStream(next(request, textBytes)));
            System.setOut(new java.io.PrintStream(out));
            System.setErr(new java.io.PrintStream(err));
            long started = System.nanoTime();
            isClean = run(words[0], millis) && System.currentTimeMillis() < until;
            millis = LEAST_RUN_MILLIS + runMicros / 1000;
            int micros = (int) ((System.nanoTime() - started) / 1000);
            if (Math.max(out.size(), err.size()) > maxOutput) exitCode = TOO_MUCH_OUTPUT;
            byte[] stdout = exitCode == TOO_MUCH_OUTPUT ? new byte[0] : out.toByteArray();
            byte[] stderr = exitCode == TOO_MUCH_OUTPUT ? new byte[0] : err.toByteArray();
            // A run that ended is not slow: most of its time went into warming the JVM up.
            micros = exitCode == TIMED_OUT ? micros : Math.min(micros, runMicros / 4);
            java.nio.ByteBuffer record = java.nio.ByteBuffer.allocate(24).order(order);
            record.putInt(exitCode).putInt(micros).putInt(0).putInt(stdout.length).putInt(stderr.length);
            reply.write(record.array());
            reply.write(stdout);
            reply.write(stderr);
            reply.flush();
        }
        Runtime.getRuntime().halt(0);
    }
}
